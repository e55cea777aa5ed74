load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/optimize:__subpackages__",
    "//tensorflow_lite/steps:__subpackages__",
])

tailor_library(
    name = "evaluator",
    srcs = ["evaluator.cc"],
    hdrs = ["evaluator.h"],
    hot = True,
    deps = [
        ":formula",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "formula",
    srcs = ["formula.cc"],
    hdrs = ["formula.h"],
    deps = [
        "//tensorflow_lite/kernels/elementwise:broadcast",
        "//tensorflow_lite/kernels/elementwise:map",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "step",
    srcs = ["step.cc"],
    hdrs = ["step.h"],
    hot = True,
    deps = [
        ":evaluator",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    deps = [
        ":formula",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels/elementwise:quantized",
    ],
)
