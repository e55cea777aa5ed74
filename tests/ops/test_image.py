import itertools

import numpy as np
import pytest

from tests.support import Model, T, check, covers, random_quant, refused, single

CHANNELS = [1, 3, 8, 16, 21, 37, 64, 130]


def image(rng, dtype, channels, longest=12, **fields):
    shape = [rng.integers(1, 3), *rng.integers(1, longest, 2), channels]
    return T(dtype, shape, random_quant(rng, dtype, span=10), **fields)


def pool(op, x, size, stride, **options):
    sides = dict(zip(("filter_height", "filter_width", "stride_h", "stride_w"), (*size, *stride), strict=True))
    return single(op, [x], **sides, **options)


@covers("AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D", without=["float16"])
def test_pool(rng, op, dtype):
    for channels, padding in itertools.product(CHANNELS, ("SAME", "VALID")):
        x = image(rng, dtype, channels)
        size = rng.integers(1, 7, 2) if padding == "SAME" else rng.integers(1, x.shape[1:3], endpoint=True)
        activation = str(rng.choice(["NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1"]))
        check(pool(op, x, size, rng.integers(1, 4, 2), padding=padding, fused_activation_function=activation), steps=0)


@covers("AVERAGE_POOL_2D", "MAX_POOL_2D", without=["float16"])
def test_pool_of_a_large_image(rng, op, dtype):
    x = T(dtype, [2, 65, 47, 40], random_quant(rng, dtype))
    check(pool(op, x, (65, 47), (1, 1), padding="VALID"), steps=0)
    check(pool(op, x, (3, 3), (2, 2), padding="SAME"), steps=0)


@pytest.mark.parametrize("op", ["AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D"])
@pytest.mark.parametrize("width", [47, 9])
def test_pool_over_the_whole_height_of_one_image(op, width):
    x = T("float32", [1, 48, 47, 40])
    check(pool(op, x, (48, width), (1, 4), padding="VALID", fused_activation_function="RELU"))


@covers("AVERAGE_POOL_2D", types=["float16"])
def test_average_pool_in_half_precision(rng, dtype):
    for channels in CHANNELS:
        model = pool("AVERAGE_POOL_2D", T(dtype, [2, 6, 9, channels]), (2, 3), (2, 3), padding="VALID")
        check(model, expected=lambda x: x.reshape(2, 3, 2, 3, 3, -1).mean((2, 4), np.float32).astype(dtype), rtol=1e-3)


@pytest.mark.parametrize("shape", [[0, 4, 4, 3], [1, 4, 4, 0], [1, 1, 4, 3]])
def test_pool_with_an_empty_result(shape):
    check(pool("MAX_POOL_2D", T("float32", shape), (2, 2), (1, 1), padding="VALID"))


def test_pool_refuses_bad_geometry():
    refused(pool("MAX_POOL_2D", T("float32", [1, 4, 4, 1]), (2, 2), (0, 1)), "stride")
    refused(pool("AVERAGE_POOL_2D", T("float32", [4, 4, 1]), (2, 2), (1, 1)), "4 dimensions")


def mediapipe_options(padding, height, width):
    return np.array([padding, width, height, width, height, 0, 0, 0, 0, 0], "<i4").tobytes()


@covers("MaxPoolingWithArgmax2D", "MaxUnpooling2D")
def test_unpooling_puts_each_maximum_back(rng, dtype):
    for channels, padding in itertools.product(CHANNELS, (1, 2)):
        height, width = rng.integers(1, 4), rng.integers(2, 4)
        shape = [2, rng.integers(3, 30), rng.integers(3, 30), channels]
        x = T(dtype, shape, feed=rng.integers(-3, 3, shape))  # with many ties
        model = Model()
        options = mediapipe_options(padding, height, width)
        pooled = model.op("MaxPoolingWithArgmax2D", [x], [x.like(shape), x.like(shape)], custom_options=options)
        restored = model.op("MaxUnpooling2D", pooled, x.like(shape), custom_options=mediapipe_options(2, height, width))
        model.given_outputs = [*pooled, restored]
        check(model, kernels="AUTO", exact=True)


def test_mediapipe_pooling_refuses_short_options():
    x = T("float32", [1, 4, 4, 1])
    refused(single("MaxPoolingWithArgmax2D", [x], [x.like(), x.like()], custom_options=b"1234"), "too short")


@covers("REDUCE_WINDOW")
def test_reduce_window(rng, dtype):
    for function, rank in itertools.product(("ADD", "MUL", "MINIMUM", "MAXIMUM", "ALL", "ANY"), (1, 2, 4)):
        sizes, strides, dilations = rng.integers(1, 3, (3, rank), endpoint=True)
        x = T(dtype, (sizes - 1) * dilations + rng.integers(1, 6, rank))
        check(single("REDUCE_WINDOW", [x, T(dtype), sizes, strides, dilations], reduce_function=function))


MODES = [{}, {"align_corners": True}, {"half_pixel_centers": True}]


@covers("RESIZE_BILINEAR")
def test_resize_bilinear(rng, dtype):
    # LiteRT's reference rounds int8 positions to ten bits, which the XNNPACK kernel that users get does not.
    kernels = "AUTO" if dtype == "int8" else "BUILTIN_REF"
    for channels, mode in itertools.product(CHANNELS, MODES):
        x, size = image(rng, dtype, channels), rng.integers(1, 40, 2).tolist()
        output = x.like([x.shape[0], *size, channels])
        check(
            single("RESIZE_BILINEAR", [x, size], output, **mode),
            kernels=kernels,
            steps=int(dtype != "int16"),
            bias=0.02,
        )


@covers("RESIZE_NEAREST_NEIGHBOR")
def test_resize_nearest(rng, dtype):
    def pick(x, mode, size):
        """LiteRT, on the numbers of the pixels: it takes fewer types than we do."""
        pixels = T("float32", [*x.shape[:3], 1], feed=np.arange(np.prod(x.shape[:3])).reshape(*x.shape[:3], 1))
        (numbers,) = check(single("RESIZE_NEAREST_NEIGHBOR", [pixels, size], **mode), exact=True)
        return lambda value: value.reshape(-1, x.shape[3])[numbers[..., 0].astype(int)]

    for mode in [*MODES, MODES[1] | MODES[2]]:
        x, size = image(rng, dtype, rng.choice(CHANNELS)), rng.integers(1, 40, 2).tolist()
        check(single("RESIZE_NEAREST_NEIGHBOR", [x, size], **mode), expected=pick(x, mode, size), exact=True)


@pytest.mark.parametrize("op", ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"])
def test_resize_to_a_size_that_changes(rng, op):
    x = T("float32", [1, 9, 7, 5])
    sizes = ([9, 7], [180, 141], [1, 1], [9, 7])
    check(single(op, [x, T("int32", [2])]), feeds=[[x.sample(rng), np.int32(size)] for size in sizes])
    refused(single(op, [x, [0, 3]]), "positive")
    refused(single(op, [x, [2**31 - 1, 2**31 - 1]]), "more than")
