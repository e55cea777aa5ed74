"""What the commands share: exit codes, and one way into a model."""

import enum
import json
from argparse import Namespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite import _remote
from tensorflow_lite.interpreter import Delegate, load_delegate

Details = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


class Exit(enum.IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    MISSING_OPS = 3
    INTERRUPTED = 130


def read_model(options: Namespace) -> bytes:
    content = _remote.read(options.model, options.storage_options)
    if not content:
        raise ValueError("the model file is empty")
    return content


def show(options: Namespace, report: dict[str, Any], lines: list[str]) -> None:
    print(json.dumps(report, indent=2) if options.json else "\n".join(lines))


def delegates(options: Namespace) -> list[Delegate]:
    return [load_delegate(options.delegate)] if options.delegate else []


class Entry:
    """The main subgraph or a signature of an interpreter, ours or LiteRT's, as a function over named arrays."""

    def __init__(self, interpreter: Any, signature: str | None = None) -> None:
        self.interpreter = interpreter
        self.runner = interpreter.get_signature_runner(signature) if signature else None
        self.inputs: dict[str, Details]
        self.outputs: dict[str, Details]
        if self.runner:
            self.inputs, self.outputs = self.runner.get_input_details(), self.runner.get_output_details()
        else:
            self.inputs = _by_name(interpreter.get_input_details())
            self.outputs = _by_name(interpreter.get_output_details())
        self._planned: list[tuple[int, ...]] | None = None

    @property
    def subgraph(self) -> int:
        return self.runner._subgraph if self.runner else 0

    def reshape(self, shapes: list[tuple[str, list[int]]]) -> "Entry":
        """Notes the shapes that --shape asks for. An empty name means the first input."""
        for name, shape in shapes:
            name = name or next(iter(self.inputs), "")
            if name not in self.inputs:
                raise ValueError(f"the model has no input {name!r}; it has {list(self.inputs)}")
            self.inputs[name]["shape"] = np.array(shape)
        return self

    def __call__(self, feed: Arrays) -> Arrays:
        if self.runner:
            return dict(self.runner(**feed))
        shapes = [feed[name].shape for name in self.inputs]
        if shapes != self._planned:
            self._planned = None
            for details, shape in zip(self.inputs.values(), shapes, strict=True):
                self.interpreter.resize_tensor_input(details["index"], shape)
            self.interpreter.allocate_tensors()
            self._planned = shapes
        for name, details in self.inputs.items():
            self.interpreter.set_tensor(details["index"], feed[name])
        self.interpreter.invoke()
        return {name: self.interpreter.get_tensor(details["index"]) for name, details in self.outputs.items()}

    def sample(self, seed: int = 0) -> Arrays:
        rng = np.random.default_rng(seed)
        return {name: sample(details, rng) for name, details in self.inputs.items()}


def _by_name(tensors: list[Details]) -> dict[str, Details]:
    named: dict[str, Details] = {}
    for position, details in enumerate(tensors):
        name = details["name"]
        named[name if name and name not in named else f"{name}#{position}"] = details
    return named


def sample(details: Details, rng: "np.random.Generator") -> NDArray[Any]:
    """Noise that a tensor can take. Wide integers are mostly indices and lengths, so they stay small."""
    shape, dtype = tuple(details["shape"]), np.dtype(details["dtype"])
    if dtype.kind == "S":
        return np.full(shape, b"sample")
    if dtype.kind not in "iu":
        return np.asarray(rng.random(shape) < 0.2 if dtype.kind == "b" else rng.random(shape), dtype)
    low, high = (np.iinfo(dtype.name).min, np.iinfo(dtype.name).max) if dtype.itemsize < 4 else (0, 1)
    return np.asarray(rng.integers(low, high, shape, dtype, endpoint=True))


def dequantize(array: NDArray[Any], details: Details) -> NDArray[Any]:
    scale, zero_point = details["quantization"]
    return np.asarray((array.astype(np.float64) - zero_point) * scale if scale and array.dtype.kind in "iu" else array)
