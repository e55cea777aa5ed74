"""Ops that read or write at indices."""

import numpy as np
import pytest

from tests.support import Blockwise, Quant, T, check, covers, quantize, random_array, refused, single, sparse
from tests.support.builder import serialize
from tests.support.movement import check_exactly, kernels_of, shapes, tensor
from tests.support.tensors import numpy_type

QUANTIZED_TABLES = ["int8", "uint8", "int4", "uint4", "int2"]


def indices(rng, shape, bounds, dtypes=("int32", "int64")):
    return T(str(rng.choice(dtypes)), shape, feed=lambda rng: rng.integers(bounds, size=shape))


@covers("GATHER")
def test_gather(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        axis = int(rng.integers(len(shape)))
        picked = indices(rng, [3, 2][: rng.integers(3)], shape[axis], ["int16", "int32", "int64"])
        model = single("GATHER", [tensor(rng, dtype, shape), picked], axis=axis - len(shape))
        check_exactly(model, lambda x, i, axis=axis: np.take(x, i, axis), dtype, calls=2)


@pytest.mark.parametrize(("axis", "batch_dims"), [(1, 1), (2, 1), (2, -1), (3, 2)])
def test_gather_in_batches(rng, axis, batch_dims):
    inputs = [T("float32", [2, 4, 4, 5]), indices(rng, [2, 4, 3], 4)]
    check(single("GATHER", inputs, axis=axis, batch_dims=batch_dims), exact=True)


def test_large_gather_is_shared_among_threads(rng):
    check(single("GATHER", [T("float32", [3, 50, 70]), indices(rng, [1001], 50)], axis=1), exact=True)


@pytest.mark.parametrize(
    ("picked", "kernel"),
    [
        (2, "copy"),
        ([5, 3, 1], "copy"),
        ([[0, 1, 2], [2, 3, 4]], "copy"),
        ([[0, 1], [2, 4]], "gather"),
        ([0, 1, 3], "gather"),
    ],
)
def test_evenly_spaced_constant_indices_make_a_copy(picked, kernel):
    model = single("GATHER", [T("float32", [2, 6, 3]), picked], axis=1)
    assert kernels_of(model) == [kernel]
    check(model, exact=True)


@covers("GATHER_ND")
def test_gather_nd(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        depth = int(rng.integers(1, len(shape) + 1))
        model = single("GATHER_ND", [tensor(rng, dtype, shape), indices(rng, [3, 2, depth], shape[:depth])])
        check_exactly(model, lambda x, i: x[tuple(np.moveaxis(i, -1, 0))], dtype)


@covers("EMBEDDING_LOOKUP", without=["int4", "uint4", "int2"])
def test_embedding_lookup(rng, dtype):
    for shape in shapes(rng, dtype, [2, 3]):
        table = tensor(rng, dtype, shape)
        model = single("EMBEDDING_LOOKUP", [indices(rng, [5], shape[0], ["int32"]), table], table.like())
        check_exactly(model, lambda i, table: table[i], dtype)


@covers("EMBEDDING_LOOKUP", types=QUANTIZED_TABLES)
@pytest.mark.parametrize("axis", [None, 0])
def test_embedding_lookup_in_a_quantized_table(rng, dtype, axis):
    for columns, result in (36, "float32"), (7, "float32"), (8, "float16"):
        table = quantize(random_array(rng, "float32", [9, columns]), dtype, axis)
        real = (table.data.astype(np.float32) - table.quant.zero_point) * table.quant.scale.astype(np.float32)[:, None]
        model = single("EMBEDDING_LOOKUP", [indices(rng, [5], 9, ["int32"]), table], T(result))
        check(model, expected=lambda i, real=real, result=result: real[i].astype(result))
        if not dtype.startswith("u") and columns == 36:
            check(model)


@pytest.mark.parametrize("dtype", ["int4", "int2"])
def test_embedding_lookup_in_a_blockwise_table(rng, dtype):
    scales = T("float16", [6, 3], within=(0.1, 1)).filled(rng)
    table = T(dtype, [6, 96], Blockwise(scales, 32)).filled(rng)
    check(single("EMBEDDING_LOOKUP", [indices(rng, [4], 6, ["int32"]), table], T("float32")))


def test_embedding_lookup_in_a_signed_table_stored_as_uint8(rng):
    table = T("uint8", [5, 8], Quant(0.1, 0)).filled(rng)
    check(single("EMBEDDING_LOOKUP", [indices(rng, [4], 5, ["int32"]), table], T("float32")))


@covers("EMBEDDING_LOOKUP_SPARSE")
@pytest.mark.parametrize("combiner", ["SUM", "MEAN", "SQRTN"])
def test_embedding_lookup_sparse(rng, dtype, combiner):
    places = [[0, 0, 0], [0, 0, 2], [1, 1, 0], [2, 0, 0], [2, 0, 1]]
    weights = T("float32", [5], within=(0.5, 2))
    inputs = [indices(rng, [5], 7, ["int32"]), places, [3, 2, 4], weights, T(dtype, [7, 3, 6])]
    check(single("EMBEDDING_LOOKUP_SPARSE", inputs, T(dtype), combiner=combiner))


@covers("HASHTABLE_LOOKUP")
def test_hashtable_lookup(dtype):
    def expected(rows):
        result = np.zeros([4, *rows.shape[1:]], rows.dtype)
        result[[0, 2]] = rows[[2, 0]]
        return result, np.uint8([1, 0, 1, 0])

    rows = T(dtype, [3] if dtype == "string" else [3, 5])
    model = single("HASHTABLE_LOOKUP", [[40, 2, -7, 99], [-7, 3, 40], rows], [T(dtype), T("uint8")])
    check_exactly(model, expected, dtype, ["float32", "int32", "string"])


@covers("SCATTER_ND")
def test_scatter_nd(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 4)):
        depth = int(rng.integers(1, len(shape) + 1))
        places, updates = indices(rng, [2, 4, depth], shape[:depth], ["int32"]), T(dtype, [2, 4, *shape[depth:]])
        check(single("SCATTER_ND", [places, updates, shape], T(dtype)), exact=True)


@covers("SPARSE_TO_DENSE")
def test_sparse_to_dense(rng, dtype):
    for shape, values in zip(shapes(rng, dtype, range(1, 5)), ([4], [], [4]), strict=False):

        def expected(places, values, rest, shape=shape):
            result = np.full(shape, rest)
            result[tuple(places.T)] = values
            return result

        inputs = [indices(rng, [4, len(shape)], shape), shape, T(dtype, values), T(dtype)]
        check_exactly(single("SPARSE_TO_DENSE", inputs, T(dtype)), expected, dtype)


@pytest.mark.parametrize("places", [3, [1, 4]])
def test_sparse_to_dense_of_a_vector(places):
    check(single("SPARSE_TO_DENSE", [places, [6], T("float32"), 0.5], T("float32")), exact=True)


@covers("ONE_HOT")
def test_one_hot(rng, dtype):
    for shape in shapes(rng, dtype, range(4)):
        axis = int(rng.integers(-1, len(shape) + 1))

        def expected(hot, on, off, axis=axis):
            return np.moveaxis(np.where(hot[..., None] == np.arange(5), on, off), -1, axis)

        model = single("ONE_HOT", [T("int32", shape, within=(-1, 5)), 5, T(dtype), T(dtype)], T(dtype), axis=axis)
        check_exactly(model, expected, dtype)


@covers("DYNAMIC_UPDATE_SLICE")
def test_dynamic_update_slice(rng, dtype):
    def expected(whole, update, starts):
        starts = np.clip(starts, 0, np.subtract(whole.shape, update.shape))
        result = whole.copy()
        result[tuple(map(slice, starts, starts + update.shape))] = update
        return result

    for shape in shapes(rng, dtype, range(1, 5)):
        update, starts = T(dtype, rng.integers(1, shape, endpoint=True)), T("int32", [len(shape)], within=(-1, 4))
        check_exactly(single("DYNAMIC_UPDATE_SLICE", [T(dtype, shape), update, starts]), expected, dtype, calls=2)


@covers("REVERSE_SEQUENCE")
def test_reverse_sequence(rng, dtype):
    for shape in shapes(rng, dtype, range(2, 5)):
        axes = rng.permutation(len(shape))[:2].tolist()

        def expected(x, lengths, axes=axes):
            result = x.copy()
            for sequence, length in zip(np.moveaxis(result, axes, [0, 1]), lengths, strict=True):
                sequence[:length] = sequence[:length][::-1].copy()
            return result

        lengths = T("int32", [shape[axes[0]]], within=(0, shape[axes[1]]))
        model = single("REVERSE_SEQUENCE", [T(dtype, shape), lengths], batch_dim=axes[0], seq_dim=axes[1])
        check_exactly(model, expected, dtype, ["float32", "int32", "uint8", "int16"])


@covers("WHERE")
def test_where(rng, dtype):
    for shape in shapes(rng, dtype, range(1, 5)):
        feeds = [
            [(random_array(rng, dtype, shape) * (rng.random(shape) < share)).astype(dtype)] for share in (0.3, 0, 1)
        ]
        check(single("WHERE", [T(dtype, shape)], T("int64")), feeds=feeds)


@covers("UNIQUE")
@pytest.mark.parametrize("index_type", ["int32", "int64"])
def test_unique(rng, dtype, index_type):
    x = T(dtype, [40], feed=lambda rng: rng.integers(0, 25, 40))
    check(single("UNIQUE", [x], [T(dtype), T(index_type)], idx_out_type=index_type), calls=3, exact=True)


def test_unique_of_many_elements(rng):
    x = T("int64", [20_000], feed=lambda rng: rng.integers(-5000, 5000, 20_000) << 32)
    check(single("UNIQUE", [x], [x.like(), T("int32")], idx_out_type="INT32"), calls=2, exact=True)


def pruned(rng, dtype, shape):
    return (random_array(rng, dtype, shape) * (rng.random([*shape[:-1], 1]) < 0.7) * (rng.random(shape) < 0.3)).astype(
        numpy_type(dtype)
    )


@covers("DENSIFY")
@pytest.mark.parametrize(
    ("shape", "block", "compressed"),
    [
        ([6, 16], (), [-1]),
        ([6, 16], (1, 4), [-1]),
        ([6, 16], (2, 2), [0, 1]),
        ([5, 1, 1, 8], (), [-1]),
        ([4, 3], (), []),
    ],
)
def test_densify(rng, dtype, shape, block, compressed):
    dense = pruned(rng, dtype, shape)
    model = single("DENSIFY", [sparse(dense, block, compressed)], T(dtype, shape))
    check_exactly(model, lambda: dense, dtype)


@pytest.mark.parametrize(
    "damage",
    [
        lambda sparsity: sparsity.dimMetadata[1].arrayIndices.values.__setitem__(0, 4),
        lambda sparsity: sparsity.dimMetadata[1].arraySegments.values.__setitem__(1, 99),
        lambda sparsity: sparsity.dimMetadata[1].arraySegments.values.pop(),
        lambda sparsity: sparsity.traversalOrder.__setitem__(0, 1),
        lambda sparsity: setattr(sparsity.dimMetadata[0], "denseSize", 5),
        lambda sparsity: setattr(sparsity, "blockMap", [7]),
    ],
)
def test_malformed_sparse_tensor_is_refused(damage):
    file = single("DENSIFY", [sparse(np.eye(4, dtype=np.float32))], T("float32", [4, 4])).to_schema()
    damage(file.subgraphs[0].tensors[0].sparsity)
    refused(serialize(file), "sparse tensor is malformed", feeds=[[]])


X = T("float32", [2, 3])


def fed(values):
    return T("int32", np.shape(values), feed=values)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (single("GATHER", [X, fed([0, 2])]), "index 2 is out of bounds for a dimension of 2"),
        (single("GATHER", [X, [-1]]), "index -1 is out of bounds"),
        (single("GATHER", [T("string", [2]), fed([2])]), "index 2 is out of bounds"),
        (single("GATHER", [X, [0.0]]), "must be int16, int32 or int64"),
        (single("GATHER", [X, fed([0, 0, 0])], axis=1, batch_dims=1), "do not share 1 batch"),
        (single("GATHER_ND", [X, fed([[0, 3]])]), "index 3 is out of bounds"),
        (single("GATHER_ND", [X, fed([[0, 0, 0]])]), "at most the input's rank"),
        (single("EMBEDDING_LOOKUP", [fed([2]), X], T("float32")), "index 2 is out of bounds"),
        (single("EMBEDDING_LOOKUP", [fed([2]), T("int8", [2, 3], (1, 0))], T("float32")), "index 2 is out of bounds"),
        (single("EMBEDDING_LOOKUP", [fed([0]), T("int8", [2, 3])], T("float32")), "must have one scale"),
        (single("EMBEDDING_LOOKUP_SPARSE", [[0], [[5, 0]], [2, 2], [1.0], X], T("float32")), "index 5 is out of"),
        (single("SCATTER_ND", [fed([[0], [4]]), X, [4, 3]], T("float32")), "index 4 is out of bounds"),
        (single("SCATTER_ND", [fed([[0], [1]]), X, [4, 2]], T("float32")), r"must have the shape \[2, 2\]"),
        (single("SPARSE_TO_DENSE", [fed([6]), [6], 1.0, 0.0], T("float32")), "index 6 is out of bounds"),
        (single("ONE_HOT", [fed([0]), -1, 1.0, 0.0], T("float32")), "negative dimension"),
        (single("DYNAMIC_UPDATE_SLICE", [X, T("float32", [3, 1]), [0, 0]]), "does not fit"),
        (single("REVERSE_SEQUENCE", [X, fed([1, 4])], seq_dim=1), "3 steps has the length 4"),
    ],
)
def test_refusal(model, message):
    refused(model, message)
