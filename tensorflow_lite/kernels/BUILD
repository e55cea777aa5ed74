load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

tailor_library(
    name = "isa",
    srcs = ["isa.cc"],
    hdrs = ["isa.h"],
    deps = ["//tensorflow_lite:isa_list"],
)

tailor_library(
    name = "simd",
    hdrs = ["simd.h"],
    deps = [
        ":isa",
        "//tensorflow_lite/core:geometry",
        "@highway",
    ],
)
