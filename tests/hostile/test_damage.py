"""A damaged file gives a result or a Python exception, never a signal or a hang."""

import os
from pathlib import Path

from tests.support import interfaces
from tests.support.models import MODELS


def test_what_the_fuzzers_found(survive):
    survive(*sorted(Path(__file__).with_name("findings").iterdir()))


def test_random_corruptions(survive):
    count = int(os.environ.get("TFLITE_TEST_CORRUPTIONS", 500))
    stateful = [interfaces.recurrent(), interfaces.accumulator(), interfaces.two_signatures()]
    outcomes = survive(*MODELS, *(stateful if len(MODELS) == 1 else []), corruptions=count)
    kinds = [line.split()[0] for line in outcomes]
    print({kind: kinds.count(kind) for kind in set(kinds)})
    assert {"ran", "ValueError", "RuntimeError"} <= set(kinds)  # the damage reaches every stage
