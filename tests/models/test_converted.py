"""Models fresh from TensorFlow's converter match LiteRT."""

import sys
from pathlib import Path

import numpy as np
import pytest
from tensorflow_lite.cli.common import Entry

from tests.support import litert
from tests.support.checkout import run
from tests.support.models import assert_matches

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("converted")
    run([sys.executable, Path(__file__).with_name("convert.py"), folder])
    return folder


@pytest.mark.parametrize(
    ("network", "ops"),
    [
        ("attention", {"BATCH_MATMUL", "GELU", "GATHER"}),
        ("video", {"CONV_3D", "CONV_3D_TRANSPOSE"}),
        ("image", {"DEPTHWISE_CONV_2D", "TRANSPOSE_CONV"}),
        ("recurrent", {"WHILE"}),
    ],
)
def test_converted(converted, rng, network, ops):
    found = set()
    for path in sorted(converted.glob(f"{network}_*.tflite")):
        print(path.name)
        content = path.read_bytes()
        found |= {op["op_name"] for op in litert(content)._get_ops_details()}
        entry = Entry(litert(content))
        ((name, details),) = entry.inputs.items()
        feeds = [entry.sample(call) for call in range(4)]
        if details["dtype"] == np.int32:
            lengths = [5, 1, 33, 5] if details["shape_signature"][1] == -1 else [details["shape"][1]] * 4
            feeds = [{name: rng.integers(0, 50, (1, length), np.int32)} for length in lengths]
        assert_matches(content, None, feeds)
    assert ops <= found
