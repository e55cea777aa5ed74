"""For ops that move elements of any type, many of which LiteRT does not take."""

import numpy as np

from tests.support.check import check, ours
from tests.support.replay import run
from tests.support.tensors import T, random_quant, random_shape

LITERT_TYPES = ("float32", "int32", "uint8", "int64", "int8")


def tensor(rng, dtype, shape):
    return T(dtype, shape, random_quant(rng, dtype))


def shapes(rng, dtype, ranks):
    """Random shapes: many for the types that models mostly use, and a few for those that share their code."""
    ranks = list(ranks) * 3 if dtype in ("float32", "int8") else rng.choice(ranks, 3)
    return [random_shape(rng, rank, longest=4) for rank in ranks]


def zero_of(x):
    return np.array(x.quant.zero_point if x.quant else 0).astype(x.sample(np.random.default_rng(0)).dtype)


def check_exactly(model, expected, dtype, litert_types=LITERT_TYPES, **options):
    """Holds a model against NumPy, and against LiteRT too if that takes the type."""
    check(model, expected=expected, exact=True, **options)
    if dtype in litert_types:
        check(model, exact=True, **options)


def kernels_of(model, rewrite=True):
    """The kernel of each step in the plan."""
    interpreter = ours(model, experimental_disable_delegate_node_fusion=not rewrite)
    run(interpreter, [[value.sample(np.random.default_rng(0)) for value in model.inputs]])
    return [step.kernel for step in interpreter.profile(runs=1).steps]
