"""The ops that multiply by weights."""

load("//tensorflow_lite/ops:defs.bzl", "op")

_HERE = "//tensorflow_lite/ops/linear:"

LINEAR_OPS = [
    op(
        "CONV_2D",
        version = 8,
        weights = 1,
        lowerings = {
            _HERE + "conv_2d_float LowerConv2dFloat": ["float32"],
            _HERE + "conv_2d_int8 LowerConv2dInt8": ["int8", "uint8"],
            _HERE + "conv_2d_int16 LowerConv2dInt16": ["int16"],
            _HERE + "conv_2d_dynamic LowerConv2dDynamic": ["dynamic"],
        },
    ),
    op(
        "DEPTHWISE_CONV_2D",
        version = 7,
        weights = 1,
        lowerings = {
            _HERE + "depthwise_conv_2d_float LowerDepthwiseConv2dFloat": ["float32", "dynamic"],
            _HERE + "depthwise_conv_2d_int8 LowerDepthwiseConv2dInt8": ["int8", "uint8"],
            _HERE + "depthwise_conv_2d_int16 LowerDepthwiseConv2dInt16": ["int16"],
        },
    ),
    op(
        "FULLY_CONNECTED",
        version = 17,
        weights = 1,
        lowerings = {
            _HERE + "fully_connected_float LowerFullyConnectedFloat": ["float32"],
            _HERE + "fully_connected_int8 LowerFullyConnectedInt8": ["int8"],
            _HERE + "fully_connected_uint8 LowerFullyConnectedUInt8": ["uint8"],
            _HERE + "fully_connected_int16 LowerFullyConnectedInt16": ["int16"],
            _HERE + "fully_connected_dynamic LowerFullyConnectedDynamic": ["dynamic"],
        },
    ),
    op(
        "BATCH_MATMUL",
        version = 5,
        weights = 1,
        lowerings = {
            _HERE + "batch_matmul_float LowerBatchMatMulFloat": ["float32"],
            _HERE + "batch_matmul_int8 LowerBatchMatMulInt8": ["int8"],
            _HERE + "batch_matmul_int16 LowerBatchMatMulInt16": ["int16"],
            _HERE + "batch_matmul_dynamic LowerBatchMatMulDynamic": ["dynamic"],
        },
    ),
    op(
        "TRANSPOSE_CONV",
        version = 5,
        key = "input 2",
        weights = 1,
        lowerings = {
            _HERE + "transpose_conv_float LowerTransposeConvFloat": ["float32"],
            _HERE + "transpose_conv_int8 LowerTransposeConvInt8": ["int8", "uint8"],
            _HERE + "transpose_conv_int16 LowerTransposeConvInt16": ["int16"],
            _HERE + "transpose_conv_dynamic LowerTransposeConvDynamic": ["dynamic"],
        },
    ),
    op(
        "Convolution2DTransposeBias",
        custom = True,
        lowerings = {
            _HERE + "transpose_conv_with_bias_float LowerTransposeConvWithBiasFloat": ["float32"],
        },
    ),
    op(
        "CONV_3D",
        lowerings = {
            _HERE + "conv_3d_float LowerConv3dFloat": ["float32"],
        },
    ),
    op(
        "CONV_3D_TRANSPOSE",
        key = "input 2",
        lowerings = {
            _HERE + "conv_3d_transpose_float LowerConv3dTransposeFloat": ["float32"],
        },
    ),
]
