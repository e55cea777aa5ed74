"""Where a run's time goes, step by step. See `Interpreter.profile`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tensorflow_lite.interpreter import Interpreter

# Bytes in the activations that a kernel multiplies, by the first word of its name.
_OPERAND_SIZES = {"int4": 1, "int8": 1, "dynamic-range": 1, "int16": 2}


@dataclass(frozen=True)
class StepProfile:
    """One step of the plan, which may stand for several of the file's ops."""

    ops: tuple[str, ...]
    nodes: tuple[int, ...]
    kernel: str
    shape: tuple[int, ...]
    multiplies: int
    seconds: float
    share_of_peak: float | None


@dataclass(frozen=True)
class Profile:
    steps: tuple[StepProfile, ...]

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    def __str__(self) -> str:
        total = self.seconds or 1
        lines = [f"{'node':>5} {'us':>9} {'time':>6} {'GMAC/s':>7} {'peak':>5}  {'kernel':24} {'output':20} ops"]
        for step in self.steps:
            rate = f"{step.multiplies / step.seconds / 1e9:.1f}" if step.multiplies and step.seconds else ""
            peak = "" if step.share_of_peak is None else f"{step.share_of_peak:.0%}"
            lines.append(
                f"{min(step.nodes, default=''):>5} {step.seconds * 1e6:9.2f} {step.seconds / total:6.1%} {rate:>7} "
                f"{peak:>5}  {step.kernel:24} {'x'.join(map(str, step.shape)):20} {'+'.join(step.ops)}"
            )
        return "\n".join([*lines, f"{'all':>5} {self.seconds * 1e6:9.2f}"])


def measure(interpreter: Interpreter, runs: int, subgraph: int) -> Profile:
    if runs < 1:
        raise ValueError("runs should be at least 1")
    names = [node[0] for node in interpreter._model.nodes(subgraph)]
    logs = [interpreter._profile(subgraph) for _ in range(runs)]
    # State can change which steps run, so only runs like the last one count.
    logs = [log for log in logs if [entry[:2] for entry in log] == [entry[:2] for entry in logs[-1]]]
    peak = cache(interpreter._peak)
    steps = []
    for entries in zip(*logs, strict=True):
        kernel, nodes, shape, _, multiplies, _ = entries[-1]
        seconds = median(entry[-1] for entry in entries) / 1e9
        nodes = sorted(set(nodes))
        ops = tuple(names[node] for node in nodes)
        operand_size = _OPERAND_SIZES.get(kernel.split()[0], 4)
        share = multiplies / seconds / peak(operand_size) if multiplies and seconds else None
        steps.append(StepProfile(ops, tuple(nodes), kernel, tuple(shape.tolist()), multiplies, seconds, share))
    return Profile(tuple(steps))
