"""Usage: python -m tools.selection.op_page. Rewrites the end of docs/ops.md from the op table."""

from tools.selection.pairs import Op, op_table
from tools.starlark import ROOT, load_bzl

PAGE = ROOT / "docs" / "ops.md"
_MARK = "<!-- python -m tools.selection.op_page writes the rest. -->\n"


def current_page() -> str:
    ops = sorted(op_table().values(), key=lambda op: op.name)
    builtin, custom = ([op for op in ops if op.custom == wanted] for wanted in (False, True))
    return "\n".join(
        [
            PAGE.read_text("utf-8").partition(_MARK)[0] + _MARK,
            *_section(f"The {len(builtin)} builtin ops", builtin),
            *_section("Custom ops that are built in", custom),
        ]
    )


def _section(title: str, ops: list[Op]) -> list[str]:
    return [f"## {title}", "", "| Op | Version | Key | Types |", "|---|---|---|---|", *map(_row, ops), ""]


def _row(op: Op) -> str:
    key = "" if op.key_side == "none" else f"{op.key_side} {op.key_position}"
    plain: list[str] = load_bzl("tensorflow_lite/ops/defs.bzl").FIXED_SIZE_TYPES
    types = sorted(op.types)
    if set(plain) <= set(types):
        types = ["*plain*", *(name for name in types if name not in plain)]
    return f"| `{op.name}` | {op.version} | {key} | {', '.join(types)} |"


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
