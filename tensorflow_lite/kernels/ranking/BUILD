load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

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
        ":order_key",
        "//tensorflow_lite/core:geometry",
    ],
)
