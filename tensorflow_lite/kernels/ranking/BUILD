load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "keys",
    srcs = ["keys.cc"],
    hdrs = ["keys.h"],
    deps = ["//tensorflow_lite/kernels:isa"],
)

tailor_library(
    name = "order_key",
    hdrs = ["order_key.h"],
)

tailor_library(
    name = "suppress",
    srcs = ["suppress.cc"],
    hdrs = ["suppress.h"],
    hot = True,
    deps = [":order_key"],
)

tailor_library(
    name = "top_k",
    srcs = ["top_k.cc"],
    hdrs = ["top_k.h"],
    hot = True,
    deps = [
        ":keys",
        "//tensorflow_lite/kernels:isa",
    ],
)
