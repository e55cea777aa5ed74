"""Ops that put elements in another order."""

import itertools

import numpy as np
import pytest

from tests.support import Model, Quant, T, check, covers, refused, single
from tests.support.movement import LITERT_TYPES, check_exactly, kernels_of, shapes, tensor, zero_of


def check_transpose(x, order):
    check_exactly(single("TRANSPOSE", [x, order]), lambda x: x.transpose(order), x.dtype)


@covers("TRANSPOSE")
def test_transpose(rng, dtype):
    for shape in [*shapes(rng, dtype, range(1, 7)), [2, 0, 3]]:
        check_transpose(tensor(rng, dtype, shape), rng.permutation(len(shape)).tolist())


@pytest.mark.parametrize("dtype", ["int8", "int16", "float32", "int64"])
def test_transpose_in_every_tile(dtype):
    model = Model()
    for rows, columns in itertools.product([2, 3, 4, 7, 8, 16, 37, 150], repeat=2):
        model.op("TRANSPOSE", [T(dtype, [2, rows, columns]), [0, 2, 1]])
    check(model, exact=True)


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_large_copies_are_shared_among_threads(dtype):
    model, x = Model(), T(dtype, [1, 301, 403, 3])
    for order in [0, 3, 1, 2], [0, 2, 1, 3]:
        model.op("TRANSPOSE", [x, order])
    model.op("TRANSPOSE", [T(dtype, [3, 150_001]), [1, 0]])
    model.op("TRANSPOSE", [T(dtype, [611, 733]), [1, 0]])
    model.op("PAD", [x, [[0, 0], [2, 3], [1, 0], [0, 5]]])
    model.op("PAD", [T(dtype, [300_001]), [[100_003, 5]]])
    model.op("CONCATENATION", [x, x], axis=1)
    model.op("CONCATENATION", [x, x], axis=3)
    model.op("TILE", [T(dtype, [3, 1]), [1, 200_001]])
    check(model, exact=True)


def test_rows_of_every_length():
    model, x = Model(), T("uint8", [3, 300])
    for length in [*range(1, 35), 63, 64, 65, 127, 128, 129, 299]:
        model.op("SLICE", [x, [0, 1], [3, length]])
        for dtype in "uint8", "int16", "int32", "int64":
            model.op("PADV2", [T(dtype, [2, 1]), [[0, 0], [length, 0]], T(dtype)])
    check(model)


@covers("SLICE")
def test_slice(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 6)):
        begin = rng.integers(shape)
        end = rng.integers(begin + 1, shape, endpoint=True)
        size = np.where((end == shape) & (rng.random(len(shape)) < 0.5), -1, end - begin)
        box = tuple(map(slice, begin, end))
        check_exactly(single("SLICE", [tensor(rng, dtype, shape), begin, size]), lambda x, box=box: x[box], dtype)


@pytest.mark.parametrize("size", [[2, 3], [-1, 3]])
def test_slice_from_a_position_that_is_an_input(rng, size):
    x = T("float32", [5, 7])
    model = single("SLICE", [x, T("int32", [2], feed=[0, 0]), size])
    check(model, feeds=[[x.sample(rng), np.int32(begin)] for begin in ([0, 0], [3, 4], [1, 2])], exact=True)
    assert ("moving slice" in kernels_of(model)) == (-1 not in size)
    refused(model, "out of bounds|do not fit", feeds=[[x.sample(rng), np.int32([0, 5])]])


def strided_slice(x, index, **options):
    """The model for x[index]."""

    def mask(test):
        return sum(bool(test(item)) << position for position, item in enumerate(index))

    bounds = [slice(item, item + 1) if isinstance(item, int) else item for item in index]
    begin, end, strides = (
        [getattr(item, field, None) or default for item in bounds]
        for field, default in (("start", 0), ("stop", 0), ("step", 1))
    )
    return single(
        "STRIDED_SLICE",
        [x, begin, end, strides],
        begin_mask=mask(lambda item: isinstance(item, slice) and item.start is None),
        end_mask=mask(lambda item: isinstance(item, slice) and item.stop is None),
        shrink_axis_mask=mask(lambda item: isinstance(item, int)),
        new_axis_mask=mask(lambda item: item is None),
        ellipsis_mask=mask(lambda item: item is ...),
        **options,
    )


def random_index(rng, length):
    if rng.random() < 0.2:
        return int(rng.integers(-length, length))
    start, stop = (None if rng.random() < 0.6 else int(rng.integers(-length - 2, length + 2)) for _ in range(2))
    return slice(start, stop, int(rng.choice([1, 1, 2, 3, -1, -2])))


@covers("STRIDED_SLICE")
def test_strided_slice(rng, dtype):
    for shape in shapes(rng, dtype, [1, 2, 3, 4, 5] * 2):
        index = tuple(random_index(rng, length) for length in shape)
        check_exactly(strided_slice(tensor(rng, dtype, shape), index), lambda x, index=index: x[index], dtype)


@pytest.mark.parametrize(
    "index",
    [np.s_[..., 1], np.s_[1:, ..., ::2], np.s_[None, 1:, None], np.s_[..., None], np.s_[:1,], np.s_[0, ..., None, :]],
)
def test_strided_slice_with_ellipsis_and_new_axes(index):
    check_exactly(strided_slice(T("float32", [2, 3, 5]), index), lambda x: x[index], "float32")


def test_strided_slice_with_an_end_that_is_an_offset():
    check(single("STRIDED_SLICE", [T("float32", [6, 7]), [1, 5], [3, -4], [1, -2]], offset=True), exact=True)


def test_strided_slice_at_an_index_that_is_an_input(rng):
    x, begin = T("float32", [3, 5, 4]), T("int32", [3], feed=[0, 0, 0])
    model = single(
        "STRIDED_SLICE", [x, begin, T("int32", [3]), [1, 1, -1]], begin_mask=5, end_mask=5, shrink_axis_mask=2
    )
    check(model, feeds=[[x.sample(rng), np.int32([0, i, 0]), np.int32([0, i + 1, 0])] for i in (0, 4, -2)], exact=True)
    assert kernels_of(model) == ["moving slice"]
    refused(model, "index 5 is out of bounds", feeds=[[x.sample(rng), np.int32([0, 5, 0]), np.int32([0, 6, 0])]])


@covers("REVERSE_V2")
def test_reverse(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        axis = int(rng.integers(-len(shape), len(shape)))
        model = single("REVERSE_V2", [tensor(rng, dtype, shape), [axis]])
        check_exactly(model, lambda x, axis=axis: np.flip(x, axis), dtype)
    check(single("REVERSE_V2", [T(dtype, [2, 3, 4]), [0, 2]]), expected=lambda x: np.flip(x, (0, 2)), exact=True)


@covers("SPLIT", "SPLIT_V", "UNPACK")
def test_split(rng, op, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        axis, parts = int(rng.integers(-len(shape), len(shape))), int(rng.integers(2, 5))
        sizes = {"SPLIT": [shape[axis]] * parts, "SPLIT_V": rng.integers(1, 9, parts).tolist(), "UNPACK": [1] * parts}[
            op
        ]
        shape[axis] = sum(sizes)
        x = tensor(rng, dtype, shape)
        inputs = {"SPLIT": [axis, x], "SPLIT_V": [x, [-1, *sizes[1:]], axis], "UNPACK": [x]}[op]
        options = {"num": parts, "axis": axis} if op == "UNPACK" else {"num_splits": parts}

        def expected(x, axis=axis, sizes=sizes):
            return [part.squeeze(axis) if op == "UNPACK" else part for part in np.split(x, np.cumsum(sizes)[:-1], axis)]

        model = single(op, inputs, [x.like() for _ in sizes], **options)
        check_exactly(model, expected, dtype, ["float32", "int32", "uint8", "int8", "int16"])


def test_contiguous_results_are_views():
    model, x = Model(), T("float32", [1, 4, 6])
    model.op("SPLIT", [1, x], [x.like(), x.like()], num_splits=2)
    model.op("SLICE", [x, [0, 1, 0], [1, 2, 6]])
    model.op("TRANSPOSE", [x, [1, 0, 2]])
    assert kernels_of(model) == []
    check(model, calls=2, exact=True)


@covers("CONCATENATION")
def test_concatenation(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 6)):
        axis, x = int(rng.integers(len(shape))), tensor(rng, dtype, shape)
        others = [x.like([*shape[:axis], length, *shape[axis + 1 :]]) for length in rng.integers(0, 9, 2)]
        model = single("CONCATENATION", [x, *others], axis=axis - len(shape) * int(rng.integers(2)))
        check_exactly(model, lambda *parts, axis=axis: np.concatenate(parts, axis), dtype)


def test_concatenation_requantizes():
    parts = [T("uint8", [9, 70], quant) for quant in (Quant(0.02, 100), Quant(0.031, 7), Quant(0.05, 128))]
    check(single("CONCATENATION", parts, T("uint8", quant=Quant(0.031, 7)), axis=1), exact=True)


@covers("PACK")
def test_pack(rng, dtype):
    for shape in shapes(rng, dtype, range(4)):
        axis, x = int(rng.integers(-len(shape) - 1, len(shape) + 1)), tensor(rng, dtype, shape)
        model = single("PACK", [x, x.like(shape), x.like(shape)], values_count=3, axis=axis)
        check_exactly(model, lambda *parts, axis=axis: np.stack(parts, axis), dtype)


@covers("TILE")
def test_tile(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        multiples = rng.integers(1, 4, len(shape))
        model = single("TILE", [tensor(rng, dtype, shape), multiples])
        check_exactly(model, lambda x, multiples=multiples: np.tile(x, multiples), dtype)


@covers("PAD", "PADV2")
def test_pad(rng, op, dtype):
    for shape in [*shapes(rng, dtype, range(1, 6)), [2, 0]]:
        x, amounts = tensor(rng, dtype, shape), rng.integers(0, 3, (len(shape), 2))

        def expected(inside, filler=None, x=x, amounts=amounts):
            result = np.full(x.shape + amounts.sum(1), zero_of(x) if filler is None else filler)
            result[tuple(map(slice, amounts[:, 0], amounts[:, 0] + x.shape))] = inside
            return result

        model = single(op, [x, amounts] + [x.like()] * (op == "PADV2"))
        check_exactly(model, expected, dtype, LITERT_TYPES * all(shape))


@pytest.mark.parametrize("amounts", ["int8", "int16", "int64"])
def test_paddings_of_any_width(amounts):
    check(single("PAD", [T("float32", [2, 3]), np.array([[1, 0], [2, 100]], amounts)]), exact=True)


@covers("MIRROR_PAD")
def test_mirror_pad(rng, dtype):
    for shape, mode in zip(shapes(rng, dtype, range(1, 5)), itertools.cycle(["reflect", "symmetric"]), strict=False):
        amounts = rng.integers(0, np.array(shape) + (mode == "symmetric"), (2, len(shape))).T.astype(np.int32)
        model = single("MIRROR_PAD", [tensor(rng, dtype, shape), amounts], mode=mode)
        check_exactly(model, lambda x, amounts=amounts, mode=mode: np.pad(x, amounts, mode), dtype)


@covers("DILATE")
def test_dilate(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        steps = rng.integers(1, 4, len(shape), np.int32)

        def expected(x, filler, steps=steps):
            result = np.full((np.array(x.shape) - 1) * steps + 1, filler)
            result[tuple(slice(None, None, step) for step in steps)] = x
            return result

        check_exactly(single("DILATE", [T(dtype, shape), steps, T(dtype)]), expected, dtype)


@covers("DEPTH_TO_SPACE", "SPACE_TO_DEPTH")
def test_depth_and_space(rng, op, dtype):
    for n, h, w, c in shapes(rng, dtype, [4]):
        b = int(rng.integers(1, 4))
        space, depth = [n, h * b, w * b, c], [n, h, w, b * b * c]
        source, blocks, result = (
            (depth, [n, h, w, b, b, c], space) if op == "DEPTH_TO_SPACE" else (space, [n, h, b, w, b, c], depth)
        )
        model = single(op, [tensor(rng, dtype, source)], block_size=b)
        check_exactly(
            model, lambda x, blocks=blocks, result=result: x.reshape(blocks).swapaxes(2, 3).reshape(result), dtype
        )


@covers("SPACE_TO_BATCH_ND", "BATCH_TO_SPACE_ND")
def test_batch_and_space(rng, op, dtype):
    for n, h, w, c in shapes(rng, dtype, [4]):
        block, amounts = rng.integers(1, 4, 2, np.int32), rng.integers(0, 2, (2, 2), np.int32)
        h, w = h + 2, w + 2
        space, batch = np.array([n, h * block[0], w * block[1], c]), [n * block.prod(), h, w, c]
        inside = np.s_[:, amounts[0, 0] : space[1] - amounts[0, 1], amounts[1, 0] : space[2] - amounts[1, 1]]
        # For each element of the batch, its position in the padded images.
        places = (
            np.arange(space.prod()).reshape(n, h, block[0], w, block[1], c).transpose(2, 4, 0, 1, 3, 5).reshape(batch)
        )
        x = tensor(rng, dtype, batch if op == "BATCH_TO_SPACE_ND" else np.empty(space)[inside].shape)

        def expected(given, x=x, space=space, inside=inside, places=places):
            images = np.full(space, zero_of(x))
            if op == "BATCH_TO_SPACE_ND":
                images.reshape(-1)[places] = given
                return images[inside]
            images[inside] = given
            return images.reshape(-1)[places]

        check_exactly(single(op, [x, block, amounts]), expected, dtype)


@pytest.mark.parametrize("op", ["SPACE_TO_BATCH_ND", "BATCH_TO_SPACE_ND"])
def test_batch_and_space_of_sequences(op):
    check(single(op, [T("float32", [3, 7, 5]), [3], [[2, 0]]]), exact=True)


@covers("MATRIX_DIAG", "MATRIX_SET_DIAG")
def test_diagonals(rng, op, dtype):
    for *batch, rows, columns in shapes(rng, dtype, range(2, 5)):
        length = min(rows, columns)

        def expected(*inputs, batch=batch, length=length):
            result = inputs[0].copy() if len(inputs) == 2 else np.zeros([*batch, length, length], inputs[0].dtype)
            result[..., range(length), range(length)] = inputs[-1]
            return result

        matrices = [T(dtype, [*batch, rows, columns])] * (op == "MATRIX_SET_DIAG")
        check_exactly(single(op, [*matrices, T(dtype, [*batch, length])]), expected, dtype)


X, IMAGE = T("float32", [2, 3]), T("float32", [1, 3, 3, 3])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (single("TRANSPOSE", [X, [1, 1]]), "axis 1 twice"),
        (single("TRANSPOSE", [X, [0]]), "must have 2 elements"),
        (single("SLICE", [X, [1, 0], [2, 3]]), "do not fit axis 0"),
        (single("SLICE", [X, np.int64([-(1 << 63), 0]), np.int64([1, 1])]), "do not fit axis 0"),
        (single("STRIDED_SLICE", [X, [0], [1], [0]]), "a stride is 0"),
        (single("STRIDED_SLICE", [X, [0] * 3, [1] * 3, [1] * 3]), "more axes"),
        (single("STRIDED_SLICE", [X, [2], [3], [1]], shrink_axis_mask=1), "index 2 is out of bounds"),
        (single("REVERSE_V2", [X, [0, -2]]), "named twice"),
        (single("SPLIT", [1, X], [X.like(), X.like()], num_splits=2), "2 equal parts"),
        (single("SPLIT_V", [X, [4, -1], 1], [X.like(), X.like()], num_splits=2), "add up to 3"),
        (single("UNPACK", [X], [X.like()], num=1), "cannot unpack"),
        (single("CONCATENATION", [X, T("float32", [2, 4])]), "cannot join"),
        (single("CONCATENATION", [X, T("int8", [2, 3])]), "must be float32, not int8"),
        (single("PACK", [X, T("float32", [6])], values_count=2), "cannot join"),
        (single("TILE", [X, [1, -1]]), "negative multiple"),
        (single("TILE", [X, np.int64([1 << 62, 1 << 62])]), "a dimension of more than"),
        (single("PAD", [X, [[0, -1], [0, 0]]]), "cannot pad axis 0 by -1"),
        (single("PADV2", [X, [[0, 1], [0, 0]], X]), "must be a scalar"),
        (single("MIRROR_PAD", [X, [[2, 0], [0, 0]]], mode="reflect"), "cannot mirror 2"),
        (single("DILATE", [X, [0, 1], 0.0]), "impossible dilation"),
        (single("DEPTH_TO_SPACE", [IMAGE], block_size=2), "do not make blocks"),
        (single("SPACE_TO_DEPTH", [IMAGE], block_size=0), "does not divide"),
        (single("SPACE_TO_BATCH_ND", [IMAGE, [2, 2], [[0, 0], [0, 0]]]), "does not divide"),
        (single("BATCH_TO_SPACE_ND", [IMAGE, [1, 1], [[2, 2], [0, 0]]]), "crops are larger"),
        (single("MATRIX_SET_DIAG", [X, T("float32", [3])]), r"must have the shape \[2\]"),
    ],
)
def test_refusal(model, message):
    refused(model, message)
