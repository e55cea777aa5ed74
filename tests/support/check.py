"""Holds the installed wheel against LiteRT on one model."""

import hashlib
import os
import re
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import interpreter as oracle

from tests.support import pairs
from tests.support.builder import Model
from tests.support.replay import Case, Tolerance, ours, plain, run, usable_sets, verify
from tests.support.tensors import T


def litert(model, kernels="BUILTIN_REF", **options):
    """LiteRT's interpreter. `kernels` may also be BUILTIN_WITHOUT_DEFAULT_DELEGATES, or AUTO for XNNPACK."""
    resolver = oracle.OpResolverType[kernels]
    return oracle.Interpreter(model_content=bytes(model), experimental_op_resolver_type=resolver, **options)


def instruction_sets():
    """The sets that are built and that this processor has."""
    tensor = T("float32", [1])
    return usable_sets(bytes(Model([tensor], [tensor])))


def _feeds(model, calls):
    rng = np.random.default_rng(0)
    return [[tensor.sample(rng) for tensor in model.inputs] for _ in range(calls)]


def check(
    model,
    *,
    calls=1,
    feeds=None,
    expected=None,
    kernels="BUILTIN_REF",
    exact=False,
    rtol=1e-5,
    atol=None,
    steps=1,
    bias=0.15,
    same_bytes=None,
):
    """Runs a Model on every instruction set at 1 and 2 threads, and returns our outputs for the last call.

    calls:      how many consecutive invocations, each with fresh inputs.
    feeds:      a list of input arrays for each invocation, in place of random ones. Other shapes resize the inputs.
    expected:   a function from the inputs to the outputs, where LiteRT cannot be the oracle.
    exact:      allow no difference. Unquantized integers never may differ.
    rtol, atol: for floats; `atol` is by default `rtol` of the output's largest magnitude.
    steps:      how far a quantized output may lie from the oracle's, and `bias` how far on average.
    same_bytes: whether all sets and thread counts must agree exactly; by default, for all but floats.
    """
    content = bytes(model)
    feeds = feeds or _feeds(model, calls)
    if expected:
        answers = [expected(*feed) for feed in feeds]
        answers = [[plain(value) for value in (row if isinstance(row, list | tuple) else [row])] for row in answers]
    else:
        answers = run(litert(content, kernels), feeds)

    def tolerance(tensor, values):
        if exact:
            return Tolerance()
        if values[0].dtype.kind not in "fc":
            return Tolerance(steps=steps if tensor.quant else 0, bias=bias, same_bytes=same_bytes is not False)
        largest = max(float(np.abs(value[np.isfinite(value)]).max(initial=0)) for value in values)
        return Tolerance(rtol, rtol * largest if atol is None else atol, same_bytes=bool(same_bytes))

    by_output = zip(model.outputs, zip(*answers, strict=True), strict=True)
    case = Case(content, feeds, answers, [tolerance(tensor, values) for tensor, values in by_output])
    _record(case)
    history = verify(case, instruction_sets())
    pairs.checked.update(pairs.pair_of(node) for graph in model.subgraphs() for node in graph.nodes)
    return history[-1]


def refused(model, match, feeds=None):
    """Checks that loading, allocating or running a Model raises an error that matches."""
    with pytest.raises((ValueError, RuntimeError), match=match):
        run(ours(model), feeds or _feeds(model, 1))


def _record(case):
    folder = os.environ.get("TFLITE_RECORD_CASES")
    arrays = [value for row in case.feeds + case.expected for value in row]
    if folder and all(value.dtype.isbuiltin != 2 for value in arrays):  # NumPy alone has no bfloat16
        test = re.sub(r"\W+", "_", os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].removesuffix(" (call)"))
        digest = hashlib.sha256(case.model + b"".join(value.tobytes() for value in arrays)).hexdigest()
        Path(folder).mkdir(parents=True, exist_ok=True)
        case.save(Path(folder) / f"{test[:100]}_{digest[:8]}.npz")
