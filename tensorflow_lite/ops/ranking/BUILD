load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "detection",
    srcs = ["detection.cc"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels/ranking:suppress",
        "//tensorflow_lite/kernels/ranking:top_k",
        "//tensorflow_lite/model:flex_options",
        "//tensorflow_lite/ops/common:checks",
    ],
)

tailor_library(
    name = "non_max_suppression",
    srcs = ["non_max_suppression.cc"],
    deps = [
        "//tensorflow_lite/kernels/ranking:suppress",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "top_k",
    srcs = ["top_k.cc"],
    deps = [
        "//tensorflow_lite/kernels/ranking:top_k",
        "//tensorflow_lite/ops/common:checks",
    ],
)
