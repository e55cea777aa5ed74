"""TensorRT-RTX builds engines with no GPU, so it can say whether it accepts our networks. None of them runs here."""

import importlib
import sys

import pytest
from tensorflow_lite.interpreter import load_delegate

from tests.support import Model, litert, ours
from tests.support.gpu_cases import CASES
from tests.support.nvidia import tensorrt_rtx

pytestmark = pytest.mark.slow


@pytest.fixture
def build(stand_in, monkeypatch):
    """Builds a model's engines, and returns the shapes of each one's outputs as TensorRT works them out."""
    monkeypatch.syspath_prepend(tensorrt_rtx())
    trt = importlib.import_module("tensorrt_rtx_bindings")
    from tensorflow_lite.gpu.trt import engines, network

    def build_all(model):
        shapes = []

        def load(exported, addresses):
            part = network.Network.read(exported)
            definition = engines.define(trt, part)
            assert len(engines.build_engine(trt, definition)) > 1000
            made = definition.definition
            shapes.append([tuple(made.get_output(position).shape) for position in range(made.num_outputs)])
            return print

        delegate = load_delegate("cuda")
        delegate._native = sys.modules["tensorflow_lite.gpu._cuda"].tensorrt_delegate(0, 0, load)
        ours(model, experimental_delegates=[delegate]).allocate_tensors()
        return shapes

    return build_all


@pytest.mark.parametrize("cases", CASES)
def test_it_builds_every_kind_of_layer(rng, build, cases):
    together = Model()  # an engine takes seconds, however small
    together.nodes = [node for model in cases(rng) for node in model.nodes]
    assert len(build(together)) == 1


@pytest.mark.parametrize("name", ["mobilenet_v1_025_224_f32", "deeplabv3_257_f32", "blazeface_short_128_fp16"])
def test_it_builds_one_engine_for_a_real_model(build, extra_models, name):
    content = (extra_models / f"{name}.tflite").read_bytes()
    (shapes,) = build(content)
    assert sorted(shapes) == sorted(tuple(output["shape"]) for output in litert(content).get_output_details())
