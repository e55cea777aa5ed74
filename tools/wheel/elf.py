"""Reads as much of a little-endian ELF file as the tag check and the size report need."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

MAGIC = b"\x7fELF"

_SYMBOLS, _RELOCATIONS_WITH_ADDENDS, _NO_BITS, _RELOCATIONS = 2, 4, 8, 9
_DYNAMIC, _VERSIONS_NEEDED = 6, 0x6FFFFFFE
_ALLOCATED = 2
_NEEDED = 1


@dataclass(frozen=True)
class Section:
    type: int
    flags: int
    offset: int
    size: int
    link: int
    info: int
    entry_size: int

    @property
    def loaded_bytes(self) -> int:
        """What it takes in a linked and stripped file."""
        return self.size if self.flags & _ALLOCATED and self.type != _NO_BITS else 0


@dataclass(frozen=True)
class Symbol:
    name: str
    section: int  # 0 if it is undefined
    is_local: bool


class Elf:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._is_64_bit = data[4] == 2
        self._word = word = "Q" if self._is_64_bit else "I"
        table, entry_size, count = struct.unpack_from(f"<{word}10xHH", data, 40 if self._is_64_bit else 32)
        skip = f"{struct.calcsize(word)}x"
        layout = f"<4xI{word}{skip}{word}{word}II{skip}{word}"
        headers = (struct.unpack_from(layout, data, table + index * entry_size) for index in range(count))
        self.sections = [Section(*header) for header in headers]

    @cached_property
    def symbols(self) -> list[Symbol]:
        layout = "<IBxH" if self._is_64_bit else "<I8xBxH"
        return [
            Symbol(self._string(table.link, name), section, info >> 4 == 0)
            for table in self._of_type(_SYMBOLS)
            for name, info, section in self._entries(table, layout)
        ]

    def references(self) -> Iterator[tuple[int, Symbol]]:
        """For each relocation, the section that holds it and the symbol that it names."""
        for table in self._of_type(_RELOCATIONS, _RELOCATIONS_WITH_ADDENDS):
            for _, info in self._entries(table, f"<{self._word * 2}"):
                yield table.info, self.symbols[info >> (32 if self._is_64_bit else 8)]

    def needed_libraries(self) -> list[str]:
        return [
            self._string(table.link, value)
            for table in self._of_type(_DYNAMIC)
            for tag, value in self._entries(table, f"<{self._word * 2}")
            if tag == _NEEDED
        ]

    def needed_versions(self) -> Iterator[str]:
        """Symbol versions, such as GLIBC_2.17."""
        for table in self._of_type(_VERSIONS_NEEDED):
            library = table.offset
            for _ in range(table.info):
                count, first, next_library = struct.unpack_from("<2xH4xII", self._data, library)
                version = library + first
                for _ in range(count):
                    name, next_version = struct.unpack_from("<8xII", self._data, version)
                    yield self._string(table.link, name)
                    version += next_version
                library += next_library

    def _of_type(self, *types: int) -> list[Section]:
        return [section for section in self.sections if section.type in types]

    def _entries(self, table: Section, layout: str) -> Iterator[tuple[int, ...]]:
        for position in range(table.offset, table.offset + table.size, table.entry_size):
            yield struct.unpack_from(layout, self._data, position)

    def _string(self, table: int, offset: int) -> str:
        start = self.sections[table].offset + offset
        return self._data[start : self._data.index(0, start)].decode()
