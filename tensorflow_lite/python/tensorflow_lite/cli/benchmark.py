"""`benchmark`: latency, time to first result, memory and the profile of each step."""

import dataclasses
import json
import re
from argparse import Namespace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from tensorflow_lite._remote import replacing
from tensorflow_lite.cli.common import Entry, Exit, delegates, read_model, show
from tensorflow_lite.interpreter import Interpreter
from tensorflow_lite.profile import Profile

_SECONDS = 1.0
_LEAST_RUNS, _MOST_PROFILED_RUNS = 5, 50


def peak_memory() -> int | None:
    """The most bytes that this process has had resident, on systems that have /proc."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 if found else None


def main(options: Namespace) -> Exit:
    # A local file is loaded as programs load it, and a download is not counted.
    source: dict[str, Any] = (
        {"model_content": read_model(options)} if "://" in options.model else {"model_path": options.model}
    )
    source["experimental_delegates"] = delegates(options)
    np.random.default_rng()  # its import is no part of the model's memory
    before, start = peak_memory(), perf_counter()
    entry = Entry(Interpreter(**source, num_threads=options.threads), options.signature).reshape(options.shape)
    loading = perf_counter() - start
    feed = entry.sample()

    times: list[float] = []
    deadline = perf_counter() + _SECONDS
    while len(times) <= (options.runs or _LEAST_RUNS) or (not options.runs and perf_counter() < deadline):
        start = perf_counter()
        entry(feed)
        times.append(perf_counter() - start)
        if len(times) == _LEAST_RUNS or len(times) == 1:
            after = peak_memory()
    first_result = loading + times.pop(0)

    profile = entry.interpreter.profile(min(len(times), _MOST_PROFILED_RUNS), options.signature)
    if options.trace:
        with replacing(options.trace, options.storage_options) as file:
            file.write(json.dumps(_trace(profile)).encode())
    levels = {"min": 0, "p50": 50, "p90": 90, "p99": 99, "max": 100}
    latency = {name: float(np.percentile(times, level)) for name, level in levels.items()}
    memory = after - before if after and before else None
    arena = entry.interpreter._plan_facts(entry.subgraph)[1]
    report = {
        "threads": options.threads,
        "runs": len(times),
        "latency_seconds": latency,
        "first_result_seconds": first_result,
        "peak_memory_bytes": memory,
        "arena_bytes": arena,
        "steps": [dataclasses.asdict(step) for step in profile.steps],
    }
    lines = [
        str(profile),
        "",
        f"Latency, {len(times):,} runs: " + ", ".join(f"{name} {time * 1e3:.4g} ms" for name, time in latency.items()),
        f"From the file to the first result: {first_result * 1e3:.4g} ms",
        f"Memory: an arena of {arena / 1e6:.2f} MB"
        + ("" if memory is None else f", {memory / 1e6:.2f} MB at the peak"),
    ]
    show(options, report, lines)
    return Exit.DONE


def _trace(profile: Profile) -> dict[str, Any]:
    """A typical run in Chrome's trace format: each step at its median time."""
    events, clock = [], 0.0
    for step in profile.steps:
        name, duration = "+".join(step.ops) or step.kernel, round(step.seconds * 1e6, 3)
        facts = dataclasses.asdict(step)
        events.append({"name": name, "ph": "X", "ts": clock, "dur": duration, "pid": 1, "tid": 1, "args": facts})
        clock = round(clock + duration, 3)
    return {"traceEvents": events}
