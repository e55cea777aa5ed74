"""Ops that call subgraphs or keep state between runs."""

load("//tensorflow_lite/ops:defs.bzl", "FIXED_SIZE_TYPES", "op")

_PACKAGE = "//tensorflow_lite/ops/control:"

def _untyped(name, function):
    return op(name, {_PACKAGE + function: ["any"]}, key = None)

CONTROL_OPS = [
    op("ASSIGN_VARIABLE", {_PACKAGE + "variables LowerAssignVariable": FIXED_SIZE_TYPES + ["string"]}, key = "input 1"),
    _untyped("CALL_ONCE", "call_once LowerCallOnce"),
    _untyped("HASHTABLE", "hashtable LowerHashtable"),
    op("HASHTABLE_FIND", {_PACKAGE + "hashtable LowerHashtableFind": ["int64", "string"]}, key = "input 1"),
    op("HASHTABLE_IMPORT", {_PACKAGE + "hashtable LowerHashtableImport": ["int64", "string"]}, key = "input 1"),
    _untyped("HASHTABLE_SIZE", "hashtable LowerHashtableSize"),
    _untyped("IF", "branch LowerIf"),
    op("MULTINOMIAL", {_PACKAGE + "random LowerMultinomial": ["float32"]}),
    op("RANDOM_STANDARD_NORMAL", {_PACKAGE + "random LowerRandomStandardNormal": ["float32"]}, key = "output 0"),
    op("RANDOM_UNIFORM", {_PACKAGE + "random LowerRandomUniform": ["float32"]}, key = "output 0"),
    op("READ_VARIABLE", {_PACKAGE + "variables LowerReadVariable": FIXED_SIZE_TYPES + ["string"]}, key = "output 0"),
    _untyped("STABLEHLO_COMPOSITE", "branch LowerComposite"),
    _untyped("VAR_HANDLE", "variables LowerVarHandle"),
    _untyped("WHILE", "loop LowerWhile"),
]
