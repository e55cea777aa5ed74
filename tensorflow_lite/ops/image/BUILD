load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "pool",
    srcs = ["pool.cc"],
    deps = [
        "//tensorflow_lite/kernels/image:pool",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:parts",
        "//tensorflow_lite/steps:pool",
    ],
)

tailor_library(
    name = "reduce_window",
    srcs = ["reduce_window.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "resize",
    srcs = ["resize.cc"],
    deps = [
        "//tensorflow_lite/kernels/image:bilinear",
        "//tensorflow_lite/kernels/image:nearest",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:resize",
    ],
)
