# The CUDA delegate. It is an extension module of its own, so the core is the same with it and without.
load("//tensorflow_lite:build_defs.bzl", "tailor_library")
load("//third_party/gpus:defs.bzl", "cuda_library")
load(":defs.bzl", "KERNEL_DEFINES", "cuda_extension")

package(default_visibility = ["//tests/gpu:__pkg__"])

exports_files([
    "launch.cu.cc",
    "launch.h",
    "module.cc",
])

tailor_library(
    name = "kernels",
    hdrs = [
        "finish.h",
        "kernels.h",
        "walk.h",
    ],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/delegate:portable",
    ],
)

cuda_library(
    name = "launch",
    srcs = ["launch.cu.cc"],
    hdrs = ["launch.h"],
    copts = ["-D" + define for define in KERNEL_DEFINES],
    deps = [":kernels"],
)

filegroup(
    name = "sources",
    srcs = [
        "backend.cc",
        "blas.cc",
        "blas.h",
        "device.cc",
        "fuse.cc",
        "fuse.h",
        "ports.cc",
        "ports.h",
        "schedule.cc",
        "schedule.h",
    ],
)

filegroup(
    name = "headers",
    srcs = [
        "backend.h",
        "device.h",
    ],
)

cuda_extension(
    name = "_cuda",
    kernels = ":launch",
    tensorrt = "//tensorflow_lite:is_tensorrt_enabled",
    visibility = ["//:__pkg__"],
)
