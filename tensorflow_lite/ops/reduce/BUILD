load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "arg_extremes",
    srcs = ["arg_extremes.cc"],
    hot = True,
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels/reduce:extremes",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps/reduce:step",
    ],
)

tailor_library(
    name = "cumsum",
    srcs = ["cumsum.cc"],
    hot = True,
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps/reduce:step",
    ],
)

tailor_library(
    name = "extremes",
    srcs = ["extremes.cc"],
    deps = [
        ":reduction",
        "//tensorflow_lite/kernels/reduce:extremes",
    ],
)

tailor_library(
    name = "local_response",
    srcs = ["local_response.cc"],
    hot = True,
    deps = [
        ":rows",
        "//tensorflow_lite/core:geometry",
    ],
)

tailor_library(
    name = "normalize",
    srcs = ["normalize.cc"],
    deps = [
        ":rows",
        "//tensorflow_lite/kernels/reduce:float",
    ],
)

tailor_library(
    name = "reduce_bytes",
    srcs = ["reduce_bytes.cc"],
    deps = [
        ":reduce_wide",
        ":reduction",
        "//tensorflow_lite/kernels/reduce:integer_sum",
        "//tensorflow_lite/ops/math:quantized",
    ],
)

tailor_library(
    name = "reduce_float",
    srcs = ["reduce_float.cc"],
    deps = [
        ":reduction",
        "//tensorflow_lite/kernels/reduce:float",
    ],
)

tailor_library(
    name = "reduce_wide",
    srcs = ["reduce_wide.cc"],
    hdrs = ["reduce_wide.h"],
    deps = [
        ":reduction",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/kernels/reduce:plain",
        "//tensorflow_lite/ops/math:convert",
        "//tensorflow_lite/ops/math:quantized",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "reduction",
    srcs = ["reduction.cc"],
    hdrs = ["reduction.h"],
    deps = [
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:parts",
        "//tensorflow_lite/steps/reduce:step",
    ],
)

tailor_library(
    name = "rows",
    hdrs = ["rows.h"],
    deps = ["//tensorflow_lite/ops/common:checks"],
)

tailor_library(
    name = "rows_bytes",
    srcs = ["rows_bytes.cc"],
    hot = True,
    deps = [
        ":rows",
        "//tensorflow_lite/kernels:portable_math",
        "//tensorflow_lite/ops/math:quantized",
    ],
)

tailor_library(
    name = "segments",
    srcs = ["segments.cc"],
    deps = [
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/ops/common:shapes",
    ],
)

tailor_library(
    name = "softmax_bytes",
    srcs = ["softmax_bytes.cc"],
    deps = [
        ":rows",
        "//tensorflow_lite/kernels/reduce:softmax_bytes",
        "//tensorflow_lite/ops/math:quantized",
        "//tensorflow_lite/steps/reduce:softmax",
    ],
)

tailor_library(
    name = "softmax_float",
    srcs = ["softmax_float.cc"],
    deps = [
        ":rows",
        "//tensorflow_lite/kernels/reduce:softmax_float",
        "//tensorflow_lite/ops/math:float",
        "//tensorflow_lite/steps/reduce:softmax",
    ],
)

tailor_library(
    name = "softmax_int16",
    srcs = ["softmax_int16.cc"],
    hot = True,
    deps = [
        ":rows",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/kernels:int16_functions",
        "//tensorflow_lite/kernels:portable_math",
    ],
)
