"""Each kind of work that a delegate takes, against LiteRT."""

import numpy as np
import pytest

from tests.support import litert
from tests.support.gpu import check_whole, delegated
from tests.support.gpu_cases import CASES
from tests.support.models import distance
from tests.support.replay import ours, run


@pytest.mark.parametrize("cases", CASES)
def test_the_device_runs_all_of_it(rng, kind, cases):
    for model in cases(rng):
        check_whole(kind, model)


@pytest.mark.slow
def test_real_float_models(kind, extra_models, subtests):
    models = sorted([*extra_models.glob("*_f32.tflite"), *extra_models.glob("*_fp16.tflite")])
    assert models
    for path in models:
        with subtests.test(path.stem):
            content = path.read_bytes()
            rng = np.random.default_rng(0)
            inputs = [(it["shape"].tolist(), it["dtype"]) for it in litert(content).get_input_details()]
            inputs = [([1, 1280], np.float32)] if "melspectrogram" in path.name else inputs
            feeds = [[rng.random(shape).astype(dtype) for shape, dtype in inputs] for _ in range(2)]
            # The second call is the device's alone. A tie in a pool that keeps positions may move a few elements.
            results = (run(interpreter, feeds)[1] for interpreter in (delegated(content, kind), ours(content)))
            for got, wanted in zip(*results, strict=True):
                scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=1e-3)
                assert (distance([got], [wanted]) <= scale * np.array([1e-2, 1e-4])).all()
