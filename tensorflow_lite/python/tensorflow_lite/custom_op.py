"""Custom ops written in Python, over the same C interface (tailor_op.h) as compiled ones."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_VERSION = 1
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


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(_Node))


class _Op(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32),
        ("name", ctypes.c_char_p),
        ("user_data", ctypes.c_void_p),
        ("prepare", _Callback),
        ("invoke", _Callback),
        ("release", ctypes.c_void_p),
    )


class _Registry(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32),
        ("add", ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(_Op))),
    )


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
        self._op = _Op(_VERSION, name.encode(), None, _as_callback(self._prepare), _as_callback(self._invoke))

    def __call__(self, registry: int) -> None:
        _Registry.from_address(registry).add(registry, self._op)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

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


def _as_callback(function: Callable[[list[_Tensor], list[_Tensor], bytes], None]) -> Any:
    def call(node: Any) -> int:
        try:
            function(*node.contents.unpack())
        except BaseException as error:  # nothing can be raised through C
            node.contents.error = f"{type(error).__name__}: {error}".encode(errors="replace")[:255]
            return 1
        return 0

    return _Callback(call)


def find_registerer(name: str) -> Callable[[int], object]:
    try:
        return ctypes.CFUNCTYPE(None, ctypes.c_void_p)((name, ctypes.CDLL(None)))
    except AttributeError:
        raise ValueError(f"Looking up symbol '{name}' failed: load its library with ctypes.RTLD_GLOBAL first") from None
