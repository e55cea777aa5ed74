"""Generates schema.h from the facts in schema.bzl."""

load(":schema.bzl", "BUILTIN_OPS", "OPTION_TABLES")

# Field kind -> (C++ type, the letter by which the model reader knows its encoding).
_KINDS = {
    "bool": ("bool", "b"),
    "byte": ("int", "b"),
    "bytes": ("std::string", "s"),
    "float": ("float", "f"),
    "floats": ("std::vector<float>", "v"),
    "int": ("int", "i"),
    "ints": ("std::vector<int32_t>", "v"),
    "long": ("int64_t", "l"),
}

def _table(name, union_id, fields):
    lines = ["struct %sOptions {" % name]
    layout = ""
    for slot, field in enumerate(fields):
        if not field:
            layout += "-"
            continue
        field_name, kind, default = (field.split(" ") + ["0"])[:3]
        cpp_type, letter = _KINDS[kind]
        layout += letter
        lines.append("  static constexpr Field<%s> %s{%d, %d, %s};" % (cpp_type, field_name, union_id, slot, default))
    return "\n".join(lines + ["};"]), '{%d, "%s"}' % (union_id, layout)

def _schema_header_impl(ctx):
    tables = [_table(name, union_id, fields) for name, (union_id, fields) in OPTION_TABLES.items()]
    ctx.actions.write(ctx.outputs.out, "\n".join([
        "// Generated from schema.bzl.",
        "#pragma once",
        "#include <climits>",
        "#include <vector>",
        '#include "tensorflow_lite/core/options.h"',
        "#undef ARG_MAX  // an op here, and a limit on macOS and musl",
        "namespace tailor {",
        "enum class OpCode : int32_t { %s };" % ", ".join(BUILTIN_OPS),
        "inline constexpr int kNumOpCodes = %d;" % len(BUILTIN_OPS),
        'inline constexpr char kOpNames[] = "%s";' % "\\0".join(BUILTIN_OPS),
        "struct OptionLayout { int16_t table; char fields[10]; };",
        "inline constexpr OptionLayout kOptionLayouts[] = {%s};" % ", ".join([layout for _, layout in tables]),
    ] + [declaration for declaration, _ in tables] + ["}  // namespace tailor", ""]))

schema_header = rule(
    implementation = _schema_header_impl,
    attrs = {"out": attr.output(mandatory = True)},
)
