"""Ops that read or write at indices, which are checked as they run."""

load("//tensorflow_lite/ops:defs.bzl", "FIXED_SIZE_TYPES", "PACKED_TYPES", "op")

_PACKAGE = "//tensorflow_lite/ops/index:"
_QUANTIZED_TABLES = ["int8", "uint8"] + PACKED_TYPES

INDEX_OPS = [
    op("DENSIFY", {_PACKAGE + "densify LowerDensify": ["float32", "float16", "int8"]}),
    op("DYNAMIC_UPDATE_SLICE", {_PACKAGE + "update LowerDynamicUpdateSlice": FIXED_SIZE_TYPES}, version = 6),
    op(
        "EMBEDDING_LOOKUP",
        {
            _PACKAGE + "gather LowerEmbeddingLookup": [name for name in FIXED_SIZE_TYPES if name not in _QUANTIZED_TABLES],
            _PACKAGE + "embedding LowerQuantizedEmbeddingLookup": _QUANTIZED_TABLES,
        },
        version = 6,
        key = "input 1",
    ),
    op("EMBEDDING_LOOKUP_SPARSE", {_PACKAGE + "lookup LowerEmbeddingLookupSparse": ["float32"]}, key = "input 4"),
    op(
        "GATHER",
        {_PACKAGE + "gather LowerGather": FIXED_SIZE_TYPES, _PACKAGE + "elements LowerGatherByElement": ["int4", "string"]},
        version = 8,
    ),
    op(
        "GATHER_ND",
        {_PACKAGE + "gather LowerGatherNd": FIXED_SIZE_TYPES, _PACKAGE + "elements LowerGatherNdByElement": ["string"]},
        version = 6,
    ),
    op("HASHTABLE_LOOKUP", {_PACKAGE + "lookup LowerHashtableLookup": FIXED_SIZE_TYPES + ["string"]}, key = "input 2"),
    op("ONE_HOT", {_PACKAGE + "scatter LowerOneHot": FIXED_SIZE_TYPES}, key = "input 2"),
    op("REVERSE_SEQUENCE", {_PACKAGE + "reverse_sequence LowerReverseSequence": FIXED_SIZE_TYPES}),
    op("SCATTER_ND", {_PACKAGE + "scatter LowerScatterNd": ["float32", "int32", "uint8", "int64", "bool", "int8"]}, key = "input 1"),
    op("SPARSE_TO_DENSE", {_PACKAGE + "scatter LowerSparseToDense": FIXED_SIZE_TYPES}, version = 3, key = "input 2"),
    op("UNIQUE", {_PACKAGE + "search LowerUnique": ["float32", "int32", "uint8", "int64", "int16", "int8"]}),
    op("WHERE", {_PACKAGE + "search LowerWhere": ["float32", "int32", "uint8", "int64", "bool", "int8", "uint32"]}, version = 2),
]
