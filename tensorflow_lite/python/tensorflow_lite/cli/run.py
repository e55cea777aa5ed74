"""`run`: runs a model on files, and prints or saves the results."""

import contextlib
import json
import os
import sys
import zipfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tensorflow_lite._devices import processors
from tensorflow_lite._remote import replacing
from tensorflow_lite.cli.common import Arrays, Entry, Exit, delegates, read_model
from tensorflow_lite.cli.decoding import SUFFIXES, Decoder
from tensorflow_lite.cli.metadata import Metadata, read_metadata
from tensorflow_lite.cli.scoring import Item, Scorer
from tensorflow_lite.cli.summary import Summary, as_lines, join
from tensorflow_lite.interpreter import Interpreter

_BAR_WIDTH = 30


def main(options: Namespace) -> Exit:
    content = read_model(options)
    threads = options.threads or processors()
    items: list[Item] = [(path,) for given in options.inputs for path in _files(given)]
    workers = min(threads, len(items))
    interpreter = Interpreter(
        model_content=content, experimental_delegates=delegates(options), num_threads=threads // workers
    )
    entry = Entry(interpreter, options.signature).reshape(options.shape)
    if len(items) == len(options.inputs) == len(entry.inputs) and not options.inputs[0].lower().endswith(".npz"):
        items = [tuple(path for (path,) in items)]

    metadata = read_metadata(interpreter._model, content) if entry.subgraph == 0 else Metadata()
    if scaling_given := bool(options.mean or options.std):
        metadata.mean, metadata.std = options.mean, options.std
    metadata.sample_rate = options.sample_rate or metadata.sample_rate
    summary = Summary(
        entry, options.top, metadata.labels, Path(options.labels).read_bytes() if options.labels else None
    )
    scorer = Scorer(entry, options.signature, Decoder(entry.inputs, metadata, scaling_given))

    failures = 0
    with (
        _saver(options, len(items), len(entry.outputs)) as save,
        _Printer(options.json, len(items)) as printer,
        contextlib.closing(scorer.score(items, workers)) as outcomes,
    ):
        for item, outcome in outcomes:
            if isinstance(outcome, str):
                failures += 1
                printer.add({"input": " ".join(item), "error": outcome})
            else:
                printer.add({"input": " ".join(item), "outputs": summary.describe(outcome)})
                save(item, outcome)
    return Exit.FAILED if failures else Exit.DONE


def _files(given: str) -> list[str]:
    if not os.path.isdir(given):
        return [given]
    found = []
    for folder, subfolders, names in os.walk(given):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        found += [os.path.join(folder, n) for n in sorted(names) if n.lower().endswith(SUFFIXES) and n[0] != "."]
    if not found:
        raise ValueError(f"{given} holds no .npy, .npz, image or WAV files")
    return found


class _Printer(contextlib.AbstractContextManager["_Printer"]):
    """Prints results as they come, above a progress bar if there is a terminal."""

    def __init__(self, as_json: bool, total: int) -> None:
        self._as_json, self._total, self._done = as_json, total, 0
        self._has_bar = total > 1 and sys.stderr.isatty()

    def add(self, result: dict[str, Any]) -> None:
        self._draw("")
        if "error" in result:
            print(f"error: {result['input']}: {result['error']}", file=sys.stderr)
        if self._as_json:
            print("," if self._done else "[", json.dumps(result))
        elif "outputs" in result:
            lines = as_lines(result["outputs"])
            print("\n  ".join([result["input"], *lines]) if self._total > 1 else "\n".join(lines))
        self._done += 1
        self._draw(f"[{'#' * (_BAR_WIDTH * self._done // self._total):{_BAR_WIDTH}}] {self._done}/{self._total}")

    def _draw(self, bar: str) -> None:
        if self._has_bar:
            print(f"\r\033[K{bar}", end="", file=sys.stderr, flush=True)

    def __exit__(self, *error: object) -> None:
        self._draw("")
        if self._as_json and self._done:
            print("]")


@contextlib.contextmanager
def _saver(options: Namespace, items: int, outputs: int) -> Iterator[Callable[[Item, list[Arrays]], None]]:
    """Gives a function that saves one item's outputs as the model gives them."""
    suffix = Path(options.output or "").suffix.lower()
    if options.output and suffix != ".npz" and (suffix != ".npy" or items * outputs != 1):
        raise ValueError("--output takes a .npz file, or a .npy file for one input and a model with one output")
    with contextlib.ExitStack() as stack:
        archive: zipfile.ZipFile | None = None

        def save(item: Item, calls: list[Arrays]) -> None:
            nonlocal archive
            for name in calls[0] if options.output else ():
                array = join([call[name] for call in calls])
                array = array.astype("S") if array.dtype == object else array
                # Opened for the first result, so that a run without any leaves an earlier file alone.
                if not archive:
                    file = stack.enter_context(replacing(options.output, options.storage_options))
                    if suffix == ".npy":
                        return np.save(file, array)
                    archive = stack.enter_context(zipfile.ZipFile(file, "w"))
                key = name if items == 1 else item[0] if outputs == 1 else f"{item[0]}/{name}"
                with archive.open(
                    f"{os.fsencode(key).decode(errors='backslashreplace')}.npy", "w", force_zip64=True
                ) as member:
                    np.save(member, array)

        yield save
