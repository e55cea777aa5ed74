"""Threads, signals and forks. Whatever could hang or crash runs in a process of its own."""

import contextlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.support import Model, T, ours, single
from tests.support.interfaces import allocated, call, chain, countdown, python

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /proc")

PROLOGUE = """
        import os, signal, sys, threading, time
        import numpy as np
        from tensorflow_lite.interpreter import Interpreter
        def load(**options):
            interpreter = Interpreter(sys.argv[1], **options)
            interpreter.allocate_tensors()
            return interpreter
"""


def run_with(model, tmp_path, code):
    (path := tmp_path / "model.tflite").write_bytes(bytes(model))
    return python(PROLOGUE + code, path)


def product(rng):
    """Large enough for two threads, and for its raw weights to be released."""
    return single("FULLY_CONNECTED", [T("float32", [256, 256]), rng.random((256, 256), np.float32), None])


@contextlib.contextmanager
def running_for_ever():
    interpreter = allocated(ours(countdown()))
    interpreter.set_tensor(0, np.array([np.inf], np.float32))
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(interpreter.invoke)
        with pytest.raises(RuntimeError, match="concurrent use"):
            while not run.done():
                interpreter.get_tensor(0)
                time.sleep(0.001)
        try:
            yield interpreter
        finally:
            interpreter.cancel()
        assert isinstance(run.exception(), RuntimeError)


def test_a_run_releases_the_gil_refuses_company_and_can_be_cancelled():
    with running_for_ever() as interpreter:
        assert call(allocated(ours(countdown())), [3]) == 0
        for action in (interpreter.invoke, interpreter.clone, lambda: interpreter.resize_tensor_input(0, [2])):
            with pytest.raises(RuntimeError, match="concurrent use"):
                action()
    interpreter.cancel()
    assert call(interpreter, [3]) == 0


def test_a_runner_serves_many_threads():
    runner = ours(chain()).get_signature_runner()
    inputs = [np.full((1 + i % 3, 3), i, np.float32) for i in range(500)]
    with ThreadPoolExecutor(4) as pool:
        for x, result in zip(inputs, pool.map(lambda x: runner(x=x), inputs), strict=True):
            np.testing.assert_array_equal(result["y"], -(x + 1) * 2)


def test_resizing_races_invoking(tmp_path):
    code = """
        interpreter, deadline = load(num_threads=2), time.time() + 0.5
        def repeat(action):
            while time.time() < deadline:
                try:
                    action()
                except (RuntimeError, ValueError):
                    pass
        def resize():
            interpreter.resize_tensor_input(0, [np.random.randint(1, 5000), 3])
            interpreter.allocate_tensors()
        actions = [resize, interpreter.invoke, interpreter.get_tensor_details, lambda: interpreter.get_tensor(2)]
        threads = [threading.Thread(target=repeat, args=[action]) for action in actions]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        print(interpreter.get_signature_runner()(x=np.ones((1, 3), np.float32))["y"])
    """
    assert run_with(chain(), tmp_path, code) == "[[-4. -4. -4.]]"


@linux
def test_control_c_stops_an_endless_loop(tmp_path):
    code = """
        interpreter = load()
        interpreter.set_tensor(0, np.float32([np.inf]))
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            interpreter.invoke()
        except KeyboardInterrupt:
            interpreter.set_tensor(0, np.float32([2]))
            interpreter.invoke()
            print(interpreter.get_tensor(1))
    """
    assert run_with(countdown(), tmp_path, code) == "[0.]"


@linux
def test_control_c_between_ops_is_not_lost_in_an_op_in_python(tmp_path):
    model, x = Model(), T("float32", [1024, 1024])
    model.op("Copy", [model.op("FULLY_CONNECTED", [x, x, None])])
    code = """
        from tensorflow_lite.custom_op import CustomOp
        from tensorflow_lite.interpreter import InterpreterWithCustomOps
        interpreter = InterpreterWithCustomOps([CustomOp("Copy", lambda inputs, _: inputs)], model_path=sys.argv[1])
        interpreter.allocate_tensors()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.002)
            while True:
                interpreter.invoke()
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_with(model, tmp_path, code) == "stopped"


@pytest.mark.parametrize("start", ["3", "np.inf"])
def test_exit_while_daemon_threads_run(tmp_path, start):
    code = f"""
        def work():
            interpreter = load()
            interpreter.set_tensor(0, np.float32([{start}]))
            while True:
                interpreter.invoke()
                load()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.25)
        sys.modules["slow"] = Slow()  # lets the threads meet a Python that is shutting down
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
        print("done")
    """
    assert run_with(countdown(), tmp_path, code) == "done"


@linux
def test_a_forked_child_runs_and_deletes_a_threaded_interpreter(tmp_path, rng):
    code = """
        import warnings
        warnings.simplefilter("ignore")
        interpreter = load(num_threads=2)
        interpreter.set_tensor(0, np.ones((256, 256), np.float32))
        def run():
            interpreter.invoke()
            return interpreter.get_tensor(2).tobytes()
        expected = run()
        if not (child := os.fork()):
            signal.alarm(20)
            same = run() == expected
            del interpreter
            sys.exit(0 if same else 1)
        print(os.waitpid(child, 0)[1], run() == expected)
    """
    assert run_with(product(rng), tmp_path, code) == "0 True"


@linux
def test_a_child_forked_during_a_run_gets_an_error_and_does_not_hang(tmp_path):
    (model := countdown()).signature = "main"
    code = """
        import warnings
        warnings.simplefilter("ignore")
        interpreter = load()
        runner = interpreter.get_signature_runner()
        threading.Thread(target=runner, kwargs={"t0": np.float32([np.inf])}, daemon=True).start()
        try:
            while True:
                interpreter.get_tensor(0)
        except RuntimeError:
            pass
        if not (child := os.fork()):
            signal.alarm(20)
            try:
                runner(t0=np.float32([3]))
            except RuntimeError as error:
                sys.exit(0 if "concurrent use" in str(error) else 1)
        print(os.waitpid(child, 0)[1])
    """
    assert run_with(model, tmp_path, code) == "0"


def test_clones_plan_run_and_read_weights_at_once(tmp_path, rng):
    """They race to pack and release the same weights, and each has a pool of its own."""
    code = """
        for _ in range(5):
            first, results = Interpreter(sys.argv[1], num_threads=2), []
            def work(interpreter):
                for rows in (64, 1, 64):
                    interpreter.resize_tensor_input(0, [rows, 256])
                    interpreter.allocate_tensors()
                    interpreter.set_tensor(0, np.ones((rows, 256), np.float32))
                    interpreter.invoke()
                results.append(interpreter.get_tensor(2).tobytes() + interpreter.get_tensor(1).tobytes())
            threads = [threading.Thread(target=work, args=[first.clone()]) for _ in range(3)]
            [thread.start() for thread in threads], [thread.join() for thread in threads]
            print(len(results), len(set(results)), end=" ")
    """
    assert run_with(product(rng), tmp_path, code).split() == ["3", "1"] * 5


def test_a_brief_run_that_grows_releases_the_gil_again(tmp_path):
    code = """
        interpreter = load()
        for _ in range(100):
            interpreter.invoke()
        interpreter.resize_tensor_input(0, [1_000_000, 3])
        interpreter.allocate_tensors()
        threading.Thread(target=lambda: list(iter(interpreter.invoke, 0)), daemon=True).start()
        try:
            while True:
                interpreter.reset_all_variables()
        except RuntimeError as error:
            print(error)
    """
    assert "concurrent use" in run_with(chain(), tmp_path, code)
