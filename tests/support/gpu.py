"""For tests of the GPU delegates."""

import numpy as np
from tensorflow_lite.interpreter import load_delegate

from tests.support.check import litert
from tests.support.replay import Tolerance, compare, ours, run


def delegated(model, kind, options=None, **interpreter_options):
    return ours(model, experimental_delegates=[load_delegate(kind, options)], **interpreter_options)


def assert_close(history, expected, rtol=2e-5):
    for call, (outputs, answers) in enumerate(zip(history, expected, strict=True)):
        for position, (got, wanted) in enumerate(zip(outputs, answers, strict=True)):
            tolerance = Tolerance(steps=1, bias=1)
            if wanted.dtype.kind == "f":
                tolerance = Tolerance(rtol, rtol * float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0)))
            compare(got, wanted, tolerance, f"output {position} of call {call}")


def placement(interpreter, kind):
    """The ops of each step, in capitals on the device and in lower case on the CPU."""
    steps = interpreter.profile(1).steps
    return ["+".join(step.ops) if step.kernel == kind else "+".join(step.ops).lower() for step in steps]


def check_on(kind, model, feeds=None, rtol=2e-5):
    """Holds a delegate against LiteRT, and returns its placement. The second call is the device's work alone."""
    rng = np.random.default_rng(0)
    feeds = feeds or [[tensor.sample(rng) for tensor in model.inputs] for _ in range(2)]
    content = bytes(model)
    interpreter = delegated(content, kind)
    assert_close(run(interpreter, feeds), run(litert(content), feeds), rtol)
    return placement(interpreter, kind)


def check_whole(kind, model, **options):
    """Likewise, where nothing may be left to the CPU."""
    steps = check_on(kind, model, **options)
    assert len(steps) <= 1 and all(step.isupper() for step in steps), steps
