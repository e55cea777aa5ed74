"""Scores a folder of .npy inputs on a Dask cluster, and prints each file's best class.

    pip install distributed
    python examples/cluster/score.py MODEL FOLDER [--scheduler ADDRESS]

Without an address it starts two worker processes on this machine. If a worker dies, Dask gives its files to another.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from distributed import Client, as_completed
from tensorflow_lite.interpreter import Interpreter

FILES_PER_TASK = 16


def best_classes(shared: Interpreter, paths: list[Path]) -> list[tuple[Path, int]]:
    interpreter = shared.clone()  # a worker may run several tasks at once
    source, scores = interpreter.get_input_details()[0]["index"], interpreter.get_output_details()[0]["index"]
    results = []
    for path in paths:
        interpreter.set_tensor(source, np.load(path))
        interpreter.invoke()
        results.append((path, int(interpreter.get_tensor(scores).argmax())))
    return results


def score(client: Client, interpreter: Interpreter, paths: list[Path]) -> Iterator[tuple[Path, int]]:
    # As a task's result, not scattered, the interpreter is pickled once and outlives the loss of any worker.
    shared = client.submit(Interpreter.clone, interpreter, pure=False)
    batches = [paths[start : start + FILES_PER_TASK] for start in range(0, len(paths), FILES_PER_TASK)]
    for task in as_completed([client.submit(best_classes, shared, batch) for batch in batches]):
        yield from task.result()


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores a folder of .npy inputs on a Dask cluster.")
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    options = parser.parse_args()
    interpreter = Interpreter(options.model)
    interpreter.allocate_tensors()
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        for path, best in score(client, interpreter, sorted(options.folder.absolute().glob("*.npy"))):
            print(path.name, best, flush=True)


if __name__ == "__main__":
    main()
