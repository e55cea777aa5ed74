"""The ops of neural networks. Images are [batch, height, width, channels], and weights are laid out as in a file."""

from __future__ import annotations

from collections.abc import Sequence

from tensorflow_lite.graph import _ops
from tensorflow_lite.graph._ops import one, size_of, unary
from tensorflow_lite.graph._tensor import Operand, Tensor, integers, tensor

__all__ = [
    "average_pool2d", "conv2d", "conv2d_transpose", "depthwise_conv2d", "elu", "fully_connected", "gelu", "hard_swish",
    "l2_normalize", "leaky_relu", "log_softmax", "max_pool2d", "relu", "relu6", "resize", "sigmoid", "softmax",
    "softmax_cross_entropy",
]  # fmt: skip

Pair = int | Sequence[int]

elu, hard_swish, relu, relu6, sigmoid = map(unary, ["ELU", "HARD_SWISH", "RELU", "RELU6", "LOGISTIC"])
# Along the last axis.
l2_normalize, log_softmax, softmax = map(unary, ["L2_NORMALIZATION", "LOG_SOFTMAX", "SOFTMAX"])


def gelu(x: Operand, approximate: bool = False) -> Tensor:
    return one("GELU", x, approximate=approximate)


def leaky_relu(x: Operand, alpha: float = 0.2) -> Tensor:
    return one("LEAKY_RELU", x, alpha=alpha)


def softmax_cross_entropy(logits: Operand, labels: Operand) -> Tensor:
    """The loss of each row. `labels` are the classes' numbers, or their probabilities."""
    logits, labels = tensor(logits), tensor(labels)
    wanted = labels if labels._type == "float32" else _ops.one_hot(labels, size_of(logits, -1))
    loss: Tensor = -_ops.sum(wanted * log_softmax(logits), -1)
    return loss


def fully_connected(x: Operand, weights: Operand, bias: Operand | None = None, activation: str = "none") -> Tensor:
    """Along the last axis, with `weights` of [outputs, inputs]."""
    return one("FULLY_CONNECTED", x, weights, bias, fused_activation_function=activation, keep_num_dims=True)


def _pair(value: Pair, height: str, width: str) -> dict[str, int]:
    if isinstance(value, Sequence) and len(value) != 2:
        raise ValueError(f"expected one number or (height, width), not {value}")
    return dict(zip((height, width), value if isinstance(value, Sequence) else (value, value), strict=True))


def _window(strides: Pair, padding: str, activation: str) -> dict[str, int | str]:
    return {"padding": padding, "fused_activation_function": activation, **_pair(strides, "stride_h", "stride_w")}


def _dilations(dilations: Pair) -> dict[str, int]:
    return _pair(dilations, "dilation_h_factor", "dilation_w_factor")


def _bias(bias: Operand | None, weights: Tensor, axis: int) -> Operand:
    """LiteRT insists on one."""
    return tensor([0.0] * size_of(weights, axis)) if bias is None else bias


def conv2d(
    x: Operand,
    weights: Operand,
    bias: Operand | None = None,
    *,
    strides: Pair = 1,
    padding: str = "same",
    dilations: Pair = 1,
    activation: str = "none",
) -> Tensor:
    """`weights` are [outputs, height, width, inputs of a group]."""
    weights = tensor(weights)
    options = _window(strides, padding, activation) | _dilations(dilations)
    return one("CONV_2D", tensor(x), weights, _bias(bias, weights, 0), **options)


def depthwise_conv2d(
    x: Operand,
    weights: Operand,
    bias: Operand | None = None,
    *,
    strides: Pair = 1,
    padding: str = "same",
    dilations: Pair = 1,
    activation: str = "none",
) -> Tensor:
    """`weights` are [1, height, width, outputs], with a whole number of outputs for each input."""
    x, weights = tensor(x), tensor(weights)
    options = _window(strides, padding, activation) | _dilations(dilations)
    multiplier = size_of(weights, 3) // max(1, size_of(x, 3))
    return one("DEPTHWISE_CONV_2D", x, weights, _bias(bias, weights, 3), depth_multiplier=multiplier, **options)


def conv2d_transpose(
    x: Operand,
    weights: Operand,
    size: Sequence[int],
    bias: Operand | None = None,
    *,
    strides: Pair = 1,
    padding: str = "same",
    activation: str = "none",
) -> Tensor:
    """`weights` are [outputs, height, width, inputs], and `size` is the result's (height, width)."""
    x, weights = tensor(x), tensor(weights)
    batch = x.shape[0] if x.shape and x.shape[0] is not None else _ops.shape(x)[0]
    inputs = [
        integers([batch, *size, size_of(weights, 0)]),
        weights,
        x,
        _bias(None if bias is None else tensor(bias), weights, 0),
    ]
    return one("TRANSPOSE_CONV", *inputs, **_window(strides, padding, activation))


def _pool(name: str, x: Operand, size: Pair, strides: Pair | None, padding: str) -> Tensor:
    window = _window(size if strides is None else strides, padding, "none")
    return one(name, x, **window, **_pair(size, "filter_height", "filter_width"))


def max_pool2d(x: Operand, size: Pair, *, strides: Pair | None = None, padding: str = "valid") -> Tensor:
    return _pool("MAX_POOL_2D", x, size, strides, padding)


def average_pool2d(x: Operand, size: Pair, *, strides: Pair | None = None, padding: str = "valid") -> Tensor:
    return _pool("AVERAGE_POOL_2D", x, size, strides, padding)


def resize(images: Operand, size: _ops.Sizes, method: str = "bilinear") -> Tensor:
    """To (height, width), "bilinear" or "nearest", with pixel centres where tf.image.resize has them."""
    name = {"bilinear": "RESIZE_BILINEAR", "nearest": "RESIZE_NEAREST_NEIGHBOR"}.get(method.lower())
    if name is None:
        raise ValueError(f"the method must be 'bilinear' or 'nearest', not {method!r}")
    return one(name, tensor(images), integers(size), half_pixel_centers=True)
