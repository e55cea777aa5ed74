"""Ops that call subgraphs."""

import numpy as np
import pytest

from tests.support import Model, T, check, covers, ours, refused, single
from tests.support.builder import serialize
from tests.support.movement import kernels_of
from tests.support.replay import run


def like(*tensors):
    return [x.like(x.shape) for x in tensors]


def subgraph(arguments, build):
    """`build` takes a model and its inputs, and returns its outputs."""
    model = Model(inputs=like(*arguments))
    model.given_outputs = list(build(model, *model.inputs))
    return model


def loop(state, turn):
    """Takes `count` turns. `turn` gets the model, the counter and the state, and returns the next state."""
    arguments = [T.of(np.int32(0)), T("int32", feed=3), *state]
    condition = subgraph(arguments, lambda m, i, count, *_: [m.op("LESS", [i, count], T("bool"))])
    body = subgraph(arguments, lambda m, i, count, *rest: [m.op("ADD", [i, 1]), count, *turn(m, i, *rest)])
    return single("WHILE", arguments, like(*arguments), cond_subgraph_index=condition, body_subgraph_index=body)


def check_counts(model, rng, counts=(3, 0, 1, 4), **options):
    check(model, feeds=[[np.array(n, np.int32), *(x.sample(rng) for x in model.inputs[1:])] for n in counts], **options)


X = T("float32", [2, 5])


@covers("WHILE")
def test_while(rng, dtype):
    weights = X.filled(rng)
    check_counts(
        loop([*like(X), weights], lambda m, i, x, w: [m.op("ADD", [m.op("MUL", [x, w]), x], *like(X)), w]), rng
    )


def test_while_whose_state_changes_places(rng):
    def expected(count, a, b, c):  # LiteRT overwrites some of these before it reads them
        for _ in range(count):
            a, b, c = b, a + c, a
        return count, count, a, b, c

    model = loop(like(X, X, X), lambda m, i, a, b, c: [b, m.op("ADD", [a, c], *like(X)), a])
    check_counts(model, rng, expected=expected)


def test_while_that_returns_views_of_its_state(rng):
    def turn(m, i, a, b):
        return [m.op("ADD", [a, b], *like(X)), m.op("RESHAPE", [a, X.shape], *like(X))]

    check_counts(loop(like(X, X), turn), rng)


def test_while_with_a_growing_shape(rng):
    model = loop(like(X, X), lambda m, i, rows, x: [m.op("CONCATENATION", [rows, x]), x])
    check_counts(model, rng, counts=(3, 1, 12, 3), exact=True)


def test_while_over_strings(rng):
    model = loop([T("string", [3])], lambda m, i, words: [m.op("GATHER", [words, [1, 2, 0]])])
    check_counts(model, rng, expected=lambda count, words: [count, count, np.roll(words, -count)])


def test_while_within_while(rng):
    def turn(m, i, x):
        inner = loop(like(X), lambda m, _, x: [m.op("MUL", [x, 0.5], *like(X))]).nodes[0]
        return m.op("WHILE", [0, i, x], inner.outputs, **inner.options)[2:]

    check_counts(loop(like(X), turn), rng)


def list_loop(step=1):
    """Sets list[i] = 2 * rows[i] as the converter does. Any other step drops rows."""

    def turn(m, i, items, rows):
        item = m.op("EXPAND_DIMS", [m.op("MUL", [m.op("GATHER", [rows, i]), 2.0]), 0])
        size = m.op("CONCATENATION", [m.op("RESHAPE", [i, [1]]), [-1, -1]])
        begin = m.op("CONCATENATION", [m.op("RESHAPE", [m.op("ADD", [i, step]), [1]]), [0, 0]])
        head, tail = m.op("SLICE", [items, [0, 0, 0], size]), m.op("SLICE", [items, begin, [-1, -1, -1]])
        return [m.op("CONCATENATION", [head, item, tail]), rows]

    return loop([T("float32", [9, 2, 5]), T("float32", [20, 2, 5])], turn)


@pytest.mark.parametrize("step", [1, 2])
def test_while_that_fills_a_list(rng, step):
    check_counts(list_loop(step), rng, exact=True)


def test_list_keeps_its_shape_and_its_bounds(rng):
    interpreter = ours(model := list_loop())
    interpreter.allocate_tensors()
    assert interpreter.get_output_details()[2]["shape"].tolist() == [9, 2, 5]
    feed = [np.array(10, np.int32), *(x.sample(rng) for x in model.inputs[1:])]
    refused(model, "index 9 is out of bounds for a dimension of 9", feeds=[feed])


def branches(then, otherwise, condition=None):
    arguments = like(X, X)
    inputs = [T("bool", [1]) if condition is None else np.array([condition]), *arguments]
    then, otherwise = subgraph(arguments, then), subgraph(arguments, otherwise)
    return single("IF", inputs, like(X), then_subgraph_index=then, else_subgraph_index=otherwise)


def add(m, a, b):
    return [m.op("ADD", [a, b])]


@covers("IF")
@pytest.mark.parametrize("otherwise", [lambda m, a, b: [b], lambda m, a, b: [m.op("CONCATENATION", [a, b])]])
def test_if(rng, dtype, otherwise):
    feeds = [[np.array([holds]), X.sample(rng), X.sample(rng)] for holds in (True, False, False, True)]
    check(branches(add, otherwise), feeds=feeds)


def test_if_on_a_constant_is_its_branch():
    model = branches(lambda m, a, b: [a], add, condition=False)
    assert "call" not in kernels_of(model)
    check(model)


def composite(arguments, build, model=None):
    model = model or Model()
    callee = subgraph(arguments, build)
    options = {"name": "test.op", "composite_attributes": [], "decomposition_subgraph_index": callee}
    return model, model.op("STABLEHLO_COMPOSITE", arguments, like(*callee.outputs), **options)


@covers("STABLEHLO_COMPOSITE")
def test_composite_is_inlined(rng, dtype):
    model, _ = composite([*like(X), X.filled(rng)], lambda m, a, b: [m.op("MUL", [*add(m, a, b), a], *like(X))])
    assert "call" not in kernels_of(model)
    check(model, calls=2)


def test_composite_with_a_dynamic_shape_is_called(rng):
    model, _ = composite([T("bool", [4, 3])], lambda m, x: [m.op("WHERE", [x], T("int64"))])
    assert kernels_of(model) == ["call"]
    check(model, calls=3, expected=np.argwhere)


def test_composite_within_composite():
    model, _ = composite(like(X, X), lambda m, a, b: add(m, *composite([a, b], add, m)[1], b))
    check(model, expected=lambda a, b: a + b + b)


def test_endless_recursion_is_refused():
    file = composite(like(X, X), add)[0].to_schema()
    file.subgraphs[0].operators[0].builtinOptions2.decompositionSubgraphIndex = 0
    with pytest.raises((ValueError, RuntimeError), match="recursive"):
        run(ours(serialize(file)), [[np.zeros(X.shape, np.float32)] * 2])


def test_subgraph_that_does_not_fit_its_call_is_refused():
    refused(branches(add, lambda m, a, b: [a, b]), "has 2 inputs and 2 outputs")
    refused(branches(add, lambda m, a, b: [T("int8", [1], data=np.int8([1]))], condition=False), "must be int8")
    refused(loop(like(X), lambda m, i, x: [i]), "is float32, not int32")
    refused(single("IF", [X], like(X), then_subgraph_index=7, else_subgraph_index=7), "calls subgraph 7 of 1")
    refused(single("CALL_ONCE", [], [], init_subgraph_index=0), "recursive", feeds=[[]])


def test_variable_tensors_last_for_one_run_of_the_calling_op(rng):
    def recur(model, x):
        weights = T("float32", [5, 5]).filled(rng)
        state = T("float32", X.shape, variable=True)
        inputs = [x, weights, weights, np.zeros(5, np.float32), state]
        return [model.op("RNN", inputs, *like(X), fused_activation_function="TANH")]

    check_counts(loop(like(X), lambda model, i, x: recur(model, x)), rng)
    branches = {f"{side}_subgraph_index": subgraph([X], recur) for side in ("then", "else")}
    check(single("IF", [T("bool", feed=True), *like(X)], *like(X), **branches), calls=3)
