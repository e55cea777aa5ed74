"""Pooling and resizing."""

load("//tensorflow_lite/ops:defs.bzl", "FIXED_SIZE_TYPES", "op")

_POOL = "//tensorflow_lite/ops/image:pool Lower"
_RESIZE = "//tensorflow_lite/ops/image:resize Lower"

IMAGE_OPS = [
    op("AVERAGE_POOL_2D", version = 3, lowerings = {
        _POOL + "AveragePoolFloat": ["float32"],
        _POOL + "AveragePoolHalf": ["float16"],
        _POOL + "AveragePoolInt8": ["int8"],
        _POOL + "AveragePoolUInt8": ["uint8"],
        _POOL + "AveragePoolInt16": ["int16"],
    }),
    op("MAX_POOL_2D", version = 3, lowerings = {
        _POOL + "MaxPoolFloat": ["float32"],
        _POOL + "MaxPoolInt8": ["int8"],
        _POOL + "MaxPoolUInt8": ["uint8"],
        _POOL + "MaxPoolInt16": ["int16"],
    }),
    op("L2_POOL_2D", lowerings = {_POOL + "L2Pool": ["float32"]}),
    op("MaxPoolingWithArgmax2D", custom = True, lowerings = {_POOL + "MaxPoolWithArgmax": ["float32"]}),
    op("MaxUnpooling2D", custom = True, lowerings = {_POOL + "MaxUnpool": ["float32"]}),
    op("REDUCE_WINDOW", lowerings = {
        "//tensorflow_lite/ops/image:reduce_window LowerReduceWindow": ["float32", "float64", "int8", "uint8", "int16", "int32", "int64", "bool"],
    }),
    op("RESIZE_BILINEAR", version = 4, lowerings = {
        _RESIZE + "BilinearFloat": ["float32"],
        _RESIZE + "BilinearInt8": ["int8"],
        _RESIZE + "BilinearUInt8": ["uint8"],
        _RESIZE + "BilinearInt16": ["int16"],
    }),
    op("RESIZE_NEAREST_NEIGHBOR", version = 4, lowerings = {_RESIZE + "ResizeNearest": FIXED_SIZE_TYPES}),
]
