"""Small float32 models that a delegate must run whole. Each generator takes a random generator."""

import itertools

import numpy as np

from tests.support.builder import Model, single
from tests.support.linear import ACTIVATIONS, operands, pick, random_window
from tests.support.tensors import T


def x(*shape, **options):
    return T("float32", shape, **options)


def convolutions(rng):
    for _ in range(14):
        image, size, options = random_window(rng)
        groups, depth = pick(rng, [1, 1, 1, 2]), pick(rng, [1, 3, 9, 40])
        *tensors, y = operands(rng, "float32", [pick(rng, [1, 2]), *image, groups * depth], [groups * 5, *size, depth])
        yield single("CONV_2D", tensors, y, **options)
    for stride, depth in itertools.product([1, 2], [7, 40]):
        *tensors, y = operands(rng, "float32", [2, 5, 6, depth], [9, 1, 1, depth])
        yield single("CONV_2D", tensors, y, padding="SAME", stride_h=stride, stride_w=stride)


def depthwise_convolutions(rng):
    for channels, multiplier in [(1, 1), (1, 4), (5, 1), (16, 1)] * 2:
        image, size, options = random_window(rng)
        *tensors, y = operands(rng, "float32", [2, *image, channels], [1, *size, channels * multiplier], axis=3)
        yield single("DEPTHWISE_CONV_2D", tensors, y, depth_multiplier=multiplier, **options)


def transposed_convolutions(rng):
    for size, stride, padding in [(2, 2, "VALID"), (3, 2, "SAME"), (4, 2, "SAME"), (3, 1, "SAME"), (5, 3, "VALID")]:
        image, weights, bias, y = operands(rng, "float32", [2, 4, 3, 12], [5, size, size, 12])
        sides = [side * stride + (size - stride) * (padding == "VALID") for side in (4, 3)]
        inputs = [[2, *sides, 5], weights, image, bias]
        yield single("TRANSPOSE_CONV", inputs, y, padding=padding, stride_h=stride, stride_w=stride)


def products(rng):
    for shape, keep in [([1, 70], False), ([2, 3, 70], True), ([2, 3, 70], False)]:
        rows, weights, bias, y = operands(rng, "float32", shape, [11, 70])
        options = {"keep_num_dims": keep, "fused_activation_function": pick(rng, ACTIVATIONS)}
        yield single("FULLY_CONNECTED", [rows, weights, bias if keep else None], y, **options)
    yield single("FULLY_CONNECTED", [x(3, 6), x(4, 6), x(4)])
    stacks = [([], []), ([3], []), ([], [2]), ([2, 3], [2, 3]), ([2, 1], [3]), ([2, 3, 2], [2, 1, 2]), ([2, 3], [3])]
    for (left, right), (adj_x, adj_y) in zip(stacks, itertools.cycle(itertools.product([False, True], repeat=2))):
        a, b = x(*left, *((5, 4) if adj_x else (4, 5))), x(*right, *((6, 5) if adj_y else (5, 6)))
        yield single("BATCH_MATMUL", [a, b.filled(rng) if adj_x else b], adj_x=adj_x, adj_y=adj_y)


def functions(rng):
    anywhere = "ABS COS ELU EXP GELU HARD_SWISH LOGISTIC NEG RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 SIN SQUARE TANH"
    for op in anywhere.split():
        yield single(op, [x(3, 67, within=(-8, 8))])
    for op in ("LOG", "RSQRT", "SQRT"):
        yield single(op, [x(3, 67, within=(0.01, 9))])
    yield single("GELU", [x(200)], approximate=True)
    yield single("LEAKY_RELU", [x(200)], alpha=0.3)
    yield single("ADD_N", [x(2, 9), x(2, 9), x(2, 9)])


def broadcasts(rng):
    shapes = [((2, 3, 4), (2, 3, 4)), ((2, 1, 4), (3, 1)), ((), (5,)), ((2, 3, 1, 4, 2), (3, 5, 1, 2)), ((1,), ())]
    ops = ["ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "POW", "SQUARED_DIFFERENCE"]
    for op, (left, right) in zip(ops * 2, itertools.cycle(shapes)):
        a, b = x(*left, within=(0.5, 2)), x(*right, within=(0.5, 2))
        options = {"fused_activation_function": pick(rng, ACTIVATIONS)} if op in ops[:4] else {}
        yield single(op, [a, pick(rng, [b, b.filled(rng)])], **options)
    yield single("PRELU", [x(1, 4, 3, 5), x(1, 1, 5).filled(rng)])


def pools(rng):
    windows = [(2, 2, "VALID"), (3, 2, "SAME"), (4, 1, "SAME"), (7, 1, "VALID"), (20, 9, "SAME"), (6, 7, "VALID")]
    for op, (size, stride, padding) in itertools.product(["AVERAGE_POOL_2D", "MAX_POOL_2D"], windows):
        options = {"filter_height": size, "filter_width": size, "stride_h": stride, "stride_w": stride}
        yield single(op, [x(2, 7, 7, 5)], padding=padding, fused_activation_function=pick(rng, ACTIVATIONS), **options)


def resizes(rng):
    modes = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
    for op, mode in itertools.product(["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"], modes):
        for size in ([10, 14], [3, 11], [1, 4]):
            yield single(op, [x(2, 5, 7, 3), size], **mode)


def reductions(rng):
    cases = [((4, 5, 6), [1]), ((3, 9, 9, 20), [1, 2]), ((2, 5000), [-1]), ((90, 3, 2, 4), [0, 2]), ((7, 30), [0, 1])]
    for op, (shape, axes) in zip(["SUM", "MEAN", "REDUCE_MAX", "REDUCE_MIN"] * 3, itertools.cycle(cases)):
        yield single(op, [x(*shape, within=(-1, 2)), axes], keep_dims=bool(rng.integers(2)))
    for shape in [(1, 1001), (3, 4, 5), (9,)]:
        yield single("SOFTMAX", [x(*shape, within=(-50, 90))], beta=pick(rng, [1.0, 0.5]))
        yield single("LOG_SOFTMAX", [x(*shape)])
        yield single("L2_NORMALIZATION", [x(*shape)])


def movements(rng):
    image = x(2, 6, 4, 8)
    for order in ([0, 3, 1, 2], [3, 2, 1, 0], [1, 0, 2, 3]):
        yield single("TRANSPOSE", [image, order])
    yield single("PAD", [image, [[1, 0], [1, 2], [0, 1], [3, 1]]])
    yield single("PADV2", [image, [[0, 0], [1, 1], [2, 2], [0, 0]], np.float32(-3)])
    yield single("MIRROR_PAD", [image, [[1, 1], [2, 1], [1, 3], [0, 0]]], mode=0)
    yield single("CONCATENATION", [image, x(2, 6, 4, 3).filled(rng), x(2, 6, 4, 1)], axis=-1)
    yield single("CONCATENATION", [x(2, 1) for _ in range(30)], axis=1)
    yield single("PACK", [image, x(2, 6, 4, 8)], axis=2, values_count=2)
    yield single("SLICE", [image, [0, 1, 1, 2], [2, 4, 2, 5]])
    yield single("STRIDED_SLICE", [x(5, 7), [0, 6], [5, 0], [2, -2]])
    yield single("STRIDED_SLICE", [image, [0, 0, 0, 1], [2, 6, 4, 8], [1, 2, 1, 2]])
    yield single("REVERSE_V2", [image, [1]])
    yield single("TILE", [x(2, 3), [2, 3]])
    yield single("BROADCAST_TO", [x(3, 1), [2, 3, 4]])
    yield single("SPLIT", [3, image], [x(), x()], num_splits=2)
    yield single("DEPTH_TO_SPACE", [image], block_size=2)
    yield single("SPACE_TO_DEPTH", [image], block_size=2)
    yield single("SPACE_TO_BATCH_ND", [image, [2, 2], [[1, 1], [0, 2]]])
    yield single("BATCH_TO_SPACE_ND", [x(4, 3, 3, 2), [2, 2], [[1, 0], [0, 1]]])
    yield single("MATRIX_DIAG", [x(2, 3)])


def convolve(model, rng, image, depth, channels, size=1, op="CONV_2D", **options):
    shape = [channels, size, size, depth] if op == "CONV_2D" else [1, size, size, depth]
    parameters = [x(*shape, within=(-0.3, 0.3)).filled(rng), x(channels).filled(rng)]
    return model.op(op, [image, *parameters], **{"padding": "SAME", "stride_h": 1, "stride_w": 1} | options)


def residual_block(rng):
    """Three convolutions, with a sum and activations to fuse, then a classifier."""
    model, image = Model(), x(1, 8, 8, 6)
    wide = convolve(model, rng, image, 6, 24, fused_activation_function="RELU6")
    wide = model.op("HARD_SWISH", [convolve(model, rng, wide, 24, 24, 3, "DEPTHWISE_CONV_2D")])
    summed = model.op("RELU", [model.op("ADD", [image, convolve(model, rng, wide, 24, 6)])])
    pooled = model.op("MEAN", [summed, [1, 2]])
    model.op("SOFTMAX", [model.op("FULLY_CONNECTED", [pooled, x(10, 6).filled(rng), None])], beta=1.0)
    return model


def networks(rng):
    yield residual_block(rng)
    # A chain longer than one kernel takes, with the running result on either side, across a reshape.
    model, image = Model(), x(1, 4, 5, 6)
    result = convolve(model, rng, image, 6, 6, 3)
    for turn in range(11):
        other = pick(rng, [image, x(6).filled(rng), x(4, 1, 1)])
        result = model.op("SUB", [result, other] if turn % 2 else [other, result])
    model.op("MUL", [model.op("RESHAPE", [result, [10, 12]]), x(10, 1)])
    yield model
    # A result that two ops read and that is an output too, and views at an offset.
    model, image = Model(), x(2, 4, 5, 6)
    shared = convolve(model, rng, image, 6, 4)
    first, second = model.op(
        "SPLIT", [0, model.op("MUL", [shared, model.op("LOGISTIC", [shared])])], [x(), x()], num_splits=2
    )
    model.given_outputs = [shared, second, convolve(model, rng, model.op("SUB", [second, first]), 4, 3, 3)]
    yield model


CASES = [
    convolutions,
    depthwise_convolutions,
    transposed_convolutions,
    products,
    functions,
    broadcasts,
    pools,
    resizes,
    reductions,
    movements,
    networks,
]
