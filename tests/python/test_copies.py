"""Clones and pickles."""

import copy
import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from tensorflow_lite.interpreter import Interpreter

from tests.support import T, ours, single
from tests.support.interfaces import EXAMPLE, SAMPLE, accumulator, allocated, call, chain, python, recurrent

COPIES = [Interpreter.clone, copy.copy, copy.deepcopy, lambda interpreter: pickle.loads(pickle.dumps(interpreter))]


@pytest.mark.parametrize("duplicate", COPIES)
@pytest.mark.parametrize(("model", "value"), [(recurrent, [[1, 2, 3]]), (accumulator, [5])])
def test_a_copy_goes_on_from_the_same_state_by_itself(duplicate, model, value):
    original = allocated(ours(model()))
    first = call(original, value)
    twin = duplicate(original)
    expected = [call(original, value).tolist() for _ in range(2)]
    assert [call(twin, value).tolist() for _ in range(2)] == expected
    assert expected[0] != first.tolist()


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_copy_has_the_shapes_and_options(duplicate):
    original = ours(chain(), num_threads=2, experimental_compress_quantization_zero_points=True)
    original.resize_tensor_input(0, [4, 3])
    twin = duplicate(original)
    assert twin.experimental_compress_quantization_zero_points
    with pytest.raises(RuntimeError):
        twin.invoke()
    assert call(allocated(twin), np.ones((4, 3))).tolist() == [[-4] * 3] * 4


def test_a_pickle_holds_the_weights_that_were_released(rng, tmp_path):
    weights, x = rng.random((300, 400), np.float32), rng.random((1, 400), np.float32)
    (path := tmp_path / "model").write_bytes(bytes(single("FULLY_CONNECTED", [T("float32", x.shape), weights, None])))
    original = allocated(Interpreter(path))
    path.unlink()
    twin = pickle.loads(pickle.dumps(original))
    np.testing.assert_array_equal(twin.get_tensor(1), weights)
    np.testing.assert_array_equal(call(twin, x), call(original, x))


def test_another_process_gets_an_interpreter():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        returned = pool.submit(Interpreter.clone, allocated(Interpreter(EXAMPLE))).result()
    assert call(returned, np.load(SAMPLE)).argmax() == 3


def test_a_pickle_from_a_later_release_is_refused():
    function, (kind, content, state) = ours(chain()).__reduce__()
    with pytest.raises(ValueError, match="later release"):
        function(kind, content, state | {"version": 2})


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_clones_share_packed_weights(rng, tmp_path):
    model = single("FULLY_CONNECTED", [T("float32", [1, 1024]), rng.random((1024, 1024), np.float32), None])
    (path := tmp_path / "model").write_bytes(bytes(model))
    code = """
        import os, sys
        from tensorflow_lite.interpreter import Interpreter
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        first = Interpreter(sys.argv[1])
        first.allocate_tensors()
        first.clone().invoke()
        before = resident()
        clones = [first.clone() for _ in range(10)]
        for clone in clones:
            clone.invoke()
        print((resident() - before) // 10)
    """
    assert int(python(code, path)) < 200_000
