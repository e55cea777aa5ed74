load("//tensorflow_lite:build_defs.bzl", "tailor_library")
load(":defs.bzl", "linear_op")

tailor_library(
    name = "families",
    hdrs = ["families.h"],
    deps = [
        "//tensorflow_lite/plan",
        "//tensorflow_lite/steps:linear",
    ],
)

tailor_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = [
        ":families",
        "//tensorflow_lite/ops/common:checks",
        "//tensorflow_lite/steps:derive",
    ],
)

tailor_library(
    name = "conv_2d",
    srcs = ["conv_2d.cc"],
    deps = [":operands"],
)

tailor_library(
    name = "depthwise_conv_2d",
    srcs = ["depthwise_conv_2d.cc"],
    hot = True,
    deps = [
        ":operands",
        "//tensorflow_lite/steps:derive",
    ],
)

tailor_library(
    name = "fully_connected",
    srcs = ["fully_connected.cc"],
    deps = [
        ":operands",
        "//tensorflow_lite/kernels:fixed_point",
        "//tensorflow_lite/ops/common:blockwise",
        "//tensorflow_lite/ops/common:sparse",
        "//tensorflow_lite/steps:derive",
    ],
)

tailor_library(
    name = "batch_matmul",
    srcs = ["batch_matmul.cc"],
    deps = [
        ":operands",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/kernels:transpose",
        "//tensorflow_lite/steps:copy",
    ],
)

tailor_library(
    name = "transpose_conv",
    srcs = ["transpose_conv.cc"],
    hdrs = ["transpose_conv.h"],
    deps = [
        ":operands",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps:derive",
    ],
)

tailor_library(
    name = "conv_3d",
    srcs = ["conv_3d.cc"],
    deps = [
        ":transpose_conv",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/ops/common:shapes",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps:derive",
    ],
)

linear_op(
    name = "conv_2d_float",
    factories = ["convolution_choice FloatImageConvolution"],
    family = ":conv_2d Conv2d",
    function = "LowerConv2dFloat",
)

linear_op(
    name = "conv_2d_int8",
    factories = ["convolution_int8 Int8Convolution"],
    family = ":conv_2d Conv2d",
    function = "LowerConv2dInt8",
)

linear_op(
    name = "conv_2d_int16",
    factories = ["convolution_int16 Int16Convolution"],
    family = ":conv_2d Conv2d",
    function = "LowerConv2dInt16",
)

linear_op(
    name = "conv_2d_dynamic",
    factories = ["convolution_dynamic DynamicConvolution"],
    family = ":conv_2d Conv2d",
    function = "LowerConv2dDynamic",
)

linear_op(
    name = "depthwise_conv_2d_float",
    factories = [
        "convolution_float FloatConvolution",
        "depthwise_float FloatDepthwise",
    ],
    family = ":depthwise_conv_2d DepthwiseConv2d",
    function = "LowerDepthwiseConv2dFloat",
)

linear_op(
    name = "depthwise_conv_2d_int8",
    factories = [
        "convolution_int8 Int8Convolution",
        "depthwise_int8 Int8Depthwise",
    ],
    family = ":depthwise_conv_2d DepthwiseConv2d",
    function = "LowerDepthwiseConv2dInt8",
)

linear_op(
    name = "depthwise_conv_2d_int16",
    factories = [
        "convolution_int16 Int16Convolution",
        "depthwise_int16 Int16Depthwise",
    ],
    family = ":depthwise_conv_2d DepthwiseConv2d",
    function = "LowerDepthwiseConv2dInt16",
)

linear_op(
    name = "fully_connected_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":fully_connected FullyConnected",
    function = "LowerFullyConnectedFloat",
)

linear_op(
    name = "fully_connected_int8",
    factories = ["convolution_int8 Int8Convolution"],
    family = ":fully_connected FullyConnected",
    function = "LowerFullyConnectedInt8",
)

linear_op(
    name = "fully_connected_uint8",
    factories = [
        "convolution_int8 Int8Convolution",
        "convolution_sums SumConvolution",
    ],
    family = ":fully_connected UnsignedFullyConnected",
    function = "LowerFullyConnectedUInt8",
)

linear_op(
    name = "fully_connected_int16",
    factories = ["convolution_int16 Int16Convolution"],
    family = ":fully_connected Int16FullyConnected",
    function = "LowerFullyConnectedInt16",
)

linear_op(
    name = "fully_connected_dynamic",
    factories = [
        "convolution_dynamic DynamicConvolution",
        "nibble_product NibbleProduct",
    ],
    family = ":fully_connected DynamicFullyConnected",
    function = "LowerFullyConnectedDynamic",
)

linear_op(
    name = "batch_matmul_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":batch_matmul BatchMatMul",
    function = "LowerBatchMatMulFloat",
)

linear_op(
    name = "batch_matmul_int8",
    factories = [
        "convolution_int8 Int8Convolution",
        "convolution_sums SumConvolution",
    ],
    family = ":batch_matmul BatchMatMul",
    function = "LowerBatchMatMulInt8",
)

linear_op(
    name = "batch_matmul_int16",
    factories = ["convolution_int16 Int16Convolution"],
    family = ":batch_matmul BatchMatMul",
    function = "LowerBatchMatMulInt16",
)

linear_op(
    name = "batch_matmul_dynamic",
    factories = ["convolution_dynamic DynamicConvolution"],
    family = ":batch_matmul BatchMatMul",
    function = "LowerBatchMatMulDynamic",
)

linear_op(
    name = "transpose_conv_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":transpose_conv TransposeConv",
    function = "LowerTransposeConvFloat",
)

linear_op(
    name = "transpose_conv_int8",
    factories = ["convolution_int8 Int8Convolution"],
    family = ":transpose_conv TransposeConv",
    function = "LowerTransposeConvInt8",
)

linear_op(
    name = "transpose_conv_int16",
    factories = ["convolution_int16 Int16Convolution"],
    family = ":transpose_conv TransposeConv",
    function = "LowerTransposeConvInt16",
)

linear_op(
    name = "transpose_conv_dynamic",
    factories = ["convolution_dynamic DynamicConvolution"],
    family = ":transpose_conv TransposeConv",
    function = "LowerTransposeConvDynamic",
)

linear_op(
    name = "transpose_conv_with_bias_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":transpose_conv TransposeConvWithBias",
    function = "LowerTransposeConvWithBiasFloat",
)

linear_op(
    name = "conv_3d_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":conv_3d Conv3d",
    function = "LowerConv3dFloat",
)

linear_op(
    name = "conv_3d_transpose_float",
    factories = ["convolution_float FloatConvolution"],
    family = ":conv_3d Conv3dTranspose",
    function = "LowerConv3dTransposeFloat",
)
