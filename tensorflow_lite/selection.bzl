"""Links the selected (op, type) pairs, and the rewrites that they allow, through one generated source."""

load("@selection//:pairs.bzl", "PAIRS")
load("//tensorflow_lite/core:schema.bzl", "BUILTIN_OPS")
load("//tensorflow_lite/ops:defs.bzl", "TYPE_BITS")
load("//tensorflow_lite/ops:table.bzl", "OPS")
load("//tensorflow_lite/optimize:table.bzl", "REWRITES")
load(":build_defs.bzl", "tailor_library")

def _selected_types(op, types):
    return [name for name in types if PAIRS == None or "{}:{}".format(op.name, name) in PAIRS]

def _code(op):
    if not op.custom and op.name not in BUILTIN_OPS:
        fail("{} is not a builtin op".format(op.name))
    return BUILTIN_OPS.index("CUSTOM" if op.custom else op.name)

_OPS = sorted(OPS, key = _code)

_LOWERINGS = [
    struct(op = position, target = lowering.target, function = lowering.function, types = _selected_types(op, lowering.types))
    for position, op in enumerate(_OPS)
    for lowering in op.lowerings
    if _selected_types(op, lowering.types)
]

# Every selected pair, as "OP:type".
SELECTED_PAIRS = sorted(["{}:{}".format(_OPS[row.op].name, name) for row in _LOWERINGS for name in row.types])

_MET_NEEDS = SELECTED_PAIRS + [_OPS[row.op].name for row in _LOWERINGS]
_REWRITES = [row for row in REWRITES if all([any([need in _MET_NEEDS for need in choices]) for choices in row.needs])]

# The functions that the generated source refers to, under the names that users know them by.
SELECTED_FUNCTIONS = dict(
    [("{}:{}".format(_OPS[row.op].name, ",".join(row.types)), "tailor::ops::" + row.function) for row in _LOWERINGS] +
    [("rewrite " + row.function, "tailor::optimize::" + row.function) for row in _REWRITES],
)

_SOURCE = """\
// Generated from the op table and the selection.
#include <array>

#include "tensorflow_lite/runtime/registry.h"

namespace tailor {{
{declarations}

const Registry& SelectedOps() {{
  static constexpr {ops}
  static constexpr {lowerings}
  static constexpr {rewrites}
  static constexpr Registry kRegistry = {{kOps, kLowerings, kRewrites}};
  return kRegistry;
}}

}}  // namespace tailor
"""

def _mask(types):
    mask = 0
    for name in types:
        mask |= 1 << TYPE_BITS[name]
    return "0x%xu" % mask

def _row(*fields):
    return "{" + ", ".join([str(field) for field in fields]) + "}"

def _array(element, name, rows):
    body = "".join(["      {},\n".format(row) for row in rows])
    return "std::array<%s, %d> %s = {%s};" % (element, len(rows), name, "{\n" + body + "  }" if rows else "")

def _op_entry(op):
    return _row(
        json.encode(op.name) if op.custom else "nullptr",
        _code(op),
        op.version,
        "KeySide::k" + op.key_side.capitalize(),
        op.key_position,
        -1 if op.weights == None else op.weights,
        _mask(op.types),
    )

def _text_file_impl(ctx):
    ctx.actions.write(ctx.outputs.out, ctx.attr.text)

_text_file = rule(implementation = _text_file_impl, attrs = {"out": attr.output(), "text": attr.string()})

def selected_ops(name, **kwargs):
    """Declares the library that defines tailor::SelectedOps() and depends on the selected targets alone.

    Args:
      name: the target's name.
      **kwargs: as for cc_library.
    """
    declarations = {"namespace ops { Status %s(Lowering&); }" % row.function: None for row in _LOWERINGS}.keys()
    declarations += ["namespace optimize { void %s(Program&); }" % row.function for row in _REWRITES]
    lowering_entries = [_row(row.op, _mask(row.types), "ops::" + row.function) for row in _LOWERINGS]
    _text_file(
        name = name + "_source",
        out = name + ".cc",
        text = _SOURCE.format(
            declarations = "\n".join(declarations),
            ops = _array("OpEntry", "kOps", [_op_entry(op) for op in _OPS]),
            lowerings = _array("LoweringEntry", "kLowerings", lowering_entries),
            rewrites = _array("RewriteFunction", "kRewrites", ["optimize::" + row.function for row in _REWRITES]),
        ),
    )
    tailor_library(
        name = name,
        srcs = [name + ".cc"],
        # Keeps the ops' headers out of the dependents' actions, so that a new selection recompiles this source alone.
        implementation_deps = {native.package_relative_label(row.target): None for row in _LOWERINGS + _REWRITES}.keys(),
        deps = ["//tensorflow_lite/runtime:registry"],
        **kwargs
    )
