# Every build flag and config_setting. ./configure writes the flags' values to .tf_configure.bazelrc.

load("//third_party/python:pin.bzl", "PYTHON_VERSIONS", "STABLE_ABI_VERSION")
load("//toolchains:defs.bzl", "constraints")
load(":flags.bzl", "bool_flag", "isa_header", "isa_need", "repeatable_flag", "string_flag", "string_list_flag", "target_info")
load(":platforms.bzl", "ISA_NAMES", "PLATFORMS")

package(default_visibility = ["//visibility:public"])

# The instruction sets to compile kernels for; none means all that the platform has.
string_list_flag(
    name = "isa",
    build_setting_default = [],
)

string_flag(
    name = "python_version",
    build_setting_default = STABLE_ABI_VERSION,
)

# Compile with @local_compiler in place of zig.
bool_flag(
    name = "local_compiler",
    build_setting_default = False,
)

# --config=cuda, cuda_clang and tensorrt set these, and turn on the repositories that they need.
bool_flag(
    name = "cuda",
    build_setting_default = False,
)

string_flag(
    name = "cuda_compiler",
    build_setting_default = "nvcc",
)

bool_flag(
    name = "tensorrt",
    build_setting_default = False,
)

config_setting(
    name = "is_cuda_enabled",
    flag_values = {":cuda": "true"},
)

[
    config_setting(
        name = "is_cuda_compiler_" + compiler,
        flag_values = {
            ":cuda": "true",
            ":cuda_compiler": compiler,
        },
    )
    for compiler in [
        "clang",
        "nvcc",
    ]
]

config_setting(
    name = "is_tensorrt_enabled",
    flag_values = {
        ":cuda": "true",
        ":tensorrt": "true",
    },
)

# Added to every compile line.
repeatable_flag(
    name = "opt_flag",
    build_setting_default = [],
)

[
    config_setting(
        name = name,
        constraint_values = constraints(platform),
    )
    for name, platform in PLATFORMS.items()
]

[
    config_setting(
        name = "python_" + version,
        flag_values = {":python_version": version},
    )
    for version in PYTHON_VERSIONS
]

config_setting(
    name = "uses_zig",
    flag_values = {":local_compiler": "false"},
)

config_setting(
    name = "uses_local_compiler",
    flag_values = {":local_compiler": "true"},
)

target_info(
    name = "target",
    isa = ":isa",
    platform = select({":" + name: name for name in PLATFORMS}),
)

# selects_avx2 holds when that set is selected, and builds_on_avx2 when it is the base of any selected set.
[
    (
        isa_need(
            name = prefix + isa + "_value",
            as_base = prefix == "builds_on_",
            isa = isa,
            target = ":target",
        ),
        config_setting(
            name = prefix + isa,
            flag_values = {prefix + isa + "_value": "True"},
        ),
    )
    for isa in ISA_NAMES
    for prefix in [
        "selects_",
        "builds_on_",
    ]
]

isa_header(
    name = "isa_header",
    out = "isa_list.h",
    target = ":target",
)

cc_library(
    name = "isa_list",
    hdrs = ["isa_list.h"],
)
