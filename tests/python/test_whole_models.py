"""Properties of whole networks: the example, and the models in TFLITE_TEST_MODELS."""

import numpy as np
from tensorflow_lite.cli.common import Entry
from tensorflow_lite.cli.main import main

from tests.support import instruction_sets, ours
from tests.support.interfaces import EXAMPLE


def assert_same_bytes_everywhere(path):
    feeds = [Entry(ours(path.read_bytes())).sample(seed) for seed in range(2)]
    answers = {}
    for isa in instruction_sets():
        for threads in (1, 2):
            entry = Entry(ours(path.read_bytes(), isa, num_threads=threads))
            answer = b"".join(np.asarray(value).tobytes() for feed in feeds for value in entry(feed).values())
            answers.setdefault(answer, []).append((isa, threads))
    assert len(answers) == 1, f"{path.name}: {list(answers.values())}"


def test_the_example_gives_the_same_bytes_on_every_set_and_thread_count():
    assert_same_bytes_everywhere(EXAMPLE)


def test_so_do_other_eight_bit_models(extra_models):
    for path in sorted(extra_models.glob("*.tflite")):
        interpreter = ours(path.read_bytes())
        ends = {details["index"] for details in interpreter.get_input_details() + interpreter.get_output_details()}
        inside = {details["dtype"] for details in interpreter.get_tensor_details() if details["index"] not in ends}
        if not inside & {np.float32, np.int16, np.int64}:
            assert_same_bytes_everywhere(path)


def test_every_signature_matches_litert(extra_models):
    for path in sorted(extra_models.glob("*.tflite")):
        keys = list(ours(path.read_bytes()).get_signature_list())
        for key in keys if len(keys) > 1 else ():
            assert main(["check", str(path), "--signature", key]) == 0, f"{path.name}: {key}"
