"""Tensors, and applying ops to them."""

from __future__ import annotations

import contextlib
import functools
import operator as python_operator
import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tensorflow_lite import _values
from tensorflow_lite.graph import _native

Operand: TypeAlias = "Tensor | ArrayLike"


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.context = _native.Context(os.path.dirname(__file__) + os.sep)


state = _PerThread()


class Quantization(NamedTuple):
    """real = scale * (stored - zero_point). With several scales, there is one for each index of `axis`."""

    scale: float | tuple[float, ...]
    zero_point: int | tuple[int, ...] = 0
    axis: int = 0


class Operation(NamedTuple):
    """A node. An optional input that is absent is None."""

    op: str
    inputs: list[Tensor]
    outputs: list[Tensor]
    attributes: dict[str, Any]
    source: str


def apply(operator: _native.Operator, *inputs: Operand | None) -> Any:
    """Inputs that are not tensors take the type of the first that is."""
    result = state.context.apply(operator, inputs)
    if result is not None:
        return result
    present = [value for value in inputs if value is not None]
    like = next((value for value in present if isinstance(value, Tensor)), None)
    dtype = (tensor(present[0]) if like is None else like)._type
    converted = (value if value is None or isinstance(value, Tensor) else tensor(value, dtype) for value in inputs)
    return state.context.apply(operator, tuple(converted))


@functools.lru_cache(maxsize=4096)
def operator(name: str, **attributes: Any) -> _native.Operator:
    return _native.operator(name, {key: _plain(value) for key, value in attributes.items()}, [], None)


def _plain(value: Any) -> Any:
    return np.asarray(value).tolist() if isinstance(value, tuple | list | np.ndarray | np.generic) else value


def _binary(name: str, reflected: bool = False) -> Any:
    made = operator(name)

    def method(self: Tensor, other: Operand) -> Any:
        inputs = (other, self) if reflected else (self, other)
        result = state.context.apply(made, inputs) if other is not None else NotImplemented
        return apply(made, *inputs) if result is None else result

    return method


class Tensor(_native.Handle):
    """An eager value, or a tensor of a graph. `shape` has None for a free size, and is None if the rank is unknown."""

    __slots__ = ()
    __array_ufunc__ = None  # NumPy's operators then defer to ours

    @property
    def dtype(self) -> np.dtype[Any]:
        return _values.dtype_of(self._type)

    @property
    def name(self) -> str:
        """As given, or as in the file. Other tensors are named by the Graph that they become part of."""
        return self._name

    @property
    def quantization(self) -> Quantization | None:
        scales, zero_points, axis = self._quantization()
        if len(scales) > 1:
            return Quantization(tuple(scales), tuple(zero_points), axis)
        return Quantization(scales[0], zero_points[0]) if scales else None

    def numpy(self) -> NDArray[Any]:
        """A copy of an eager value or a constant."""
        content = self._content()
        if content is None:
            raise TypeError(f"{self!r} has no value to read; run a Graph that has it as an output")
        if isinstance(content, bytes):
            content = _values.decode(content, self._type, tuple(size or 0 for size in self.shape or ()))
        return np.asarray(content)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a tensor's value can only be copied")
        return np.asarray(self.numpy(), dtype)

    def __bool__(self) -> bool:
        if not self.is_eager:
            raise TypeError(f"{self!r} is not known while the graph is built; use cond, while_loop or where")
        return bool(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy().item())

    def __int__(self) -> int:
        return int(self.numpy().item())

    def __len__(self) -> int:
        if not self.shape or self.shape[0] is None:
            raise TypeError(f"{self!r} has no fixed length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self[index] for index in range(len(self)))

    def __hash__(self) -> int:
        return self._address

    def __copy__(self) -> Tensor:
        return self

    def __deepcopy__(self, _: object) -> Tensor:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_eager:
            raise TypeError(f"{self!r} is part of a graph; pickle the Graph")
        return tensor, (self.numpy(), self._type, self.quantization)

    def __repr__(self) -> str:
        if self.is_eager:
            return f"Tensor({np.array2string(self.numpy(), separator=', ', prefix='Tensor(')}, {self._type})"
        parts = [self.name and repr(self.name), self._describe(), self.source and f"from {self.source}"]
        return f"<Tensor {' '.join(filter(None, parts))}>"

    __add__, __radd__ = _binary("ADD"), _binary("ADD", True)
    __sub__, __rsub__ = _binary("SUB"), _binary("SUB", True)
    __mul__, __rmul__ = _binary("MUL"), _binary("MUL", True)
    __floordiv__, __rfloordiv__ = _binary("FLOOR_DIV"), _binary("FLOOR_DIV", True)
    __mod__, __rmod__ = _binary("FLOOR_MOD"), _binary("FLOOR_MOD", True)
    __pow__, __rpow__ = _binary("POW"), _binary("POW", True)
    __matmul__, __rmatmul__ = _binary("BATCH_MATMUL"), _binary("BATCH_MATMUL", True)
    __and__, __rand__ = _binary("LOGICAL_AND"), _binary("LOGICAL_AND", True)
    __or__, __ror__ = _binary("LOGICAL_OR"), _binary("LOGICAL_OR", True)
    __lt__, __le__ = _binary("LESS"), _binary("LESS_EQUAL")
    __gt__, __ge__ = _binary("GREATER"), _binary("GREATER_EQUAL")
    __eq__, __ne__ = _binary("EQUAL"), _binary("NOT_EQUAL")

    def __truediv__(self, other: Operand) -> Any:
        return apply(operator("DIV"), _real(self), _real(other))

    def __rtruediv__(self, other: Operand) -> Any:
        return apply(operator("DIV"), _real(other), _real(self))

    def __neg__(self) -> Any:
        return apply(operator("NEG"), self)

    def __abs__(self) -> Any:
        return apply(operator("ABS"), self)

    def __invert__(self) -> Any:
        return apply(operator("LOGICAL_NOT"), self)

    def __getitem__(self, key: Any) -> Any:
        """NumPy's basic indexing, or rows by an array of indices."""
        if isinstance(key, Tensor | list | np.ndarray):
            return apply(operator("GATHER"), self, integers(key))
        return _strided_slice(self, key if isinstance(key, tuple) else (key,))


_native.set_tensor_class(Tensor)


def _real(value: Operand) -> Operand:
    """As in NumPy, `/` does not round integers."""
    if isinstance(value, Tensor) and "int" in value._type and not value.quantization:
        return apply(operator("CAST", out_data_type="float32"), value)  # type: ignore[no-any-return]
    return value


def _strided_slice(source: Tensor, key: tuple[Any, ...]) -> Any:
    """Spells out every axis, and adds new ones afterwards, since LiteRT is unreliable with the masks for those."""
    if source.shape is None:
        raise ValueError(f"{source!r} cannot be indexed, since its rank is unknown")
    skipped = len(source.shape) - sum(item is not None and item is not Ellipsis for item in key)
    ellipses = [position for position, item in enumerate(key) if item is Ellipsis]
    if skipped < 0 or len(ellipses) > 1:
        raise IndexError(f"too many indices for {source._describe()}")
    gap = ellipses[0] if ellipses else len(key)
    key = (*key[:gap], *[slice(None)] * skipped, *key[gap + 1 :])
    spans, masks = [], dict.fromkeys(["begin_mask", "end_mask", "shrink_axis_mask"], 0)
    for axis, item in enumerate(item for item in key if item is not None):
        if isinstance(item, slice):
            masks["begin_mask"] |= (item.start is None) << axis
            masks["end_mask"] |= (item.stop is None) << axis
            spans.append([0 if item.start is None else item.start, 0 if item.stop is None else item.stop])
            spans[-1].append(1 if item.step is None else item.step)
            continue
        size = source.shape[axis]
        if size is not None and not isinstance(item, Tensor) and not -size <= python_operator.index(item) < size:
            raise IndexError(f"index {item} is out of range for axis {axis} of {source._describe()}")
        masks["shrink_axis_mask"] |= 1 << axis
        spans.append([item, item + 1, 1])
    result = source
    takes_all = masks["begin_mask"] == masks["end_mask"] == (1 << len(spans)) - 1
    if not (takes_all and all(isinstance(step, int) and step == 1 for *_, step in spans)):
        result = apply(operator("STRIDED_SLICE", **masks), source, *map(integers, zip(*spans, strict=True)))
    for axis, item in enumerate(item for item in key if item is None or isinstance(item, slice)):
        if item is None:
            result = apply(operator("EXPAND_DIMS"), result, integers(axis))
    return result


def type_name(dtype: DTypeLike) -> str:
    if isinstance(dtype, str) and dtype in ("string", "bfloat16", "int4", "uint4", "int2"):
        return dtype
    return "float32" if dtype is float else "int32" if dtype is int else _name_of(np.dtype(dtype))


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind in "OSU" else dtype.name


def native_quantization(quantization: Sequence[Any] | None) -> tuple[list[float], list[int], int] | None:
    if quantization is None:
        return None
    scale, zero_point, axis = Quantization(*quantization)
    scales = np.asarray(scale, np.float32).ravel()
    if not (scales.size and np.isfinite(scales).all() and (scales > 0).all()):
        raise ValueError(f"scales must be positive and finite, not {scale}")
    return scales.tolist(), np.broadcast_to(_cast(np.asarray(zero_point), "int32"), scales.shape).tolist(), axis


def _cast(array: NDArray[Any], name: str) -> NDArray[Any]:
    dtype = _values.dtype_of(name)
    if array.dtype == dtype or (dtype.kind in "fcV" and array.dtype.kind in "biuf") or array.size == 0:
        return np.asarray(array, dtype)
    if array.dtype.kind not in "biuc" or (array.dtype.kind == "c") != (dtype.kind == "c"):
        raise TypeError(f"expected {name}, not {array.dtype.name}; convert it first")
    converted = array.astype(dtype)
    if dtype.kind != "c" and not np.array_equal(converted, array):
        raise ValueError(f"values from {array.min()} to {array.max()} do not fit in {name}")
    return converted


def tensor(value: Operand, dtype: DTypeLike | None = None, quantization: Sequence[Any] | None = None) -> Tensor:
    """An eager copy of a value. Floats become float32, and Python's integers int32, unless `dtype` says otherwise."""
    name = None if dtype is None else type_name(dtype)
    if isinstance(value, Tensor):
        if name not in (None, value._type):
            raise TypeError(f"expected {name}, not {value._describe()}; use cast")
        if quantization is None:
            return value
    array = np.asarray(value, object if name == "string" else None)
    if name is None:
        name = _name_of(array.dtype)
        is_python = not isinstance(value, np.ndarray | np.generic | Tensor)
        name = "float32" if name == "float64" else "int32" if name == "int64" and is_python else name
    array = array if name == "string" else _cast(array, name)
    content = array if name in _NUMPY_TYPES else _values.encode(array, name)
    return _native.value(content, name, array.shape, native_quantization(quantization))


_NUMPY_TYPES = {np.dtype(code).name for code in "?bBhHiIqQefdFD"}


def integers(value: Any) -> Tensor:
    """Indices or sizes as a tensor. A list may mix integers and scalar tensors."""
    if isinstance(value, Tensor):
        return value
    if isinstance(value, list | tuple) and any(isinstance(item, Tensor) for item in value):
        return apply(operator("PACK", values_count=len(value)), *value)  # type: ignore[no-any-return]
    if np.asarray(value).dtype == bool:
        raise TypeError("expected integers, not bool")
    return tensor(value, "int32")


def constant(
    value: Operand, dtype: DTypeLike | None = None, *, name: str = "", quantization: Sequence[Any] | None = None
) -> Tensor:
    """A constant of a graph. Unlike an eager value it can be differentiated by, cut at and replaced."""
    made = tensor(value, dtype, quantization)
    if made._content() is None:
        raise TypeError(f"{made!r} has no value to make a constant of")
    return state.context.constant(made, name)


def placeholder(
    shape: Sequence[int | None] | None,
    dtype: DTypeLike = "float32",
    *,
    name: str = "",
    quantization: Sequence[Any] | None = None,
) -> Tensor:
    """An input of a graph. None or -1 leaves a size free, and None for the whole shape leaves the rank free."""
    sizes = None if shape is None else [-1 if size is None else python_operator.index(size) for size in shape]
    return state.context.placeholder(type_name(dtype), sizes, name, native_quantization(quantization))


def op(
    name: str,
    /,
    *inputs: Operand | None,
    dtype: DTypeLike | list[DTypeLike] | None = None,
    quantization: Sequence[Any] | None = None,
    custom_options: bytes | None = None,
    **attributes: Any,
) -> Any:
    """Applies any op, with the inputs and the options that the file format gives it. Returns a tensor, or a list.

    `dtype` (a list for several outputs) and `quantization` declare outputs that do not follow from the inputs.
    `custom_options` makes `name` that of a custom op.
    """
    tensors = tuple(None if value is None else tensor(value) for value in inputs)
    if dtype is None and quantization is not None:
        dtype = next((value._type for value in tensors if value is not None and value.quantization), None)
        if dtype is None:
            raise TypeError("no input is quantized, so `quantization` needs a `dtype`")
    types = [] if dtype is None else dtype if isinstance(dtype, list) else [dtype]
    results = [(type_name(each), native_quantization(quantization)) for each in types]
    made = _native.operator(name, {key: _plain(value) for key, value in attributes.items()}, results, custom_options)
    return state.context.apply(made, tensors)


@contextlib.contextmanager
def options(*, threads: int | None = None, rewrite: bool | None = None) -> Iterator[None]:
    """Within the block, and in this thread, runs use this many threads, and apply the graph rewrites or not."""
    context = state.context
    outer = context.threads, context.rewrite
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    context.threads, context.rewrite = threads or outer[0], outer[1] if rewrite is None else rewrite
    try:
        yield
    finally:
        context.threads, context.rewrite = outer


def cached_plans() -> int:
    """How many plans this thread holds for eager ops: one for each op, options, types and shapes in recent use."""
    return state.context.cached_plans
