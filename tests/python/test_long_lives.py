"""Nothing grows with the number of calls. tests/c has the same under LeakSanitizer."""

import contextlib
import gc
import pickle
import sys

import numpy as np
import pytest

from tests.python.test_surface import MISUSE
from tests.support import ours
from tests.support.interfaces import EXAMPLE, allocated, call, chain, python


def test_calls_and_their_errors_leave_no_objects_behind():
    content = bytes(chain())

    def work():
        interpreter = ours(content)
        for misuse in MISUSE.values():
            with contextlib.suppress(ValueError, RuntimeError, TypeError):
                misuse(interpreter.clone())
        call(allocated(pickle.loads(pickle.dumps(interpreter))), [[1, 2, 3]])
        interpreter.get_signature_runner()(x=np.ones((2, 3), np.float32))
        interpreter.profile(1)
        return interpreter.get_tensor_details(), interpreter._get_ops_details(), interpreter.tensor(2)()

    def blocks_after(rounds):
        for _ in range(rounds):
            work()
        gc.collect()
        sys._clear_type_cache()  # it holds the last few thousand names that were looked up
        return sys.getallocatedblocks()

    before = blocks_after(20)
    assert blocks_after(200) - before < 100


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_flat():
    code = """
        import os, sys
        import numpy as np
        from tensorflow_lite.interpreter import Interpreter
        def load():
            interpreter = Interpreter(sys.argv[1], num_threads=2)
            interpreter.allocate_tensors()
            return interpreter
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        interpreter, picture = load(), np.zeros((1, 32, 32, 1), np.int8)
        output = interpreter.get_output_details()[0]["index"]
        def work(count):
            for i in range(count):
                load().get_tensor_details()
                interpreter.resize_tensor_input(0, [1 + i % 41, 32, 32, 1])
                interpreter.allocate_tensors()
                interpreter.resize_tensor_input(0, picture.shape)
                interpreter.allocate_tensors()
                interpreter.set_tensor(tensor_index=0, value=picture[:, ::-1])
                interpreter.tensor(0)()
                for _ in range(100):
                    interpreter.set_tensor(0, picture)
                    interpreter.invoke()
                    interpreter.get_tensor(output)
        work(250)
        before = resident()
        work(1000)
        print(resident() - before)
    """
    assert int(python(code, EXAMPLE)) < 300_000
