"""Layers that carry state through time."""

load("//tensorflow_lite/ops:defs.bzl", "op")

_FLOAT = "//tensorflow_lite/ops/recurrent:float_weights Lower"
_DYNAMIC = "//tensorflow_lite/ops/recurrent:dynamic_weights Lower"
_INTEGER = "//tensorflow_lite/ops/recurrent:integer_layers Lower"

_RNN = {_FLOAT + "RnnFloat": ["float32"], _DYNAMIC + "RnnDynamic": ["dynamic"]}

RECURRENT_OPS = [
    op("LSTM", version = 4, weights = 2, lowerings = {
        _FLOAT + "LstmFloat": ["float32"],
        _DYNAMIC + "LstmDynamic": ["dynamic"],
        _INTEGER + "LstmInt8": ["int8"],
        _INTEGER + "BasicLstmUInt8": ["uint8"],
    }),
    op("UNIDIRECTIONAL_SEQUENCE_LSTM", version = 4, weights = 2, lowerings = {
        _FLOAT + "SequenceLstmFloat": ["float32"],
        _DYNAMIC + "LstmDynamic": ["dynamic"],
        _INTEGER + "LstmInt8": ["int8"],
    }),
    op("BIDIRECTIONAL_SEQUENCE_LSTM", version = 3, weights = 2, lowerings = {
        _FLOAT + "SequenceLstmFloat": ["float32"],
        _DYNAMIC + "LstmDynamic": ["dynamic"],
    }),
    op("RNN", version = 3, weights = 1, lowerings = _RNN),
    op("UNIDIRECTIONAL_SEQUENCE_RNN", version = 3, weights = 1, lowerings = _RNN),
    op("BIDIRECTIONAL_SEQUENCE_RNN", version = 3, weights = 1, lowerings = _RNN),
    op("SVDF", version = 4, weights = 1, lowerings = {
        _FLOAT + "SvdfFloat": ["float32"],
        _DYNAMIC + "SvdfDynamic": ["dynamic"],
        _INTEGER + "SvdfInt8": ["int8"],
    }),
]
