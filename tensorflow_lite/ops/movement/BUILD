load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "blocks",
    srcs = ["blocks.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:blocks",
    ],
)

tailor_library(
    name = "diagonal",
    srcs = ["diagonal.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "elements",
    srcs = ["elements.cc"],
    deps = [
        ":join",
        ":repeat",
        ":reshape",
        ":rules",
        ":slice",
        ":transpose",
        "//tensorflow_lite/ops/common:by_element",
    ],
)

tailor_library(
    name = "join",
    srcs = ["join.cc"],
    hdrs = ["join.h"],
    deps = [
        ":rules",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "join_bytes",
    srcs = ["join_bytes.cc"],
    deps = [
        ":join",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps/elementwise:step",
        "//tensorflow_lite/steps/elementwise:table",
    ],
)

tailor_library(
    name = "pad",
    srcs = ["pad.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "repeat",
    srcs = ["repeat.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "reshape",
    srcs = ["reshape.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "rules",
    srcs = ["rules.cc"],
    hdrs = ["rules.h"],
    visibility = ["//tensorflow_lite/ops:__subpackages__"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/plan",
        "//tensorflow_lite/steps:copy",
    ],
)

tailor_library(
    name = "shape",
    srcs = ["shape.cc"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "slice",
    srcs = ["slice.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:indices",
    ],
)

tailor_library(
    name = "split",
    srcs = ["split.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "transpose",
    srcs = ["transpose.cc"],
    deps = [
        ":rules",
        "//tensorflow_lite/kernels:transpose",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)
