# What every delegate shares: describing float32 work, cutting it into parts, and checking their first run.
load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/cuda:__pkg__",
    "//tests/gpu:__pkg__",
])

# These compile for a GPU too.
tailor_library(
    name = "portable",
    hdrs = [
        "function.h",
        "interpolation.h",
    ],
)

tailor_library(
    name = "delegate",
    srcs = [
        "candidate.cc",
        "candidate.h",
        "describe.cc",
        "describe.h",
        "part.cc",
        "part.h",
        "partition.cc",
        "partition.h",
        "registry.cc",
    ],
    hdrs = [
        "backend.h",
        "network.h",
        "registry.h",
    ],
    implementation_deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/math:elementwise",
        "//tensorflow_lite/steps:linear",
    ],
    deps = [
        ":portable",
        "//tensorflow_lite/runtime:arena",
        "//tensorflow_lite/runtime:delegate",
        "//tensorflow_lite/steps:copy",
    ],
)
