"""Whole models to test on, and how closely they must follow LiteRT."""

import contextlib
import os
from itertools import combinations
from pathlib import Path

import numpy as np
from tensorflow_lite.cli.common import Entry

from tests.support import litert, ours
from tests.support.interfaces import EXAMPLE

_FOLDER = os.environ.get("TFLITE_TEST_MODELS")

MODELS = [EXAMPLE, *(sorted(Path(_FOLDER).glob("*.tflite")) if _FOLDER else [])]


def nudged(feed):
    """Each float moved to its neighbour, as another rounding would."""
    return {name: np.nextafter(value, 2) if value.dtype.kind == "f" else value for name, value in feed.items()}


def history(interpreter, signature, feeds):
    entry = Entry(interpreter, signature)
    calls = [entry(feed) for feed in feeds]
    return {name: [call[name] for call in calls] for name in entry.outputs}


def distance(a, b):
    """The largest and the root-mean-square difference."""
    a, b = (np.concatenate([np.ravel(value) for value in values]).astype(np.float64) for values in (a, b))
    differ = (a != b) & ~(np.isnan(a) & np.isnan(b))
    gaps = np.nan_to_num(np.abs(a[differ] - b[differ]), nan=np.inf)
    return np.array([gaps.max(initial=0), np.sqrt(np.sum(gaps**2) / max(a.size, 1))])


def assert_matches(content, signature, feeds):
    """Allows twice the spread among LiteRT's own answers, and always a rounding's worth."""
    answers = [history(litert(content, "AUTO"), signature, given) for given in (feeds, list(map(nudged, feeds)))]
    for kernels in ("BUILTIN_WITHOUT_DEFAULT_DELEGATES", "BUILTIN_REF"):
        with contextlib.suppress(RuntimeError):  # some custom ops exist only in XNNPACK
            answers.append(history(litert(content, kernels), signature, feeds))
    for threads in (1, 2):
        for name, got in history(ours(content, num_threads=threads), signature, feeds).items():
            theirs = [answer[name] for answer in answers]
            assert [(value.dtype, value.shape) for value in got] == [(value.dtype, value.shape) for value in theirs[0]]
            if got[0].dtype.kind == "f":
                floor = 2e-4 * max(np.abs(value[np.isfinite(value)]).max(initial=1e-3) for value in theirs[0])
            else:
                floor = got[0].dtype.kind in "iu" and got[0].itemsize <= 2
            allowed = np.maximum(2 * np.max([distance(*pair) for pair in combinations(theirs, 2)], axis=0), floor)
            nearest = min((distance(got, answer) for answer in theirs), key=lambda gaps: max(gaps - allowed))
            assert (nearest <= allowed).all(), f"{name} of {signature or 'the model'}, on {threads} threads"
