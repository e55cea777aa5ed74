"""The graph rewrites, in the order in which they run."""

load("//tensorflow_lite/ops:defs.bzl", "rewrite")
load("//tensorflow_lite/ops/math:table.bzl", "MATH_OPS")

def _each(names, types):
    return ["{}:{}".format(name, type_name) for name in names for type_name in types]

_ELEMENTWISE = [op.name for op in MATH_OPS]
_FLOAT_ARITHMETIC = _each(["ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "NEG"], ["float32"])
_ON_BYTES = ["QUANTIZE"] + _each(["ADD", "SUB", "MUL", "LOGISTIC", "TANH", "HARD_SWISH", "LEAKY_RELU", "RELU", "RELU6"], ["int8", "uint8"])
_SPREADING = _each(["MIRROR_PAD", "RESIZE_NEAREST_NEIGHBOR", "TRANSPOSE", "TILE"], ["float32"])
_SOFTMAX = ["SOFTMAX:float32", "SOFTMAX:float16", "LOG_SOFTMAX:float32"]
_DEALING = ["SPACE_TO_BATCH_ND", "TRANSPOSE"]
_JOINING = ["CONCATENATION", "PACK"]
_SLICING = ["SLICE", "STRIDED_SLICE", "SPLIT", "SPLIT_V", "UNPACK", "GATHER", "GATHER_ND", "EMBEDDING_LOOKUP"]
_COPYING = _JOINING + _SLICING + ["TRANSPOSE", "PAD", "DEPTH_TO_SPACE"]
_CONVOLUTIONS = ["CONV_2D", "DEPTHWISE_CONV_2D"]
_LINEAR = _CONVOLUTIONS + ["FULLY_CONNECTED", "BATCH_MATMUL", "TRANSPOSE_CONV", "CONV_3D"]

def _rewrite(target, function, *needs):
    return rewrite("//tensorflow_lite/optimize:{} {}".format(target, function), list(needs))

REWRITES = [
    _rewrite("narrow_first", "NarrowBeforeMoving", ["QUANTIZE:float32"], _SPREADING),
    _rewrite("dilate", "DilateConvolutions", _DEALING, _CONVOLUTIONS),
    _rewrite("fold_padding", "FoldPadding", ["PAD", "PADV2", "SPACE_TO_BATCH_ND"], _CONVOLUTIONS + ["MAX_POOL_2D", "AVERAGE_POOL_2D"]),
    _rewrite("resize_last", "ResizeAfterConvolving", ["RESIZE_BILINEAR:float32", "RESIZE_NEAREST_NEIGHBOR"], _CONVOLUTIONS),
    _rewrite("softmax_across", "SoftmaxAcrossRows", _SOFTMAX),
    _rewrite("compose_copies", "ComposeCopies", _COPYING),
    _rewrite("merge_chains", "MergeElementwiseChains", _ELEMENTWISE),
    _rewrite("move_first", "MoveBeforeComputing", ["TRANSPOSE"], _ELEMENTWISE),
    _rewrite("drop_copies", "DropPlainCopies", _COPYING),
    _rewrite("stack_products", "StackProducts", ["FULLY_CONNECTED", "BATCH_MATMUL"], _SLICING),
    _rewrite("simplify_floats", "SimplifyFloatFormulas", _FLOAT_ARITHMETIC),
    _rewrite("swish", "FindSwish", ["LOGISTIC:float32"], ["MUL:float32"]),
    _rewrite("stride_early", "StrideEarly", _ELEMENTWISE, _CONVOLUTIONS),
    _rewrite("collapse_tables", "CollapseTables", _ON_BYTES),
    _rewrite("finish_linear", "FinishInLinearSteps", _ELEMENTWISE, _LINEAR),
    _rewrite("attend_by_heads", "AttendByHeads", ["BATCH_MATMUL"], _each(["SOFTMAX"], ["float32", "int8"])),
    _rewrite("join_in_place", "JoinInPlace", _JOINING),
    _rewrite("depth_first", "RunDepthFirst", _CONVOLUTIONS),
    _rewrite("update_in_place", "UpdateStateInPlace", ["WHILE"]),
]
