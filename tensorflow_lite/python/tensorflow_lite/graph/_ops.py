"""Arithmetic, reductions and data movement, under NumPy's names where it has them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import DTypeLike

from tensorflow_lite.graph._tensor import Operand, Tensor, apply, integers, op, operator, state, tensor, type_name

__all__ = [
    "abs", "add", "argmax", "argmin", "broadcast_to", "cast", "ceil", "clip", "concatenate", "cos", "cumsum",
    "dequantize", "exp", "expand_dims", "flip", "floor", "gather", "identity", "log", "matmul", "max", "maximum",
    "mean", "min", "minimum", "multiply", "one_hot", "pad", "prod", "quantize", "reshape", "round", "rsqrt", "shape",
    "sign", "sin", "split", "sqrt", "square", "squeeze", "stack", "stop_gradient", "subtract", "sum", "tanh", "tile",
    "transpose", "unstack", "where", "zeros_like",
]  # fmt: skip

Axes = int | Sequence[int] | None
Sizes = Tensor | Sequence[int | Tensor]


def one(name: str, *inputs: Operand | None, **attributes: Any) -> Tensor:
    result: Tensor = apply(operator(name, **attributes), *inputs)
    return result


def several(name: str, *inputs: Operand, **attributes: Any) -> list[Tensor]:
    result = apply(operator(name, **attributes), *inputs)
    return result if isinstance(result, list) else [result]


def unary(name: str) -> Callable[[Operand], Tensor]:
    made = operator(name)
    return lambda x: apply(made, x)


def _binary(name: str) -> Callable[[Operand, Operand], Tensor]:
    made = operator(name)
    return lambda x, y: apply(made, x, y)


abs, ceil, cos, exp, floor, log = map(unary, ["ABS", "CEIL", "COS", "EXP", "FLOOR", "LOG"])
round, rsqrt, sign, sin, sqrt = map(unary, ["ROUND", "RSQRT", "SIGN", "SIN", "SQRT"])
square, tanh, zeros_like = map(unary, ["SQUARE", "TANH", "ZEROS_LIKE"])
add, subtract, multiply, maximum, minimum = map(_binary, ["ADD", "SUB", "MUL", "MAXIMUM", "MINIMUM"])


def rank_of(x: Tensor) -> int:
    if x.shape is None:
        raise ValueError(f"the rank of {x!r} is unknown")
    return len(x.shape)


def size_of(x: Tensor, axis: int) -> int:
    if not -rank_of(x) <= axis < rank_of(x):
        raise ValueError(f"{x._describe()} has no axis {axis}")
    size = (x.shape or ())[axis]
    if size is None:
        raise ValueError(f"axis {axis} of {x!r} must have a fixed size")
    return size


def _axes(x: Tensor, axis: Axes) -> list[int]:
    if axis is None:
        return list(range(rank_of(x)))
    return list(axis) if isinstance(axis, Sequence) else [axis]


def _reduction(name: str) -> Callable[..., Tensor]:
    def reduce(x: Operand, axis: Axes = None, keepdims: bool = False) -> Tensor:
        x = tensor(x)
        return one(name, x, integers(_axes(x, axis)), keep_dims=keepdims)

    return reduce


sum, mean, max, min, prod = map(_reduction, ["SUM", "MEAN", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD"])


def argmax(x: Operand, axis: int) -> Tensor:
    return one("ARG_MAX", tensor(x), integers(axis), output_type="int32")


def argmin(x: Operand, axis: int) -> Tensor:
    return one("ARG_MIN", tensor(x), integers(axis), output_type="int32")


def cumsum(x: Operand, axis: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return one("CUMSUM", tensor(x), integers(axis), exclusive=exclusive, reverse=reverse)


def matmul(a: Operand, b: Operand, transpose_a: bool = False, transpose_b: bool = False) -> Tensor:
    return one("BATCH_MATMUL", a, b, adj_x=transpose_a, adj_y=transpose_b)


def clip(x: Operand, low: Operand, high: Operand) -> Tensor:
    return minimum(maximum(x, low), high)


def where(condition: Operand, x: Operand, y: Operand) -> Tensor:
    x = tensor(x, y._type if isinstance(y, Tensor) else None)
    return one("SELECT_V2", tensor(condition, bool), x, tensor(y, x._type))


def shape(x: Operand) -> Tensor:
    """The sizes as an int32 tensor, for those that are known only at run time."""
    return one("SHAPE", x)


def reshape(x: Operand, shape: Sizes) -> Tensor:
    return one("RESHAPE", tensor(x), integers(shape))


def broadcast_to(x: Operand, shape: Sizes) -> Tensor:
    return one("BROADCAST_TO", tensor(x), integers(shape))


def tile(x: Operand, repeats: Sizes) -> Tensor:
    return one("TILE", tensor(x), integers(repeats))


def expand_dims(x: Operand, axis: int) -> Tensor:
    return one("EXPAND_DIMS", tensor(x), integers(axis))


def squeeze(x: Operand, axis: int | Sequence[int]) -> Tensor:
    x = tensor(x)
    return one("SQUEEZE", x, squeeze_dims=tuple(_axes(x, axis)))


def transpose(x: Operand, axes: Sequence[int] | None = None) -> Tensor:
    x = tensor(x)
    return one("TRANSPOSE", x, integers(_axes(x, None)[::-1] if axes is None else axes))


def flip(x: Operand, axis: Axes = None) -> Tensor:
    x = tensor(x)
    # LiteRT reverses only neighbouring axes at once.
    for each in _axes(x, axis):
        x = one("REVERSE_V2", x, integers([each]))
    return x


def pad(x: Operand, widths: Sequence[Sequence[int]], mode: str = "constant", value: Operand | None = None) -> Tensor:
    """`widths` has a (before, after) for each axis. `mode` is "constant", "reflect" or "symmetric"."""
    x = tensor(x)
    if mode.lower() == "constant":
        return one("PAD", x, integers(widths)) if value is None else one("PADV2", x, integers(widths), value)
    if value is not None:
        raise ValueError(f"padding in the mode {mode!r} takes no value")
    return one("MIRROR_PAD", x, integers(widths), mode=mode)


def concatenate(tensors: Sequence[Operand], axis: int = 0) -> Tensor:
    return one("CONCATENATION", *tensors, axis=axis)


def stack(tensors: Sequence[Operand], axis: int = 0) -> Tensor:
    return one("PACK", *tensors, values_count=len(tensors), axis=axis)


def unstack(x: Operand, axis: int = 0) -> list[Tensor]:
    x = tensor(x)
    return several("UNPACK", x, num=size_of(x, axis), axis=axis)


def split(x: Operand, sizes: int | Sequence[int], axis: int = 0) -> list[Tensor]:
    """Into a number of equal parts, or into parts of these sizes."""
    if isinstance(sizes, Sequence):
        return several("SPLIT_V", tensor(x), integers(sizes), integers(axis), num_splits=len(sizes))
    return several("SPLIT", integers(axis), tensor(x), num_splits=sizes)


def gather(x: Operand, indices: Operand, axis: int = 0) -> Tensor:
    return one("GATHER", tensor(x), integers(indices), axis=axis)


def one_hot(indices: Operand, depth: int) -> Tensor:
    return one("ONE_HOT", integers(indices), integers(depth), tensor(1.0), tensor(0.0))


def cast(x: Operand, dtype: DTypeLike) -> Tensor:
    """Converts the stored numbers. For what a quantized tensor means, use dequantize."""
    x, name = tensor(x), type_name(dtype)
    return x if x._type == name else one("CAST", x, in_data_type=x._type, out_data_type=name)


def quantize(x: Operand, like: Tensor | Sequence[Any], dtype: DTypeLike = "int8") -> Tensor:
    """To the type and quantization of another tensor, or to `dtype` by a (scale, zero point)."""
    if not isinstance(like, Tensor):
        quantized: Tensor = op("QUANTIZE", x, dtype=dtype, quantization=like)
        return quantized
    if like.quantization is None:
        raise ValueError(f"{like!r} is not quantized")
    return quantize(x, like.quantization, like._type)


def dequantize(x: Operand) -> Tensor:
    """As float32; a tensor that is so already is returned."""
    x = tensor(x)
    return x if x._type == "float32" else one("DEQUANTIZE", x)


def identity(x: Operand) -> Tensor:
    return state.context.identity(tensor(x), False)


def stop_gradient(x: Operand) -> Tensor:
    return state.context.identity(tensor(x), True)
