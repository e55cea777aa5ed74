import importlib.util
import pickle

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


def test_an_op_for_a_later_interface_is_refused():
    op = CustomOp("Atan", repeat)
    op._op.version = 2
    with pytest.raises(ValueError, match="version"):
        load(custom(), op)


def test_an_unknown_symbol_is_refused():
    with pytest.raises(ValueError, match="no_such_registerer"):
        load(custom(), "no_such_registerer")
