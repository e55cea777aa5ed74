"""Times one model on each runtime, in alternating rounds so that all see the same machine."""

import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from tensorflow_lite.cli.common import Arrays, Entry
from tensorflow_lite.interpreter import Interpreter

from tools.benchmark.programs import c_round, command_round
from tools.benchmark.runtimes import OPENVINO, Feed, loader
from tools.starlark import ROOT


@dataclass(frozen=True)
class Settings:
    runtimes: list[str]
    threads: int
    rounds: int
    seconds: float  # of each round
    inputs: Path | None
    memory: bool
    c_timers: dict[str, Path]  # by runtime, to time the C interface
    command_line: bool


@dataclass(frozen=True)
class Figures:
    latency: float  # seconds to set the inputs, invoke and get the outputs
    first_result: float  # seconds from the file
    memory: int | None


def measure(model: Path, settings: Settings) -> dict[str, Figures]:
    """Meant for a process of its own, since it silences the logs that LiteRT writes on each load."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    feed = _feed(model, settings.inputs)
    rounds: dict[str, list[tuple[float, float]]] = {runtime: [] for runtime in settings.runtimes}
    for _ in range(settings.rounds):
        for runtime in list(rounds):
            try:
                rounds[runtime].append(_round(runtime, model, feed, settings))
            except Exception:
                if runtime != OPENVINO:  # which reads only some models
                    raise
                del rounds[runtime]
    return {
        runtime: Figures(
            median(latency for latency, _ in times),
            median(first for _, first in times),
            _memory(runtime, model, list(feed.values()), settings.threads) if settings.memory else None,
        )
        for runtime, times in rounds.items()
    }


def _feed(model: Path, folder: Path | None) -> Arrays:
    entry = Entry(Interpreter(model))
    if folder and (saved := folder / f"{model.stem}.npz").exists():
        return dict(zip(entry.inputs, np.load(saved).values(), strict=True))
    return entry.sample()


def _round(runtime: str, model: Path, feed: Arrays, settings: Settings) -> tuple[float, float]:
    if settings.c_timers:
        return c_round(settings.c_timers[runtime], model, feed, settings.threads, settings.seconds)
    if settings.command_line:
        return command_round(runtime, model, feed, settings.threads)
    load = loader(runtime)
    start = perf_counter()
    run = load(str(model), list(feed.values()), settings.threads)
    run()
    ready = perf_counter()
    times: list[float] = []
    while len(times) < 3 or perf_counter() < ready + settings.seconds:
        before = perf_counter()
        run()
        times.append(perf_counter() - before)
    return median(times), ready - start


def _memory(runtime: str, model: Path, feed: Feed, threads: int) -> int:
    request = pickle.dumps((runtime, str(model), feed, threads))
    return int(subprocess.check_output([sys.executable, "-m", "tools.benchmark.memory"], input=request, cwd=ROOT))
