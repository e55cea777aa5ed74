"""A wheel trimmed for a model gives the full wheel's bytes on it, and says what it lacks for any other."""

import zipfile

import numpy as np
import pytest

from tests.support import Model, T
from tests.support import interfaces as models
from tests.support.checkout import user_environment
from tests.support.pages import blocks
from tools.starlark import ROOT

# Indices and lengths are ones, which any model accepts. An input may also give the output's shape.
DIGEST = """
    import hashlib, sys
    import numpy as np
    sys.path.append(sys.argv[2])
    import replay

    def sample(tensor):
        shape, dtype = tensor["shape"], np.dtype(tensor["dtype"])
        if dtype.kind == "f" or dtype.itemsize in (1, 2):
            return rng.uniform(0, 4 if dtype.kind == "f" else 127, shape).astype(dtype)
        return interpreter.get_output_details()[0]["shape"] if tensor["index"] in shapes else np.ones(shape, dtype)

    rng = np.random.default_rng(0)
    interpreter = replay.ours(open(sys.argv[1], "rb").read())
    shapes = [op["inputs"][0] for op in interpreter._get_ops_details() if op["op_name"] == "TRANSPOSE_CONV"]
    history = replay.run(interpreter, [list(map(sample, interpreter.get_input_details())) for _ in range(2)])
    print(hashlib.sha256(b"".join(output.tobytes() for outputs in history for output in outputs)).hexdigest())
"""


def trimmed(checkout, folder, *selection):
    """Builds a wheel, and returns a function that runs Python code on it."""
    checkout.configure("--reset", *selection)
    zipfile.ZipFile(checkout.build_wheel()).extractall(folder)

    def python(code, *arguments):
        return models.python(code, *arguments, env=user_environment(PYTHONPATH=folder))

    assert python("import tensorflow_lite; print(tensorflow_lite.__file__)").startswith(str(folder))
    return python


def same_bytes_when_trimmed(checkout, folder, model):
    arguments = DIGEST, model, ROOT / "tests" / "support"
    return trimmed(checkout, folder, "--models", model)(*arguments) == models.python(*arguments)


def cast_then_dynamic_weights():
    model = Model()
    x = model.op("CAST", [T("uint8", [2, 16])], T("float32", [2, 16]))
    weights = T("int8", [4, 16], quant=(0.01, 0, 0)).filled(np.random.default_rng(0))
    model.op("FULLY_CONNECTED", [x, weights, None], T("float32", [2, 4]), version=12)
    return model


@pytest.mark.parametrize("build", [models.EXAMPLE.read_bytes, models.countdown, cast_then_dynamic_weights])
def test_a_trimmed_wheel_gives_the_same_bytes(checkout, tmp_path, build):
    (model := tmp_path / "model.tflite").write_bytes(bytes(build()))
    assert same_bytes_when_trimmed(checkout, tmp_path / "site", model)


@pytest.mark.slow
def test_a_wheel_trimmed_for_each_real_model_gives_the_same_bytes(checkout, tmp_path, extra_models):
    paths = sorted(extra_models.glob("*.tflite"))
    assert paths
    assert [path.name for path in paths if not same_bytes_when_trimmed(checkout, tmp_path / path.stem, path)] == []


def test_one_error_lists_all_that_a_trimmed_wheel_lacks_and_its_advice_works(checkout, tmp_path):
    model = Model()
    x = T("float32", [2])
    for op, inputs in [("ADD", [x, x]), ("MUL", [x, x]), ("NEG", [T("int32", [2])])]:
        model.op(op, inputs)
    (mendable := tmp_path / "mendable.tflite").write_bytes(bytes(model))
    model.op("SOFTMAX", [T("string", [2])])
    (hopeless := tmp_path / "hopeless.tflite").write_bytes(bytes(model))
    load = """
        import sys
        from tensorflow_lite.interpreter import Interpreter
        try:
            Interpreter(model_path=sys.argv[1]).allocate_tensors()
        except ValueError as error:
            print(error)
    """
    message = trimmed(checkout, tmp_path / "first", "--ops", "ADD:float32")(load, hopeless)
    _, *listed, advice = message.splitlines()
    assert listed == ["  MUL:float32: left out", "  NEG:int32: left out", "  SOFTMAX:string: not implemented"]
    assert [message + "\n"] == blocks("docs/selection.md", "")
    added = advice.split("`")[-2].split()
    assert trimmed(checkout, tmp_path / "second", "--ops", "ADD:float32", *added)(load, mendable) == ""
