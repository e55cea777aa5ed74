"""Ties tests to the op table, so that every (op, type) pair has one that really runs it."""

import inspect

import pytest

from tools.selection.pairs import op_table

TABLE = op_table()

claimed = set()  # by every test that has been imported
checked = set()  # by the test that is running


def covers(*ops, types=None, without=()):
    """Runs a test for each type that the table gives these ops, as `dtype` and, if the test takes it, `op`.

    The test fails unless it passes a model with that pair to `check`.
    """
    pairs = [
        (op, dtype) for op in ops for dtype in TABLE[op].types if dtype in (types or [dtype]) and dtype not in without
    ]
    assert pairs, f"the table has none of those types for {ops}"

    def decorate(test):
        claimed.update(pairs)
        names = [name for name in ("op", "dtype") if name in inspect.signature(test).parameters]
        cases = [
            pytest.param(*({"op": op, "dtype": dtype}[name] for name in names), marks=pytest.mark.pair(op, dtype))
            for op, dtype in pairs
        ]
        return pytest.mark.parametrize(names, cases)(test)

    return decorate


def pair_of(node):
    row = TABLE.get(node.op)
    if row is None or row.key_side == "none":
        return node.op, "any"
    dtype = (node.inputs if row.key_side == "input" else node.outputs)[row.key_position].dtype
    dynamic = dtype == "float32" and row.weights is not None and "int" in node.inputs[row.weights].dtype
    return node.op, "dynamic" if dynamic else dtype
