import importlib
from pathlib import Path

import pytest
from ai_edge_litert import schema_py_generated as schema

from tests.support import Model, T, litert, ours, pairs, single
from tests.support.builder import serialize
from tools.selection import op_page


def test_every_pair_in_the_table_has_a_property_test():
    folder = Path(__file__).parent
    for path in folder.rglob("test_*.py"):
        importlib.import_module(".".join(["tests", "ops", *path.relative_to(folder).with_suffix("").parts]))
    table = {(op, dtype) for op, row in pairs.TABLE.items() for dtype in row.types}
    assert not sorted(f"{op}:{dtype}" for op, dtype in table - pairs.claimed)


def test_the_page_lists_the_table():
    assert op_page.PAGE.read_text("utf-8") == op_page.current_page(), "run python -m tools.selection.op_page"


def litert_has(op, version):
    file = Model([], []).to_schema()
    code = getattr(schema.BuiltinOperator, op)
    file.operatorCodes = [schema.OperatorCodeT(min(code, 127), None, version, code)]
    try:
        litert(serialize(file))
    except ValueError as error:
        assert "Didn't find op" in str(error)
        return False
    return True


def test_the_table_has_every_op_and_version_that_litert_has():
    ops = [op for op in vars(schema.BuiltinOperator) if op.isupper() and not op.startswith("STABLEHLO_")]
    newest = {op: max((v for v in range(1, 20) if litert_has(op, v)), default=0) for op in ops if op != "CUSTOM"}
    assert sum(map(bool, newest.values())) > 150
    assert {op: pairs.TABLE[op].version if op in pairs.TABLE else 0 for op in newest} == newest


def test_a_newer_version_of_any_op_is_refused():
    model, callee = Model(), single("NEG", [T("float32", [1])])
    callees = {
        "IF": ["then", "else"],
        "WHILE": ["cond", "body"],
        "CALL_ONCE": ["init"],
        "STABLEHLO_COMPOSITE": ["decomposition"],
    }
    for op, row in pairs.TABLE.items():
        options = {f"{role}_subgraph_index": callee for role in callees.get(op, [])}
        model.op(op, [T("float32", [1])], version=row.version + 1, **options)
    with pytest.raises(ValueError) as error:
        ours(model)
    assert all(f" {op} version {row.version + 1} " in str(error.value) for op, row in pairs.TABLE.items())
