"""Every compiler and linker flag, for zig and for a user's gcc or clang."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("//tensorflow_lite:flags.bzl", "FlagInfo", "TargetInfo")
load("//tensorflow_lite:platforms.bzl", "INSTRUCTION_SETS")

_CPP = [ACTION_NAMES.cpp_compile]
_COMPILE = _CPP + [ACTION_NAMES.c_compile]
_LINK = [ACTION_NAMES.cpp_link_executable, ACTION_NAMES.cpp_link_dynamic_library, ACTION_NAMES.cpp_link_nodeps_dynamic_library]

_CODE_GENERATION = [
    "-fPIC",
    "-fvisibility=hidden",
    "-ffunction-sections",
    "-fdata-sections",
    # Quantized results are the same bytes everywhere only if the compiler fuses nothing on its own.
    "-ffp-contract=off",
    "-fno-math-errno",
]

_WARNINGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-missing-field-initializers", "-Wno-sign-compare"]

_SANITIZERS = {
    "asan": ["-fsanitize=address"],
    "tsan": ["-fsanitize=thread"],
    "ubsan": ["-fsanitize=undefined", "-fno-sanitize=vptr", "-fno-sanitize-recover=all"],
}

def _for_each(variable, flag):
    return flag_group(flags = [flag, "%{" + variable + "}"], iterate_over = variable, expand_if_available = variable)

# Bazel checks the list of included files against the declared headers, and rebuilds by it. The list omits system
# headers, whose paths differ between machines that share a cache; their versions are inputs of every action instead.
# So only those of other repositories may count as system headers.
_HEADER_FEATURES = [feature(name = "external_include_paths", enabled = True)] + [
    feature(name = name, enabled = True, flag_sets = [flag_set(actions = _COMPILE, flag_groups = groups)])
    for name, groups in {
        "dependency_file": [flag_group(flags = ["-MMD", "-MF", "%{dependency_file}"])],
        "include_paths": [
            _for_each("quote_include_paths", "-iquote"),
            _for_each("include_paths", "-I"),
            _for_each("system_include_paths", "-I"),
            _for_each("external_include_paths", "-isystem"),
        ],
    }.items()
]

def _flags(actions, flags, when = [], unless = []):
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(flags = [flag.replace("%", "%%") for flag in flags])] if flags else [],
        with_features = [with_feature_set(features = when, not_features = unless)],
    )

def _zig_flags(platform):
    return [
        _flags(_COMPILE + _LINK, platform.zig_flags),
        # zig's own defaults are debug information, frame pointers and, when not optimising, traps.
        _flags(_COMPILE, ["-fno-sanitize=undefined", "-fno-stack-protector"]),
        _flags(_COMPILE, ["-g0", "-fomit-frame-pointer"], unless = ["dbg", "symbols"]),
        # A newer compiler than the pinned one brings new warnings, which should not stop a user's build.
        _flags(_COMPILE, ["-Werror"], when = ["warnings"]),
        # Asks toolchains/zig/c++ for precompiled headers. Bindings are too few to repay a set of their own.
        _flags(_CPP, ["-DTAILOR_PRELUDE"], when = ["warnings"], unless = ["exceptions"]),
        # zig builds its C and C++ libraries with the flags of the link line. At -Os its memcpy goes byte by byte,
        # which only memory_functions.c makes harmless.
        _flags(_LINK, ["-Os" if platform.libc == "glibc" else "-O2", "-fPIC"]),
        _flags(_LINK, ["-Wl,--hash-style=gnu"] if platform.libc == "glibc" else []),
        # Lets a platform whose C library we cannot get be tested in a program that needs none.
        _flags(_COMPILE + _LINK, ["-target", platform.zig_target.partition(".")[0].replace("gnu", "musl")], when = ["static_musl"]),
        _flags(_LINK, ["-g"], when = ["dbg"]),
        _flags(_LINK, ["-g"], when = ["symbols"]),
    ]

def _local_flags(platform):
    if platform.os != "linux":
        return [_flags(_LINK, ["-lc++"])]
    return [
        _flags(_COMPILE, ["-Wno-psabi"]),
        # Named outright, since the compiler may be the C driver.
        _flags(_LINK, ["-l:libstdc++.a", "-static-libstdc++", "-static-libgcc"], unless = _SANITIZERS.keys()),
        _flags(_LINK, ["-Wl,--as-needed", "-lstdc++", "-lm", "-ldl", "-pthread"]),
    ]

def _common_flags(platform):
    # Windows unwinds through every frame, so its tables cannot be dropped.
    no_unwinding = [] if platform.os == "windows" else ["-fno-unwind-tables", "-fno-asynchronous-unwind-tables"]
    return [
        _flags(_COMPILE, _CODE_GENERATION),
        _flags([ACTION_NAMES.c_compile], ["-x", "c"]),
        _flags(_CPP, ["-std=c++20", "-fvisibility-inlines-hidden"]),
        # Saves a quarter of the time that a small source takes.
        _flags(_CPP, ["-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES"], when = ["warnings"]),
        _flags(_CPP, ["-fno-exceptions", "-fno-rtti"], unless = ["exceptions"]),
        _flags(_COMPILE, no_unwinding, unless = ["exceptions", "dbg", "symbols"]),
        _flags(_COMPILE, _WARNINGS, when = ["warnings"]),
        _flags(_COMPILE, ["-w"], unless = ["warnings"]),
        _flags(_COMPILE, ["-Os"], unless = ["dbg", "hot"]),
        _flags(_COMPILE, ["-O2"], when = ["hot"]),
        _flags(_COMPILE, ["-DNDEBUG"], unless = ["dbg"]),
        _flags(_COMPILE, ["-g"], when = ["dbg"]),
        _flags(_LINK, ["-Wl,-dead_strip" if platform.os == "macos" else "-Wl,--gc-sections"]),
        _flags(_LINK, ["-s"], unless = ["dbg", "symbols"]),
    ]

def _toolchain_config_impl(ctx):
    target = ctx.attr._target[TargetInfo]
    platform = target.platform
    compiler_flags = _zig_flags(platform) if ctx.attr.zig else _local_flags(platform)
    features = _HEADER_FEATURES + [feature(name = name) for name in ["dbg", "exceptions", "hot", "static_musl", "symbols"]] + [
        feature(name = "warnings", enabled = True),
        feature(name = "defaults", enabled = True, flag_sets = _common_flags(platform) + compiler_flags),
        feature(name = "opt_flags", enabled = True, flag_sets = [_flags(_COMPILE, ctx.attr._opt_flags[FlagInfo].value)]),
        # Replaces Bazel's feature of this name, which passes a flag that zig refuses.
        feature(name = "strip_debug_symbols"),
    ] + [
        feature(name = "isa_" + isa.name, flag_sets = [_flags(_COMPILE, isa.zig_flags if ctx.attr.zig else isa.flags)])
        for isa in INSTRUCTION_SETS[platform.cpu]
    ] + [
        feature(name = name, flag_sets = [_flags(_COMPILE + _LINK, flags + ["-g1", "-fno-omit-frame-pointer"])])
        for name, flags in _SANITIZERS.items()
    ] + [
        # Kernels branch little and would be slowed most, so they do not guide the fuzzer.
        feature(name = "fuzzer_coverage", flag_sets = [_flags(_COMPILE, ["-fsanitize=fuzzer-no-link"], unless = ["hot"])]),
    ]
    driver = ("macos" if ctx.attr.zig and platform.os == "macos" else ctx.attr.folder) + "/c++"
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = target.name,
        compiler = "zig" if ctx.attr.zig else "local",
        target_cpu = platform.cpu,
        target_libc = platform.libc or platform.os,
        target_system_name = target.name,
        features = features,
        tool_paths = [
            tool_path(name = name, path = ctx.attr.folder + "/ar" if name == "ar" else driver)
            for name in ["ar", "cpp", "gcc", "ld", "nm", "objdump", "strip"]
        ],
    )

toolchain_config = rule(
    implementation = _toolchain_config_impl,
    attrs = {
        "folder": attr.string(doc = "The subfolder that holds the scripts `c++` and `ar`."),
        "zig": attr.bool(),
        "_opt_flags": attr.label(default = "//tensorflow_lite:opt_flag"),
        "_target": attr.label(default = "//tensorflow_lite:target"),
    },
    provides = [CcToolchainConfigInfo],
)
