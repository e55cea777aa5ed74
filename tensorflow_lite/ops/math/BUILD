load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite/delegate:__pkg__",
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/runtime:__pkg__",
])

tailor_library(
    name = "cast",
    srcs = ["cast.cc"],
    deps = [
        ":convert",
        ":elementwise",
        ":sub_byte",
    ],
)

tailor_library(
    name = "channels",
    srcs = ["channels.cc"],
    hdrs = ["channels.h"],
    deps = [
        "//tensorflow_lite/core:graph",
        "//tensorflow_lite/ops/common:checks",
    ],
)

tailor_library(
    name = "compare_strings",
    srcs = ["compare_strings.cc"],
    deps = [
        ":elementwise",
        "//tensorflow_lite/steps:strings",
    ],
)

tailor_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    hot = True,
    deps = [
        "//tensorflow_lite/kernels:float16",
        "//tensorflow_lite/steps/elementwise:formula",
    ],
)

tailor_library(
    name = "dequantize",
    srcs = ["dequantize.cc"],
    deps = [
        ":channels",
        ":lazy",
        ":quantized",
        ":sub_byte",
    ],
)

tailor_library(
    name = "dequantize_float16",
    srcs = ["dequantize_float16.cc"],
    deps = [
        ":elementwise",
        ":lazy",
        "//tensorflow_lite/kernels/elementwise:arithmetic",
    ],
)

tailor_library(
    name = "elementwise",
    srcs = ["elementwise.cc"],
    hdrs = ["elementwise.h"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps/elementwise:formula",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "float",
    srcs = ["float.cc"],
    hdrs = ["float.h"],
    hot = True,
    deps = [
        ":elementwise",
        "//tensorflow_lite/kernels:float16",
    ],
)

tailor_library(
    name = "float_arithmetic",
    srcs = ["float_arithmetic.cc"],
    deps = [
        ":float",
        "//tensorflow_lite/kernels/elementwise:arithmetic",
    ],
)

tailor_library(
    name = "float_functions",
    srcs = ["float_functions.cc"],
    deps = [
        ":float",
        "//tensorflow_lite/kernels/elementwise:transcendental",
    ],
)

tailor_library(
    name = "float_plain",
    srcs = ["float_plain.cc"],
    hot = True,
    deps = [":float"],
)

tailor_library(
    name = "int16",
    srcs = ["int16.cc"],
    hot = True,
    deps = [
        ":convert",
        ":integer",
        ":quantized",
        ":real_function",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/kernels:int16_functions",
    ],
)

tailor_library(
    name = "integer",
    srcs = ["integer.cc"],
    hdrs = ["integer.h"],
    hot = True,
    deps = [
        ":convert",
        ":elementwise",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "lazy",
    hdrs = ["lazy.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "magnitude",
    srcs = ["magnitude.cc"],
    deps = [
        ":elementwise",
        "//tensorflow_lite/kernels/elementwise:complex",
    ],
)

tailor_library(
    name = "quantize",
    srcs = ["quantize.cc"],
    deps = [
        ":channels",
        ":float",
        ":quantized",
        ":sub_byte",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "quantized",
    srcs = ["quantized.cc"],
    hdrs = ["quantized.h"],
    deps = [
        ":elementwise",
        "//tensorflow_lite/kernels/elementwise:quantized",
    ],
)

tailor_library(
    name = "quantized_binary",
    srcs = ["quantized_binary.cc"],
    deps = [":quantized"],
)

tailor_library(
    name = "quantized_by_float",
    srcs = ["quantized_by_float.cc"],
    deps = [
        ":integer",
        ":quantized",
        "//tensorflow_lite/kernels/elementwise:arithmetic",
    ],
)

tailor_library(
    name = "quantized_unary",
    srcs = ["quantized_unary.cc"],
    deps = [
        ":quantized",
        ":real_function",
        "//tensorflow_lite/steps/elementwise:table",
    ],
)

tailor_library(
    name = "real_function",
    srcs = ["real_function.cc"],
    hdrs = ["real_function.h"],
    deps = [
        "//tensorflow_lite/core:graph",
        "//tensorflow_lite/kernels:portable_math",
    ],
)

tailor_library(
    name = "select",
    srcs = ["select.cc"],
    hot = True,
    deps = [
        ":elementwise",
        "//tensorflow_lite/kernels/elementwise:arithmetic",
    ],
)

tailor_library(
    name = "sub_byte",
    srcs = ["sub_byte.cc"],
    hdrs = ["sub_byte.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)
