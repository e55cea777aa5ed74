"""The action behind //:size_report: follows relocations from each op's entry point, as the linker does."""

import collections
import json
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.wheel.elf import MAGIC, Elf

Piece = tuple[int, int]  # an object file and a section in it


class LinkGraph:
    def __init__(self, objects: list[Elf]) -> None:
        self._objects = objects
        self.definitions: dict[str, Piece] = {}
        for number, elf in enumerate(objects):
            for symbol in elf.symbols:
                if not symbol.is_local and 0 < symbol.section < len(elf.sections):
                    self.definitions.setdefault(symbol.name, (number, symbol.section))
        self._edges: dict[Piece, set[Piece]] = collections.defaultdict(set)
        for number, elf in enumerate(objects):
            for section, symbol in elf.references():
                if symbol.is_local and symbol.section < len(elf.sections):
                    self._edges[number, section].add((number, symbol.section))
                elif symbol.name in self.definitions:
                    self._edges[number, section].add(self.definitions[symbol.name])

    def function(self, qualified_name: str) -> Piece:
        mangled = "_ZN" + "".join(f"{len(part)}{part}" for part in qualified_name.split("::")) + "E"
        return next(piece for name, piece in self.definitions.items() if name.startswith(mangled))

    def reached_from(self, roots: Iterable[Piece], avoiding: set[Piece]) -> set[Piece]:
        reached: set[Piece] = set()
        pending = list(roots)
        while pending:
            piece = pending.pop()
            if piece not in reached and piece not in avoiding:
                reached.add(piece)
                pending += self._edges[piece]
        return reached

    def size(self, pieces: Iterable[Piece]) -> int:
        return sum(self._objects[number].sections[section].loaded_bytes for number, section in pieces)


def report(request: dict[str, Any]) -> str:
    (wheel,) = Path(request["wheel"]).iterdir()
    heading = f"{wheel.name}: {wheel.stat().st_size / 1000:,.1f} kB\n"
    objects = [Path(path).read_bytes() for path in request["objects"]]
    if not all(data.startswith(MAGIC) for data in objects):
        return heading + "The cost of each op is worked out for Linux builds only.\n"
    with zipfile.ZipFile(wheel) as archive:
        extension = max(archive.infolist(), key=lambda entry: entry.filename.endswith(".so"))
    compression = extension.compress_size / extension.file_size

    graph = LinkGraph([Elf(data) for data in objects])
    entries = {label: graph.function(function) for label, function in request["entries"].items()}
    runtime = graph.reached_from([graph.definitions["PyInit__core"]], avoiding=set(entries.values()))
    needs = {label: graph.reached_from([entry], avoiding=runtime) for label, entry in entries.items()}
    users = collections.Counter(piece for pieces in needs.values() for piece in pieces)

    def kilobytes(pieces: Iterable[Piece]) -> float:
        return graph.size(pieces) * compression / 1000

    rows = [
        (kilobytes(piece for piece in pieces if users[piece] == 1), kilobytes(pieces), label)
        for label, pieces in needs.items()
    ]
    return (
        heading
        + f"Ops and rewrites take {kilobytes(users):,.1f} kB; the rest is the runtime and the Python package.\n\n"
        + "In kB of wheel, estimated at the extension's mean compression. `own` is what leaving an entry out saves,\n"
        + "and `alone` is what it would add to a wheel with no ops.\n\n"
        + f"{'own':>7}{'alone':>8}\n"
        + "".join(f"{own:7.1f}{alone:8.1f}  {label}\n" for own, alone, label in sorted(rows, reverse=True))
    )


def main(request: dict[str, Any]) -> None:
    Path(request["output"]).write_text(report(request))


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()))
