"""The rules behind the build flags in //tensorflow_lite."""

load(":platforms.bzl", "INSTRUCTION_SETS", "PLATFORMS")

FlagInfo = provider("The value of a build flag.", fields = ["value"])

TargetInfo = provider(
    "What is being built for.",
    fields = {
        "instruction_sets": "The selected rows of INSTRUCTION_SETS, weakest first.",
        "name": "The key in PLATFORMS.",
        "platform": "The row of PLATFORMS.",
    },
)

def _flag_impl(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

bool_flag = rule(implementation = _flag_impl, build_setting = config.bool(flag = True))
string_flag = rule(implementation = _flag_impl, build_setting = config.string(flag = True))
repeatable_flag = rule(implementation = _flag_impl, build_setting = config.string_list(flag = True, repeatable = True))
string_list_flag = rule(implementation = _flag_impl, build_setting = config.string_list(flag = True))

def _target_impl(ctx):
    platform = PLATFORMS[ctx.attr.platform]
    available = INSTRUCTION_SETS[platform.cpu]
    wanted = ctx.attr.isa[FlagInfo].value
    for name in wanted:
        if name not in [isa.name for isa in available]:
            fail("{0} has no instruction set {1}. Run ./configure --platform {0} --isa all".format(ctx.attr.platform, name))
    selected = [isa for isa in available if not wanted or isa.name in wanted]
    return [TargetInfo(name = ctx.attr.platform, platform = platform, instruction_sets = selected)]

target_info = rule(
    implementation = _target_impl,
    attrs = {"isa": attr.label(providers = [FlagInfo]), "platform": attr.string()},
)

def _isa_need_impl(ctx):
    selected = ctx.attr.target[TargetInfo].instruction_sets
    needed = [isa.base if ctx.attr.as_base else isa.name for isa in selected]
    return [config_common.FeatureFlagInfo(value = str(ctx.attr.isa in needed))]

isa_need = rule(
    doc = "Lets a config_setting ask whether a set is selected, or with `as_base` is the base of a selected one.",
    implementation = _isa_need_impl,
    attrs = {"as_base": attr.bool(), "isa": attr.string(), "target": attr.label(providers = [TargetInfo])},
)

_ISA_LIST = """\
// Generated from --//tensorflow_lite:isa.
#pragma once

// Calls X(set, base set, ...) for each selected instruction set, weakest first.
#define TAILOR_FOR_EACH_ISA(X, ...) {}
"""

def _isa_header_impl(ctx):
    calls = ["X({}, {}, __VA_ARGS__)".format(isa.name, isa.base) for isa in ctx.attr.target[TargetInfo].instruction_sets]
    ctx.actions.write(ctx.outputs.out, _ISA_LIST.format(" ".join(calls)))

isa_header = rule(
    implementation = _isa_header_impl,
    attrs = {"out": attr.output(), "target": attr.label(providers = [TargetInfo])},
)
