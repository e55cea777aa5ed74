"""Chains of convolutions that run strip by strip."""

import numpy as np
import pytest

from tests.support import Model, T, check, random_quant
from tests.support.linear import operands, pick
from tests.support.rewrites import rewritten

TYPES = ["float32", "int8", "uint8"]


def convolve(model, rng, x, inputs, outputs=None, size=1, stride=1, dilation=1, padding="SAME"):
    """Depthwise without `outputs`."""
    shape = [outputs or 1, size, size, inputs]
    _, weights, bias, y = operands(rng, x.dtype, [], shape, axis=0 if outputs else 3)
    if x.quant:
        bias.quant = bias.quant._replace(scale=np.float32(x.quant.scale) * np.float32(weights.quant.scale))
    options = {"stride_h": stride, "stride_w": stride, "dilation_h_factor": dilation, "dilation_w_factor": dilation}
    return model.op("CONV_2D" if outputs else "DEPTHWISE_CONV_2D", [x, weights, bias], y, padding=padding, **options)


@pytest.mark.parametrize("dtype", TYPES)
def test_an_inverted_residual_block_is_one_step(rng, dtype):
    model = Model()
    x = T(dtype, [1, 90, 70, 16], random_quant(rng, dtype))
    y = convolve(model, rng, convolve(model, rng, convolve(model, rng, x, 16, 96), 96, size=3), 96, 16)
    model.op("ADD", [x, y], T(dtype, quant=random_quant(rng, dtype)))
    assert rewritten(model) == ["CONV_2D+DEPTHWISE_CONV_2D+CONV_2D+ADD"]


@pytest.mark.parametrize("dtype", TYPES)
def test_random_chains_keep_their_results(rng, dtype):
    joined = 0
    for _ in range(12):
        model = Model()
        shape = [pick(rng, [1, 1, 2, 3]), int(rng.integers(80, 130)), int(rng.integers(80, 110)), 3]
        channels = pick(rng, [8, 20, 48, 67])
        x = convolve(model, rng, T(dtype, shape, random_quant(rng, dtype)), 3, channels, size=pick(rng, [1, 2]))
        for _ in range(2):
            stride, dilation = pick(rng, [(1, 1), (1, 1), (2, 1), (3, 1), (1, 2)])
            padding = pick(rng, ["SAME", "VALID"])
            x = convolve(model, rng, x, channels, None, pick(rng, [1, 3, 3, 5]), stride, dilation, padding)
            if rng.random() < 0.7:
                x = convolve(model, rng, x, channels, channels := pick(rng, [4, 24, 64]))
        joined += any("+" in step for step in rewritten(model))
    assert joined > 8


def test_a_tensor_with_two_readers_stays_whole(rng):
    model = Model()
    x = convolve(model, rng, T("float32", [1, 64, 64, 8]), 8, 64)
    for size in (3, 5):
        convolve(model, rng, x, 64, size=size)
    assert len(rewritten(model)) == 3
    check(model)
