load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "extremes",
    srcs = ["extremes.cc"],
    hdrs = ["extremes.h"],
    deps = [
        ":reduce",
        ":reducer",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels:lanes",
    ],
)

kernel_library(
    name = "float",
    srcs = ["float.cc"],
    hdrs = ["float.h"],
    deps = [
        ":reduce",
        ":reducer",
        "//tensorflow_lite/kernels:isa",
    ],
)

kernel_library(
    name = "integer_sum",
    srcs = ["integer_sum.cc"],
    hdrs = ["integer_sum.h"],
    deps = [
        ":reduce",
        ":reducer",
        "//tensorflow_lite/kernels:isa",
    ],
)

tailor_library(
    name = "plain",
    srcs = ["plain.cc"],
    hdrs = ["plain.h"],
    hot = True,
    deps = [
        ":reduce",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "reduce",
    hdrs = ["reduce.h"],
)

tailor_library(
    name = "reducer",
    hdrs = ["reducer.h"],
    deps = [
        ":reduce",
        "//tensorflow_lite/kernels:lanes",
        "//tensorflow_lite/kernels/elementwise:sweep",
    ],
)

tailor_library(
    name = "softmax",
    hdrs = ["softmax.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:isa",
    ],
)

kernel_library(
    name = "softmax_bytes",
    srcs = ["softmax_bytes.cc"],
    deps = [":softmax_passes"],
)

kernel_library(
    name = "softmax_float",
    srcs = ["softmax_float.cc"],
    deps = [
        ":softmax_passes",
        "//tensorflow_lite/kernels:vector_math",
    ],
)

tailor_library(
    name = "softmax_passes",
    hdrs = ["softmax_passes.h"],
    deps = [
        ":softmax",
        "//tensorflow_lite/kernels/elementwise:sweep",
    ],
)
