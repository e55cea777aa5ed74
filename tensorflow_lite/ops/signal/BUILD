load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "fft",
    srcs = ["fft.cc"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels/signal:fft",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "lsh_projection",
    srcs = ["lsh_projection.cc"],
    deps = [
        "//tensorflow_lite/kernels/signal:fingerprint",
        "//tensorflow_lite/ops/common:checks",
    ],
)

tailor_library(
    name = "skip_gram",
    srcs = ["skip_gram.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps:strings",
    ],
)
