"""For tests of graph rewrites."""

import numpy as np

from tests.support.check import instruction_sets
from tests.support.replay import ours, run


def rewritten(model, rtol=0):
    """Checks that the rewrites change no result, on any instruction set, and returns the ops of each step.

    `rtol` is for those that add floats in another order, as a share of the largest result.
    """
    content = bytes(model)
    rng = np.random.default_rng(0)
    feeds = [[tensor.sample(rng) for tensor in model.inputs] for _ in range(2)]
    for isa in instruction_sets():
        expected = run(ours(content, isa, experimental_disable_delegate_node_fusion=True), feeds)
        for threads in (1, 2):
            interpreter = ours(content, isa, num_threads=threads)
            for got, wanted in zip(run(interpreter, feeds), expected, strict=True):
                for position, pair in enumerate(zip(got, wanted, strict=True)):
                    where = f"output {position} on {isa}, {threads} threads"
                    if rtol:
                        np.testing.assert_allclose(*pair, 0, rtol * np.abs(pair[1]).max(), err_msg=where)
                    else:
                        np.testing.assert_array_equal(*pair, where, strict=True)
    return ["+".join(step.ops) for step in interpreter.profile(1).steps]
