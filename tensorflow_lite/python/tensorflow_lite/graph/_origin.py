"""Keeps the metadata of a loaded model true while its graph changes."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence

from tensorflow_lite.graph import _native

_DESCRIPTIONS = "TFLITE_METADATA"
# These name tensors or nodes by index.
_BOUND_METADATA = ("OfflineMemoryAllocation", "model_control_dependencies", "COMPRESSION_METADATA")


@dataclasses.dataclass(frozen=True)
class Origin:
    """How a graph differs from the file that its metadata came with."""

    metadata: Mapping[str, bytes]
    counts: tuple[int, int]  # of that file's inputs and outputs
    # For each input and output, its position in that file's main subgraph, or -1.
    positions: list[list[int]]
    is_changed: bool = False
    is_reordered: bool = False  # another subgraph is now the main one

    @classmethod
    def of_file(cls, metadata: Mapping[str, bytes], inputs: int, outputs: int) -> Origin:
        return cls(dict(metadata), (inputs, outputs), [list(range(inputs)), list(range(outputs))])

    def changed(self, positions: Sequence[Sequence[int]] | None = None, reordered: bool = False) -> Origin:
        """`positions` tell, for each new input and output, which of the present ones it continues."""
        moved = self.positions
        if positions is not None:
            moved = [[old[i] if i >= 0 else -1 for i in new] for old, new in zip(moved, positions, strict=True)]
        return Origin(self.metadata, self.counts, moved, True, self.is_reordered or reordered)

    def updated(self, key: str, content: bytes, names: Sequence[Sequence[str]]) -> bytes:
        """An entry as it must be for inputs and outputs of these names. One that the user set is taken to be so."""
        if not self.is_changed or self.metadata.get(key) != content:
            return content
        reason = "it names tensors or nodes by their index" if key in _BOUND_METADATA else ""
        if key == _DESCRIPTIONS and self.is_reordered:
            reason = "it describes a subgraph that is no longer the first"
        elif key == _DESCRIPTIONS and self.positions != [list(range(count)) for count in self.counts]:
            described = [list(zip(*side, strict=True)) for side in zip(self.positions, names, strict=True)]
            try:
                return _native.redescribe(content, *described)
            except ValueError as error:
                reason = str(error)
        if reason:
            raise ValueError(
                f"cannot save: the metadata {key!r} would be wrong for the changed graph, since {reason}; "
                f"replace it, or drop it with `del graph.metadata[{key!r}]`"
            )
        return content
