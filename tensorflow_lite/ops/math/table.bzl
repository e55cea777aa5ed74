"""Elementwise ops."""

load("//tensorflow_lite/ops:defs.bzl", "FIXED_SIZE_TYPES", "QUANTIZED_TYPES", "op")

def _lowering(target, function):
    return "//tensorflow_lite/ops/math:{} {}".format(target, function)

_BY_FLOAT = _lowering("quantized_by_float", "LowerQuantizedByFloat")
_BYTE_BINARY = _lowering("quantized_binary", "LowerByteBinary")
_BYTE_UNARY = _lowering("quantized_unary", "LowerByteUnary")
_COMPLEX_PART = _lowering("float_plain", "LowerComplexPart")
_FLOAT_BINARY = _lowering("float_arithmetic", "LowerFloatBinary")
_FLOAT_FUNCTION = _lowering("float_functions", "LowerFloatFunction")
_FLOAT_UNARY = _lowering("float_arithmetic", "LowerFloatUnary")
_INT16_FUNCTION = _lowering("int16", "LowerInt16Function")
_INT16_RESCALING = _lowering("int16", "LowerInt16Rescaling")
_INTEGER = _lowering("integer", "LowerInteger")
_LOGICAL = _lowering("integer", "LowerLogical")

_FLOATS = ["float32", "float16"]
_BYTES = ["int8", "uint8"]
_WIDE = ["int32", "int64"]
_BITS = ["int8", "uint8", "int16", "uint16", "int32", "uint32"]
_SUB_BYTE = ["int4", "uint4", "int2"]
_COMPLEX = ["complex64", "complex128"]

def _and_bfloat16(lowerings):
    return {function: types + (["bfloat16"] if "float16" in types else []) for function, types in lowerings.items()}

_SUM = {_FLOAT_BINARY: _FLOATS, _BYTE_BINARY: _BYTES, _INT16_RESCALING: ["int16"], _INTEGER: _WIDE}
_EXTREME = {_FLOAT_BINARY: _FLOATS, _BYTE_BINARY: _BYTES, _INTEGER: _WIDE + ["int16"]}
_ORDER = {_FLOAT_BINARY: _FLOATS, _BY_FLOAT: QUANTIZED_TYPES, _INTEGER: _WIDE}
_EQUALITY = _ORDER | {_INTEGER: _WIDE + ["bool"], _lowering("compare_strings", "LowerCompareStrings"): ["string"]}
_SELECT = {_lowering("select", "LowerSelect"): [name for name in FIXED_SIZE_TYPES if name != "complex128"]}
_SLOPES = {_FLOAT_UNARY: ["float32"], _BYTE_UNARY: _BYTES, _INT16_RESCALING: ["int16"]}
_PIECEWISE = {_FLOAT_UNARY: ["float32"], _BYTE_UNARY: _BYTES}
_ROOT = {_FLOAT_UNARY: ["float32"], _BYTE_UNARY: ["int8"], _INT16_FUNCTION: ["int16"]}
_POWER = {_FLOAT_FUNCTION: ["float32"], _BYTE_UNARY: ["int8"], _INT16_FUNCTION: ["int16"]}
_SMOOTH = {_FLOAT_FUNCTION: _FLOATS, _BYTE_UNARY: _BYTES, _INT16_FUNCTION: ["int16"]}

MATH_OPS = [
    op("ABS", version = 5, lowerings = {_FLOAT_UNARY: ["float32"], _BYTE_UNARY: ["int8"], _INT16_RESCALING: ["int16"], _INTEGER: ["int32"]}),
    op("ADD", version = 6, lowerings = _SUM),
    op("ADD_N", {_lowering("float_arithmetic", "LowerFloatAddN"): ["float32"], _lowering("integer", "LowerIntegerAddN"): ["int32"]}),
    op("ATAN2", _and_bfloat16({_lowering("float_plain", "LowerAtan2"): _FLOATS + ["float64"]})),
    op("BITWISE_XOR", {_INTEGER: _BITS}),
    op("BUCKETIZE", {_lowering("float_plain", "LowerBucketize"): ["float32", "float64"] + _WIDE}),
    op("CAST", version = 10, lowerings = {
        _lowering("cast", "LowerCast"): _FLOATS + _BITS + _SUB_BYTE + ["float64", "bfloat16", "int64", "bool", "complex64"],
    }),
    op("CEIL", {_FLOAT_UNARY: ["float32"]}),
    op("COMPLEX_ABS", {_lowering("magnitude", "LowerMagnitude"): ["complex64"], _COMPLEX_PART: ["complex128"]}),
    op("COS", version = 2, lowerings = {_FLOAT_FUNCTION: _FLOATS}),
    op("DEQUANTIZE", version = 10, lowerings = {
        _lowering("dequantize", "LowerDequantize"): QUANTIZED_TYPES + _SUB_BYTE,
        _lowering("dequantize_float16", "LowerDequantizeFloat16"): ["float16"],
    }),
    op("DIV", version = 2, lowerings = {_FLOAT_BINARY: ["float32"], _BY_FLOAT: QUANTIZED_TYPES, _INTEGER: ["int32"]}),
    op("ELU", {_FLOAT_FUNCTION: ["float32"], _BYTE_UNARY: ["int8"]}),
    op("EQUAL", version = 5, lowerings = _EQUALITY),
    op("EXP", version = 2, lowerings = _POWER),
    op("FAKE_QUANT", version = 2, lowerings = {_lowering("float_plain", "LowerFakeQuant"): ["float32"]}),
    op("FLOOR", _and_bfloat16({_FLOAT_UNARY: _FLOATS})),
    op("FLOOR_DIV", version = 3, lowerings = {_FLOAT_BINARY: ["float32"], _INTEGER: ["int8", "int16", "int32"]}),
    op("FLOOR_MOD", version = 2, lowerings = {_lowering("float_plain", "LowerFloatFloorMod"): ["float32"], _INTEGER: ["int8", "int16"] + _WIDE}),
    op("GELU", version = 3, lowerings = _SMOOTH),
    op("GREATER", version = 3, lowerings = _and_bfloat16(_ORDER)),
    op("GREATER_EQUAL", version = 3, lowerings = _ORDER),
    op("HARD_SWISH", _PIECEWISE),
    op("IMAG", {_COMPLEX_PART: _COMPLEX}),
    op("LEAKY_RELU", version = 2, lowerings = _SLOPES),
    op("LESS", version = 3, lowerings = _and_bfloat16(_ORDER)),
    op("LESS_EQUAL", version = 2, lowerings = _ORDER),
    op("LOG", version = 2, lowerings = _POWER),
    op("LOGICAL_AND", {_LOGICAL: ["bool"]}),
    op("LOGICAL_NOT", {_LOGICAL: ["bool"]}),
    op("LOGICAL_OR", {_LOGICAL: ["bool"]}),
    op("LOGISTIC", version = 3, lowerings = _and_bfloat16(_SMOOTH)),
    op("MAXIMUM", version = 4, lowerings = _and_bfloat16(_EXTREME)),
    op("MINIMUM", version = 4, lowerings = _and_bfloat16(_EXTREME)),
    op("MUL", version = 8, lowerings = _SUM | {_INTEGER: _WIDE + ["uint32"], _lowering("float_plain", "LowerComplexMul"): ["complex64"]}),
    op("NEG", _and_bfloat16({_FLOAT_UNARY: _FLOATS, _INTEGER: ["int8", "int16"] + _WIDE})),
    op("NOT_EQUAL", version = 4, lowerings = _EQUALITY),
    op("POW", {_lowering("float_plain", "LowerFloatPow"): ["float32"], _INTEGER: ["int32"]}),
    op("PRELU", {_FLOAT_BINARY: ["float32"], _BYTE_BINARY: _BYTES, _INT16_RESCALING: ["int16"]}),
    op("QUANTIZE", version = 6, lowerings = {
        _lowering("quantize", "LowerQuantize"): _FLOATS,
        _lowering("quantize", "LowerRequantize"): QUANTIZED_TYPES + ["int32"],
    }),
    op("REAL", {_COMPLEX_PART: _COMPLEX}),
    op("RELU", version = 3, lowerings = _SLOPES),
    op("RELU6", version = 3, lowerings = _SLOPES),
    op("RELU_0_TO_1", _PIECEWISE),
    op("RELU_N1_TO_1", _PIECEWISE),
    op("RIGHT_SHIFT", {_INTEGER: _BITS}),
    op("ROUND", _and_bfloat16({_FLOAT_UNARY: _FLOATS})),
    op("RSQRT", version = 3, lowerings = _ROOT),
    op("SELECT", version = 4, key = "input 1", lowerings = _SELECT),
    op("SELECT_V2", version = 2, key = "input 1", lowerings = _SELECT),
    op("SIGN", version = 2, lowerings = {_lowering("float_plain", "LowerSign"): ["float32", "float64", "int32"]}),
    op("SIN", version = 2, lowerings = {_FLOAT_FUNCTION: _FLOATS}),
    op("SQRT", version = 2, lowerings = _ROOT),
    op("SQUARE", {_FLOAT_UNARY: ["float32"]}),
    op("SQUARED_DIFFERENCE", version = 2, lowerings = {_FLOAT_BINARY: ["float32"], _BY_FLOAT: ["int8"], _INTEGER: ["int32"]}),
    op("SUB", version = 5, lowerings = _SUM | {_FLOAT_BINARY: ["float32"]}),
    op("TANH", version = 3, lowerings = _and_bfloat16(_SMOOTH)),
]
