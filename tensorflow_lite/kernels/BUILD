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
    name = "depthwise",
    hdrs = ["depthwise.h"],
    deps = [":product"],
)

kernel_library(
    name = "depthwise_float",
    srcs = ["depthwise_float.cc"],
    deps = [
        ":depthwise",
        ":intrinsics",
    ],
)

kernel_library(
    name = "depthwise_int8",
    srcs = ["depthwise_int8.cc"],
    dot = True,
    deps = [
        ":depthwise",
        ":product_tiles",
    ],
)

kernel_library(
    name = "depthwise_sliding",
    srcs = ["depthwise_sliding.cc"],
    hdrs = ["depthwise_sliding.h"],
    dot = True,
    deps = [
        ":product",
        ":product_tiles",
    ],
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
    name = "intrinsics",
    hdrs = ["intrinsics.h"],
    deps = [":vector_math"],
)

tailor_library(
    name = "isa",
    srcs = ["isa.cc"],
    hdrs = ["isa.h"],
    deps = ["//tensorflow_lite:isa_list"],
)

tailor_library(
    name = "lanes",
    hdrs = ["lanes.h"],
    deps = [":simd"],
)

kernel_library(
    name = "peak",
    srcs = ["peak.cc"],
    hdrs = ["peak.h"],
    dot = True,
    deps = [
        ":intrinsics",
        ":isa",
    ],
)

tailor_library(
    name = "portable_math",
    srcs = ["portable_math.cc"],
    hdrs = ["portable_math.h"],
    hot = True,
)

tailor_library(
    name = "product",
    hdrs = ["product.h"],
    deps = [
        ":isa",
        "//tensorflow_lite/core:geometry",
    ],
)

kernel_library(
    name = "product_float",
    srcs = ["product_float.cc"],
    deps = [":product_tiles"],
)

kernel_library(
    name = "product_int8",
    srcs = ["product_int8.cc"],
    dot = True,
    deps = [":product_tiles"],
)

kernel_library(
    name = "product_narrow",
    srcs = ["product_narrow.cc"],
    hdrs = ["product_narrow.h"],
    deps = [
        ":intrinsics",
        ":product",
    ],
)

kernel_library(
    name = "product_sums",
    srcs = ["product_sums.cc"],
    dot = True,
    deps = [":product_tiles"],
)

tailor_library(
    name = "product_tiles",
    hdrs = [
        "product_integer.h",
        "product_tiles.h",
        "requantize.h",
        "tile_arithmetic.h",
    ],
    visibility = ["//visibility:private"],
    deps = [
        ":intrinsics",
        ":product",
    ],
)

tailor_library(
    name = "simd",
    srcs = ["highway_abort.cc"],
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

kernel_library(
    name = "winograd",
    srcs = ["winograd.cc"],
    hdrs = ["winograd.h"],
    deps = [
        ":intrinsics",
        ":isa",
        "//tensorflow_lite/core:geometry",
    ],
)

kernel_library(
    name = "dynamic",
    srcs = ["dynamic.cc"],
    hdrs = ["dynamic.h"],
    deps = [
        ":product",
        ":product_tiles",
    ],
)

kernel_library(
    name = "wide_sums",
    srcs = ["wide_sums.cc"],
    hdrs = ["wide_sums.h"],
    deps = [":product"],
)

kernel_library(
    name = "depthwise_int16",
    srcs = ["depthwise_int16.cc"],
    hdrs = ["depthwise_int16.h"],
    deps = [
        ":intrinsics",
        ":product",
    ],
)

kernel_library(
    name = "nibble_product",
    srcs = ["nibble_product.cc"],
    hdrs = ["nibble_product.h"],
    dot = True,
    deps = [
        ":dynamic",
        ":intrinsics",
    ],
)

kernel_library(
    name = "product_dynamic",
    srcs = ["product_dynamic.cc"],
    dot = True,
    deps = [
        ":dynamic",
        ":product_tiles",
    ],
)
