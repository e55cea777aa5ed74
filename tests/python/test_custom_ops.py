import gc
import importlib.util
import pickle
import weakref

import numpy as np
import pytest
from tensorflow_lite.custom_op import CustomOp
from tensorflow_lite.interpreter import InterpreterWithCustomOps

from tests.support import T, single
from tests.support.interfaces import allocated, call, custom
from tools.configure.configuration import Session


def load(model, *registerers):
    return InterpreterWithCustomOps(registerers, model_content=bytes(model))


def repeat(inputs, options):
    return [np.repeat(inputs[0], options[0], axis=1)]


def repeated_shape(shapes, options):
    return [(shapes[0][0], shapes[0][1] * options[0])]


def test_the_pybind11_example(rng):
    (library,) = Session.of_tests().build("//examples/custom_op:atan_op")
    specification = importlib.util.spec_from_file_location("atan_op", library)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)

    interpreter = load(custom(), module.register)
    for batch in (2, 5):
        x = rng.standard_normal((batch, 3), np.float32)
        interpreter.resize_tensor_input(0, x.shape)
        np.testing.assert_allclose(call(allocated(interpreter), x), np.arctan(x), rtol=1e-6)
    with pytest.raises(RuntimeError, match="Atan takes one float32"):
        load(custom(dtype="int32"), module.register).allocate_tensors()


def test_an_op_in_python_with_options_pickles():
    interpreter = allocated(
        load(custom("Repeat", "int16", custom_options=b"\2"), CustomOp("Repeat", repeat, repeated_shape))
    )
    x = np.arange(6).reshape(2, 3)
    for each in (interpreter, pickle.loads(pickle.dumps(interpreter))):
        assert call(each, x).tolist() == np.repeat(x, 2, axis=1).tolist()


def test_constants_and_absent_inputs_reach_the_op():
    model = single("Shift", [T("float32", [2]), None, [10.0, 20.0]])
    op = CustomOp("Shift", lambda inputs, _: [inputs[0] + inputs[2] + (inputs[1] is None)])
    assert call(allocated(load(model, op)), [1, 2]).tolist() == [12, 23]


@pytest.mark.parametrize(
    ("run", "message"),
    [(lambda *_: 1 / 0, "ZeroDivisionError"), (lambda *_: [np.ones(3)], "planned"), (lambda *_: [], "1 outputs")],
)
def test_an_op_that_fails_says_why(run, message):
    with pytest.raises(RuntimeError, match=f"Atan.*{message}"):
        allocated(load(custom(), CustomOp("Atan", run))).invoke()


def test_an_op_lives_as_long_as_its_interpreter():
    def register(registry):
        op = CustomOp("Atan", lambda inputs, _: [inputs[0] + 1])
        made.append(weakref.ref(op))
        op(registry)

    made = []
    interpreter = allocated(load(custom(), register))
    gc.collect()
    assert made[0]() and call(interpreter, np.ones((2, 3))).tolist() == [[2] * 3] * 2
    del interpreter
    assert not made[0]()
    with pytest.raises(ValueError, match="only while"):
        CustomOp("Atan", repeat)(0)


@pytest.mark.parametrize("stage", ["run", "shapes"])
@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_an_interrupt_in_an_op_reaches_the_caller(stage, kind):
    def once(values, _):
        if pending:
            raise pending.pop()
        return values

    pending = [kind]
    interpreter = load(custom(), CustomOp("Atan", **{"run": lambda inputs, _: inputs, stage: once}))
    with pytest.raises(kind):
        allocated(interpreter).invoke()
    assert call(allocated(interpreter), np.ones((2, 3))).tolist() == [[1] * 3] * 2


def test_an_op_that_calls_its_own_interpreter_is_refused():
    def run(inputs, _):
        for action in (lambda: runner(t0=inputs[0]), interpreter.invoke, lambda: interpreter.get_tensor(0)):
            with pytest.raises(RuntimeError, match="concurrent use"):
                action()
        return inputs

    (model := custom()).signature = "main"
    interpreter = load(model, CustomOp("Atan", run))
    runner = interpreter.get_signature_runner()
    assert runner(t0=np.ones((2, 3), np.float32))["t1"].tolist() == [[1] * 3] * 2


def test_an_unknown_symbol_is_refused():
    with pytest.raises(ValueError, match="no_such_registerer"):
        load(custom(), "no_such_registerer")
