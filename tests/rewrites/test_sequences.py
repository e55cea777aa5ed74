"""Products that recurrent layers take row by row are taken for the whole sequence."""

import pytest

from tests.support import Model, T, check
from tests.support.linear import operands
from tests.support.rewrites import rewritten

TURNS = 6


@pytest.mark.parametrize("dtype", ["float32", "int8", "dynamic"])
@pytest.mark.parametrize("skipped", [0, 1])
def test_unrolled_rows_are_one_product(rng, dtype, skipped):
    model = Model()
    sequence, weights, bias, result = operands(rng, dtype, [TURNS, 2, 10], [37, 10])
    rows = model.op("UNPACK", [sequence], [sequence.like() for _ in range(TURNS)], num=TURNS, axis=0)
    order = rng.permutation(TURNS)[skipped:]
    model.given_outputs = [model.op("FULLY_CONNECTED", [rows[i], weights, bias], result.like()) for i in order]
    assert len(rewritten(model, rtol=1e-6 * (dtype == "float32"))) == (TURNS - 1 if skipped else 1)


def recurrent_layer(rng, dtype, also_adds_row):
    _, weights, bias, _ = operands(rng, dtype, [], [12, 12])

    def arguments():
        return [T("int32", []), T("float32", [2, 12]), T("float32", [TURNS, 2, 12])]

    condition, body, model = Model(inputs=arguments()), Model(inputs=arguments()), Model()
    condition.op("LESS", [condition.inputs[0], TURNS], T("bool"))
    turn, state, sequence = body.inputs
    row = body.op("GATHER", [sequence, turn])
    total = body.op("ADD", [body.op("FULLY_CONNECTED", [row, weights, bias]), state])
    state = body.op("TANH", [body.op("ADD", [total, row]) if also_adds_row else total])
    body.given_outputs = [body.op("ADD", [turn, 1]), state, sequence]
    results = arguments()
    model.op("WHILE", [0, *arguments()[1:]], results, cond_subgraph_index=condition, body_subgraph_index=body)
    model.given_outputs = results[1:]
    return model


@pytest.mark.parametrize("dtype", ["float32", "dynamic"])
def test_a_loop_projects_its_sequence_first(rng, dtype):
    assert len(rewritten(recurrent_layer(rng, dtype, False), rtol=1e-5)) == 2


def test_a_projected_loop_agrees_with_litert(rng):
    check(recurrent_layer(rng, "float32", False))


def test_a_row_with_another_use_stays_in_the_loop(rng):
    assert len(rewritten(recurrent_layer(rng, "float32", True))) == 1


@pytest.mark.parametrize("old_list", ["dropped", "read later", "returned"])
def test_a_loop_updates_its_list_in_place_unless_it_needs_the_old_one(old_list):
    def arguments():
        return [T("int32", [1]), T("float32", [TURNS]), T("float32", [TURNS])]

    condition, body, model = Model(inputs=arguments()), Model(inputs=arguments()), Model()
    condition.op("LESS", [condition.inputs[0], TURNS], T("bool"))
    turn, items, other = body.inputs
    item = body.op("SUM", [other, [0]], keep_dims=True)
    updated = body.op("DYNAMIC_UPDATE_SLICE", [items, item, turn])
    if old_list == "returned":
        other = body.op("RESHAPE", [items, [TURNS]])
    else:
        other = body.op("SUB", [updated, items if old_list == "read later" else other])
    body.given_outputs = [body.op("ADD", [turn, 1]), updated, other]
    first = [[0], *arguments()[1:]]
    model.op("WHILE", first, arguments(), cond_subgraph_index=condition, body_subgraph_index=body)
    model.op("NEG", [first[1]])
    rewritten(model)
