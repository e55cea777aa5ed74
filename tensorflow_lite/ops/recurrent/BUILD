load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "dynamic_weights",
    srcs = ["dynamic_weights.cc"],
    deps = [
        ":float_layers",
        ":integer_product",
    ],
)

tailor_library(
    name = "float_layers",
    srcs = ["float_layers.cc"],
    hdrs = ["float_layers.h"],
    deps = [
        ":lstm",
        ":svdf",
        "//tensorflow_lite/kernels/recurrent:float_cells",
    ],
)

tailor_library(
    name = "float_weights",
    srcs = ["float_weights.cc"],
    deps = [
        ":float_layers",
        "//tensorflow_lite/steps:convolution_float",
    ],
)

tailor_library(
    name = "integer_layers",
    srcs = ["integer_layers.cc"],
    deps = [
        ":integer_product",
        ":lstm",
        ":svdf",
        "//tensorflow_lite/kernels/recurrent:integer_cells",
    ],
)

tailor_library(
    name = "integer_product",
    srcs = ["integer_product.cc"],
    hdrs = ["integer_product.h"],
    deps = [
        ":operands",
        "//tensorflow_lite/steps:convolution_sums",
    ],
)

tailor_library(
    name = "lstm",
    srcs = ["lstm.cc"],
    hdrs = ["lstm.h"],
    deps = [":sequence"],
)

tailor_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = ["//tensorflow_lite/ops/common:checks"],
)

tailor_library(
    name = "sequence",
    srcs = ["sequence.cc"],
    hdrs = ["sequence.h"],
    deps = [":operands"],
)

tailor_library(
    name = "svdf",
    srcs = ["svdf.cc"],
    hdrs = ["svdf.h"],
    deps = [":operands"],
)
