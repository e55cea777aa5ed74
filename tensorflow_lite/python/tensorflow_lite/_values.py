"""Converts between what users pass and what a tensor stores, for all but the usual case of an exact array."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_PACKED_BITS = {"int4": 4, "uint4": 4, "int2": 2}
_STAND_INS = {"string": "S", "resource": "O", "variant": "O", "int4": "int8", "int2": "int8", "uint4": "uint8"}


def dtype_of(type_name: str) -> np.dtype[Any]:
    if not type_name.startswith(("bfloat", "float8")):
        return np.dtype(_STAND_INS.get(type_name, type_name))
    try:
        import ml_dtypes
    except ImportError:  # the raw bits
        return np.dtype("uint16" if type_name == "bfloat16" else "uint8")
    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, type_name))
    return dtype


def conform(value: ArrayLike, type_name: str, details: dict[str, Any]) -> NDArray[Any]:
    """The value in C order and this machine's byte order, if it has the tensor's type and shape."""
    shape, label = tuple(details["shape"].tolist()), f"input {details['index']}, name: {details['name']}"
    # NumPy's own string types would drop trailing zero bytes.
    array = np.asarray(value, dtype=object if type_name == "string" else None)
    dtype = array.dtype if type_name == "string" else dtype_of(type_name)
    if array.dtype != dtype and array.dtype != dtype.newbyteorder():
        found = array.dtype.name.upper()
        raise ValueError(
            f"Cannot set tensor: Got value of type {found} but expected type {type_name.upper()} for {label}"
        )
    if array.shape != shape:
        raise ValueError(
            f"Cannot set tensor: Dimension mismatch. Got {list(array.shape)} but expected {list(shape)} for {label}"
        )
    return np.asarray(array, dtype, order="C")


def encode(array: NDArray[Any], type_name: str) -> bytes:
    if type_name == "string":
        return _encode_strings(array.ravel().tolist())
    if bits := _PACKED_BITS.get(type_name):
        low = 0 if type_name.startswith("u") else -(2 ** (bits - 1))
        if array.size and not low <= int(array.min()) <= int(array.max()) < low + 2**bits:
            raise ValueError(f"values from {array.min()} to {array.max()} do not fit in {type_name}")
        fields = np.unpackbits(array.reshape(-1, 1).view(np.uint8), axis=1, count=bits, bitorder="little")
        return np.packbits(fields, bitorder="little").tobytes()
    _refuse_handle(type_name)
    return array.tobytes()


def decode(content: bytes, type_name: str, shape: tuple[int, ...]) -> Any:
    _refuse_handle(type_name)
    size = math.prod(shape)
    if type_name == "string":
        return np.array(_decode_strings(content, size), dtype=object).reshape(shape)
    if bits := _PACKED_BITS.get(type_name):
        to_top = np.arange(8 - bits, -1, -bits, dtype=np.uint8)
        fields = np.frombuffer(content, np.uint8)[:, None] << to_top
        array = fields.view(dtype_of(type_name)).ravel()[:size] >> (8 - bits)
    else:
        array = np.frombuffer(content, dtype_of(type_name), size).copy()
    return array.reshape(shape)[()]


def _refuse_handle(type_name: str) -> None:
    if type_name in ("resource", "variant"):
        raise ValueError(f"a {type_name} tensor has no value outside the model")


def _encode_strings(items: list[object]) -> bytes:
    """A count, the offset of each string and of the end, then the strings."""
    strings = []
    for item in items:
        if not isinstance(item, str | bytes):
            raise ValueError(f"Cannot set tensor: Got value of type {type(item).__name__} but expected type STRING")
        strings.append(item.encode() if isinstance(item, str) else item)
    offsets = np.cumsum([4 * (len(strings) + 2), *map(len, strings)], dtype=np.int64)
    if offsets[-1] >= 2**31:
        raise ValueError("Cannot set tensor: its strings take more than 2 GiB")
    return b"".join([np.array([len(strings), *offsets], np.int32).tobytes(), *strings])


def _decode_strings(content: bytes, count: int) -> list[bytes]:
    if content[:4] in (b"", bytes(4)):  # never written
        return [b""] * count
    offsets = np.frombuffer(content, np.int32, count + 1, offset=4).tolist()
    return [content[offsets[i] : offsets[i + 1]] for i in range(count)]
