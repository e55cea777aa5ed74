"""`run`: runs a model on files, and prints or saves the results."""

import contextlib
import json
import math
import os
import sys
import zipfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite.cli.common import Arrays, Entry, Exit, dequantize, processors, read_model
from tensorflow_lite.cli.decoding import SUFFIXES, Decoder
from tensorflow_lite.cli.labels import parse_labels
from tensorflow_lite.cli.metadata import Metadata, read_metadata
from tensorflow_lite.cli.saving import replacing
from tensorflow_lite.cli.scoring import Item, Scorer
from tensorflow_lite.interpreter import Interpreter

_VALUES_SHOWN = 64
_BAR_WIDTH = 30


def main(options: Namespace) -> Exit:
    content = read_model(options)
    threads = options.threads or processors()
    items: list[Item] = [(path,) for given in options.inputs for path in _files(given)]
    workers = min(threads, len(items))
    interpreter = Interpreter(model_content=content, num_threads=threads // workers)
    entry = Entry(interpreter, options.signature).reshape(options.shape)
    if len(items) == len(options.inputs) == len(entry.inputs) and not options.inputs[0].lower().endswith(".npz"):
        items = [tuple(path for (path,) in items)]

    metadata = read_metadata(interpreter._model, content) if entry.subgraph == 0 else Metadata()
    if scaling_given := bool(options.mean or options.std):
        metadata.mean, metadata.std = options.mean, options.std
    metadata.sample_rate = options.sample_rate or metadata.sample_rate
    summary = _Summary(entry, metadata, options)
    scorer = Scorer(entry, options.signature, Decoder(entry.inputs, metadata, scaling_given))

    failures = 0
    with _saver(options, len(items), len(entry.outputs)) as save, _Printer(options.json, len(items)) as printer:
        for item, outcome in scorer.score(items, workers):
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


def _is_vector(shape: tuple[int, ...]) -> bool:
    return bool(shape) and 1 < shape[-1] == math.prod(shape)


class _Summary:
    """The best classes of each output that is a list of scores, and the values or range of the others."""

    def __init__(self, entry: Entry, metadata: Metadata, options: Namespace) -> None:
        self._outputs, self._top = entry.outputs, options.top
        self._labels: dict[str, dict[int, str]] = {}
        given = Path(options.labels).read_bytes() if options.labels else None
        problem = ValueError("--labels needs a model with an output that scores classes")
        for name, details in entry.outputs.items():
            position = entry.interpreter._subgraphs[entry.subgraph][1].index(details["index"])
            content = metadata.labels.get(position) if given is None else given
            if content is not None and _is_vector(shape := tuple(details["shape"].tolist())):
                try:
                    self._labels[name] = parse_labels(content, shape[-1])
                except ValueError as error:
                    problem = error
        if given is not None and not self._labels:
            raise problem

    def describe(self, calls: list[Arrays]) -> list[dict[str, Any]]:
        return [self._describe(name, [call[name] for call in calls]) for name in self._outputs]

    def _describe(self, name: str, arrays: list[NDArray[Any]]) -> dict[str, Any]:
        joined = _join(arrays)
        facts: dict[str, Any] = {"name": name, "type": joined.dtype.name, "shape": joined.shape}
        if joined.dtype.kind not in "iufb":
            return facts | {"values": [str(value) for value in joined.flat[:_VALUES_SHOWN]]}
        real = dequantize(joined, self._outputs[name])
        if _is_vector(arrays[0].shape) and (real.dtype.kind == "f" or name in self._labels):
            scores, labels = real.reshape(len(arrays), -1).mean(axis=0), self._labels.get(name, {})
            best = np.argsort(-scores, kind="stable")[: self._top].tolist()
            return facts | {"top": [{"index": i, "label": labels.get(i), "score": _plain(scores[i])} for i in best]}
        if real.size <= _VALUES_SHOWN:
            return facts | {"values": [_plain(value) for value in real.flat]}
        return facts | {"range": [_plain(real.min()), _plain(real.max())]}


def _join(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return np.asarray(arrays[0]) if len(arrays) == 1 else np.stack(arrays)


def _plain(number: Any) -> Any:
    """JSON has no NaN or infinity."""
    if number.dtype.kind != "f":
        return number.item()
    return float(f"{number:.7g}") if math.isfinite(number) else str(number)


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
            lines = [line for output in result["outputs"] for line in _lines(output, len(result["outputs"]) > 1)]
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


def _lines(output: dict[str, Any], is_one_of_several: bool) -> list[str]:
    heading = f"{output['name']} {output['type']}{list(output['shape'])}:"
    if "top" in output:
        lines = [f"{best['label'] or 'class ' + str(best['index'])}  {best['score']}" for best in output["top"]]
        return [heading, *(f"  {line}" for line in lines)] if is_one_of_several else lines
    if "range" in output:
        return [f"{heading} from {output['range'][0]} to {output['range'][1]}"]
    return [" ".join([heading, *map(str, output["values"])])]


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
                array = _join([call[name] for call in calls])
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
