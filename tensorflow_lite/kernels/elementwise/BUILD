load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "arithmetic",
    srcs = ["arithmetic.cc"],
    hdrs = ["arithmetic.h"],
    deps = [
        ":map",
        ":sweep",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels:vector_math",
    ],
)

tailor_library(
    name = "broadcast",
    srcs = ["broadcast.cc"],
    hdrs = ["broadcast.h"],
    hot = True,
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/core:graph",
    ],
)

kernel_library(
    name = "complex",
    srcs = ["complex.cc"],
    hdrs = ["complex.h"],
    deps = [
        ":map",
        ":sweep",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels:vector_math",
    ],
)

tailor_library(
    name = "map",
    hdrs = ["map.h"],
    deps = ["//tensorflow_lite/core:geometry"],
)

kernel_library(
    name = "quantized",
    srcs = ["quantized.cc"],
    hdrs = ["quantized.h"],
    deps = [
        ":map",
        ":sweep",
        "//tensorflow_lite/kernels:isa",
    ],
)

tailor_library(
    name = "sweep",
    hdrs = ["sweep.h"],
    deps = ["//tensorflow_lite/kernels:simd"],
)

kernel_library(
    name = "transcendental",
    srcs = ["transcendental.cc"],
    hdrs = ["transcendental.h"],
    deps = [
        ":map",
        ":sweep",
        "//tensorflow_lite/kernels:isa",
        "//tensorflow_lite/kernels:vector_math",
    ],
)
