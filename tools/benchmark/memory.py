"""Run as a fresh process, prints the peak bytes above NumPy's that a runtime takes to load and run a model (Linux)."""

import pickle
import sys
from pathlib import Path

from tools.benchmark.runtimes import loader


def _bytes(field: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().partition(f"{field}:")[2].split()[0])


def main() -> None:
    runtime, model, feed, threads = pickle.load(sys.stdin.buffer)
    before = _bytes("VmRSS")
    run = loader(runtime)(model, feed, threads)
    for _ in range(3):
        run()
    print(_bytes("VmHWM") - before)


if __name__ == "__main__":
    main()
