load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "float_cells",
    srcs = ["float_cells.cc"],
    hdrs = ["float_cells.h"],
    deps = [
        ":remember",
        "//tensorflow_lite/kernels:vector_math",
    ],
)

kernel_library(
    name = "integer_cells",
    srcs = [
        "fractions.h",
        "integer_cells.cc",
    ],
    hdrs = ["integer_cells.h"],
    deps = [
        ":layer_norm",
        ":remember",
    ],
)

tailor_library(
    name = "layer_norm",
    srcs = ["layer_norm.cc"],
    hdrs = ["layer_norm.h"],
    deps = ["//tensorflow_lite/kernels:fixed_point"],
)

tailor_library(
    name = "remember",
    hdrs = ["remember.h"],
    deps = ["//tensorflow_lite/kernels:lanes"],
)
