load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "branch",
    srcs = ["branch.cc"],
    deps = [":callee"],
)

tailor_library(
    name = "call_once",
    srcs = ["call_once.cc"],
    deps = [
        ":resources",
        "//tensorflow_lite/runtime:executor",
    ],
)

tailor_library(
    name = "callee",
    srcs = ["callee.cc"],
    hdrs = ["callee.h"],
    deps = [
        ":resources",
        "//tensorflow_lite/plan",
        "//tensorflow_lite/runtime:executor",
    ],
)

tailor_library(
    name = "hashtable",
    srcs = ["hashtable.cc"],
    deps = [
        ":resources",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:key_index",
        "//tensorflow_lite/steps:strings",
    ],
)

tailor_library(
    name = "lists",
    srcs = ["lists.cc"],
    hdrs = ["lists.h"],
    deps = [
        ":wiring",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/runtime:executor",
        "//tensorflow_lite/steps:update",
    ],
)

tailor_library(
    name = "loop",
    srcs = ["loop.cc"],
    deps = [
        ":callee",
        ":lists",
        ":projections",
        ":resources",
    ],
)

tailor_library(
    name = "projections",
    srcs = ["projections.cc"],
    hdrs = ["projections.h"],
    deps = [
        ":wiring",
        "//tensorflow_lite/plan",
        "//tensorflow_lite/runtime:executor",
        "//tensorflow_lite/runtime:resolve",
    ],
)

tailor_library(
    name = "random",
    srcs = ["random.cc"],
    deps = [
        ":resources",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/plan:clock",
    ],
)

tailor_library(
    name = "resources",
    srcs = ["resources.cc"],
    hdrs = ["resources.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "variables",
    srcs = ["variables.cc"],
    deps = [":resources"],
)

tailor_library(
    name = "wiring",
    srcs = ["wiring.cc"],
    hdrs = ["wiring.h"],
    deps = ["//tensorflow_lite/core:graph"],
)
