load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

tailor_library(
    name = "copy",
    srcs = ["copy.cc"],
    hdrs = ["copy.h"],
    hot = True,
    deps = ["//tensorflow_lite/core:geometry"],
)

tailor_library(
    name = "fixed_point",
    srcs = ["fixed_point.cc"],
    hdrs = ["fixed_point.h"],
    deps = ["//tensorflow_lite/core:geometry"],
)

tailor_library(
    name = "float16",
    hdrs = ["float16.h"],
    deps = ["//tensorflow_lite/core:geometry"],
)

tailor_library(
    name = "int16_functions",
    srcs = ["int16_functions.cc"],
    hdrs = ["int16_functions.h"],
    deps = [
        ":portable_math",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "isa",
    srcs = ["isa.cc"],
    hdrs = ["isa.h"],
    deps = ["//tensorflow_lite:isa_list"],
)

tailor_library(
    name = "portable_math",
    srcs = ["portable_math.cc"],
    hdrs = ["portable_math.h"],
    hot = True,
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

kernel_library(
    name = "transpose",
    srcs = ["transpose.cc"],
    hdrs = ["transpose.h"],
    deps = [
        ":copy",
        ":isa",
    ],
)

tailor_library(
    name = "vector_math",
    hdrs = ["vector_math.h"],
    deps = [":simd"],
)
