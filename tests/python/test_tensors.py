"""Resizing, views, constants and intermediate tensors."""

import gc
import sys

import numpy as np
import pytest
from tensorflow_lite.interpreter import Interpreter, OpResolverType

from tests.support import Model, T, litert, ours, single
from tests.support.interfaces import EXAMPLE, SAMPLE, accumulator, allocated, call, chain, python

X = np.array([[1, 2, 3]], np.float32)


def test_a_free_batch_changes_back_and_forth():
    interpreter = ours(chain())
    for batch in (1, 4, 0, 1):
        x = np.arange(batch * 3, dtype=np.float32).reshape(batch, 3)
        interpreter.resize_tensor_input(0, x.shape)
        np.testing.assert_array_equal(call(allocated(interpreter), x), -(x + 1) * 2, strict=True)


def test_a_fixed_batch_is_explained_and_recovers():
    interpreter = ours(single("RESHAPE", [T("float32", [1, 6]), [1, 2, 3]]))
    interpreter.resize_tensor_input(0, [4, 6])
    with pytest.raises(RuntimeError, match=r"(?is)node 0.*RESHAPE.*") as error:
        interpreter.allocate_tensors()
    assert all(part in str(error.value) for part in ["[4, 6]", "[1, 2, 3]", "fixes dimension 0 at 1"])
    interpreter.resize_tensor_input(0, [1, 6])
    assert call(allocated(interpreter), np.ones((1, 6))).shape == (1, 2, 3)


@pytest.mark.parametrize("shape", [[2**31, 3], [2**30] * 4, [1] * 9])
def test_shapes_past_the_limits_are_refused(shape):
    interpreter = ours(chain())
    with pytest.raises(RuntimeError):
        interpreter.resize_tensor_input(0, shape)
        interpreter.allocate_tensors()


def test_views_share_memory():
    interpreter = allocated(ours(chain()))
    source, result = interpreter.tensor(0), interpreter.tensor(interpreter.get_output_details()[0]["index"])
    for value in (1, 2):
        source().fill(value)
        interpreter.invoke()
        assert result().tolist() == [[-2 * (value + 1)] * 3]


def test_a_live_view_blocks_what_would_move_it():
    interpreter = allocated(ours(chain()))
    part = interpreter.tensor(0)()[0, 1:]
    runner = interpreter.get_signature_runner()
    resize = interpreter.resize_tensor_input
    for action in (interpreter.invoke, interpreter.allocate_tensors, lambda: resize(0, [2, 3]), lambda: runner(x=X.T)):
        with pytest.raises(RuntimeError, match="reference to internal data"):
            action()
    interpreter.set_tensor(0, X)
    assert part.tolist() == [2, 3]
    del part
    assert call(interpreter, X).tolist() == runner(x=X)["y"].tolist()


def test_a_view_keeps_its_interpreter_alive():
    interpreter = allocated(ours(chain()))
    interpreter.set_tensor(0, X)
    view = interpreter.tensor(0)()
    del interpreter
    gc.collect()
    others = [allocated(ours(chain())) for _ in range(20)]
    assert others and view.tolist() == X.tolist()


def test_constants_cannot_be_written():
    interpreter = allocated(ours(chain()))
    with pytest.raises(ValueError, match=r"Cannot set tensor.*constant"):
        interpreter.set_tensor(1, np.zeros(3, np.float32))
    with pytest.raises(ValueError, match="read-only"):
        interpreter.tensor(1)()[0] = 5
    assert interpreter.get_tensor(1).tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "options",
    [{}, {"experimental_preserve_all_tensors": True}, {"experimental_op_resolver_type": OpResolverType.BUILTIN_REF}],
)
def test_every_tensor_reads_as_its_true_value(options):
    interpreter = allocated(Interpreter(EXAMPLE, **options))
    oracle = allocated(litert(EXAMPLE.read_bytes(), experimental_preserve_all_tensors=True))
    for picture in (np.load(SAMPLE), ~np.load(SAMPLE)):
        result = call(interpreter, picture)
        call(oracle, picture)
        for details in interpreter.get_tensor_details():
            got, expected = (side.get_tensor(details["index"]) for side in (interpreter, oracle))
            np.testing.assert_allclose(got.astype(float), expected, atol=2, err_msg=details["name"])
        np.testing.assert_array_equal(interpreter.get_tensor(interpreter.get_output_details()[0]["index"]), result)


def test_reading_an_intermediate_never_advances_state():
    interpreter = allocated(ours(accumulator()))
    before = interpreter._get_ops_details()[2]["outputs"][0]
    assert call(interpreter, [1]) == 101
    with pytest.raises(ValueError, match="next run keeps it"):
        interpreter.get_tensor(before)
    assert call(interpreter, [1]) == 102
    assert interpreter.get_tensor(before) == 101


def test_a_refused_read_leaves_the_outputs_as_they_were():
    model, x = Model(), T("float32", [3])
    model.op("WHERE", [x], T("int64", [1, 1]))
    model.op("NEG", [model.op("ABS", [x])])
    interpreter = allocated(ours(model))
    call(interpreter, [1, 0, -3])
    interpreter.set_tensor(0, np.float32([0, 0, -5]))
    with pytest.raises(ValueError, match="next run keeps it"):
        interpreter.get_tensor(2)
    assert [interpreter.get_tensor(i).tolist() for i in (1, 3)] == [[[0], [2]], [-1, 0, -3]]
    interpreter.invoke()
    assert interpreter.get_tensor(2).tolist() == [0, 0, 5]


def test_an_output_that_lies_in_an_input_follows_it_when_that_moves():
    interpreter = allocated(ours(single("RESHAPE", [T("float32", [1, 3]), [-1]])))
    for rows in (100_000, 5_000_000, 100_000):
        interpreter.resize_tensor_input(0, [rows, 3])
        interpreter.allocate_tensors()
    assert not interpreter.get_tensor(2).any()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_reading_every_tensor_takes_memory_in_proportion(tmp_path):
    model, x = Model(), T("float32", [10_000])
    for _ in range(300):
        x = model.op("SIN", [x])
    (path := tmp_path / "model").write_bytes(bytes(model))
    code = """
        import sys
        from tensorflow_lite.cli.benchmark import peak_memory
        from tensorflow_lite.interpreter import Interpreter
        interpreter = Interpreter(sys.argv[1])
        interpreter.allocate_tensors()
        interpreter.invoke()
        before = peak_memory()
        for index in range(301):
            interpreter.get_tensor(index)
        print(peak_memory() - before)
    """
    assert int(python(code, path)) < 4 * 300 * 40_000


def test_profile_accounts_for_every_product():
    interpreter = allocated(Interpreter(EXAMPLE))
    profile = interpreter.profile(3)
    convolutions = 15 * 15 * 16 * 9 + 7 * 7 * 24 * 9 * 16 + 5 * 5 * 32 * 9 * 24
    assert sum(step.multiplies for step in profile.steps if "CONV_2D" in step.ops) >= convolutions
    assert all(step.share_of_peak > 0 for step in profile.steps if step.multiplies)
    assert profile.seconds > 0 and "SOFTMAX" in str(profile)
