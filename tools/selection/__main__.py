"""Run by the @selection repository whenever a model or the op table changes: prints the selected pairs as JSON."""

import json
import sys
from pathlib import Path

from tools.errors import UserError
from tools.selection.pairs import gradient_needs, parse_ops, select
from tools.starlark import loaded_files

try:
    models = [Path(model) for model in json.loads(Path(sys.argv[1]).read_bytes())]
    pairs = select(models, parse_ops(sys.argv[2]))
    if "graph" in sys.argv[3:]:
        pairs |= gradient_needs(pairs)
except UserError as error:
    sys.exit(str(error))
json.dump({"pairs": sorted(pairs), "tables": loaded_files()}, sys.stdout)
