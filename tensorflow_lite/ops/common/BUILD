load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/ops:__subpackages__"])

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
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = [
        ":checks",
        "//tensorflow_lite/plan",
    ],
)
