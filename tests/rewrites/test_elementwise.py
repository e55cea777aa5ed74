"""The rewrites of elementwise steps fire, and change no result."""

import numpy as np
import pytest

from tests.support import Model, Quant, T, random_quant
from tests.support.rewrites import rewritten

SHAPE = [1, 19, 23, 21]


def test_a_chain_is_one_step_across_reshapes():
    model = Model()
    x = T("float32", SHAPE)
    gate = model.op("RESHAPE", [model.op("LOGISTIC", [x]), [19, 23, 21]])
    model.op("ADD", [model.op("MUL", [gate, x]), T("float32", [23, 1])])
    assert rewritten(model) == ["LOGISTIC+MUL+ADD"]


def test_a_result_that_others_need_is_still_written():
    model = Model()
    kept = model.op("TANH", [T("float32", SHAPE)])
    model.op("SUM", [kept, [1]])
    late = model.op("EXP", [kept])
    model.op("SUM", [model.op("NEG", [late]), [1]])
    model.op("SUM", [late, [2]])
    assert rewritten(model) == ["TANH", "SUM", "EXP+NEG", "SUM", "SUM"]


def test_a_very_long_chain_is_cut():
    model = Model()
    x = T("float32", [3000])
    for _ in range(70):
        x = model.op("ADD", [model.op("SIN", [x]), T("float32", [])])
    assert 1 < len(rewritten(model)) < 10


def test_nothing_moves_past_an_assignment():
    model = Model()
    handle = model.op("VAR_HANDLE", [], T("resource"), shared_name="v")
    x = T("float32", [40])
    model.op("ASSIGN_VARIABLE", [handle, x], [])
    before = model.op("EXP", [model.op("READ_VARIABLE", [handle], x.like([40]))])
    model.op("ASSIGN_VARIABLE", [handle, T("float32", [40])], [])
    model.op("ADD", [before, model.op("READ_VARIABLE", [handle], x.like([40]))])
    rewritten(model)


@pytest.mark.parametrize("slope", [np.float32(0.2), np.linspace(-1, 1, 21, dtype=np.float32)])
def test_prelu_written_as_a_selection(slope):
    model = Model()
    x = T("float32", SHAPE)
    model.op("SELECT", [model.op("GREATER", [x, 0.0], T("bool")), x, model.op("MUL", [x, slope])], x.like())
    assert rewritten(model) == ["GREATER+MUL+SELECT"]


def test_swish():
    model = Model()
    x = T("float32", SHAPE, within=(-100, 100))
    model.op("MUL", [model.op("LOGISTIC", [x]), x])
    assert rewritten(model) == ["LOGISTIC+MUL"]


def random_graph(rng, dtype, ops, unary):
    model = Model()
    shape = [int(rng.integers(1, 90)), 7, 9]

    def tensor(shape=()):
        return T(dtype, shape, random_quant(rng, dtype))

    values = [tensor(shape)]
    for _ in range(16):
        op, x = str(rng.choice(ops)), values[-int(rng.integers(1, min(len(values), 3) + 1))]
        other = [values[rng.integers(len(values))], tensor([7, 1]), tensor([9]).filled(rng), tensor().filled(rng)]
        operands = [x, other[min(rng.integers(6), 3)]][:: rng.choice([1, -1])]
        if op == "REVERSE_V2":
            values.append(model.op(op, [x, [1]]))
        else:
            values.append(model.op(op, [x] if op in unary else operands, tensor()))
    model.given_outputs = [value for value in values[1:-1] if rng.random() < 0.15] + values[-1:]
    return model


@pytest.mark.parametrize(
    ("dtype", "binary", "unary"),
    [
        ("float32", ["ADD", "SUB", "MUL", "MAXIMUM", "MINIMUM"], ["RELU6", "RELU_N1_TO_1", "NEG", "TANH"]),
        ("int8", ["ADD", "SUB", "MUL"], ["RELU", "HARD_SWISH", "QUANTIZE"]),
    ],
)
def test_random_graphs(rng, dtype, binary, unary):
    for _ in range(25):
        rewritten(random_graph(rng, dtype, [*binary, *unary, "REVERSE_V2"], unary))


def test_conversions_that_cancel_leave_no_step():
    model = Model()
    x = model.op("REVERSE_V2", [T("int8", SHAPE, Quant(0.1, 3)), [1]])
    same = model.op("QUANTIZE", [model.op("DEQUANTIZE", [x], T("float32"))], x.like())
    model.op("REVERSE_V2", [same, [2]])
    assert not any("QUANTIZE" in step for step in rewritten(model))


@pytest.mark.parametrize("scale", [0.1, 0.13])
def test_padding_and_resizing_move_bytes(scale):
    model = Model()
    x = model.op("DEQUANTIZE", [T("int8", SHAPE, Quant(0.1, 3))], T("float32"))
    x = model.op("RESIZE_NEAREST_NEIGHBOR", [x, [30, 46]])
    x = model.op("MIRROR_PAD", [x, [[0, 0], [1, 1], [2, 2], [0, 0]]])
    model.op("QUANTIZE", [x], T("int8", quant=Quant(scale, 3)))
    assert rewritten(model) == ["DEQUANTIZE+QUANTIZE"] * (scale != 0.1) + ["RESIZE_NEAREST_NEIGHBOR", "MIRROR_PAD"]
