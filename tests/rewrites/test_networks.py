"""Random networks, where the rewrites meet each other. TFLITE_TEST_NETWORKS sets how many there are of each type."""

import os

import numpy as np
import pytest

from tests.support import check, ours
from tests.support.networks import random_network
from tests.support.replay import run

COUNT = int(os.environ.get("TFLITE_TEST_NETWORKS", "25"))


@pytest.mark.parametrize("number", range(COUNT))
def test_floats_match_litert(rng, number):
    # Values are of the order of one, so a result that cancels to nearly nothing is held to that scale.
    check(random_network(rng, "float32"), kernels="BUILTIN_WITHOUT_DEFAULT_DELEGATES", rtol=2e-4, atol=2e-4)


# Steps of difference from LiteRT add up along a network, so the oracle is our own ops, which are tested one by one.
@pytest.mark.parametrize("number", range(COUNT))
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16"])
def test_integers_are_those_of_the_separate_ops(rng, dtype, number):
    model = random_network(rng, dtype)
    plain = ours(model, experimental_preserve_all_tensors=True, experimental_disable_delegate_node_fusion=True)
    check(model, expected=lambda *feed: run(plain, [feed])[0], exact=True)

    feeds = [[tensor.sample(rng) for tensor in model.inputs]]
    fused = ours(model)
    run(fused, feeds), run(plain, feeds)
    for index in rng.integers(len(model.tensors()), size=3).tolist():
        np.testing.assert_array_equal(fused.get_tensor(index), plain.get_tensor(index), f"tensor {index}", strict=True)
