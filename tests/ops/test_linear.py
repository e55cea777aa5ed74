"""Convolutions, fully connected layers and matrix products."""

import functools
import struct

import numpy as np
import pytest

from tests.support import (
    Model,
    Quant,
    T,
    check,
    covers,
    litert,
    ours,
    quantize,
    random_quant,
    refused,
    single,
)
from tests.support.check import instruction_sets
from tests.support.linear import ACTIVATIONS, CHANNELS, operands, pick, random_window, tolerance
from tests.support.replay import run


def kernels_of(model):
    interpreter = ours(model)
    interpreter.allocate_tensors()
    return [step.kernel for step in interpreter.profile(1).steps]


@covers("CONV_2D")
def test_conv_2d(rng, dtype):
    for _ in range(40):
        image, size, options = random_window(rng)
        groups = 1 if dtype == "dynamic" else pick(rng, [1, 1, 1, 2, 3])
        inputs, outputs = pick(rng, CHANNELS[:9]), pick(rng, CHANNELS)
        shapes = [int(rng.integers(1, 3)), *image, groups * inputs], [groups * outputs, *size, inputs]
        *tensors, y = operands(rng, dtype, *shapes)
        check(single("CONV_2D", tensors, y, **options), **tolerance(dtype))


@covers("DEPTHWISE_CONV_2D")
def test_depthwise_conv_2d(rng, dtype):
    for _ in range(60):
        image, size, options = random_window(rng)
        channels, multiplier = pick(rng, CHANNELS), pick(rng, [1, 1, 1, 1, 2, 3])
        shapes = [int(rng.integers(1, 3)), *image, channels], [1, *size, channels * multiplier]
        *tensors, y = operands(rng, dtype, *shapes, axis=3)
        check(single("DEPTHWISE_CONV_2D", tensors, y, depth_multiplier=multiplier, **options), **tolerance(dtype))


@covers("CONV_2D", "DEPTHWISE_CONV_2D")
@pytest.mark.parametrize(
    ("image", "channels", "size", "stride"),
    [((45, 61), 24, 3, 1), ((40, 300), 48, 3, 2), ((1, 3000), 8, 5, 1), ((7, 7), 272, 1, 1), ((33, 33), 32, 3, 1)],
)
def test_images_of_several_blocks(rng, op, dtype, image, channels, size, stride):
    weights, axis = ([channels, size, size, channels], 0) if op == "CONV_2D" else ([1, size, size, channels], 3)
    *tensors, y = operands(rng, dtype, [1, *image, channels], weights, axis)
    check(single(op, tensors, y, padding="SAME", stride_h=stride, stride_w=stride), **tolerance(dtype))


@covers("FULLY_CONNECTED")
def test_fully_connected(rng, dtype):
    for _ in range(40):
        depth, columns = pick(rng, [*CHANNELS, 257, 1100]), pick(rng, [*CHANNELS, 300])
        shape = [pick(rng, [1, 1, 2, 3]), pick(rng, [1, 1, 2, 5, 7, 29]), depth]
        per_channel = dtype != "uint8" and rng.random() < 0.5
        x, weights, bias, y = operands(rng, dtype, shape, [columns, depth], per_channel=per_channel)
        options = {"keep_num_dims": bool(rng.integers(2)), "fused_activation_function": pick(rng, ACTIVATIONS)}
        check(single("FULLY_CONNECTED", [x, weights, pick(rng, [bias, bias, None])], y, **options), **tolerance(dtype))


@covers("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", without=["uint8", "float32"])
def test_int4_weights(rng, op, dtype):
    shape = {"CONV_2D": [9, 3, 3, 6], "DEPTHWISE_CONV_2D": [1, 3, 3, 6], "FULLY_CONNECTED": [9, 6]}[op]
    x, weights, bias, y = operands(rng, dtype, [2, 5, 4, 6], shape, 3 if shape[0] == 1 else 0, weight_type="int4")
    options = {} if op == "FULLY_CONNECTED" else {"padding": "SAME", "stride_h": 1, "stride_w": 1}
    widened = T.constant(weights.data, weights.quant, "int8")
    expected = check(single(op, [x, widened, bias], y, **options), **tolerance(dtype))
    check(single(op, [x, weights, bias], y, **options), expected=lambda _: expected, rtol=1e-4)


@covers("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", without=["uint8"])
def test_weights_that_are_inputs(rng, op, dtype):
    shape = {"CONV_2D": [20, 3, 3, 6], "DEPTHWISE_CONV_2D": [1, 3, 3, 6], "FULLY_CONNECTED": [20, 6]}[op]
    x, *constants, y = operands(rng, dtype, [1, 5, 4, 6], shape, 3 if shape[0] == 1 else 0)
    fed = [T(tensor.dtype, tensor.shape, tensor.quant, within=(-100, 100)) for tensor in constants]
    options = {} if op == "FULLY_CONNECTED" else {"padding": "SAME", "stride_h": 1, "stride_w": 1}
    check(single(op, [x, *fed], y, **options), calls=3, **tolerance(dtype))


def real_product(weights, adj_x, adj_y, x):
    real = weights.data * np.float32(weights.quant.scale)
    return (x.swapaxes(-1, -2) if adj_x else x) @ (real.swapaxes(-1, -2) if adj_y else real)


@covers("BATCH_MATMUL")
def test_batch_matmul(rng, dtype):
    for _ in range(30):
        rows, depth, columns = (pick(rng, [*CHANNELS, 7, 130]) for _ in range(3))
        adj_x, adj_y = (bool(flag) for flag in rng.integers(2, size=2))
        left_stack, right_stack = pick(rng, [([], []), ([3], []), ([], [2]), ([2, 3], [2, 3]), ([2, 1], [3])])
        left = left_stack + ([depth, rows] if adj_x else [rows, depth])
        right = right_stack + ([columns, depth] if adj_y else [depth, columns])
        if dtype == "dynamic":
            a, b = T("float32", left), quantize(rng.normal(size=right).astype(np.float32), "int8")
        else:
            within = (-2000, 2000) if dtype == "int16" else None
            a, b = (T(dtype, shape, random_quant(rng, dtype), within=within) for shape in (left, right))
            b = b.filled(rng) if rng.random() < 0.4 else b
        y = T(a.dtype, quant=random_quant(rng, dtype, span=(0.1 if dtype == "int16" else 10) * np.sqrt(depth)))
        model = single("BATCH_MATMUL", [a, b], y, adj_x=adj_x, adj_y=adj_y)
        # LiteRT's hybrid kernel is sometimes a tenth off the real product.
        expected = functools.partial(real_product, b, adj_x, adj_y) if dtype == "dynamic" else None
        check(model, calls=2, expected=expected, **tolerance(dtype))


def test_batch_matmul_to_int32(rng):
    a, b = T("int8", [2, 5, 19], (0.1, 0)), T("int8", [2, 19, 21], (0.1, 0))
    check(single("BATCH_MATMUL", [a, b], T("int32")), expected=lambda x, y: x.astype(np.int32) @ y)


@covers("TRANSPOSE_CONV")
def test_transpose_conv(rng, dtype):
    for _ in range(30):
        image, size, options = random_window(rng)
        strides = [options["stride_h"], options["stride_w"]]
        valid = options["padding"] == "VALID"
        small = [(n - k) // s + 1 if valid else -(-n // s) for n, k, s in zip(image, size, strides, strict=True)]
        inputs, outputs = pick(rng, CHANNELS[:8]), pick(rng, CHANNELS[:8])
        x, weights, bias, y = operands(rng, dtype, [2, *small, inputs], [outputs, *size, inputs])
        options = {name: value for name, value in options.items() if "dilation" not in name}
        check(single("TRANSPOSE_CONV", [[2, *image, outputs], weights, x, bias], y, **options), **tolerance(dtype))


@covers("Convolution2DTransposeBias")
def test_transpose_conv_with_bias(rng, dtype):
    for size, padding in [(2, 1), (3, 2), (4, 2)]:
        *tensors, y = operands(rng, dtype, [1, 6, 8, 5], [3, size, size, 5])
        y.shape = [1, 10 + size, 14 + size, 3]
        model = single("Convolution2DTransposeBias", tensors, y, custom_options=struct.pack("<3i", padding, 2, 2))
        check(model, kernels="AUTO")


@covers("CONV_3D", "CONV_3D_TRANSPOSE")
def test_conv_3d(rng, op, dtype):
    for _ in range(12):
        size, stride, dilation = ([int(n) for n in rng.integers(1, top, 3)] for top in (4, 3, 3))
        spans = [(k - 1) * d + 1 for k, d in zip(size, dilation, strict=True)]
        large = [span + int(rng.integers(5)) for span in spans]
        options = {"padding": pick(rng, ["SAME", "VALID"]), "fused_activation_function": pick(rng, ACTIVATIONS)}
        for axis, name in enumerate("dhw"):
            options |= {f"stride_{name}": stride[axis], f"dilation_{name}_factor": dilation[axis]}
        if op == "CONV_3D":
            *tensors, y = operands(rng, dtype, [2, *large, 3], [*size, 3, 5], axis=4)
        else:
            spans = spans if options["padding"] == "VALID" else [1, 1, 1]
            small = [(n - span) // s + 1 for n, span, s in zip(large, spans, stride, strict=True)]
            x, weights, bias, y = operands(rng, dtype, [2, *small, 3], [*size, 5, 3], axis=3)
            tensors = [[2, *large, 5], weights, x, bias]
        check(single(op, tensors, y, **options))


@covers("CONV_2D", "DEPTHWISE_CONV_2D")
def test_empty_batch(rng, op, dtype):
    *tensors, y = operands(rng, dtype, [0, 4, 4, 3], [1, 3, 3, 3], axis=0 if op == "CONV_2D" else 3)
    model = single(op, tensors, y, padding="SAME", stride_h=1, stride_w=1)
    check(model, expected=lambda x: np.zeros([0, 4, 4, 1 if op == "CONV_2D" else 3], x.dtype))


def test_nan_reaches_the_output():
    x = T("float32", [1, 2], feed=[[np.nan, 1]])
    (y,) = check(single("FULLY_CONNECTED", [x, np.ones([3, 2], np.float32), None]))
    assert np.isnan(y).all()


@pytest.mark.parametrize("dtype", ["float32", "int8", "uint8"])
def test_released_weights_read_back_unchanged(rng, dtype, tmp_path):
    x, weights, bias, y = operands(rng, dtype, [1, 4, 4, 67], [150, 3, 3, 67])
    model = Model()
    model.op("CONV_2D", [x, weights, bias], y, padding="SAME", stride_h=1, stride_w=1)
    (tmp_path / "model.tflite").write_bytes(bytes(model))
    interpreter = type(ours(model))(model_path=tmp_path / "model.tflite")
    interpreter.allocate_tensors()
    index = litert(model)._get_ops_details()[0]["inputs"][1]
    np.testing.assert_array_equal(interpreter.get_tensor(index), weights.data)


def test_mismatched_operands_are_refused(rng):
    x, weights, bias, y = operands(rng, "float32", [1, 4, 4, 6], [8, 3, 3, 6])
    window = {"padding": "SAME", "stride_h": 1, "stride_w": 1}
    refused(single("CONV_2D", [x.like([1, 4, 4, 7]), weights, bias], y, **window), "do not fit an input of 7")
    refused(single("CONV_2D", [x, weights, bias.data[:5]], y, **window), "bias .* does not fit 8")
    refused(single("CONV_2D", [x, weights, bias], y, **window | {"stride_w": 0}), "must be positive")
    refused(single("FULLY_CONNECTED", [x, np.ones([2, 5], np.float32)], y), "rows of 5")
    refused(single("BATCH_MATMUL", [x, x.like([5, 2])], y), "rows of 6 cannot be multiplied")


@pytest.mark.parametrize("dtype", ["float32", "int8", "uint8"])
def test_few_output_channels(rng, dtype):
    """Several pixels then share a vector, or vectors run along the depth."""
    for _ in range(40):
        _, size, options = random_window(rng)
        options |= {"dilation_w_factor": 1, "padding": "SAME"}
        image = [pick(rng, [1, 3, 9]), int(rng.integers(40, 400))]
        if rng.random() < 0.2:
            image, size = [image[1], 1], [7, 1]
        inputs, outputs = pick(rng, [1, 3, 4, 8, 33, 70]), pick(rng, [1, 2, 3, 4, 8, 12, 24])
        *tensors, y = operands(rng, dtype, [int(rng.integers(1, 3)), *image, inputs], [outputs, *size, inputs])
        check(single("CONV_2D", tensors, y, **options))


def test_winograd(rng):
    kernels = []
    for _ in range(40):
        size = pick(rng, [[3, 3], [3, 3], [3, 3], [1, 3], [3, 1], [3, 9]])
        inputs, outputs = pick(rng, [16, 21, 48, 67, 130]), pick(rng, [3, 8, 16, 40, 67, 200])
        image = [int(rng.integers(1, 3)), *(k + int(rng.integers(0, 22)) for k in size), inputs]
        *tensors, y = operands(rng, "float32", image, [outputs, *size, inputs])
        options = {"padding": pick(rng, ["SAME", "VALID"]), "fused_activation_function": pick(rng, ACTIVATIONS)}
        model = single("CONV_2D", tensors, y, stride_h=1, stride_w=pick(rng, [1, 1, 1, 2]), **options)
        check(model)
        kernels += kernels_of(model)
    assert kernels.count("float32 Winograd") > 15


def test_a_nan_stays_in_its_row(rng):
    *tensors, y = operands(rng, "float32", [64, 4], [2, 4])
    interpreter = ours(bytes(single("FULLY_CONNECTED", tensors, y)))
    interpreter.allocate_tensors()
    rows = np.ones([64, 4], np.float32)
    rows[5] = np.nan
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], rows)
    interpreter.invoke()
    result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
    assert np.flatnonzero(np.isnan(result).any(axis=1)).tolist() == [5]


@pytest.mark.parametrize("dtype", ["float32", "int8", "uint8"])
def test_square_depthwise_windows(rng, dtype):
    for _ in range(40):
        size, channels = pick(rng, [3, 3, 5, 7]), pick(rng, [4, 8, 24, 64, 68, 144, 300])
        stride, dilation = pick(rng, [(1, 1), (1, 1), (2, 1), (1, 3)])
        shape = [1, *rng.integers(1, 40, 2).tolist(), channels]
        *tensors, y = operands(rng, dtype, shape, [1, size, size, channels], axis=3)
        options = {"stride_h": stride, "stride_w": stride, "dilation_h_factor": dilation, "dilation_w_factor": dilation}
        activation = pick(rng, ACTIVATIONS)
        check(single("DEPTHWISE_CONV_2D", tensors, y, padding="SAME", fused_activation_function=activation, **options))


def test_sums_past_32_bits_of_output_steps_saturate():
    weights = T.constant(np.array([[127] * 64, [-127] * 64], np.int8), Quant(1.0))
    model = single("FULLY_CONNECTED", [T("int8", [1, 64], Quant(1.0)), weights], T("int8", quant=Quant(2.0**-14)))
    for isa in instruction_sets():
        (result,) = run(ours(model, isa), [[np.full([1, 64], 127, np.int8)]])[0]
        assert result.tolist() == [[127, -128]]
