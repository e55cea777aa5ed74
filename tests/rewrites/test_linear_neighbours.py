"""Work that convolutions, matrix products and pools take over from their neighbours."""

import numpy as np
import pytest

from tests.support import Model, T, check, ours, random_quant
from tests.support.linear import operands
from tests.support.rewrites import rewritten

TYPES = ["float32", "int8", "uint8"]
CONVOLUTIONS = ["CONV_2D", "DEPTHWISE_CONV_2D"]


def image(rng, dtype, shape=()):
    return T(dtype, shape, random_quant(rng, dtype))


def convolve(model, rng, op, x, channels, size=3, **options):
    depthwise = op == "DEPTHWISE_CONV_2D"
    shape = [1 if depthwise else channels, size, size, channels]
    _, weights, bias, output = operands(rng, x.dtype, [], shape, axis=3 * depthwise)
    if x.quant:
        bias.quant = bias.quant._replace(scale=np.float32(x.quant.scale) * np.float32(weights.quant.scale))
    return model.op(op, [x, weights, bias], output, **{"stride_h": 1, "stride_w": 1, **options})


def pad(model, x, rows, columns, channels=(0, 0)):
    return model.op("PAD", [x, [[0, 0], list(rows), list(columns), list(channels)]])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("op", CONVOLUTIONS)
def test_padding_joins_a_convolution(rng, op, dtype):
    for _ in range(12):
        model = Model()
        rows, columns = rng.integers(0, 6, (2, 2)).tolist()
        shape = [int(rng.integers(1, 3)), *rng.integers(5, 12, 2).tolist(), int(rng.choice([1, 5, 16]))]
        x = pad(model, image(rng, dtype, shape), rows, [columns[0], columns[1] + 1])
        size, stride = int(rng.choice([1, 3, 5])), int(rng.integers(1, 3))
        padding = str(rng.choice(["SAME", "VALID"]))
        convolve(model, rng, op, x, shape[3], size, stride_h=stride, stride_w=stride, padding=padding)
        assert rewritten(model) == [f"PAD+{op}"]


def test_padding_joins_each_reader_across_a_reshape(rng):
    model = Model()
    x = model.op("PAD", [T("float32", [2, 30, 8]), [[0, 0], [4, 1], [0, 0]]])
    x = model.op("RESHAPE", [x, [2, 1, 35, 8]])
    for op in CONVOLUTIONS:
        convolve(model, rng, op, x, 8)
    assert rewritten(model) == ["PAD+CONV_2D", "PAD+DEPTHWISE_CONV_2D"]


def test_other_padding_stays(rng):
    model = Model()
    convolve(model, rng, "CONV_2D", pad(model, T("float32", [1, 6, 6, 5]), (1, 1), (1, 1), (0, 3)), 8)
    ones = model.op("PADV2", [T("float32", [1, 6, 6, 8]), [[0, 0], [1, 1], [1, 1], [0, 0]], 1.0])
    convolve(model, rng, "CONV_2D", ones, 8)
    assert rewritten(model) == ["PAD", "CONV_2D", "PADV2", "CONV_2D"]


@pytest.mark.parametrize("dtype", [*TYPES, "int16"])
@pytest.mark.parametrize("op", ["MAX_POOL_2D", "AVERAGE_POOL_2D"])
@pytest.mark.parametrize(("border", "padding", "joins"), [(1, "VALID", True), (3, "VALID", False), (1, "SAME", False)])
def test_padding_joins_a_pool(rng, op, dtype, border, padding, joins):
    model = Model()
    x = pad(model, image(rng, dtype, [2, 9, 11, 19]), (border, 1), (1, 1))
    model.op(op, [x], filter_height=3, filter_width=3, stride_h=2, stride_w=2, padding=padding)
    assert rewritten(model) == ([f"PAD+{op}"] if joins else ["PAD", op])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("op", CONVOLUTIONS)
@pytest.mark.parametrize("finish", ["RELU6", "HARD_SWISH", "PRELU", "ADD", "LOGISTIC+MUL", "ADD+RELU"])
def test_a_convolution_finishes_its_result(rng, op, dtype, finish):
    model = Model()
    x = image(rng, dtype, [2, 17, 23, 40])
    result = product = convolve(model, rng, op, x, 40)
    for name in finish.split("+"):
        others = {"PRELU": [image(rng, dtype, [40]).filled(rng)], "ADD": [x], "MUL": [product]}
        result = model.op(name, [result, *others.get(name, [])], image(rng, dtype))
    assert rewritten(model) == [f"{op}+{finish}"]


def test_a_product_that_others_read_is_not_finished(rng):
    model = Model()
    x, weights, bias, product = operands(rng, "float32", [3, 20], [50, 20])
    model.op("FULLY_CONNECTED", [x, weights, bias], product)
    model.op("TANH", [product])
    model.op("SOFTMAX", [product], beta=1.0)
    assert rewritten(model) == ["FULLY_CONNECTED", "TANH", "SOFTMAX"]


def test_a_residual_block_agrees_with_litert(rng):
    model = Model()
    x = T("float32", [1, 14, 14, 24])
    y = convolve(model, rng, "DEPTHWISE_CONV_2D", pad(model, x, (1, 1), (1, 1)), 24, padding="VALID")
    y = convolve(model, rng, "CONV_2D", model.op("HARD_SWISH", [y]), 24, size=1)
    model.op("RELU", [model.op("ADD", [y, x])])
    check(model)
    assert len(rewritten(model)) <= 2  # one with two threads, which take it in strips


def test_tensors_that_a_rewrite_removed_can_be_read(rng):
    model = Model()
    x = T("float32", [1, 9, 9, 8])
    y = convolve(model, rng, "CONV_2D", pad(model, x, (1, 1), (1, 1)), 8, padding="VALID")
    model.op("TANH", [model.op("ADD", [model.op("RELU", [y]), x])])
    assert len(rewritten(model)) == 1
    fused, plain = ours(bytes(model)), ours(bytes(model), experimental_preserve_all_tensors=True)
    feed = x.sample(rng)
    for interpreter in (fused, plain):
        interpreter.allocate_tensors()
        interpreter.set_tensor(0, feed)
        interpreter.invoke()
    for index in range(len(model.tensors())):
        np.testing.assert_array_equal(fused.get_tensor(index), plain.get_tensor(index))
