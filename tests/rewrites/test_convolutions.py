"""Work that convolutions, matrix products and pools take over from their neighbours."""

import numpy as np
import pytest

from tests.support import Model, T, check, ours, random_quant
from tests.support.linear import operands, pick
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


def multiplies(model):
    interpreter = ours(bytes(model))
    interpreter.allocate_tensors()
    return sum(step.multiplies for step in interpreter.profile(1).steps)


@pytest.mark.parametrize(
    ("op", "dtype", "pixels"),
    [
        ("RESIZE_BILINEAR", "float32", 5 * 7),
        ("RESIZE_BILINEAR", "int8", 11 * 14),
        ("RESIZE_NEAREST_NEIGHBOR", "float32", 5 * 7),
        ("RESIZE_NEAREST_NEIGHBOR", "int8", 5 * 7),
    ],
)
def test_a_pointwise_convolution_goes_before_an_enlargement(rng, op, dtype, pixels):
    model = Model()
    x = model.op(op, [image(rng, dtype, [2, 5, 7, 20]), [11, 14]], half_pixel_centers=True)
    convolve(model, rng, "CONV_2D", x, 20, size=1, fused_activation_function="RELU")
    rewritten(model, rtol=1e-6 * (op == "RESIZE_BILINEAR" and dtype == "float32"))
    assert multiplies(model) == 2 * pixels * 20 * 20


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("is_output", [False, True])
def test_pixels_that_strides_skip_are_not_computed(rng, dtype, is_output):
    model = Model()
    x = image(rng, dtype, [2, 9, 12, 16])
    y = convolve(model, rng, "CONV_2D", convolve(model, rng, "DEPTHWISE_CONV_2D", x, 16), 16, size=1)
    y = model.op("MUL", [model.op("ADD", [y, x]), image(rng, dtype, [16])])
    results = [convolve(model, rng, "CONV_2D", y, 16, size=1, stride_h=2, stride_w=3) for _ in range(2)]
    model.given_outputs = results + [y] * is_output
    rewritten(model)
    assert multiplies(model) == 2 * 16 * ((9 * 12 if is_output else 5 * 4) * (9 + 16) + 5 * 4 * 2 * 16)


def test_a_stride_replaces_winograd(rng):
    model = Model()
    x = T("float32", [1, 24, 24, 32])
    y = model.op("ADD", [convolve(model, rng, "CONV_2D", pad(model, x, (1, 1), (1, 1)), 32, padding="VALID"), x])
    convolve(model, rng, "CONV_2D", y, 32, size=1, stride_h=2, stride_w=2)
    rewritten(model, rtol=2e-5)
    assert multiplies(model) == 12 * 12 * 32 * 32 * (9 + 1)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("op", CONVOLUTIONS)
def test_space_to_batch_becomes_a_dilation(rng, op, dtype):
    model = Model()
    x = model.op("SPACE_TO_BATCH_ND", [image(rng, dtype, [2, 8, 9, 3]), [2, 3], [[4, 4], [6, 6]]])
    y = convolve(model, rng, op, x, 3, size=5, padding="VALID")
    model.op("BATCH_TO_SPACE_ND", [y, [2, 3], [[0, 0], [0, 0]]])
    assert rewritten(model, rtol=1e-6 * (dtype == "float32")) == [f"SPACE_TO_BATCH_ND+{op}+BATCH_TO_SPACE_ND"]


def test_space_to_batch_of_a_sequence_becomes_a_dilation(rng):
    model = Model()
    x = model.op("SPACE_TO_BATCH_ND", [image(rng, "int8", [1, 21, 8]), [4], [[8, 3]]])
    _, weights, _, output = operands(rng, "int8", [], [8, 1, 3, 8])
    y = model.op("CONV_2D", [model.op("EXPAND_DIMS", [x, 1]), weights], output, padding="VALID", stride_h=1, stride_w=1)
    model.op("BATCH_TO_SPACE_ND", [model.op("RESHAPE", [y, [4, 6, 8]]), [4], [[0, 3]]])
    assert rewritten(model) == ["SPACE_TO_BATCH_ND+CONV_2D+BATCH_TO_SPACE_ND"]


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_random_graphs(rng, dtype):
    for _ in range(40):
        model, channels = Model(), int(rng.choice([3, 16, 40]))
        values = [image(rng, dtype, [int(rng.integers(1, 3)), *rng.integers(6, 40, 2).tolist(), channels])]
        for _ in range(8):
            x = values[-1]
            batch, height, width, _ = x.shape
            peer = pick(rng, [other for other in values if other.shape == x.shape and other.quant == x.quant])
            match int(rng.integers(8)):
                case 0:
                    y, height, width = pad(model, x, (1, 2), (0, 1)), height + 3, width + 1
                case 1:
                    y = model.op("ADD", [x, pick(rng, [other for other in values if other.shape == x.shape])])
                case 2:
                    y, batch = model.op("CONCATENATION", [x, peer], axis=0), 2 * batch
                case 3:
                    height += 5
                    y = model.op("RESIZE_NEAREST_NEIGHBOR", [x, [height, width]])
                case _:
                    size, stride = pick(rng, [1, 1, 3]), pick(rng, [1, 1, 2])
                    y = convolve(model, rng, pick(rng, CONVOLUTIONS), x, channels, size, stride_h=stride)
                    height = -(-height // stride)
            y.shape = [batch, height, width, channels]
            values.append(y)
        rewritten(model, rtol=2e-5 * (dtype == "float32"))
