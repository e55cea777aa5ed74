"""The same calls on our Interpreter and on LiteRT's give the same values, types and exception classes."""

import inspect

import numpy as np
import pytest
from ai_edge_litert import interpreter as theirs

from tensorflow_lite import interpreter as mine
from tests.support import Model, T, litert, ours, quantize, random_array, single, sparse
from tests.support.interfaces import EXAMPLE, allocated, call, chain, recurrent, two_signatures

X = np.array([[1, 2, 3]], np.float32)
DETAILS_KERNELS = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"


def assert_same(a, b):
    assert type(a) is type(b)
    if isinstance(a, dict):
        assert list(a) == list(b)
        a, b = list(a.values()), list(b.values())
    if isinstance(a, list | tuple):
        for left, right in zip(a, b, strict=True):
            assert_same(left, right)
    else:
        np.testing.assert_array_equal(a, b, strict=True)


def assert_same_details(model):
    a, b = ours(model), litert(model, DETAILS_KERNELS)
    for method in ["get_input_details", "get_output_details", "get_signature_list", "_get_full_signature_list"]:
        assert_same(getattr(a, method)(), getattr(b, method)())
    assert_same(a._get_ops_details(), b._get_ops_details())
    assert a.num_subgraphs() == b.num_subgraphs()
    for subgraph in range(a.num_subgraphs()):
        assert_same(a.get_tensor_details(subgraph), b.get_tensor_details(subgraph))


@pytest.mark.parametrize("model", [chain, two_signatures, recurrent, EXAMPLE.read_bytes])
def test_details(model):
    assert_same_details(model())


def test_details_of_sparse_and_per_channel_constants(rng):
    weights = rng.random((4, 8), np.float32).round()
    assert_same_details(single("DENSIFY", [sparse(weights)], T("float32", [4, 8])))
    assert_same_details(single("DENSIFY", [sparse(weights, block=[4])], T("float32", [4, 8])))
    assert_same_details(single("DEQUANTIZE", [quantize(weights, "int8", axis=0)], T("float32", [4, 8])))


def test_details_of_real_models(extra_models):
    for path in sorted(extra_models.glob("*.tflite")):
        assert_same_details(path.read_bytes())


def test_compressed_zero_points():
    option = {"experimental_compress_quantization_zero_points": True}
    a, b = ours(EXAMPLE.read_bytes(), **option), litert(EXAMPLE.read_bytes(), **option)
    assert a.experimental_compress_quantization_zero_points
    assert_same(a.get_tensor_details(), b.get_tensor_details())


def test_constructor_and_methods_take_the_same_arguments():
    def names(function):
        parameters = inspect.signature(function).parameters.values()
        return [p.name for p in parameters if p.name != "self" and p.kind is not p.KEYWORD_ONLY]

    for name, method in inspect.getmembers(theirs.Interpreter, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            assert names(getattr(mine.Interpreter, name)) == names(method), name
    assert {m.name: m.value for m in mine.OpResolverType} == {m.name: m.value for m in theirs.OpResolverType}


@pytest.mark.parametrize(
    "dtype",
    [
        "bool",
        "int8",
        "uint8",
        "int16",
        "uint16",
        "int32",
        "uint32",
        "int64",
        "uint64",
        "float16",
        "float32",
        "float64",
        "complex64",
        "string",
    ],
)
@pytest.mark.parametrize("shape", [(), (2, 3), (0, 2)])
def test_each_type_goes_in_and_comes_out(rng, dtype, shape):
    tensor = T(dtype, shape)
    value = random_array(rng, dtype, shape)
    got = call(allocated(ours(Model([tensor], [tensor]))), value)
    if dtype == "string":
        assert_same(got, value.astype(object))
    else:
        assert_same(got, value[()])


@pytest.mark.parametrize("dtype", ["int4", "uint4", "int2", "bfloat16"])
def test_types_that_numpy_lacks(rng, dtype):
    tensor, value = T(dtype, [3, 5]), random_array(rng, dtype, [3, 5])
    assert_same(call(allocated(ours(Model([tensor], [tensor]))), value), value)
    constant = T.constant(value, dtype=dtype)
    assert_same(allocated(ours(Model([], [constant]))).get_tensor(0), value)


@pytest.mark.parametrize(("dtype", "value"), [("int4", 8), ("int4", -9), ("uint4", 16), ("int2", 2)])
def test_values_too_wide_for_a_packed_type_are_refused(dtype, value):
    tensor = T(dtype, [2])
    with pytest.raises(ValueError, match=f"do not fit in {dtype}"):
        call(allocated(ours(Model([tensor], [tensor]))), [0, value])


def test_strings_keep_every_byte():
    tensor = T("string", [2])
    interpreter = allocated(ours(Model([tensor], [tensor])))
    interpreter.set_tensor(0, ["größe", b"a\0"])
    assert interpreter.get_tensor(0).tolist() == ["größe".encode(), b"a\0"]
    with pytest.raises(ValueError, match="STRING"):
        interpreter.set_tensor(0, [1, 2])


@pytest.mark.parametrize(
    "value",
    [X.astype(">f4"), np.repeat(X, 2, axis=1)[:, ::2], [X[0]], np.ma.array(X), X[:, ::-1].copy()[:, ::-1]],
    ids=["big-endian", "strided", "list", "subclass", "reversed"],
)
def test_other_forms_of_an_array(value):
    interpreter = allocated(ours(chain()))
    interpreter.set_tensor(np.int64(0), value)
    assert_same(interpreter.get_tensor(0), X)


def test_keywords_and_copies():
    interpreter = allocated(ours(chain()))
    interpreter.set_tensor(value=X, tensor_index=0)
    interpreter.get_tensor(0)[:] = 0
    assert_same(interpreter.get_tensor(tensor_index=0, subgraph_index=0), X)


MISUSE = {
    "dtype": lambda i: allocated(i).set_tensor(0, X.astype(np.float64)),
    "python floats": lambda i: allocated(i).set_tensor(0, X.tolist()),
    "rank": lambda i: allocated(i).set_tensor(0, X[0]),
    "size": lambda i: allocated(i).set_tensor(0, X[:, :2]),
    "set early": lambda i: i.set_tensor(0, X),
    "get early": lambda i: i.get_tensor(0),
    "view early": lambda i: i.tensor(0)(),
    "invoke early": lambda i: i.invoke(),
    "negative index": lambda i: allocated(i).get_tensor(-1),
    "large index": lambda i: allocated(i).set_tensor(99, X),
    "view index": lambda i: allocated(i).tensor(99)(),
    "text index": lambda i: allocated(i).get_tensor("0"),
    "float index": lambda i: allocated(i).set_tensor(0.0, X),
    "no value": lambda i: allocated(i).set_tensor(0),
    "subgraph": lambda i: allocated(i).get_tensor(0, 5),
    "details subgraph": lambda i: i.get_tensor_details(5),
    "2-D shape": lambda i: i.resize_tensor_input(0, [[1, 3]]),
    "resize index": lambda i: i.resize_tensor_input(99, [1, 3]),
    "strict": lambda i: i.resize_tensor_input(0, [1, 4], strict=True),
    "negative shape": lambda i: (i.resize_tensor_input(0, [-2, 3]), i.allocate_tensors()),
    "incompatible shape": lambda i: (i.resize_tensor_input(0, [1, 4]), i.allocate_tensors()),
    "invoke after resize": lambda i: (allocated(i).resize_tensor_input(0, [2, 3]), i.invoke()),
    "set after resize": lambda i: (allocated(i).resize_tensor_input(0, [2, 3]), i.set_tensor(0, np.vstack([X, X]))),
    "signature key": lambda i: i.get_signature_runner("other"),
    "no inputs": lambda i: i.get_signature_runner()(),
    "input name": lambda i: i.get_signature_runner()(z=X),
    "input dtype": lambda i: i.get_signature_runner()(x=X.astype(np.int32)),
    "positional input": lambda i: i.get_signature_runner()(X),
}


@pytest.mark.parametrize("case", MISUSE)
def test_misuse(case):
    with pytest.raises((ValueError, RuntimeError, TypeError)) as expected:
        MISUSE[case](litert(chain()))
    interpreter = ours(chain())
    with pytest.raises(expected.type):
        MISUSE[case](interpreter)
    interpreter.resize_tensor_input(0, [1, 3])
    assert call(allocated(interpreter), X).tolist() == [[-4, -6, -8]]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"model_content": b""},
        {"model_content": b"x" * 100},
        {"model_content": EXAMPLE.read_bytes()[:3000]},
        {"model_content": "text"},
        {"model_path": 3},
        {"model_path": "missing.tflite"},
        {"model_path": str(EXAMPLE.parent)},
        {"model_path": str(EXAMPLE), "model_content": b"x"},
        *({"model_path": str(EXAMPLE), "num_threads": count} for count in (0, -1, 1.5)),
        {"model_path": str(EXAMPLE), "experimental_op_resolver_type": 1},
        {"model_path": str(EXAMPLE), "experimental_delegates": ["gpu"]},
        {"model_path": str(EXAMPLE), "threads": 2},
    ],
)
def test_bad_construction(arguments):
    with pytest.raises((ValueError, TypeError, AttributeError)) as expected:
        theirs.Interpreter(**arguments)
    with pytest.raises(expected.type):
        mine.Interpreter(**arguments)


def test_signatures_bind_by_name():
    a, b = ours(two_signatures()), litert(two_signatures())
    assert [details["name"] for details in a.get_output_details()] == ["sum", "difference", "product"]
    assert a.get_signature_list()["mix"] == {"inputs": ["a", "b"], "outputs": ["difference", "product", "sum"]}
    runners = [{key: side.get_signature_runner(key) for key in ("mix", "flip")} for side in (a, b)]
    for length in (2, 5, 2, 2):
        values = np.arange(length, dtype=np.float32)
        for key, inputs in [("mix", {"a": values, "b": values**2}), ("flip", {"x": values})]:
            assert_same(*(side[key](**inputs) for side in runners))
            assert_same(*(side[key].get_input_details() for side in runners))
            assert_same(*(side[key].get_output_details() for side in runners))
    with pytest.raises(ValueError, match="exactly 1"):
        a.get_signature_runner()


def test_resized_details():
    sides = [allocated(ours(chain())), allocated(litert(chain()))]
    for side in sides:
        side.resize_tensor_input(0, [4, 3], strict=True)
    assert_same(*(side.get_input_details() for side in sides))
    assert_same(*(allocated(side).get_tensor_details() for side in sides))


def test_variables_carry_over_until_reset():
    sides = [allocated(ours(recurrent())), allocated(litert(recurrent()))]
    for step in range(4):
        np.testing.assert_allclose(*(call(side, X) for side in sides), atol=1e-5)
        for side in sides * (step == 1):
            side.reset_all_variables()


def test_variables_start_again_after_a_resize_but_not_after_an_idle_allocation():
    weights = np.linspace(-0.5, 0.5, 9, dtype=np.float32).reshape(3, 3)
    inputs = [T("float32", [1, 2, 3]), weights, weights.T, weights[0], T("float32", [1, 3], variable=True)]
    model = single("UNIDIRECTIONAL_SEQUENCE_RNN", inputs, T("float32", [1, 2, 3]), fused_activation_function="TANH")
    sides = [ours(model), litert(model)]
    for length in (2, 2, 4, 4, 2):
        for side in sides:
            side.resize_tensor_input(0, [1, length, 3])
        np.testing.assert_allclose(*(call(allocated(side), np.ones((1, length, 3))) for side in sides), atol=1e-5)


@pytest.mark.parametrize(("library", "error"), [("libmissing.so.1", OSError), ("libm.so.6", AttributeError)])
def test_load_delegate(library, error):
    with pytest.raises(error):
        mine.load_delegate(library)
