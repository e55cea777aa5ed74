"""Past a stated limit the refusal names it; below it, time and memory follow the file's size. All under caps."""

import os
import struct

import numpy as np
import pytest
from tensorflow_lite.interpreter import Interpreter

from tests.support import Model, T, single
from tests.support.builder import serialize
from tests.support.interfaces import allocated, call


class Repeats:
    """Stands for a table in schema objects, and is written once however often it is listed."""

    def __init__(self, table):
        self.table, self.offset = table, None

    def Pack(self, builder):
        self.offset = self.offset or self.table.Pack(builder)
        return self.offset


def scalar():
    return T("float32", [1])


def nested(depth, calls=1):
    callee = single("NEG", [scalar()])
    for _ in range(depth):
        model, x = Model(), scalar()
        for _ in range(calls):
            x = model.op("STABLEHLO_COMPOSITE", [x], scalar(), decomposition_subgraph_index=callee)
        callee = model
    return callee


def huge(model, x):
    """It fits under the cap, but a hundred do not."""
    return model.op("BROADCAST_TO", [x, [40, 1000, 1000]])


def test_rank(survive):
    eight, nine, grown = survive(
        single("NEG", [T("float32", [2] * 8)]),
        single("NEG", [T("float32", [1] * 9)]),
        single("EXPAND_DIMS", [T("float32", [1] * 8), 0]),
    )
    assert eight == "ran" and "more than 8 dimensions" in nine and "more than 8 dimensions" in grown


@pytest.mark.parametrize(("field", "name"), [("tensors", "tensors"), ("operators", "nodes")])
def test_one_million(survive, field, name):
    file = single("NEG", [scalar()]).to_schema()
    setattr(file.subgraphs[0], field, [Repeats(getattr(file.subgraphs[0], field)[0])] * 1_000_001)
    assert f"the limit of one million {name}" in survive(serialize(file))[0]


def test_control_flow(survive):
    deepest, deeper, doubling = survive(nested(64), nested(65), nested(40, calls=2))
    assert deepest == "ran" and "limit of 64" in deeper and "more than the limit" in doubling


def test_many_calls_of_a_large_subgraph(survive):
    file = nested(16, calls=2).to_schema()
    tensors = file.subgraphs[-1].tensors
    tensors += [Repeats(tensors[0])] * 1000
    assert "more than the limit" in survive(serialize(file))[0]


def test_memory(survive):
    arena, folded, inputs, branches = Model(), Model(), Model(), Model()
    callee = Model()
    callee.op("WHERE", [callee.op("SUM", [callee.op("CUMSUM", [huge(callee, scalar()), 0]), [0, 1]])], T("int64"))
    for i in range(100):
        huge(arena, scalar())
        huge(folded, T.of([float(i)]))
        inputs.op("SHAPE", [T("float32", [40, 1000, 1000])], T("int32"))
        branches.op("STABLEHLO_COMPOSITE", [scalar()], T("int64"), decomposition_subgraph_index=callee)
    one = single("NEG", [T("float32", [1 << 20, 1 << 20])])
    for outcome in survive(one, arena, folded, inputs, branches):
        assert "than the machine's memory" in outcome


@pytest.mark.parametrize("offset", [4096, pytest.param((1 << 31) + 4096, marks=pytest.mark.slow)])
def test_weights_may_lie_after_the_flatbuffer(tmp_path, offset):
    file = single("ADD", [T("float32", [2]), [0.0, 0.0]]).to_schema()
    vars(file.buffers[1]).update(data=None, offset=offset, size=8)
    with open(path := tmp_path / "long.tflite", "wb") as stream:
        stream.write(serialize(file))
        stream.seek(offset)
        stream.write(np.float32([3, 4]).tobytes())
    assert call(allocated(Interpreter(model_path=path)), [1, 1]).tolist() == [4, 5]
    os.truncate(path, offset + 7)
    with pytest.raises(ValueError, match="truncated"):
        Interpreter(model_path=path)
    if offset >> 31:
        with open(path, "r+b") as stream:
            stream.write(struct.pack("<I", 1 << 31))  # the root table
        with pytest.raises(ValueError, match="limit of 2 GiB"):
            Interpreter(model_path=path)


@pytest.mark.slow
def test_a_large_graph_stays_within_the_caps(survive):
    model, x, axis = Model(), T("float32", [2]), T.of(0)
    for i in range(150_000):
        model.op("ASSIGN_VARIABLE", [model.op("VAR_HANDLE", [], T("resource"), shared_name=f"v{i:09}"), x], [])
        if i % 10 == 0:
            model.op("CUMSUM", [model.op("TILE", [x, [16 * (1 + i % 7)]]), axis])  # leaves gaps in the arena
            x = model.op("ADD", [x, model.op("NEG", [model.op("CUMSUM", [x, axis])])])
        if i % 100 == 0:
            x, _ = model.op("UNIQUE", [x], [x.like(), T("int32")], idx_out_type="INT32")  # starts a new stretch
    assert survive(model) == ["ran"]
