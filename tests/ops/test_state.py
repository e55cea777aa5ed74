"""Ops that keep state from one run to the next."""

import numpy as np
import pytest

from tests.support import Model, T, check, covers, ours, refused, single
from tests.support.movement import check_exactly, kernels_of
from tests.support.replay import run


def variable(model, name="v"):
    return model.op("VAR_HANDLE", [], T("resource"), container="", shared_name=name)


def initialized(**values):
    """A model that starts by giving variables their first values."""
    model, first = Model(), Model()
    for name, value in values.items():
        first.op("ASSIGN_VARIABLE", [variable(first, name), value], [])
    model.op("CALL_ONCE", [], [], init_subgraph_index=first)
    return model


@covers("ASSIGN_VARIABLE", "READ_VARIABLE")
def test_variable(op, dtype):
    model, x = Model(), T(dtype, [3, 5])
    model.op("ASSIGN_VARIABLE", [variable(model), x], [])
    model.op("READ_VARIABLE", [variable(model)], x.like(x.shape))
    check_exactly(model, lambda x: x, dtype, calls=2)


@covers("CALL_ONCE", "VAR_HANDLE")
def test_streaming(rng, op, dtype):
    model = initialized(v=T("float32", [1, 4, 3]).filled(rng))
    past = model.op("READ_VARIABLE", [variable(model)], T("float32", [1, 4, 3]))
    window = model.op("CONCATENATION", [past, T("float32", [1, 2, 3])], axis=1)
    model.op("ASSIGN_VARIABLE", [variable(model), model.op("SLICE", [window, [0, 2, 0], [1, 4, 3]])], [])
    model.given_outputs = [window, past]
    check(model, calls=4, exact=True)


def test_variable_with_no_declared_shape_may_grow():
    model = initialized(v=np.float32([1]))
    longer = model.op("CONCATENATION", [model.op("READ_VARIABLE", [variable(model)], T("float32")), T("float32", [2])])
    model.op("ASSIGN_VARIABLE", [variable(model), longer], [])
    model.given_outputs = [longer]
    check(model, calls=3, exact=True)


def test_variable_is_shared_with_a_branch():
    model, then = initialized(v=np.float32([1, 2])), Model(inputs=[T("resource"), T("float32", [2])])
    then.op("ASSIGN_VARIABLE", then.inputs, [])
    otherwise = Model(inputs=[T("resource"), T("float32", [2])])
    inputs = [T("bool", [1]), variable(model), T("float32", [2])]
    model.op("IF", inputs, [], then_subgraph_index=then, else_subgraph_index=otherwise)
    model.op("READ_VARIABLE", [variable(model)], T("float32", [2]))
    feeds = [[np.array([holds]), np.float32([i, -i])] for i, holds in enumerate([False, True, False, True])]
    check(model, feeds=feeds, exact=True)


def test_variable_is_checked_when_read():
    for model, message in (Model(), "before it is assigned"), (initialized(v=np.float32([1])), r"holds float32\[1\]"):
        model.op("READ_VARIABLE", [variable(model)], T("float32", [3]))
        refused(model, message)


def table(model, keys, values):
    handle = model.op("HASHTABLE", [], T("resource", [1]), table_id=1, key_dtype=keys.dtype, value_dtype=values.dtype)
    model.op("HASHTABLE_IMPORT", [handle, keys, values], [])
    return handle


WORDS, NUMBERS = T.of(np.array([b"one", b"", b"three", b"one"])), T.of(np.int64([1, -5, 1 << 40, 1]))


@covers("HASHTABLE_FIND", "HASHTABLE_IMPORT")
def test_hashtable(op, dtype):
    keys, values, absent = (WORDS, NUMBERS, b"four") if dtype == "string" else (NUMBERS, WORDS, 4)
    model, queries = Model(), T(dtype, [2, 3], feed=lambda rng: rng.choice([*keys.data, absent], (2, 3)))
    model.op("HASHTABLE_FIND", [table(model, keys, values), queries, T(values.dtype, [1])], values.like())
    check(model, calls=3)


def test_hashtable_of_many_keys(rng):
    words = np.array([b"prefix of %d" % i * (1 + i % 3) for i in range(3000)])
    model, queries = Model(), T("string", [500], feed=rng.choice(words, 500))
    handle = table(model, T.of(words[:2000]), T.of(np.arange(2000, dtype=np.int64)))
    model.op("HASHTABLE_FIND", [handle, queries, np.int64([-1])], T("int64"))
    check(model)


@covers("HASHTABLE", "HASHTABLE_SIZE")
def test_hashtable_size(op, dtype):
    model = Model()
    model.op("HASHTABLE_SIZE", [table(model, WORDS, NUMBERS)], T("int64"))
    assert check(model, calls=2)[0] == 3


def test_handle_of_another_kind_is_refused():
    model = Model()
    model.op("READ_VARIABLE", [table(model, WORDS, NUMBERS)], T("float32", [1]))
    refused(model, "not a handle to a variable")


@covers("RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL")
def test_seeded_random_numbers_are_those_of_litert(op, dtype):
    check(single(op, [[3, 7]], T(dtype), seed=12, seed2=34), calls=3)


def test_unseeded_random_numbers_differ_and_are_uniform():
    model = single("RANDOM_UNIFORM", [[10_000]], T("float32"))
    first, second = (run(ours(model), [[]])[0][0] for _ in range(2))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.1
    assert np.abs(np.sort(first) - np.linspace(0, 1, first.size)).max() < 0.05
    assert kernels_of(model) == ["random"]


@covers("MULTINOMIAL")
@pytest.mark.parametrize("result", ["int32", "int64"])
def test_multinomial(dtype, result):
    logits = T(dtype, [3, 6], feed=lambda rng: np.where(np.eye(3, 6), -np.inf, rng.normal(size=(3, 6))))
    check(single("MULTINOMIAL", [logits, 11], T(result), seed=5, seed2=6), calls=3)
