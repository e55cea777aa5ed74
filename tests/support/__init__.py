"""Builds small models, and holds the installed wheel against LiteRT on them. docs/adding-an-op.md shows how."""

from tests.support.builder import Model, single
from tests.support.check import check, instruction_sets, litert, ours, refused
from tests.support.pairs import covers
from tests.support.tensors import Blockwise, Quant, T, quantize, random_array, random_quant, random_shape, sparse

__all__ = [
    "Blockwise",
    "Model",
    "Quant",
    "T",
    "check",
    "covers",
    "instruction_sets",
    "litert",
    "ours",
    "quantize",
    "random_array",
    "random_quant",
    "random_shape",
    "refused",
    "single",
    "sparse",
]
