load("//tensorflow_lite:platforms.bzl", "PLATFORMS")
load(":config.bzl", "toolchain_config")
load(":defs.bzl", "constraints")

package(default_visibility = ["//visibility:public"])

constraint_setting(
    name = "libc",
    default_constraint_value = ":glibc",
)

constraint_value(
    name = "glibc",
    constraint_setting = ":libc",
)

constraint_value(
    name = "musl",
    constraint_setting = ":libc",
)

[
    platform(
        name = name,
        constraint_values = constraints(row),
    )
    for name, row in PLATFORMS.items()
]

filegroup(name = "nothing")

filegroup(
    name = "zig_files_for_macos",
    srcs = [
        "macos/c++",
        ":zig_files",
        "@llvm//:VERSION",
    ],
    tags = ["manual"],
)

# Inside a toolchain's filegroup, a select would see the machine that builds.
ZIG_FILES = select({
    "@platforms//os:macos": ":zig_files_for_macos",
    "//conditions:default": ":zig_files",
})

# Each toolchain takes its flags from the target platform's row of the table.
[
    (
        filegroup(
            name = folder + "_files",
            srcs = glob([folder + "/*"]) + [
                compiler,
                "//third_party:system_header_versions",
            ],
            tags = ["manual"],
        ),
        toolchain_config(
            name = folder + "_config",
            folder = folder,
            tags = ["manual"],
            zig = folder == "zig",
        ),
        cc_toolchain(
            name = folder + "_cc",
            all_files = files,
            ar_files = files,
            compiler_files = files,
            dwp_files = ":nothing",
            linker_files = files,
            objcopy_files = ":nothing",
            strip_files = ":nothing",
            supports_param_files = False,
            tags = ["manual"],
            toolchain_config = folder + "_config",
        ),
        toolchain(
            name = folder + "_toolchain",
            target_settings = [setting],
            toolchain = folder + "_cc",
            toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        ),
    )
    for folder, compiler, files, setting in [
        ("zig", "@zig//:VERSION", ZIG_FILES, "//tensorflow_lite:uses_zig"),
        ("local", "@local_compiler//:files", ":local_files", "//tensorflow_lite:uses_local_compiler"),
    ]
]

cc_library(
    name = "memory_functions",
    srcs = select({
        ":zig_with_glibc": ["memory_functions.c"],
        "@platforms//os:macos": ["private_allocation.cc"],
        "//conditions:default": [],
    }),
    copts = [
        "-fno-plt",
        "-Wno-unused-command-line-argument",  # where the processor has no such mode
    ] + select({
        "@platforms//os:macos": ["-fvisibility-global-new-delete=force-hidden"],
        "//conditions:default": [],
    }),
    features = select({
        "@platforms//os:macos": ["exceptions"],
        "//conditions:default": [],
    }),
    linkstatic = True,
    alwayslink = True,
)

config_setting(
    name = "zig_with_glibc",
    constraint_values = [
        ":glibc",
        "@platforms//os:linux",
    ],
    flag_values = {"//tensorflow_lite:local_compiler": "false"},
)

# zig builds libc++ during a target's first link. Linking nothing early lets that overlap with our own compiling.
cc_binary(
    name = "warm_up",
    srcs = ["empty.c"],
    linkshared = True,
)
