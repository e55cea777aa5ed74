"""Run by the @selection repository whenever a model or the op table changes: prints the selected pairs as JSON."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.errors import run_main
from tools.selection.pairs import gradient_needs, parse_ops, select
from tools.starlark import loaded_files


def main(arguments: Sequence[str]) -> None:
    request = json.loads(Path(arguments[0]).read_bytes())
    pairs = select(map(Path, request["models"]), parse_ops(request["ops"]))
    if request["graph"]:
        pairs |= gradient_needs(pairs)
    json.dump({"pairs": sorted(pairs), "tables": loaded_files()}, sys.stdout)


run_main(main)
