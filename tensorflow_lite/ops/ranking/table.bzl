"""Choosing the best scores and boxes."""

load("//tensorflow_lite/ops:defs.bzl", "op")

_SUPPRESSION = {"//tensorflow_lite/ops/ranking:non_max_suppression LowerNonMaxSuppression": ["float32"]}
_TOP_K = "//tensorflow_lite/ops/ranking:top_k LowerTopK"

RANKING_OPS = [
    op("NON_MAX_SUPPRESSION_V4", lowerings = _SUPPRESSION),
    op("NON_MAX_SUPPRESSION_V5", lowerings = _SUPPRESSION),
    op("TFLite_Detection_PostProcess", custom = True, lowerings = {
        "//tensorflow_lite/ops/ranking:detection LowerDetectionPostProcess": ["float32", "uint8"],
    }),
    op("TOPK_V2", version = 3, lowerings = {
        _TOP_K + "Float": ["float32"],
        _TOP_K + "UInt8": ["uint8"],
        _TOP_K + "Int8": ["int8"],
        _TOP_K + "Int16": ["int16"],
        _TOP_K + "Int32": ["int32"],
        _TOP_K + "Int64": ["int64"],
    }),
]
