"""Ops that combine elements along axes."""

import numpy as np
import pytest

from tests.support import Quant, T, check, covers, random_quant, random_shape, refused, single

QUANTIZED = ["int8", "uint8", "int16"]
# Long and narrow, wide, pairs, and a length with no small divisor.
LARGE = [([1, 96, 96, 3], [1, 2]), ([2, 70, 300], [1]), ([37, 2], [-1]), ([1, 4099, 5], [1]), ([5, 4000], [0, 1])]


def cases(rng, count=6):
    for rank in rng.integers(1, 5, count):
        yield random_shape(rng, rank), rng.integers(-rank, rank, rng.integers(1, 4)).tolist()


@covers("MEAN", "SUM", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_ANY", "REDUCE_ALL")
def test_reduce(rng, op, dtype):
    for shape, axes in [*cases(rng), *LARGE]:
        x = T(dtype, shape, random_quant(rng, dtype))
        count = np.prod([shape[axis] for axis in {axis % len(shape) for axis in axes}])
        if dtype == "bool":
            x.feed = (rng.random(shape) < 0.7 / count) == (op != "REDUCE_ALL")
        span = {"MEAN": 2, "SUM": 8 * count**0.5}.get(op)
        y = T(dtype, quant=random_quant(rng, dtype, span)) if span else x.like()
        model = single(op, [x, axes], y, keep_dims=bool(rng.integers(2)))
        check(model, atol=1e-5 * count**0.5, steps=int(dtype != "int16"))


@covers("REDUCE_PROD")
def test_product(rng, dtype):
    for shape, axes in [([3, 4, 17], [1]), ([2, 5, 2], [0, -1]), ([19, 3], [1])]:
        if dtype in QUANTIZED:
            x = T(dtype, shape, Quant(0.01), within=(60, 120))
            product = lambda x, axes=axes: np.rint(np.prod(x * 0.01, tuple(axes)) / 0.02).astype(dtype)  # noqa: E731
            check(single("REDUCE_PROD", [x, axes], T(dtype, quant=Quant(0.02))), expected=product)
        else:
            check(single("REDUCE_PROD", [T(dtype, shape, within=(-5, 5)), axes]))


@pytest.mark.parametrize("dtype", ["float32", "int8", "int32"])
def test_reducing_nothing(dtype):
    for op in ("SUM", "REDUCE_MAX"):
        check(single(op, [T(dtype, [2, 3]), []]), expected=lambda x: x, exact=True)
        check(single(op, [T(dtype, []), [0]]), expected=lambda x: x, exact=True)
        check(single(op, [T(dtype, [0, 3]), [1]]), expected=lambda _: np.zeros(0, dtype))
    lowest = -np.inf if dtype == "float32" else np.iinfo(dtype).min
    for op, identity in [("SUM", 0), ("REDUCE_PROD", 1), ("REDUCE_MAX", lowest)]:
        check(
            single(op, [T(dtype, [0, 3]), [0]]), expected=lambda _, value=identity: np.full(3, value, dtype), exact=True
        )


def test_all_of_nothing_is_true():
    check(single("REDUCE_ALL", [T("bool", [0, 3]), [0]]), expected=lambda _: np.ones(3, bool))


def test_axes_may_be_an_input():
    model = single("SUM", [T("float32", [2, 3, 4]), T("int32", [1])])
    check(model, feeds=[[np.ones((2, 3, 4), np.float32), np.array([axis], np.int32)] for axis in (0, 2, 0)])


def test_byte_sums_past_32_bits():
    x = T("uint8", [9_000_000], Quant(1.0), feed=np.full(9_000_000, 250))
    check(single("MEAN", [x, [0]]), expected=lambda _: np.uint8(250), exact=True)


@covers("ARG_MAX", "ARG_MIN")
def test_positions(rng, op, dtype):
    for shape, axes in [*cases(rng), ([600, 21], [1]), ([2, 9, 300], [1]), ([5, 1001], [1])]:
        x = T(dtype, shape, feed=None if rng.random() < 0.5 or dtype == "bool" else rng.integers(0, 9, shape))
        index = str(rng.choice(["int32", "int64"]))
        check(single(op, [x, axes[0]], T(index), output_type=index.upper()))


def test_positions_pass_over_nan():
    x = T("float32", [2, 3], feed=[[1, np.nan, 2], [np.nan, 5, 6]])
    check(single("ARG_MAX", [x, 1], T("int32"), output_type="INT32"))


@covers("CUMSUM")
def test_cumsum(rng, dtype):
    for (shape, axes), flags in zip(cases(rng, 8), range(8), strict=True):
        check(single("CUMSUM", [T(dtype, shape), axes[0]], exclusive=bool(flags & 1), reverse=bool(flags & 2)))


def row_output(op, dtype):
    if dtype not in QUANTIZED:
        return T(dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    softmax = Quant(1 / 32768) if dtype == "int16" else Quant(1 / 256, low)
    return T(dtype, quant={"SOFTMAX": softmax, "LOG_SOFTMAX": Quant(1 / 16, high)}.get(op, Quant(1 / 128, low + 128)))


@covers("SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION")
def test_rows(rng, op, dtype):
    for shape in ([1], [37, 2], [19, 3], [700, 7], [40, 9], [2, 1001], [1, 5003], [300, 32], random_shape(rng, 4)):
        x = T(dtype, shape, random_quant(rng, dtype, span=12), within=None if dtype in QUANTIZED else (-9, 9))
        options = {"beta": float(rng.uniform(0.5, 2))} if op == "SOFTMAX" else {}
        check(single(op, [x], row_output(op, dtype), **options), rtol=2e-3 if dtype == "float16" else 1e-5)


def test_softmax_of_bytes_to_int16(rng):
    x = T("int8", [5, 12], random_quant(rng, "int8"))
    model = single("SOFTMAX", [x], T("int16", quant=Quant(1 / 65536, -32768)), beta=1.0)
    check(model, kernels="BUILTIN_WITHOUT_DEFAULT_DELEGATES", bias=0.6)


def test_softmax_with_masked_and_huge_logits():
    for rows in ([[-np.inf, 3e38], [-3e38, -3e38]], [[-np.inf, 1e4, 1e4], [-3e38, 0, -200]]):
        check(single("SOFTMAX", [T("float32", np.shape(rows), feed=rows)], beta=1.0))


@covers("LOCAL_RESPONSE_NORMALIZATION")
def test_local_response(rng, dtype):
    for radius, beta in [(0, 0.5), (2, 0.75), (9, 0.5), (30, 0.75), (200, 0.3)]:
        x = T(dtype, [2, 1, 3, 131] if radius in (9, 30) else random_shape(rng, 4))
        model = single("LOCAL_RESPONSE_NORMALIZATION", [x], radius=radius, bias=1.5, alpha=0.4, beta=beta)
        check(model, kernels="AUTO")  # the reference kernel's window is one element short


@covers("SEGMENT_SUM")
def test_segment_sum(dtype):
    ids = T("int32", [6], feed=[0, 0, 1, 2, 2, 2])
    for given in (ids, ids.filled(None)):
        check(single("SEGMENT_SUM", [T(dtype, [6, 3, 5]), given]))
    refused(single("SEGMENT_SUM", [T(dtype, [2]), T("int32", [2], feed=[1, 0])]), "sorted")


@covers("UNSORTED_SEGMENT_SUM", "UNSORTED_SEGMENT_PROD", "UNSORTED_SEGMENT_MAX", "UNSORTED_SEGMENT_MIN")
def test_unsorted_segments(op, dtype):
    data = T(dtype, [4, 2, 17], within=(-5, 5))
    for shape in ([4], [4, 2]):
        check(single(op, [data, T("int32", shape, within=(-1, 3)), 5]), exact=True)
    refused(single(op, [data, T("int32", [4], feed=[0, 1, 5, 1]), 5]), "segment 5 is out of range")


def test_bad_axes_are_refused():
    x = T("float32", [2, 0])
    refused(single("MEAN", [x, [2]]), "axis 2")
    refused(single("ARG_MAX", [x, 1], T("int32")), "empty")
    refused(single("CUMSUM", [x, [0, 1]]), "the axis must have 1 element,")
    refused(single("SOFTMAX", [T("float32", [])]), "at least one dimension")
