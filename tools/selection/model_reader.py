"""Lists the nodes of a .tflite file. Nothing is compiled when configure runs, so this reads the FlatBuffer itself."""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.errors import UserError

MAX_ITEMS = 1_000_000
_LOOKALIKES = {
    b"version https://git-lfs": "a Git LFS pointer (run `git lfs pull`)",
    b"<": "a web page",
    b"pk\x03\x04": "a zip archive",
    b"\x89hdf": "an HDF5 file",
}


class Node(NamedTuple):
    """An operator, with the TensorType code of each operand; None stands for one that is left out."""

    builtin_code: int
    custom_name: str
    version: int
    input_types: tuple[int | None, ...]
    output_types: tuple[int | None, ...]


def read_nodes(path: Path) -> set[Node]:
    """The distinct nodes of every subgraph."""
    try:
        with path.open("rb") as file:
            head = file.read(64)
            if head[4:8] != b"TFL3":
                raise UserError(f"{path} is not a .tflite model: {_describe(head)}")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return set(_Reader(data).nodes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (struct.error, IndexError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is truncated or damaged") from error
    except OverflowError as error:
        raise UserError(f"{path} is past the limit of {MAX_ITEMS:,} tensors or nodes") from error


def _describe(head: bytes) -> str:
    for start, description in _LOOKALIKES.items():
        if head.lstrip().lower().startswith(start):
            return f"it looks like {description}"
    return "it lacks the TFL3 identifier" if head else "it is empty"


class _Reader:
    """Tables are byte positions, and fields are numbered as in the format's schema."""

    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        # Tables can share their vectors, so a small file could otherwise describe endless work.
        self._elements_left = 16 * MAX_ITEMS

    def nodes(self) -> Iterator[Node]:
        model = self._follow(0)
        codes = [self._operator_code(table) for table in self._tables(model, 1)]
        for subgraph in self._tables(model, 2):
            types = [self._scalar(tensor, 1, "<B") for tensor in self._tables(subgraph, 0)]
            for operator in self._tables(subgraph, 3):
                inputs, outputs = (
                    tuple(None if index < 0 else types[index] for index in self._integers(operator, field))
                    for field in (1, 2)
                )
                yield Node(*codes[self._scalar(operator, 0, "<I")], inputs, outputs)

    def _operator_code(self, table: int) -> tuple[int, str, int]:
        start, length = self._vector(table, 1)
        # Codes outgrew their first, one-byte field; files fill in either or both.
        code = max(self._scalar(table, 0, "<b"), self._scalar(table, 3, "<i"))
        return code, self._data[start : start + length].decode(), self._scalar(table, 2, "<i", default=1)

    def _read(self, layout: str, position: int) -> int:
        if position < 0:
            raise IndexError(position)
        return int(struct.unpack_from(layout, self._data, position)[0])

    def _follow(self, position: int) -> int:
        return position + self._read("<I", position)

    def _field(self, table: int, field: int) -> int | None:
        vtable = table - self._read("<i", table)
        slot = 4 + 2 * field
        offset = self._read("<H", vtable + slot) if slot < self._read("<H", vtable) else 0
        return table + offset if offset else None

    def _scalar(self, table: int, field: int, layout: str, default: int = 0) -> int:
        position = self._field(table, field)
        return default if position is None else self._read(layout, position)

    def _vector(self, table: int, field: int) -> tuple[int, int]:
        position = self._field(table, field)
        if position is None:
            return 0, 0
        vector = self._follow(position)
        length = self._read("<I", vector)
        if vector + length > len(self._data):
            raise IndexError(length)
        self._elements_left -= length
        if length > MAX_ITEMS or self._elements_left < 0:
            raise OverflowError(length)
        return vector + 4, length

    def _integers(self, table: int, field: int) -> tuple[int, ...]:
        start, length = self._vector(table, field)
        return struct.unpack_from(f"<{length}i", self._data, start)

    def _tables(self, table: int, field: int) -> list[int]:
        start, length = self._vector(table, field)
        return [self._follow(start + 4 * index) for index in range(length)]
