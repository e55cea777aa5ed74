load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "densify",
    srcs = ["densify.cc"],
    deps = ["//tensorflow_lite/ops/common:sparse"],
)

tailor_library(
    name = "elements",
    srcs = ["elements.cc"],
    deps = [
        ":gather",
        "//tensorflow_lite/ops/common:by_element",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "embedding",
    srcs = ["embedding.cc"],
    hot = True,
    deps = [
        ":gather",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:blockwise",
        "//tensorflow_lite/steps:indices",
        "@highway",
    ],
)

tailor_library(
    name = "gather",
    srcs = ["gather.cc"],
    hdrs = ["gather.h"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/ops/movement:rules",
        "//tensorflow_lite/plan",
        "//tensorflow_lite/steps:gather",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "lookup",
    srcs = ["lookup.cc"],
    deps = [
        "//tensorflow_lite/ops/common:by_element",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "reverse_sequence",
    srcs = ["reverse_sequence.cc"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:copy",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "scatter",
    srcs = ["scatter.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "search",
    srcs = ["search.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:key_index",
    ],
)

tailor_library(
    name = "update",
    srcs = ["update.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps:indices",
        "//tensorflow_lite/steps:update",
    ],
)
