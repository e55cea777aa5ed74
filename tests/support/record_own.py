"""Usage: record_own.py FOLDER MODEL...

Records the installed wheel's own answers on quantized models, as cases that every other platform must match exactly.
"""

import sys
from pathlib import Path

import numpy as np
import replay


def record(model):
    interpreter = replay.ours(model)
    rng = np.random.default_rng(0)
    feed = [rng.uniform(0, 127, tensor["shape"]).astype(tensor["dtype"]) for tensor in interpreter.get_input_details()]
    expected = replay.run(interpreter, [feed])
    return replay.Case(model, [feed], expected, [replay.Tolerance() for _ in expected[0]])


if __name__ == "__main__":
    for path in map(Path, sys.argv[2:]):
        record(path.read_bytes()).save(Path(sys.argv[1], f"same-bytes-{path.stem}.npz"))
