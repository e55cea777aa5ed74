"""Custom ops written in Python, over the same C interface (tailor_op.h) as compiled ones."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tensorflow_lite import _core

_MAX_RANK = 8
# By TfLiteType.
_DTYPES = dict(
    zip(
        [1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 16, 17],
        map(np.dtype, ["f4", "i4", "u1", "i8", "?", "i2", "c8", "i1", "f2", "f8", "c16", "u8", "u4", "u2"]),
        strict=True,
    )
)


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("rank", ctypes.c_int32),
        ("dims", ctypes.c_int32 * _MAX_RANK),
        ("scale", ctypes.c_float),
        ("zero_point", ctypes.c_int32),
        ("data", ctypes.c_void_p),
        ("bytes", ctypes.c_size_t),
    )

    def shape(self) -> tuple[int, ...]:
        return tuple(self.dims[: self.rank])

    def view(self) -> NDArray[Any]:
        if self.type not in _DTYPES:
            raise TypeError("an op written in Python takes only numeric tensors")
        memory = (ctypes.c_char * self.bytes).from_address(self.data) if self.bytes else bytearray()
        return np.frombuffer(memory, _DTYPES[self.type]).reshape(self.shape())


class _Node(ctypes.Structure):
    _fields_ = (
        ("inputs", ctypes.POINTER(ctypes.POINTER(_Tensor))),
        ("outputs", ctypes.POINTER(ctypes.POINTER(_Tensor))),
        ("num_inputs", ctypes.c_int32),
        ("num_outputs", ctypes.c_int32),
        ("options", ctypes.c_void_p),
        ("options_size", ctypes.c_size_t),
        ("op_version", ctypes.c_int32),
        ("user_data", ctypes.c_void_p),
        ("state", ctypes.c_void_p),
        ("error", ctypes.c_char * 256),
    )

    def unpack(self) -> tuple[list[_Tensor], list[_Tensor], bytes]:
        inputs = [pointer.contents for pointer in self.inputs[: self.num_inputs]]
        outputs = [pointer.contents for pointer in self.outputs[: self.num_outputs]]
        return inputs, outputs, ctypes.string_at(self.options, self.options_size)


# While an interpreter calls a registerer: its registry's address, and its list of the ops that it must keep alive.
_open_registries: dict[int, list["CustomOp"]] = {}


class CustomOp:
    """A registerer for `InterpreterWithCustomOps`.

    Args:
        name: the op's name in the model.
        run: from the input arrays and the node's option bytes to the outputs. An absent input is None.
        shapes: from the input shapes and the option bytes to the output shapes. By default each is the first input's.
    """

    def __init__(
        self,
        name: str,
        run: Callable[[list[Any], bytes], Sequence[ArrayLike]],
        shapes: Callable[[list[Any], bytes], Sequence[Sequence[int]]] | None = None,
    ) -> None:
        self._arguments = name, run, shapes

    def __call__(self, registry: int) -> None:
        if registry not in _open_registries:
            raise ValueError("a CustomOp can be registered only while InterpreterWithCustomOps calls its registerers")
        _open_registries[registry].append(self)
        _core.add_python_op(registry, self._arguments[0], self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def _serve(self, address: int, method: str) -> bool:
        node = _Node.from_address(address)
        try:
            getattr(self, method)(*node.unpack())
        except Exception as error:
            node.error = f"{type(error).__name__}: {error}".encode(errors="replace")[:255]
            return False
        return True

    def _prepare(self, inputs: list[_Tensor], outputs: list[_Tensor], options: bytes) -> None:
        rule = self._arguments[2]
        given = [tensor.shape() if tensor.type else None for tensor in inputs]
        for output, shape in _paired(outputs, rule(given, options) if rule else given[:1] * len(outputs)):
            if len(shape) > _MAX_RANK or not all(0 <= length < 2**31 for length in shape):
                raise ValueError(f"{shape} is not a shape that a tensor can have")
            output.rank = len(shape)
            output.dims[: len(shape)] = shape

    def _invoke(self, inputs: list[_Tensor], outputs: list[_Tensor], options: bytes) -> None:
        # Copies, since the function may keep or change them.
        arrays = [tensor.view().copy() if tensor.type else None for tensor in inputs]
        for output, result in _paired(outputs, self._arguments[1](arrays, options)):
            if np.shape(result) != output.shape():
                raise ValueError(f"an output has shape {np.shape(result)}, but {output.shape()} was planned")
            np.copyto(output.view(), result)


def _paired(outputs: list[_Tensor], results: Sequence[Any]) -> list[tuple[_Tensor, Any]]:
    if not isinstance(results, list | tuple) or len(results) != len(outputs):
        raise ValueError(f"expected a list with an entry for each of the {len(outputs)} outputs")
    return list(zip(outputs, results, strict=True))


def _register(registerer: str | Callable[[int], object], kept: list[CustomOp], registry: int) -> None:
    function = _find_registerer(registerer) if isinstance(registerer, str) else registerer
    _open_registries[registry] = kept
    try:
        function(registry)
    finally:
        del _open_registries[registry]


def _find_registerer(name: str) -> Callable[[int], object]:
    try:
        return ctypes.CFUNCTYPE(None, ctypes.c_void_p)((name, ctypes.CDLL(None)))
    except AttributeError:
        raise ValueError(f"Looking up symbol '{name}' failed: load its library with ctypes.RTLD_GLOBAL first") from None
