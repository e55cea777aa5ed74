load("//tensorflow_lite:build_defs.bzl", "tailor_library")

tailor_library(
    name = "gradients",
    srcs = [
        "backprop.cc",
        "derivation.cc",
        "derivation.h",
        "elementwise.cc",
        "linear.cc",
        "movement.cc",
        "reduction.cc",
        "registry.h",
        "window.cc",
    ],
    hdrs = ["backprop.h"],
    visibility = ["//tensorflow_lite/graph:__subpackages__"],
    deps = ["//tensorflow_lite/graph"],
)
