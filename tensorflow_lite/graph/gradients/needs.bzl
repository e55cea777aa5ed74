"""The pairs that gradient functions apply. ./configure --graph selects them for each float32 op that is selected."""

def _pairs(floats = "", integers = "", others = ""):
    typed = [(floats, ":float32"), (integers, ":int32"), (others, "")]
    return [name + suffix for names, suffix in typed for name in names.split(" ") if name]

# For calls and loops, and for what any gradient does: adding up, undoing a broadcast or a fused activation.
GRAPH_NEEDS = _pairs(
    "ADD BROADCAST_TO DIV EXPAND_DIMS GREATER LESS MUL NEG RESHAPE SELECT_V2 SHAPE SUB SUM",
    "BROADCAST_ARGS CUMSUM EQUAL GATHER MAXIMUM MINIMUM PACK SELECT_V2",
    "IF:any STABLEHLO_COMPOSITE:any WHILE:any",
)

_BY_POSITION = _pairs("SCATTER_ND", "RANGE REDUCE_PROD RESHAPE")
_ROWS = _pairs("SCATTER_ND", "EXPAND_DIMS", "CAST:int64")
_WINDOW = _pairs("DILATE PAD SLICE")
_CONVOLUTION = _WINDOW + _pairs("REVERSE_V2 TRANSPOSE")
_RESIZE = _pairs("BATCH_MATMUL", "RANGE RESHAPE", "CAST:bool")
_EXTREME = _pairs("EQUAL", "", "CAST:bool")

GRADIENT_NEEDS = {
    "ABS": _pairs("SIGN"),
    "AVERAGE_POOL_2D": _WINDOW + _pairs("DEPTHWISE_CONV_2D"),
    "BATCH_TO_SPACE_ND": _pairs("SPACE_TO_BATCH_ND"),
    "CONCATENATION": _pairs("SPLIT_V"),
    "CONV_2D": _CONVOLUTION + _pairs("CONCATENATION SPLIT TRANSPOSE_CONV"),
    "COS": _pairs("SIN"),
    "DEPTHWISE_CONV_2D": _CONVOLUTION,
    "DEPTH_TO_SPACE": _pairs("SPACE_TO_DEPTH"),
    "EMBEDDING_LOOKUP": _ROWS,
    "FLOOR_MOD": _pairs("FLOOR_DIV"),
    "FULLY_CONNECTED": _pairs("BATCH_MATMUL"),
    "GATHER": _ROWS + _BY_POSITION,
    "GATHER_ND": _BY_POSITION + _pairs("", "GATHER_ND"),
    "GELU": _pairs("EXP TANH"),
    "HARD_SWISH": _pairs("GREATER_EQUAL"),
    "L2_NORMALIZATION": _pairs("RSQRT"),
    "L2_POOL_2D": _WINDOW + _pairs("DEPTHWISE_CONV_2D"),
    "LOG_SOFTMAX": _pairs("EXP"),
    "MAXIMUM": _pairs("GREATER_EQUAL"),
    "MAX_POOL_2D": _WINDOW + _pairs("GREATER_EQUAL PADV2 STRIDED_SLICE"),
    "MEAN": _pairs("", "CAST"),
    "MINIMUM": _pairs("LESS_EQUAL"),
    "MIRROR_PAD": _BY_POSITION + _pairs("", "MIRROR_PAD"),
    "PACK": _pairs("UNPACK"),
    "PAD": _pairs("SLICE"),
    "PADV2": _pairs("SLICE"),
    "POW": _pairs("LOG"),
    "REDUCE_MAX": _EXTREME,
    "REDUCE_MIN": _EXTREME,
    "REDUCE_PROD": _EXTREME + _pairs("LESS_EQUAL"),
    "RESIZE_BILINEAR": _RESIZE,
    "RESIZE_NEAREST_NEIGHBOR": _RESIZE,
    "SCATTER_ND": _pairs("GATHER_ND"),
    "SEGMENT_SUM": _pairs("GATHER"),
    "SIN": _pairs("COS"),
    "SLICE": _pairs("PAD", "SUB", "CAST:int64"),
    "SPACE_TO_BATCH_ND": _pairs("BATCH_TO_SPACE_ND"),
    "SPACE_TO_DEPTH": _pairs("DEPTH_TO_SPACE"),
    "SPLIT": _pairs("CONCATENATION"),
    "SPLIT_V": _pairs("CONCATENATION"),
    "STRIDED_SLICE": _BY_POSITION + _pairs("", "STRIDED_SLICE"),
    "TILE": _BY_POSITION + _pairs("", "TILE"),
    "TRANSPOSE_CONV": _CONVOLUTION + _pairs("CONV_2D"),
    "UNPACK": _pairs("PACK"),
}

# An op with integer weights is differentiated as the float32 one, with these first.
DYNAMIC_NEEDS = _pairs("", "", "DEQUANTIZE:int8")
