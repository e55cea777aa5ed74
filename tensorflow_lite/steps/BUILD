load("//tensorflow_lite:build_defs.bzl", "tailor_library", "tailor_test")

package(default_visibility = [
    "//tensorflow_lite/delegate:__pkg__",
    "//tensorflow_lite/ops:__subpackages__",
    "//tensorflow_lite/optimize:__subpackages__",
    "//tensorflow_lite/steps:__subpackages__",
])

tailor_library(
    name = "blocks",
    hdrs = ["blocks.h"],
    deps = [":copy"],
)

tailor_library(
    name = "convolution",
    srcs = [
        "convolution.cc",
        "convolution_layout.cc",
    ],
    hdrs = ["convolution.h"],
    deps = [
        ":derive",
        ":linear",
        ":packing",
        ":pixel_groups",
    ],
)

tailor_library(
    name = "convolution_bytes",
    srcs = ["convolution_bytes.cc"],
    hdrs = ["convolution_bytes.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":convolution",
        ":requantization",
    ],
)

tailor_library(
    name = "convolution_choice",
    srcs = ["convolution_choice.cc"],
    deps = [
        ":convolution_float",
        ":winograd",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "convolution_float",
    srcs = ["convolution_float.cc"],
    deps = [
        ":convolution",
        "//tensorflow_lite/kernels:product_float",
        "//tensorflow_lite/kernels:product_narrow",
    ],
)

tailor_library(
    name = "convolution_int8",
    srcs = ["convolution_int8.cc"],
    deps = [
        ":convolution_bytes",
        "//tensorflow_lite/kernels:product_int8",
    ],
)

tailor_library(
    name = "convolution_sums",
    srcs = ["convolution_sums.cc"],
    deps = [
        ":convolution_bytes",
        "//tensorflow_lite/kernels:product_sums",
    ],
)

tailor_library(
    name = "copy",
    srcs = ["copy.cc"],
    hdrs = ["copy.h"],
    hot = True,
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:copy",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "depthwise_sliding",
    srcs = ["depthwise_sliding.cc"],
    hdrs = ["depthwise_sliding.h"],
    hot = True,
    visibility = ["//visibility:private"],
    deps = [
        ":linear",
        ":requantization",
        "//tensorflow_lite/kernels:depthwise_sliding",
    ],
)

tailor_library(
    name = "gather",
    srcs = ["gather.cc"],
    hdrs = ["gather.h"],
    hot = True,
    deps = [
        ":indices",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "indices",
    srcs = ["indices.cc"],
    hdrs = ["indices.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "depthwise",
    srcs = ["depthwise.cc"],
    hdrs = ["depthwise.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":derive",
        ":linear",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "depthwise_float",
    srcs = ["depthwise_float.cc"],
    deps = [
        ":depthwise",
        "//tensorflow_lite/kernels:depthwise",
        "//tensorflow_lite/kernels:depthwise_float",
    ],
)

tailor_library(
    name = "depthwise_int8",
    srcs = ["depthwise_int8.cc"],
    hot = True,
    deps = [
        ":depthwise",
        ":depthwise_sliding",
        ":requantization",
        "//tensorflow_lite/kernels:depthwise",
        "//tensorflow_lite/kernels:depthwise_int8",
    ],
)

tailor_library(
    name = "derive",
    srcs = ["derive.cc"],
    hdrs = ["derive.h"],
    hot = True,
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "linear",
    srcs = ["linear.cc"],
    hdrs = ["linear.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "packing",
    srcs = ["packing.cc"],
    hdrs = ["packing.h"],
    hot = True,
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:product",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
    deps = [
        "//tensorflow_lite/kernels/image:pool_args",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "pixel_groups",
    srcs = ["pixel_groups.cc"],
    hdrs = ["pixel_groups.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":derive",
        ":linear",
        ":packing",
    ],
)

tailor_library(
    name = "requantization",
    hdrs = ["requantization.h"],
    deps = [
        ":linear",
        "//tensorflow_lite/kernels:product",
    ],
)

tailor_library(
    name = "resize",
    hdrs = ["resize.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "strings",
    srcs = ["strings.cc"],
    hdrs = ["strings.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "strips",
    srcs = ["strips.cc"],
    hdrs = ["strips.h"],
    deps = [":linear"],
)

tailor_library(
    name = "update",
    srcs = ["update.cc"],
    hdrs = ["update.h"],
    deps = [
        ":copy",
        ":indices",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "winograd",
    srcs = ["winograd.cc"],
    hdrs = ["winograd.h"],
    hot = True,
    visibility = ["//visibility:private"],
    deps = [
        ":linear",
        ":packing",
        ":pixel_groups",
        "//tensorflow_lite/kernels:product_float",
        "//tensorflow_lite/kernels:winograd",
    ],
)

tailor_library(
    name = "convolution_dynamic",
    srcs = ["convolution_dynamic.cc"],
    hot = True,
    deps = [
        ":convolution",
        ":requantization",
        "//tensorflow_lite/kernels:dynamic",
        "//tensorflow_lite/kernels:product_dynamic",
    ],
)

tailor_library(
    name = "int16_scaling",
    srcs = ["int16_scaling.cc"],
    hdrs = ["int16_scaling.h"],
    deps = [
        ":linear",
        ":requantization",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/kernels:wide_sums",
    ],
)

tailor_library(
    name = "convolution_int16",
    srcs = ["convolution_int16.cc"],
    hot = True,
    deps = [
        ":convolution",
        ":int16_scaling",
        "//tensorflow_lite/kernels:product_sums",
    ],
)

tailor_library(
    name = "depthwise_int16",
    srcs = ["depthwise_int16.cc"],
    deps = [
        ":depthwise",
        ":int16_scaling",
        "//tensorflow_lite/kernels:depthwise_int16",
    ],
)

tailor_library(
    name = "nibble_product",
    srcs = ["nibble_product.cc"],
    hot = True,
    deps = [
        ":packing",
        ":requantization",
        "//tensorflow_lite/kernels:nibble_product",
    ],
)

tailor_test(
    name = "packing_test",
    srcs = ["packing_test.cc"],
    deps = [":packing"],
)
