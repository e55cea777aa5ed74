"""Ops that give elements another shape or order, without looking at them."""

load("//tensorflow_lite/ops:defs.bzl", "FIXED_SIZE_TYPES", "PACKED_TYPES", "op")

_PACKAGE = "//tensorflow_lite/ops/movement:"
_BYTES = ["int8", "uint8"]
_ALL_TYPES = FIXED_SIZE_TYPES + PACKED_TYPES + ["string"]

def _moves(name, function, version, key = "input 0", by_element = [], for_bytes = None):
    lowerings = {_PACKAGE + function: [name for name in FIXED_SIZE_TYPES if not for_bytes or name not in _BYTES]}
    if for_bytes:
        lowerings[_PACKAGE + for_bytes] = _BYTES
    if by_element:
        lowerings["{}elements {}ByElement".format(_PACKAGE, function.split(" ")[1])] = by_element
    return op(name, lowerings, version = version, key = key)

MOVEMENT_OPS = [
    _moves("BATCH_TO_SPACE_ND", "blocks LowerBatchToSpace", 4),
    _moves("BITCAST", "reshape LowerBitcast", 1),
    op("BROADCAST_ARGS", {_PACKAGE + "shape LowerBroadcastArgs": ["int32", "int64"]}),
    _moves("BROADCAST_TO", "repeat LowerBroadcastTo", 5),
    _moves("CONCATENATION", "join LowerConcatenation", 7, by_element = ["int4"], for_bytes = "join_bytes LowerByteJoin"),
    _moves("DEPTH_TO_SPACE", "blocks LowerDepthToSpace", 2),
    _moves("DILATE", "pad LowerDilate", 1),
    _moves("EXPAND_DIMS", "reshape LowerExpandDims", 1, by_element = PACKED_TYPES + ["string"]),
    _moves("FILL", "repeat LowerFill", 5, key = "input 1", by_element = ["string"]),
    _moves("MATRIX_DIAG", "diagonal LowerMatrixDiag", 1),
    _moves("MATRIX_SET_DIAG", "diagonal LowerMatrixSetDiag", 1),
    _moves("MIRROR_PAD", "pad LowerMirrorPad", 3),
    _moves("PACK", "join LowerPack", 5, for_bytes = "join_bytes LowerByteJoin"),
    _moves("PAD", "pad LowerPad", 6),
    _moves("PADV2", "pad LowerPad", 6),
    op("RANGE", {_PACKAGE + "shape LowerRange": ["float32", "int32", "int64"]}, version = 2),
    op("RANK", {_PACKAGE + "shape LowerRank": _ALL_TYPES}),
    _moves("RESHAPE", "reshape LowerReshape", 1, by_element = PACKED_TYPES + ["string"]),
    _moves("REVERSE_V2", "slice LowerReverse", 4),
    op("SHAPE", {_PACKAGE + "shape LowerShape": _ALL_TYPES}),
    _moves("SLICE", "slice LowerSlice", 8, by_element = ["int4", "string"]),
    _moves("SPACE_TO_BATCH_ND", "blocks LowerSpaceToBatch", 4),
    _moves("SPACE_TO_DEPTH", "blocks LowerSpaceToDepth", 2),
    _moves("SPLIT", "split LowerSplit", 5, key = "input 1"),
    _moves("SPLIT_V", "split LowerSplitV", 3),
    _moves("SQUEEZE", "reshape LowerSqueeze", 2, by_element = PACKED_TYPES + ["string"]),
    _moves("STRIDED_SLICE", "slice LowerStridedSlice", 8, by_element = ["string"]),
    _moves("TILE", "repeat LowerTile", 3, by_element = ["string"]),
    _moves("TRANSPOSE", "transpose LowerTranspose", 9, by_element = ["int4", "uint4"]),
    _moves("UNPACK", "split LowerUnpack", 6),
    _moves("ZEROS_LIKE", "repeat LowerZerosLike", 1),
]
