"""What is particular to dynamic-range, int4, int16, sparse and shuffled weights."""

import numpy as np
import pytest

from tests.support import Blockwise, Model, Quant, T, check, covers, quantize, random_quant, refused, single, sparse
from tests.support.linear import ACTIVATIONS, CHANNELS, operands, pick

UNIT_STRIDES = {"padding": "SAME", "stride_h": 1, "stride_w": 1}


def on_grid(rng, shape):
    """Floats that quantizing leaves unchanged, with another scale and zero point for each index of the first axis."""
    steps = rng.integers(0, 256, [shape[0], int(np.prod(shape[1:]))])
    steps[:, 0], steps[:, -1] = 0, 255
    real = (steps - rng.integers(0, 256, [shape[0], 1])) * 2.0 ** rng.integers(-12, 0, [shape[0], 1])
    return T("float32", shape, feed=real.reshape(shape))


def dequantized(weights):
    return weights.data * np.reshape(weights.quant.scale, [-1] + [1] * (weights.data.ndim - 1)).astype(np.float32)


@pytest.mark.parametrize("weight_type", ["int8", "int4", "int2"])
def test_rows_are_quantized_each_over_its_own_range(rng, weight_type):
    for _ in range(15):
        rows, depth = pick(rng, [1, 2, 5, 70, 300]), pick(rng, [2, 7, 8, 24, 64, 67, 520])
        _, weights, bias, y = operands(rng, "dynamic", [], [pick(rng, [*CHANNELS, 300]), depth], 0, weight_type)
        model = single("FULLY_CONNECTED", [on_grid(rng, [rows, depth]), weights, bias], y)
        check(model, expected=lambda x, weights=weights, bias=bias: x @ dequantized(weights).T + bias.data)


@pytest.mark.parametrize(("images", "side", "size"), [(1, 70, 1), (3, 70, 3), (2, 9, 3), (5, 3, 1), (40, 1, 1)])
def test_images_are_quantized_each_over_its_own_range(rng, images, side, size):
    _, weights, bias, y = operands(rng, "dynamic", [], [70, size, size, 21])
    x = on_grid(rng, [images, side, side, 21])
    expected = check(single("CONV_2D", [x, dequantized(weights), bias], y, **UNIT_STRIDES))
    check(single("CONV_2D", [x, weights, bias], y, **UNIT_STRIDES), expected=lambda _: expected)


@pytest.mark.parametrize("weight_type", ["int8", "int4"])
@pytest.mark.parametrize("value", [0, 1e-42, -3e30])
def test_constant_rows_of_any_magnitude(rng, weight_type, value):
    _, weights, bias, y = operands(rng, "dynamic", [], [5, 16], 0, weight_type)
    model = single("FULLY_CONNECTED", [T("float32", [2, 16], feed=np.full([2, 16], value)), weights, bias], y)
    check(model, expected=lambda x: x @ dequantized(weights).T + bias.data)


def blockwise(rng, columns, blocks, size, scale_type="float16"):
    """Weights, and their real values."""
    stored = rng.integers(-8, 8, [columns, blocks * size]).astype(np.int8)
    scales = rng.uniform(0.01, 0.1, [columns, blocks]).astype(scale_type)
    real = stored * np.repeat(scales.astype(np.float32), size, axis=1)
    return T.constant(stored, Blockwise(T.constant(scales), size), "int4"), real


def test_blockwise_weights(rng):
    for _ in range(20):
        rows, columns = pick(rng, [1, 1, 3, 9, 70]), pick(rng, [*CHANNELS, 300])
        layout = pick(rng, [1, 2, 5]), pick(rng, [8, 16, 32, 40, 256]), pick(rng, ["float16", "float32"])
        weights, real = blockwise(rng, columns, *layout)
        bias = rng.normal(size=columns).astype(np.float32)
        tensors = [on_grid(rng, [rows, real.shape[1]]), weights, bias]
        model = single("FULLY_CONNECTED", tensors, fused_activation_function="RELU")
        check(model, expected=lambda x, real=real, bias=bias: np.maximum(x @ real.T + bias, 0))


@pytest.mark.parametrize("kernels", ["AUTO", "BUILTIN_WITHOUT_DEFAULT_DELEGATES"])
def test_blockwise_weights_match_litert(rng, kernels):
    weights, _ = blockwise(rng, 40, 3, 32)
    check(single("FULLY_CONNECTED", [T("float32", [3, 96]), weights, None]), kernels=kernels, rtol=0.02)


def test_unsupported_blocks_are_refused(rng):
    x, (weights, _) = T("float32", [1, 64]), blockwise(rng, 4, 2, 32)
    scales = weights.quant.scales
    for quant, dtype, message in [
        (Blockwise(scales, 32, T.constant(np.ones([4, 2], np.int32))), "int4", "zero points for blocks"),
        (Blockwise(scales, 16), "int4", "scale for each block"),
        (Blockwise(scales, 24), "int4", "not whole blocks"),
        (Blockwise(scales, 4), "int4", "multiple of 8"),
        (Blockwise(scales, 32), "int8", "must be constant int4"),
    ]:
        refused(single("FULLY_CONNECTED", [x, T.constant(weights.data, quant, dtype), None]), message)


@pytest.mark.parametrize("activation", ["TANH", "SIGN_BIT"])
def test_only_dynamic_fully_connected_applies_activations_that_are_not_clamps(rng, activation):
    _, weights, bias, _ = operands(rng, "dynamic", [3, 48], [10, 48])
    tensors = [T("float32", [3, 48], feed=on_grid(rng, [3, 48]).feed / 8), weights, bias]
    check(single("FULLY_CONNECTED", tensors, fused_activation_function=activation, asymmetric_quantize_inputs=True))
    tensors = operands(rng, "float32", [3, 48], [10, 48])[:3]
    refused(single("FULLY_CONNECTED", tensors, fused_activation_function=activation), "not supported here")


@covers("FULLY_CONNECTED", without=["uint8"])
@pytest.mark.parametrize("block", [(), (1, 4), (1, 16)])
def test_sparse_weights(rng, dtype, block):
    x, weights, bias, y = operands(rng, dtype, [3, 48], [10, 48])
    weights.data = weights.data * np.repeat(rng.random([10, 12]) < 0.4, 4, axis=1)
    expected = check(single("FULLY_CONNECTED", [x, weights, bias], y), rtol=0.03)
    check(single("FULLY_CONNECTED", [x, sparse(weights, block), bias], y), expected=lambda _: expected, rtol=1e-4)


@covers("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "TRANSPOSE_CONV", types=["int16"])
@pytest.mark.parametrize("bias_type", ["int64", "int32"])
@pytest.mark.parametrize("ties", [False, True])
def test_int16_rounds_as_litert_does(rng, op, dtype, bias_type, ties):
    if (op, bias_type) == ("DEPTHWISE_CONV_2D", "int32"):
        bias_type = "int64"  # LiteRT takes no other
    for channels, size in [(5, 3), (70, 3), (600, 1), (3, 25)]:
        shape = {"FULLY_CONNECTED": [19, channels], "DEPTHWISE_CONV_2D": [1, size, size, channels]}
        shape = shape.get(op, [19, size, size, channels])
        image = [1, size + 2, size + 1]
        x, weights, bias, y = operands(rng, dtype, [*image, channels], shape, 3 if shape[0] == 1 else 0)
        if ties:
            x.quant, y.quant, x.within = Quant(1.0), Quant(16.0), (-30, 30)
            bias.quant = Quant(np.ones_like(weights.quant.scale))
            weights.quant = weights.quant._replace(scale=bias.quant.scale)
            bias.data = bias.data % 1000
        bias = T.constant(bias.data.astype(bias_type), bias.quant)
        tensors = [[*image, 19], weights, x, bias] if op == "TRANSPOSE_CONV" else [x, weights, bias]
        options = {"fused_activation_function": pick(rng, ACTIVATIONS[:3])}
        options |= {} if op == "FULLY_CONNECTED" else UNIT_STRIDES
        # Here LiteRT breaks ties one way in its vector loop and another in the remainder.
        exact = (op, bias_type) != ("TRANSPOSE_CONV", "int32")
        check(single(op, tensors, y, **options), kernels="AUTO", exact=exact)


@pytest.mark.parametrize("dtype", ["int8", "int16"])
def test_batch_matmul_with_a_scale_for_each_column(rng, dtype):
    """LiteRT reads such weights' scale as zero, so the same layer as FULLY_CONNECTED is the oracle."""
    x, weights, _, y = operands(rng, dtype, [50, 37], [21, 37])
    expected = check(single("FULLY_CONNECTED", [x, weights, None], y))
    transposed = T.constant(weights.data.T.copy(), weights.quant._replace(axis=1))
    check(single("BATCH_MATMUL", [x, transposed], y), expected=lambda _: expected, steps=2, bias=0.5)


@pytest.mark.parametrize("op", ["FULLY_CONNECTED", "BATCH_MATMUL"])
def test_int16_weights(rng, op):
    for depth in [1, 7, 64, 257, 700]:
        x = T("int16", [pick(rng, [1, 5, 60]), depth], random_quant(rng, "int16"))
        weights = quantize(rng.uniform(-1, 1, [pick(rng, CHANNELS), depth]), "int16")
        y = T("int16", quant=random_quant(rng, "int16", span=4 * np.sqrt(depth)))
        check(single(op, [x, weights], y, **({"adj_y": True} if op == "BATCH_MATMUL" else {})), exact=True)


@pytest.mark.parametrize(
    ("weight", "scale"), [(np.int8(-128), 2.0**20), (np.int16(-32768), 2.0**28), (np.int16(32767), 2.0**28)]
)
def test_long_int16_sums_do_not_overflow(weight, scale):
    x = T("int16", [1, 4000], (1.0, 0), feed=np.full([1, 4000], -32768))
    weights = T.constant(np.full([2, 4000], weight), (1.0, 0))
    model = single("FULLY_CONNECTED", [x, weights, None], T("int16", quant=(scale, 0)))
    result = round(-32768 * 4000 * int(weight) / scale)
    check(model, expected=lambda _: np.full([1, 2], result, np.int16), exact=True)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("rows", [1, 4])
def test_uint8_to_int16(rng, shuffled, rows):
    x = T("uint8", [rows, 48], (1 / 128, 128))
    stored = rng.integers(1, 256, [12, 48]).astype(np.uint8)
    weights, bias = T.constant(stored, (1 / 300, 128)), rng.integers(-9000, 9000, 12).astype(np.int32)
    tensors, outputs = [x, weights, T.constant(bias, (1 / 128 / 300, 0))], [T("int16", quant=(2.0**-12, 0))]
    model = Model(outputs=outputs)
    workspace = [T("uint8", [rows, 48], x.quant)] * shuffled
    model.op("FULLY_CONNECTED", tensors, outputs + workspace, weights_format=int(shuffled))
    check(model)


@pytest.mark.parametrize("op", ["FULLY_CONNECTED", "DEPTHWISE_CONV_2D"])
def test_extreme_bytes_do_not_overflow_a_partial_sum(rng, op):
    """Two products of -128 by -128 are one more than 16 bits hold."""
    image, shape = ([9, 40], [21, 40]) if op == "FULLY_CONNECTED" else ([1, 5, 6, 20], [1, 3, 3, 20])
    x, stored = (rng.choice(np.int8([-128, -128, -128, 127]), size) for size in (image, shape))
    bias = T.constant(np.zeros(21 if op == "FULLY_CONNECTED" else 20, np.int32), (1.0, 0))
    tensors = [T("int8", image, (1.0, 0), feed=x), T.constant(stored, (1.0, 0)), bias]
    options = {} if op == "FULLY_CONNECTED" else UNIT_STRIDES | {"depth_multiplier": 1}
    check(single(op, tensors, T("int8", quant=(6000.0, 0)), **options))
