load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/delegate:__pkg__",
    "//tensorflow_lite/ops:__subpackages__",
])

tailor_library(
    name = "by_element",
    srcs = ["by_element.cc"],
    hdrs = ["by_element.h"],
    deps = [
        ":checks",
        "//tensorflow_lite/plan",
        "//tensorflow_lite/steps:strings",
    ],
)

tailor_library(
    name = "checks",
    srcs = ["checks.cc"],
    hdrs = ["checks.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "key_index",
    srcs = ["key_index.cc"],
    hdrs = ["key_index.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "parts",
    hdrs = ["parts.h"],
    deps = ["//tensorflow_lite/core:geometry"],
)

tailor_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = [
        ":checks",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "sparse",
    srcs = ["sparse.cc"],
    hdrs = ["sparse.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "blockwise",
    srcs = ["blockwise.cc"],
    hdrs = ["blockwise.h"],
    deps = ["//tensorflow_lite/plan"],
)
