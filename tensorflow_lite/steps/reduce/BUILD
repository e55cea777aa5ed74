load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/optimize:__subpackages__",
    "//tensorflow_lite/steps:__subpackages__",
])

tailor_library(
    name = "axis",
    hdrs = ["axis.h"],
    deps = ["//tensorflow_lite/core:graph"],
)

tailor_library(
    name = "softmax",
    srcs = ["softmax.cc"],
    hdrs = ["softmax.h"],
    deps = [
        ":axis",
        "//tensorflow_lite/kernels:copy",
        "//tensorflow_lite/kernels/reduce:softmax",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "step",
    srcs = ["step.cc"],
    hdrs = ["step.h"],
    hot = True,
    deps = [
        ":axis",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels/reduce",
        "//tensorflow_lite/plan",
    ],
)
