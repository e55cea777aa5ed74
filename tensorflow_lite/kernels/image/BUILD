load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "bilinear",
    srcs = ["bilinear.cc"],
    hdrs = ["bilinear.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:lanes",
        "//tensorflow_lite/kernels:vector_math",
    ],
)

tailor_library(
    name = "nearest",
    srcs = ["nearest.cc"],
    hdrs = ["nearest.h"],
    hot = True,
)

kernel_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
    deps = [
        ":pool_args",
        "//tensorflow_lite/kernels:intrinsics",
        "//tensorflow_lite/kernels:lanes",
    ],
)

tailor_library(
    name = "pool_args",
    hdrs = ["pool_args.h"],
    deps = ["//tensorflow_lite/core:geometry"],
)
