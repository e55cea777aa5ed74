load("//tensorflow_lite:build_defs.bzl", "tailor_library", "tailor_test")

package(default_visibility = [
    "//tensorflow_lite/c:__subpackages__",
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/optimize:__subpackages__",
    "//tensorflow_lite/python:__subpackages__",
    "//tensorflow_lite/runtime:__subpackages__",
    "//tensorflow_lite/steps:__subpackages__",
])

tailor_library(
    name = "clock",
    hdrs = ["clock.h"],
)

tailor_library(
    name = "subnormals",
    hdrs = ["subnormals.h"],
)

tailor_library(
    name = "thread_pool",
    srcs = ["thread_pool.cc"],
    hdrs = ["thread_pool.h"],
    hot = True,
    deps = [
        ":clock",
        ":subnormals",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "plan",
    srcs = [
        "environment.cc",
        "lowering.cc",
        "program.cc",
        "step.cc",
        "value.cc",
    ],
    hdrs = [
        "environment.h",
        "lowering.h",
        "program.h",
        "step.h",
        "value.h",
    ],
    deps = [
        ":thread_pool",
        "//tensorflow_lite/core:graph",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/model",
    ],
)

tailor_test(
    name = "thread_pool_test",
    srcs = ["thread_pool_test.cc"],
    deps = [":thread_pool"],
)
