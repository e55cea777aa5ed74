import os
import runpy
import signal

import numpy as np
import pytest
from tensorflow_lite.interpreter import Interpreter

from tests.support.interfaces import EXAMPLE, allocated, call
from tools.starlark import ROOT


@pytest.mark.slow
def test_nothing_is_lost_when_a_worker_is_killed(tmp_path, rng):
    from distributed import Client

    interpreter = allocated(Interpreter(EXAMPLE))
    expected = {}
    for i in range(1600):
        picture = np.kron(rng.integers(-128, 128, (1, 4, 4, 1), np.int8), np.ones((1, 8, 8, 1), np.int8))
        np.save(path := tmp_path / f"{i}.npy", picture)
        expected[path] = call(interpreter, picture).argmax()
    assert len(set(expected.values())) > 1

    score = runpy.run_path(str(ROOT / "examples" / "cluster" / "score.py"))["score"]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        workers = list(client.run(os.getpid).values())
        results = score(client, interpreter, list(expected))
        first = next(results)
        os.kill(workers[0], signal.SIGKILL)
        found = [first, *results]
    assert len(found) == len(expected) and dict(found) == expected
