"""Generates option_names.h, by which options are set and read by name, from the facts in schema.bzl."""

load("//tensorflow_lite/core:schema.bzl", "BUILTIN_OPS", "OPTION_TABLES")

# Any other op has the table of its own name, or none.
_SHARED_TABLES = {
    "Conv3D": ["CONV_3D_TRANSPOSE"],
    "L2Norm": ["L2_NORMALIZATION"],
    "Pool2D": ["AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D"],
    "Random": ["MULTINOMIAL", "RANDOM_STANDARD_NORMAL", "RANDOM_UNIFORM"],
    "Reducer": ["MEAN", "REDUCE_ALL", "REDUCE_ANY", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD", "SUM"],
    "SequenceRNN": ["UNIDIRECTIONAL_SEQUENCE_RNN"],
}

_HEADER = """\
// Generated from schema.bzl.
#pragma once
#include <cstdint>
namespace tailor::graph {
enum class OptionKind : int8_t { kBool, kByte, kBytes, kFloat, kFloats, kInt, kInts, kLong };
struct OptionField { const char* name; int16_t table; int8_t slot; OptionKind kind; int8_t default_value; };
inline constexpr OptionField kOptionFields[] = {%s};
inline constexpr int16_t kOptionTableOfOp[] = {%s};
}  // namespace tailor::graph
"""

def _table_of(op):
    for name, (union_id, _) in OPTION_TABLES.items():
        if op in _SHARED_TABLES.get(name, []) or name.upper() == op.replace("_", ""):
            return union_id
    return 0

def _field(union_id, slot, field):
    name, kind, default = (field.split(" ") + ["0"])[:3]
    return '{"%s", %d, %d, OptionKind::k%s, %s}' % (name, union_id, slot, kind.capitalize(), default)

def _option_names_impl(ctx):
    fields = [
        _field(union_id, slot, field)
        for union_id, table in OPTION_TABLES.values()
        for slot, field in enumerate(table)
        if field
    ]
    ctx.actions.write(ctx.outputs.out, _HEADER % (",\n".join(fields), ", ".join([str(_table_of(op)) for op in BUILTIN_OPS])))

option_names = rule(implementation = _option_names_impl, attrs = {"out": attr.output(mandatory = True)})
