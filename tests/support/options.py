"""Fills an op's options table from keywords that are named as in the file format."""

from ai_edge_litert import schema_py_generated as schema

# Other ops have a table of their own name, or none.
_SHARED_TABLES = {
    "Pool2D": "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D",
    "Reducer": "MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL",
    "Random": "RANDOM_UNIFORM RANDOM_STANDARD_NORMAL MULTINOMIAL",
    "L2Norm": "L2_NORMALIZATION",
    "SequenceRNN": "UNIDIRECTIONAL_SEQUENCE_RNN",
    "Conv3D": "CONV_3D_TRANSPOSE",
}
# The first enumeration that has a name gives its value.
_ENUMERATIONS = (
    schema.Padding,
    schema.ActivationFunctionType,
    schema.TensorType,
    schema.MirrorPadMode,
    schema.CombinerType,
    schema.LSTMKernelType,
    schema.LSHProjectionType,
    schema.FullyConnectedOptionsWeightsFormat,
    schema.ReduceWindowFunction,
)
_TEXT_FIELDS = ("name", "container", "shared_name")


def _squash(name):
    return name.replace("_", "").lower()


_TABLES = {_squash(name.removesuffix("OptionsT")): name[:-1] for name in vars(schema) if name.endswith("OptionsT")}
_TABLES |= {_squash(op): table + "Options" for table, ops in _SHARED_TABLES.items() for op in ops.split()}


def set_options(operator, op, options):
    name = _TABLES.get(_squash(op))
    if name is None:
        assert not options, f"{op} has no options"
        return
    table = getattr(schema, name + "T")()
    fields = {_squash(field): field for field in vars(table)}
    for key, value in options.items():
        if isinstance(value, str) and key not in _TEXT_FIELDS:
            value = next(getattr(names, value.upper()) for names in _ENUMERATIONS if hasattr(names, value.upper()))
        setattr(table, fields[_squash(key)], value)
    if hasattr(schema.BuiltinOptions, name):
        operator.builtinOptionsType, operator.builtinOptions = getattr(schema.BuiltinOptions, name), table
    else:
        operator.builtinOptions2Type, operator.builtinOptions2 = getattr(schema.BuiltinOptions2, name), table
