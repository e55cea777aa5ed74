import os
import signal
import zlib
from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import pairs  # noqa: E402


def pytest_configure(config):
    # A background job ignores Ctrl-C, and so would the programs that tests send it to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "pair(op, dtype): set by @covers; the test must check a model with this pair")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    pairs.checked.clear()
    result = yield
    if claim := item.get_closest_marker("pair"):
        assert claim.args in pairs.checked, f"the test checked no model with {':'.join(claim.args)}"
    return result


@pytest.fixture
def rng(request):
    """A generator seeded by the test's name. TFLITE_TEST_SEED draws other cases."""
    return np.random.default_rng([zlib.crc32(request.node.name.encode()), int(os.environ.get("TFLITE_TEST_SEED", 0))])


@pytest.fixture(scope="session")
def extra_models():
    """The folder of real models that TFLITE_TEST_MODELS names."""
    if not os.environ.get("TFLITE_TEST_MODELS"):
        pytest.skip("TFLITE_TEST_MODELS is not set")
    return Path(os.environ["TFLITE_TEST_MODELS"])
