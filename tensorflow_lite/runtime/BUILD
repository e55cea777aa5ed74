load("//tensorflow_lite:build_defs.bzl", "tailor_library")
load("//tensorflow_lite:selection.bzl", "selected_ops")

package(default_visibility = [
    "//tensorflow_lite/c:__subpackages__",
    "//tensorflow_lite/graph:__pkg__",
    "//tensorflow_lite/python:__subpackages__",
    "//tests/fuzz:__pkg__",
])

tailor_library(
    name = "peak",
    srcs = ["peak.cc"],
    hdrs = ["peak.h"],
    visibility = ["//tensorflow_lite/python:__pkg__"],
    deps = [
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels:peak",
        "//tensorflow_lite/plan:clock",
    ],
)

tailor_library(
    name = "registry",
    hdrs = ["registry.h"],
)

tailor_library(
    name = "substitute",
    hdrs = ["substitute.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":registry",
        "//tensorflow_lite/core:graph",
    ],
)

tailor_library(
    name = "delegate",
    hdrs = ["delegate.h"],
    visibility = [
        "//tensorflow_lite/delegate:__pkg__",
        "//tensorflow_lite/python:__pkg__",
    ],
    deps = [
        ":registry",
        "//tensorflow_lite/plan",
    ],
)

selected_ops(name = "selected_ops")

tailor_library(
    name = "choose_isa",
    srcs = ["choose_isa.cc"],
    hdrs = ["choose_isa.h"],
    deps = [
        "//tensorflow_lite/core:status",
        "//tensorflow_lite/kernels:isa",
    ],
)

tailor_library(
    name = "arena",
    srcs = ["arena.cc"],
    hdrs = ["arena.h"],
    visibility = ["//tensorflow_lite/delegate:__pkg__"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "resolve",
    srcs = ["resolve.cc"],
    hdrs = ["resolve.h"],
    visibility = ["//tensorflow_lite/ops/control:__pkg__"],
    deps = [
        ":registry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "planner",
    srcs = ["planner.cc"],
    hdrs = ["planner.h"],
    visibility = ["//tensorflow_lite/graph:__pkg__"],
    deps = [
        ":arena",
        ":resolve",
        ":substitute",
        "//tensorflow_lite/plan",
    ],
)

# Control-flow ops run their subgraphs through this.
tailor_library(
    name = "executor",
    srcs = [
        "executor.cc",
        "plan.cc",
        "plan.h",
    ],
    hdrs = ["executor.h"],
    implementation_deps = [
        ":planner",
        ":resolve",
        "//tensorflow_lite/plan:clock",
        "//tensorflow_lite/plan:subnormals",
    ],
    visibility = [
        "//tensorflow_lite/c:__subpackages__",
        "//tensorflow_lite/ops:__subpackages__",
        "//tensorflow_lite/python:__subpackages__",
    ],
    deps = [
        ":substitute",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "interpreter",
    srcs = ["interpreter.cc"],
    hdrs = ["interpreter.h"],
    deps = [
        ":choose_isa",
        ":executor",
        ":registry",
        ":resolve",
    ],
)
