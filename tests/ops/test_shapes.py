"""Ops that read, make or change a shape."""

import numpy as np
import pytest

from tests.support import Model, T, check, covers, refused, single
from tests.support.movement import check_exactly, kernels_of, shapes, tensor, zero_of
from tests.support.tensors import numpy_type


@covers("RESHAPE")
def test_reshape(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        x, new = tensor(rng, dtype, shape), [-1, *shape[:0:-1]]
        for model in single("RESHAPE", [x, new]), single("RESHAPE", [x], new_shape=new):
            check_exactly(model, lambda x, new=new: x.reshape(new), dtype)


@pytest.mark.parametrize(
    ("shape", "new", "result"), [([1, 1], [], []), ([0, 6], [0, -1, 2], [0, 3, 2]), ([0, 6], [-1, 3], [0, 3])]
)
def test_reshape_to_scalar_or_empty(shape, new, result):
    check(single("RESHAPE", [T("float32", shape), new]), expected=lambda x: x.reshape(result))


def test_reshape_follows_a_shape_that_is_an_input(rng):
    x = T("float32", [2, 6])
    feeds = [[x.sample(rng), np.int32(new)] for new in ([3, 4], [-1, 2], [3, 4], [12, 1])]
    check(single("RESHAPE", [x, T("int32", [2])]), feeds=feeds, exact=True)


def test_reshape_names_the_dimension_that_the_model_fixes():
    model = single("RESHAPE", [T("float32", [1, 6]), [1, 2, 3]])
    message = r"cannot reshape \[4, 6\] \(24 elements\) to \[1, 2, 3\]: the model fixes dimension 0 at 1"
    refused(model, message, feeds=[[np.zeros((4, 6), np.float32)]])


@covers("SQUEEZE")
def test_squeeze(rng, dtype):
    x = tensor(rng, dtype, [1, 3, 1, 5, 1])
    for axes in [], [0], [-1, 2]:
        model = single("SQUEEZE", [x], squeeze_dims=axes)
        check_exactly(model, lambda x, axes=axes: x.squeeze(tuple(axes) or None), dtype)


@covers("EXPAND_DIMS")
def test_expand_dims(rng, dtype):
    for shape in shapes(rng, dtype, range(4)):
        axis = int(rng.integers(-len(shape) - 1, len(shape) + 1))
        model = single("EXPAND_DIMS", [tensor(rng, dtype, shape), axis])
        check_exactly(model, lambda x, axis=axis: np.expand_dims(x, axis), dtype)


@covers("BITCAST")
def test_bitcast(dtype):
    size = numpy_type(dtype).itemsize
    shape = [3, 5, size] if size > 1 else [3, 5]
    model = single("BITCAST", [T(dtype, [3, 5])], T("uint8"))
    check_exactly(model, lambda x: x.view(np.uint8).reshape(shape), dtype)
    if size < 8:
        model = single("BITCAST", [T(dtype, [3, 8 // size])], T("int64"))
        check_exactly(model, lambda x: x.view(np.int64).reshape(3), dtype)


@covers("SHAPE")
def test_shape(rng, dtype):
    for shape, result in zip(shapes(rng, dtype, range(1, 6)), ["int32", "int64"], strict=False):
        model = single("SHAPE", [T(dtype, shape)], T(result), out_type=result)
        check_exactly(model, lambda x, result=result: np.array(x.shape, result), dtype)


@covers("RANK")
def test_rank(dtype):
    check_exactly(single("RANK", [T(dtype, [2, 1, 3])], T("int32")), lambda x: np.int32(3), dtype)


def test_shape_arithmetic_costs_nothing_to_run(rng):
    model, x = Model(), T("float32", [2, 3, 4])
    shape = model.op("SHAPE", [x], T("int32"), out_type="int32")
    batch = model.op("STRIDED_SLICE", [shape, [0], [1], [1]], shrink_axis_mask=1)
    model.op("RESHAPE", [x, model.op("PACK", [batch, -1], values_count=2)])
    assert kernels_of(model) == []
    check(model, feeds=[[T("float32", [batch, 3, 4]).sample(rng)] for batch in (2, 5, 2)], exact=True)


@covers("FILL")
def test_fill(rng, dtype):
    for shape in [*shapes(rng, dtype, range(5)), [3, 0]]:
        model = single("FILL", [np.int64(shape), T(dtype)], T(dtype))
        check_exactly(model, lambda value, shape=shape: np.full(shape, value), dtype)


@covers("ZEROS_LIKE")
def test_zeros_like(rng, dtype):
    x = tensor(rng, dtype, [3, 7])
    check_exactly(single("ZEROS_LIKE", [x]), lambda _: np.full(x.shape, zero_of(x)), dtype, ["float32", "int32"])


@covers("RANGE")
def test_range(dtype):
    bounds = [(0, 10, 3), (7, -8, -5), (2, 2, 1), (-3, 100, 1)] + [(0.5, 9, 0.1)] * (dtype == "float32")
    feeds = [[np.array(bound, dtype) for bound in row] for row in bounds]
    for feed in feeds:
        check(single("RANGE", feed), exact=True)
    check(single("RANGE", [T(dtype), T(dtype), T(dtype)]), feeds=feeds, exact=True)


@covers("BROADCAST_ARGS")
def test_broadcast_args(dtype):
    for a, b in ([3, 1, 5], [4, 1]), ([1], [2, 0]), ([6], [6]):
        check(single("BROADCAST_ARGS", [np.array(a, dtype), np.array(b, dtype)]))


@covers("BROADCAST_TO")
def test_broadcast_to(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 6)):
        source = [length if rng.random() < 0.5 else 1 for length in shape[rng.integers(len(shape)) :]]
        model = single("BROADCAST_TO", [tensor(rng, dtype, source), shape])
        check_exactly(model, lambda x, shape=shape: np.broadcast_to(x, shape), dtype)


X = T("float32", [2, 3])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (single("RESHAPE", [X, [-1, -1]]), "one dimension of -1"),
        (single("RESHAPE", [X, [4, -1]]), "cannot reshape"),
        (single("RESHAPE", [X, [1] * 8 + [6]]), "more than 8 dimensions"),
        (single("RESHAPE", [X, [6]], T("int32")), "must be int32, not float32"),
        (single("SQUEEZE", [X], squeeze_dims=[1]), "cannot squeeze axis 1"),
        (single("EXPAND_DIMS", [X, 3]), "axis 3 is out of range"),
        (single("BITCAST", [X], T("int64")), "needs a last dimension of 2"),
        (single("FILL", [[2, -1], 1.0], T("float32")), "negative dimension"),
        (single("FILL", [[1 << 20, 1 << 20], 1.0], T("float32")), "larger than the machine's memory"),
        (single("RANGE", [0, 5, 0]), "do not lead from 0 to 5"),
        (single("RANGE", [0.0, float("inf"), 1.0]), "a dimension of more than"),
        (single("BROADCAST_ARGS", [[2], [3]]), "do not broadcast"),
        (single("BROADCAST_TO", [X, [3]]), "cannot broadcast"),
    ],
)
def test_refusal(model, message):
    refused(model, message, feeds=[[np.zeros(x.shape, np.float32) for x in model.inputs]])
