"""Runs cases through the installed wheel. Needs NumPy alone, so it works where LiteRT and pytest do not.

TFLITE_RECORD_CASES=FOLDER pytest tests/ops    records each case with LiteRT's answers
python tests/support/replay.py FOLDER          replays them, on any platform
"""

import argparse
import dataclasses
import functools
import hashlib
import json
import os
import sys
from pathlib import Path

import numpy as np

THREADS = (1, 2)


@dataclasses.dataclass
class Tolerance:
    """An output's floats may differ by `atol + rtol * |expected|`; integers by `steps`, and on average by `bias`."""

    rtol: float = 0
    atol: float = 0
    steps: int = 0
    bias: float = 0
    same_bytes: bool = True  # on every instruction set and thread count


@dataclasses.dataclass
class Case:
    """`feeds` and `expected` hold a list of arrays for each of several consecutive invocations."""

    model: bytes
    feeds: list
    expected: list
    tolerances: list

    def save(self, path):
        arrays = {
            f"{side}_{call}_{position}": value
            for side in ("feeds", "expected")
            for call, values in enumerate(getattr(self, side))
            for position, value in enumerate(values)
        }
        layout = {
            "calls": len(self.feeds),
            "inputs": len(self.feeds[0]),
            "tolerances": list(map(vars, self.tolerances)),
        }
        np.savez(path, model=np.frombuffer(self.model, np.uint8), layout=json.dumps(layout, default=float), **arrays)

    @classmethod
    def load(cls, path):
        with np.load(path) as file:
            layout = json.loads(file["layout"].item())
            feeds, expected = (
                [[file[f"{side}_{call}_{position}"] for position in range(count)] for call in range(layout["calls"])]
                for side, count in (("feeds", layout["inputs"]), ("expected", len(layout["tolerances"])))
            )
            return cls(file["model"].tobytes(), feeds, expected, [Tolerance(**row) for row in layout["tolerances"]])


def ours(model, isa=None, **options):
    """Our interpreter for a model's bytes, on the given instruction set or the best one."""
    from tensorflow_lite.interpreter import Interpreter

    model = bytes(model)
    if (seeds := os.environ.get("TFLITE_RECORD_MODELS")) and len(model) <= 20_000:  # for the fuzzers
        Path(seeds).mkdir(parents=True, exist_ok=True)
        Path(seeds, hashlib.sha256(model).hexdigest()[:16]).write_bytes(model)
    # Not mock.patch.dict, which rewrites every variable and would take most of a small case's time.
    os.putenv("TFLITE_ISA", isa or os.environ.get("TFLITE_ISA", ""))
    try:
        return Interpreter(model_content=model, **options)
    finally:
        os.putenv("TFLITE_ISA", os.environ.get("TFLITE_ISA", ""))


@functools.cache
def usable_sets(model):
    """The instruction sets that are built and that this processor has, found by loading `model` on each."""
    from tensorflow_lite._build_info import INSTRUCTION_SETS

    ours(model)
    usable = []
    for isa in INSTRUCTION_SETS:
        try:
            ours(model, isa)
        except (ValueError, RuntimeError):
            continue
        usable.append(isa)
    assert usable, "no instruction set can be chosen by name"
    return usable


def plain(value):
    """Strings as fixed-width bytes, which can be saved and compared."""
    value = np.asarray(value)
    return value.astype("S") if value.dtype.kind == "O" else value


def run(interpreter, feeds):
    """The outputs of one invocation for each feed. An input is resized when its feed has another shape."""
    history = []
    for call, feed in enumerate(feeds):
        inputs = list(zip(interpreter.get_input_details(), feed, strict=True))
        resized = [(detail, value) for detail, value in inputs if tuple(detail["shape"]) != value.shape]
        for detail, value in resized:
            interpreter.resize_tensor_input(detail["index"], np.array(value.shape, np.int32))
        if resized or not call:
            interpreter.allocate_tensors()
        for detail, value in inputs:
            if value.size:
                interpreter.set_tensor(detail["index"], value)
        interpreter.invoke()
        history.append([_output(interpreter, detail) for detail in interpreter.get_output_details()])
    return history


def _output(interpreter, detail):
    if 0 in detail["shape"]:  # LiteRT refuses to read an empty tensor
        return np.zeros(detail["shape"], detail["dtype"])
    return plain(interpreter.get_tensor(detail["index"]))


def compare(got, expected, tolerance, label):
    kind = expected.dtype.kind
    same_type = got.dtype == expected.dtype or got.dtype.kind == kind == "S"
    assert same_type and got.shape == expected.shape, (
        f"{label} is {got.dtype}{got.shape}, not {expected.dtype}{expected.shape}"
    )
    if kind in "fc":
        wide = [value.astype(np.result_type(value, np.float64)) for value in (got, expected)]
        wrong = ~np.isclose(*wide, tolerance.rtol, tolerance.atol, equal_nan=True)
    elif tolerance.steps:
        gap = got.astype(np.int64) - expected.astype(np.int64)
        wrong = np.abs(gap) > tolerance.steps
        if gap.size and not wrong.any():
            chance = 2 * tolerance.steps / np.sqrt(gap.size)
            assert abs(gap.mean()) <= tolerance.bias + chance, f"{label} is biased by {gap.mean():.3f} steps"
    else:
        wrong = got != expected
    assert not np.any(wrong), (
        f"{label}: {np.sum(wrong)} of {got.size} differ, first at {np.argwhere(wrong)[0].tolist()} of {got.shape}: "
        f"{got[wrong][:6]}, not {expected[wrong][:6]} ({tolerance})"
    )


def through_wheel(case, isa, threads):
    return run(ours(case.model, isa, num_threads=threads), case.feeds)


def verify(case, sets, answer=through_wheel):
    """Raises AssertionError unless every instruction set and thread count gives the expected outputs. Returns ours."""
    first = None
    for isa in sets:
        for threads in THREADS:
            history = answer(case, isa, threads)
            first = first or history
            for call, outputs in enumerate(history):
                rows = zip(outputs, case.expected[call], first[call], case.tolerances, strict=True)
                for position, (got, expected, earlier, tolerance) in enumerate(rows):
                    label = f"output {position} of call {call} ({isa}, {threads} threads)"
                    if history is first or got.shape != earlier.shape or got.tobytes() != earlier.tobytes():
                        compare(got, expected, tolerance, label)
                        assert history is first or not tolerance.same_bytes, f"{label} differs from that on {sets[0]}"
    return first


def replay(paths, sets, answer=through_wheel):
    failures = 0
    for path in paths:
        try:
            verify(Case.load(path), sets, answer)
        except (AssertionError, ValueError, RuntimeError) as error:
            failures += 1
            print(f"{path.stem}: {error}", flush=True)
    print(f"{len(paths) - failures} of {len(paths)} cases pass on {', '.join(sets)}")
    return int(failures > 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.glob("*.npz"))
    if not paths:
        parser.error("the folder has no recorded cases")
    return replay(paths, usable_sets(Case.load(paths[0]).model))


if __name__ == "__main__":
    sys.exit(main())
