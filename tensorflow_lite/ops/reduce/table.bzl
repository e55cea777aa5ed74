"""Ops that combine elements along axes."""

load("//tensorflow_lite/ops:defs.bzl", "op")

def _lowering(target, function):
    return "//tensorflow_lite/ops/reduce:{} {}".format(target, function)

_BYTE_EXTREME = _lowering("extremes", "LowerByteExtreme")
_FLOAT = _lowering("reduce_float", "LowerFloatReduce")
_WIDE = _lowering("reduce_wide", "LowerWideReduce")

_BYTES = ["int8", "uint8"]
_WIDER = ["int16", "int32", "int64"]

_SUM = {
    _FLOAT: ["float32"],
    _lowering("reduce_bytes", "LowerInt8Sum"): ["int8"],
    _lowering("reduce_bytes", "LowerUInt8Sum"): ["uint8"],
    _WIDE: _WIDER,
}
_EXTREME = {_FLOAT: ["float32"], _BYTE_EXTREME: _BYTES, _WIDE: _WIDER}
_POSITION = {_lowering("arg_extremes", "LowerArgExtreme"): ["float32", "int32", "bool"] + _BYTES}
_UNSORTED = {_lowering("segments", "LowerUnsortedSegments"): ["float32", "int32"]}

REDUCE_OPS = [
    op("ARG_MAX", version = 3, lowerings = _POSITION),
    op("ARG_MIN", version = 3, lowerings = _POSITION),
    op("CUMSUM", {_lowering("cumsum", "LowerCumsum"): ["float32", "int32", "int64"]}),
    op("L2_NORMALIZATION", version = 2, lowerings = {_lowering("normalize", "LowerFloatL2Normalization"): ["float32"], _lowering("rows_bytes", "LowerByteL2Normalization"): _BYTES}),
    op("LOCAL_RESPONSE_NORMALIZATION", {_lowering("local_response", "LowerLocalResponseNormalization"): ["float32"]}),
    op("LOG_SOFTMAX", version = 2, lowerings = {_lowering("softmax_float", "LowerFloatLogSoftmax"): ["float32"], _lowering("rows_bytes", "LowerByteLogSoftmax"): _BYTES}),
    op("MEAN", version = 3, lowerings = _SUM),
    op("REDUCE_ALL", {_BYTE_EXTREME: ["bool"]}),
    op("REDUCE_ANY", {_BYTE_EXTREME: ["bool"]}),
    op("REDUCE_MAX", version = 3, lowerings = _EXTREME | {_BYTE_EXTREME: _BYTES + ["bool"]}),
    op("REDUCE_MIN", version = 3, lowerings = _EXTREME),
    op("REDUCE_PROD", version = 2, lowerings = {_lowering("reduce_wide", "LowerProduct"): ["float32"] + _BYTES + _WIDER}),
    op("SEGMENT_SUM", {_lowering("segments", "LowerSegmentSum"): ["float32", "int32"]}),
    op("SOFTMAX", version = 4, lowerings = {
        _lowering("softmax_float", "LowerFloatSoftmax"): ["float32", "float16"],
        _lowering("softmax_bytes", "LowerByteSoftmax"): _BYTES,
        _lowering("softmax_int16", "LowerInt16Softmax"): ["int16"],
    }),
    op("SUM", version = 2, lowerings = _SUM | {_BYTE_EXTREME: ["bool"]}),
    op("UNSORTED_SEGMENT_MAX", _UNSORTED),
    op("UNSORTED_SEGMENT_MIN", _UNSORTED),
    op("UNSORTED_SEGMENT_PROD", _UNSORTED),
    op("UNSORTED_SEGMENT_SUM", _UNSORTED),
]
