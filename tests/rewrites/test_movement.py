"""Copies that merge, cancel or become views."""

import numpy as np
import pytest

from tests.support import Model, T
from tests.support.rewrites import rewritten

TO_PLANES, TO_PIXELS = [0, 3, 1, 2], [0, 2, 3, 1]


def computed(model, shape):
    """A tensor in the arena that no elementwise rewrite reaches past."""
    return model.op("CUMSUM", [T("float32", shape), 0])


def test_transposes_cancel():
    model = Model()
    x = model.op("TRANSPOSE", [computed(model, [2, 5, 7, 3]), TO_PLANES])
    x = model.op("TRANSPOSE", [model.op("RESHAPE", [x, [2, 3, 35]]), [0, 2, 1]])
    model.op("CUMSUM", [x, 1])
    assert rewritten(model) == ["CUMSUM", "CUMSUM"]


def test_transposes_merge():
    model = Model()
    x = model.op("TRANSPOSE", [T("int8", [4, 5, 6, 32]), [1, 0, 2, 3]])
    model.op("TRANSPOSE", [x, [0, 2, 1, 3]])
    assert rewritten(model) == ["TRANSPOSE+TRANSPOSE"]


def test_an_output_is_never_a_view_of_an_input():
    model = Model()
    model.op("TRANSPOSE", [model.op("TRANSPOSE", [T("float32", [2, 5, 7, 3]), TO_PLANES]), TO_PIXELS])
    assert rewritten(model) == ["TRANSPOSE+TRANSPOSE"]


def test_a_slice_of_a_concatenation_is_its_part():
    model = Model()
    whole = model.op("CONCATENATION", [computed(model, [9, 4]), computed(model, [9, 6])], axis=1)
    model.op("CUMSUM", [whole, 1])
    model.op("CUMSUM", [model.op("SLICE", [whole, [0, 4], [9, 6]]), 1])
    assert "SLICE" not in "".join(rewritten(model))


@pytest.mark.parametrize("shape", [[], [6, 1, 1], [2, 6, 1, 1], [5, 7]])
def test_transposes_cancel_across_elementwise_work(shape):
    model = Model()
    x, y = (model.op("TRANSPOSE", [computed(model, [2, 5, 7, 6]), TO_PLANES]) for _ in range(2))
    gated = model.op("MUL", [model.op("TANH", [model.op("ADD", [x, T("float32", shape)])]), y])
    model.op("TRANSPOSE", [gated, TO_PIXELS])
    assert rewritten(model) == ["CUMSUM", "CUMSUM", "ADD+TANH+MUL"]


@pytest.mark.parametrize("op", ["SOFTMAX", "LOG_SOFTMAX"])
@pytest.mark.parametrize("order", [[0, 2, 3, 1], [2, 3, 1, 0], [1, 0, 2, 3]])
def test_softmax_runs_along_any_axis(op, order):
    model = Model()
    x = model.op("TRANSPOSE", [T("float32", [3, 21, 9, 10]), order])
    x = model.op(op, [x], **({"beta": 0.7} if op == "SOFTMAX" else {}))
    model.op("TRANSPOSE", [x, np.argsort(order).tolist()])
    assert rewritten(model, rtol=1e-6) == [op]


def test_results_are_written_into_their_concatenation():
    model = Model()
    a, b = computed(model, [1, 3, 5]), computed(model, [1, 4, 5])
    inner = model.op("CONCATENATION", [a, b], axis=1)
    model.op("EXP", [model.op("CONCATENATION", [computed(model, [1, 1, 5]), inner], axis=1)])
    model.op("CUMSUM", [b, 1])
    assert rewritten(model) == ["CUMSUM", "CUMSUM", "CUMSUM", "EXP", "CUMSUM"]


def test_long_chains_of_copies_vanish():
    model = Model()
    x, row = computed(model, [2, 3]), T("float32", [1, 3])
    order = T.of([1, 0])
    for _ in range(1000):
        x = model.op("TRANSPOSE", [x, order])
    for _ in range(300):
        x = model.op("CONCATENATION", [x, model.op("CUMSUM", [row, 0])], axis=0)
    assert set(rewritten(model)) == {"CUMSUM"}


def random_move(rng, model, x, others):
    """Applies an op to `x`, whose shape it returns with the result."""
    shape, axis = list(x.shape), int(rng.integers(len(x.shape)))
    before, after = ([int(n) * (i == axis) for i in range(len(shape))] for n in rng.integers(0, 3, 2))
    empty = np.empty(shape)
    match int(rng.integers(9)):
        case 0 | 1:
            order = rng.permutation(len(shape)).tolist()
            return model.op("TRANSPOSE", [x, order], x.like(empty.transpose(order).shape))
        case 2:
            amounts = np.transpose([before, after]).tolist()
            return model.op("PAD", [x, amounts], x.like(np.pad(empty, amounts).shape))
        case 3:
            first, step = [int(rng.integers(n)) // 2 for n in shape], rng.choice([1, 1, 1, 2], len(shape)).tolist()
            result = empty[tuple(slice(a, None, b) for a, b in zip(first, step, strict=True))]
            return model.op("STRIDED_SLICE", [x, first, shape, step], x.like(result.shape))
        case 4:
            parts = [x, *[other for other in others if tuple(other.shape) == tuple(shape)][-2:]]
            shape[axis] *= len(parts)
            return model.op("CONCATENATION", parts, x.like(shape), axis=axis)
        case 5:
            return model.op("REVERSE_V2", [x, [axis]], x.like(shape))
        case 6:
            return model.op("RESHAPE", [x, shape[::-1]], x.like(shape[::-1]))
        case 7:
            times = [1 + n for n in before]
            return model.op("TILE", [x, times], x.like(np.tile(empty, times).shape))
    operand = x.like([n if rng.random() < 0.5 else 1 for n in shape])
    return model.op("MAXIMUM", [x, operand], x.like(shape))


@pytest.mark.parametrize("dtype", ["float32", "int16"])
def test_random_graphs(rng, dtype):
    for _ in range(60):
        model = Model()
        values = [T(dtype, rng.choice([1, 2, 3, 4, 6, 8], rng.integers(1, 5)).tolist())]
        for _ in range(7):
            values.append(random_move(rng, model, values[-1 if rng.random() < 0.8 else len(values) // 2], values))
        model.given_outputs = [value for value in values[1:-1] if rng.random() < 0.1] + values[-1:]
        rewritten(model)
