"""Each kind of work that a delegate takes, against LiteRT."""

import numpy as np
import pytest

from tests.support import litert
from tests.support.gpu import assert_close, check_whole, delegated
from tests.support.gpu_cases import CASES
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
            # The first call holds each part against the CPU on the same inputs. The second is the device's alone.
            results = run(delegated(content, kind, {"tolerance": 1e-3}), feeds)
            if b"MaxPoolingWithArgmax2D" not in content:  # where a rounding decides a tie, and so moves an element
                assert_close(results, run(ours(content), feeds), 1e-3)
