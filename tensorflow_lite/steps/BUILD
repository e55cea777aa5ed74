load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/optimize:__subpackages__",
    "//tensorflow_lite/steps:__subpackages__",
])

tailor_library(
    name = "blocks",
    hdrs = ["blocks.h"],
    deps = [":copy"],
)

tailor_library(
    name = "copy",
    srcs = ["copy.cc"],
    hdrs = ["copy.h"],
    hot = True,
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:copy",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "gather",
    srcs = ["gather.cc"],
    hdrs = ["gather.h"],
    hot = True,
    deps = [
        ":indices",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "indices",
    srcs = ["indices.cc"],
    hdrs = ["indices.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "linear",
    srcs = ["linear.cc"],
    hdrs = ["linear.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "strings",
    srcs = ["strings.cc"],
    hdrs = ["strings.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "update",
    srcs = ["update.cc"],
    hdrs = ["update.h"],
    deps = [
        ":copy",
        ":indices",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)
