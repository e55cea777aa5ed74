"""How the op and rewrite tables are written. ./configure runs them too, so they keep to the subset that Python shares."""

# A type's position is its TensorType code.
TENSOR_TYPES = [
    "float32",
    "float16",
    "int32",
    "uint8",
    "int64",
    "string",
    "bool",
    "int16",
    "complex64",
    "int8",
    "float64",
    "complex128",
    "uint64",
    "resource",
    "variant",
    "uint32",
    "uint16",
    "int4",
    "bfloat16",
    "int2",
    "uint4",
    "float8_e4m3fn",
    "float8_e5m2",
]

# "dynamic" is float32 activations with integer weights; "any" is the one type of an op that has no tensors.
TYPE_BITS = dict([(name, code) for code, name in enumerate(TENSOR_TYPES)] + [("dynamic", 30), ("any", 31)])

INTEGER_WEIGHT_TYPES = ["int2", "int4", "uint4", "int8", "uint8", "int16"]

# For ops that only move elements: every type whose elements are a whole, fixed number of bytes.
FIXED_SIZE_TYPES = [
    "float32",
    "float16",
    "int32",
    "uint8",
    "int64",
    "bool",
    "int16",
    "complex64",
    "int8",
    "float64",
    "complex128",
    "uint64",
    "uint32",
    "uint16",
    "bfloat16",
    "float8_e4m3fn",
    "float8_e5m2",
]

# Several elements to a byte.
PACKED_TYPES = ["int4", "uint4", "int2"]

# The types that carry a scale and a zero point as activations.
QUANTIZED_TYPES = ["int8", "uint8", "int16"]

def op(name, lowerings, version = 1, key = "input 0", weights = None, custom = False):
    """A row of the op table.

    Args:
      name: the builtin op's name, or the custom op's.
      lowerings: from "//package:target Function" to the types that the function lowers.
      version: the highest op version handled.
      key: the tensor whose type is the pair's type, "input N" or "output N"; None for an op with no tensors.
      weights: the position of the input whose integer type makes a float32 node "dynamic".
      custom: whether models name the op in place of giving its code.

    Returns:
      The row.
    """
    side, position = key.split(" ") if key else ["none", "0"]
    types = [type_name for group in lowerings.values() for type_name in group]
    if side not in ["input", "output", "none"]:
        fail("{}: the key must be 'input N' or 'output N', not '{}'".format(name, key))
    for type_name in types:
        if type_name not in TYPE_BITS:
            fail("{}: there is no type {}".format(name, type_name))
        if len([other for other in types if other == type_name]) > 1:
            fail("{}: {} has two lowerings".format(name, type_name))
    return struct(
        name = name,
        custom = custom,
        version = version,
        key_side = side,
        key_position = int(position),
        weights = weights,
        types = types,
        lowerings = [_function(text, types = group) for text, group in lowerings.items()],
    )

def rewrite(function, needs):
    """A row of the rewrite table.

    Args:
      function: "//package:target Function".
      needs: lists of "OP:type" or "OP". The rewrite is linked when each list has a selected pair.

    Returns:
      The row.
    """
    return _function(function, needs = needs)

def _function(text, **fields):
    target, function = text.split(" ")
    return struct(target = target, function = function, **fields)
