# The delegates' own sources, kernels included, over a CUDA runtime that runs on the host. It needs nothing from NVIDIA.
load("//tensorflow_lite:build_defs.bzl", "shared_library", "tailor_library")
load("//tensorflow_lite/cuda:defs.bzl", "KERNEL_DEFINES", "cuda_extension")

tailor_library(
    name = "cuda_headers",
    hdrs = [
        "stand_in/cuda_runtime.h",
        "stand_in/cuda_runtime_api.h",
    ],
    includes = ["stand_in"],
    target_compatible_with = ["@platforms//os:linux"],
)

tailor_library(
    name = "runtime",
    srcs = ["stand_in/stand_in.cc"],
    hot = True,
    deps = [":cuda_headers"],
)

shared_library(
    name = "stand_in",
    exports = [
        "StandIn*",
        "cublas*",
        "cuda*",
    ],
    deps = [":runtime"],
)

tailor_library(
    name = "launch",
    srcs = ["//tensorflow_lite/cuda:launch.cu.cc"],
    hdrs = ["//tensorflow_lite/cuda:launch.h"],
    hot = True,
    local_defines = KERNEL_DEFINES,
    deps = [
        ":cuda_headers",
        "//tensorflow_lite/cuda:kernels",
    ],
)

# Its calls of the runtime are bound when it is loaded, after libstand_in.so.
cuda_extension(
    name = "_cuda",
    kernels = ":launch",
    tensorrt = "//conditions:default",
)
