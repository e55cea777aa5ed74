"""Operands and windows for tests of the ops that multiply by weights."""

import numpy as np

from tests.support.tensors import Quant, T, quantize, random_quant

CHANNELS = [1, 2, 3, 4, 8, 13, 16, 24, 32, 40, 67, 96]
ACTIVATIONS = ["NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1"]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def operands(rng, dtype, input_shape, weight_shape, axis=0, weight_type="int8", per_channel=True):
    """An input, weights, a bias and an output whose results spread over its range."""
    channels = weight_shape[axis]
    real = rng.normal(0, np.sqrt(channels / np.prod(weight_shape)), weight_shape).astype(np.float32)
    bias = rng.normal(0, 0.3, channels).astype(np.float32)
    if dtype == "float32":
        return T(dtype, input_shape), T.constant(real), T.constant(bias), T(dtype)
    if dtype == "uint8":
        zero_point = int(pick(rng, [0, 101, 128, 160, 255]))
        stored = rng.integers(0, 256, weight_shape).astype(np.uint8)
        weights = T.constant(stored, Quant(real.std() / 100 + 1e-4, zero_point))
    else:
        weights = quantize(real, weight_type, axis if per_channel else None)
    if dtype == "dynamic":
        return T("float32", input_shape), weights, T.constant(bias), T("float32")
    x = T(dtype, input_shape, random_quant(rng, dtype))
    scale = np.float32(x.quant.scale) * np.array(weights.quant.scale, np.float32)
    bias_type = "int64" if dtype == "int16" else "int32"
    bias = T.constant(np.rint(bias / scale).astype(bias_type), Quant(scale))
    return x, weights, bias, T(dtype, quant=random_quant(rng, dtype, span=8))


def tolerance(dtype):
    """Quantizing an input on the way moves results by about a hundredth, in LiteRT's own kernels too."""
    return {"rtol": 0.03} if dtype == "dynamic" else {}


def random_window(rng):
    """The input's height and width, the window's, and the options."""
    size = [int(pick(rng, [1, 1, 2, 3, 3, 3, 5])) for _ in range(2)]
    dilation = [int(pick(rng, [1, 1, 1, 2, 5])) for _ in range(2)]
    padding = pick(rng, ["SAME", "VALID"])
    least = [(k - 1) * d + 1 if padding == "VALID" else 1 for k, d in zip(size, dilation, strict=True)]
    options = {"padding": padding, "fused_activation_function": pick(rng, ACTIVATIONS)}
    for axis, name in enumerate("hw"):
        options |= {f"stride_{name}": int(pick(rng, [1, 1, 2, 3])), f"dilation_{name}_factor": dilation[axis]}
    return [n + int(rng.integers(0, 14)) for n in least], size, options
