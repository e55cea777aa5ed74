import importlib
from pathlib import Path

from tests.support import pairs


def test_every_pair_in_the_table_has_a_property_test():
    folder = Path(__file__).parent
    for path in folder.rglob("test_*.py"):
        importlib.import_module(".".join(["tests", "ops", *path.relative_to(folder).with_suffix("").parts]))
    table = {(op, dtype) for op, row in pairs.TABLE.items() for dtype in row.types}
    assert not sorted(f"{op}:{dtype}" for op, dtype in table - pairs.claimed)
