"""Every entry point of every model gives LiteRT's results."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tensorflow_lite.cli.common import Entry

from tests.support import litert, ours
from tests.support.models import MODELS, assert_matches

CALLS = 3  # in a row, so that state is compared too


def feeds_for(entry):
    """Noise at three loudnesses, since loud noise saturates some models."""
    for details in entry.inputs.values():
        if details["dtype"] == np.float32 and list(details["shape_signature"]) == [-1, -1]:
            details["shape"] = np.array([1, 1280])  # a free length of audio, which the file stores as 1
    feeds = [entry.sample(call) for call in range(CALLS)]
    for call, feed in enumerate(feeds):
        for name, value in feed.items():
            if value.dtype.kind == "f":
                feed[name] = value / np.float32(8**call)
    for op in entry.interpreter._get_ops_details():
        for name, details in entry.inputs.items():
            if op["op_name"] == "TRANSPOSE_CONV" and details["index"] == op["inputs"][0] and not entry.runner:
                for feed in feeds:
                    feed[name] = next(iter(entry.outputs.values()))["shape"]
    return feeds


def scales_each_column(interpreter):
    scales = {
        tensor["index"]: tensor["quantization_parameters"]["scales"] for tensor in interpreter.get_tensor_details()
    }
    products = [op["inputs"] for op in interpreter._get_ops_details() if op["op_name"] == "BATCH_MATMUL"]
    return any(len(scales[left]) and len(scales[right]) > 1 for left, right in products)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_every_entry_point_matches_litert(path):
    content = path.read_bytes()
    if scales_each_column(litert(content)):
        pytest.skip("LiteRT reads the scales of a per-channel BATCH_MATMUL as 0; tests/ops has another oracle for it")
    signatures = list(litert(content).get_signature_list())
    for signature in [None, *(signatures if len(signatures) > 1 else [])]:
        assert_matches(content, signature, feeds_for(Entry(litert(content), signature)))


def test_models_that_cannot_run_say_why(extra_models):
    paths = sorted(extra_models.glob("refused/*.tflite"))
    if not paths:
        pytest.skip("TFLITE_TEST_MODELS has no folder `refused`")
    for path in paths:
        content = path.read_bytes()
        with pytest.raises(ValueError, match=r"not implemented|not a valid \.tflite model: tensor") as error:
            ours(content).allocate_tensors()
        codes = schema.ModelT.InitFromPackedBuf(content).operatorCodes
        assert all(code.customCode.decode() in str(error.value) for code in codes if code.customCode)
