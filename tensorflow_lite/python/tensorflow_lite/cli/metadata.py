"""What a model says about its own use: the TFLITE_METADATA FlatBuffer, and the files zipped on at its end."""

import io
import struct
import zipfile
import zlib
from dataclasses import dataclass, field

from tensorflow_lite import _core

_NORMALIZATION, _AUDIO, _AXIS_LABELS, _VALUE_LABELS = 1, 4, 2, 3
_LARGEST_LABEL_FILE = 64 << 20


@dataclass
class Metadata:
    """Of the first input, and the labels of outputs by position."""

    mean: list[float] | None = None
    std: list[float] | None = None
    sample_rate: int | None = None
    labels: dict[int, bytes] = field(default_factory=dict)


class _Table:
    """A FlatBuffer table. Fields go by their position in the metadata schema."""

    def __init__(self, data: bytes, reference: int) -> None:
        self._data = data
        self._start = reference + self._read("I", reference)

    def _read(self, code: str, position: int) -> int:
        return int(struct.unpack_from("<" + code, self._data, position)[0])

    def _find(self, slot: int) -> int:
        layout = self._start - self._read("i", self._start)
        offset = self._read("H", layout + 4 + 2 * slot) if 4 + 2 * slot < self._read("H", layout) else 0
        return offset and self._start + offset

    def _elements(self, slot: int, size: int) -> range:
        if not (position := self._find(slot)):
            return range(0)
        position += self._read("I", position)
        return range(position + 4, min(position + 4 + size * self._read("I", position), len(self._data)), size)

    def integer(self, slot: int, code: str) -> int:
        return self._read(code, position) if (position := self._find(slot)) else 0

    def table(self, slot: int) -> "_Table | None":
        return _Table(self._data, position) if (position := self._find(slot)) else None

    def tables(self, slot: int) -> "list[_Table]":
        return [_Table(self._data, position) for position in self._elements(slot, 4)]

    def floats(self, slot: int) -> list[float]:
        return [struct.unpack_from("<f", self._data, position)[0] for position in self._elements(slot, 4)]

    def text(self, slot: int) -> str:
        span = self._elements(slot, 1)
        return self._data[span.start : span.stop].decode(errors="replace")


def read_metadata(model: _core.Model, content: bytes) -> Metadata:
    metadata = Metadata()
    try:
        names: dict[int, str] = {}
        if described := dict(model.metadata()).get("TFLITE_METADATA"):
            for subgraph in _Table(described, 0).tables(3)[:1]:
                for tensor in subgraph.tables(2)[:1]:
                    _read_input(tensor, metadata)
                for position, tensor in enumerate(subgraph.tables(3)):
                    for file in tensor.tables(6):
                        if file.integer(2, "b") in (_AXIS_LABELS, _VALUE_LABELS):
                            names.setdefault(position, file.text(0))
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                packed = [file.filename for file in archive.infolist() if file.file_size <= _LARGEST_LABEL_FILE]
                names = names or dict(enumerate([name for name in packed if "label" in name.lower()][:1]))
                metadata.labels = {position: archive.read(name) for position, name in names.items() if name in packed}
    except (struct.error, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"the model's metadata is damaged: {error}") from None
    return metadata


def _read_input(tensor: _Table, metadata: Metadata) -> None:
    for unit in tensor.tables(4):
        if unit.integer(0, "B") == _NORMALIZATION and (normalization := unit.table(1)):
            metadata.mean, metadata.std = normalization.floats(0), normalization.floats(1)
    if (content := tensor.table(3)) and content.integer(0, "B") == _AUDIO and (audio := content.table(1)):
        metadata.sample_rate = audio.integer(0, "I")
