"""Each case draws a function and its arguments. Its gradients must match finite differences, however they are made."""

import numpy as np
import pytest

from tensorflow_lite import graph as tg
from tests.support.gradient_cases import CASES
from tests.support.graphs import in_litert, ops_of
from tools.selection.pairs import gradient_needs

DRAWS = 3


def by_tape(function, arrays, weights):
    tensors = [tg.tensor(array) for array in arrays]
    with tg.GradientTape(tensors) as tape:
        result = function(*tensors)
    return [gradient.numpy() for gradient in tape.gradient(result, tensors, weights)]


def gradient_graph(function, shapes):
    inputs = [tg.placeholder(shape) for shape in shapes]
    result = function(*inputs)
    weights = tg.placeholder(result.shape)
    return tg.Graph([*inputs, weights], tg.gradients(result, inputs, weights)), tg.Graph(inputs, result)


def as_list(results):
    return [each.numpy() for each in (results if isinstance(results, list) else [results])]


def assert_close(found, expected, tolerance):
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.shape == theirs.shape
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance * max(1, np.abs(theirs).max(initial=0)))


def assert_matches_differences(function, arrays, weights, gradients, rng):
    """Element by element, except where the two one-sided slopes show a corner within the step."""
    step, checked = 2**-7, 0

    def value(position, index, shift):
        moved = [array.copy() for array in arrays]
        moved[position].flat[index] += shift
        return np.sum(function(*map(tg.tensor, moved)).numpy().astype(np.float64) * weights)

    centre = value(0, 0, 0)
    chosen = [(i, j) for i, array in enumerate(arrays) for j in rng.permutation(array.size)[:24]]
    for position, index in chosen:
        slopes = [(value(position, index, shift) - centre) / shift for shift in (step, -step, step / 2, -step / 2)]
        wide, narrow = np.mean(slopes[:2]), np.mean(slopes[2:])
        scale = max(1, float(np.abs(gradients[position]).max()))
        if max(abs(wide - narrow), abs((slopes[0] - slopes[1]) - 2 * (slopes[2] - slopes[3]))) > 1e-3 * scale:
            continue
        assert gradients[position].flat[index] == pytest.approx(wide, abs=4e-3 * scale), (position, index)
        checked += 1
    assert checked >= 0.6 * len(chosen)


@pytest.mark.parametrize("name", CASES)
def test_gradient(name, rng):
    for _ in range(DRAWS):
        case = CASES[name](rng)
        function, arrays = case.ours, case.arrays
        weights = np.asarray(rng.uniform(-1, 1, function(*map(tg.tensor, arrays)).shape), np.float32)
        expected = by_tape(function, arrays, weights)
        assert_matches_differences(function, arrays, weights, expected, rng)

        graph, forward = gradient_graph(function, [array.shape for array in arrays])
        assert_close(as_list(graph(*arrays, weights)), expected, 1e-5)
        assert_close(in_litert(graph, *arrays, weights), expected, 1e-4)
        assert ops_of(graph) <= ops_of(forward) | gradient_needs(ops_of(forward))

        if case.batched:
            free = [[None, *array.shape[1:]] if i in case.batched else array.shape for i, array in enumerate(arrays)]
            graph, forward = gradient_graph(function, free)
            assert_close(as_list(graph(*arrays, weights)), expected, 1e-5)
            assert_close(in_litert(graph, *arrays, weights), expected, 1e-4)
            assert ops_of(graph) <= ops_of(forward) | gradient_needs(ops_of(forward))


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_gradient_matches_tensorflows(name, rng):
    import tensorflow as tf

    for _ in range(4 * DRAWS):
        case = CASES[name](rng)
        tensors = [tf.constant(array) for array in case.arrays]
        with tf.GradientTape() as tape:
            tape.watch(tensors)
            result = case.theirs(tf, *tensors)
        assert_close([case.ours(*map(tg.tensor, case.arrays)).numpy()], [result.numpy()], 1e-4)
        weights = np.asarray(rng.uniform(-1, 1, result.shape), np.float32)
        expected = tape.gradient(result, tensors, tf.constant(weights), tf.UnconnectedGradients.ZERO)
        expected = [tf.convert_to_tensor(each).numpy() for each in expected]
        assert_close(by_tape(case.ours, case.arrays, weights), expected, 1e-4)


@pytest.mark.parametrize(
    ("function", "values", "expected"),
    [
        (tg.relu, [0.0], [0.0]),
        (tg.relu6, [0.0, 6.0], [0.0, 0.0]),
        (tg.abs, [0.0], [0.0]),
        (tg.gelu, [0.0, -20.0, 20.0], [0.5, 0.0, 1.0]),
        (tg.max, [3.0, 1.0, 3.0], [0.5, 0.0, 0.5]),
        (tg.prod, [2.0, 0.0, 5.0], [0.0, 10.0, 0.0]),
        (tg.prod, [0.0, 0.0, 5.0], [0.0, 0.0, 0.0]),
        (lambda x: tg.maximum(x[0], x[1]), [1.0, 1.0], [1.0, 0.0]),
        (lambda x: tg.max_pool2d(tg.reshape(x, [1, 2, 2, 1]), 2), [1.0, 2.0, 2.0, 2.0], [0.0, 1.0, 0.0, 0.0]),
        (tg.l2_normalize, [0.0, 0.0], [1e6, 1e6]),
        (lambda x: x * tg.stop_gradient(x), [3.0], [3.0]),
        (lambda x: x * tg.cast(tg.argmax(x, 0), float), [1.0, 2.0], [1.0, 1.0]),
    ],
)
def test_corners_and_ties(function, values, expected):
    (gradient,) = by_tape(function, [np.float32(values)], None)
    np.testing.assert_allclose(gradient, expected, rtol=1e-5, atol=1e-6)


def test_a_free_dimension_may_turn_out_to_broadcast(rng):
    graph, _ = gradient_graph(lambda a, b: a * b, [[None, None], [None]])
    for shapes in [((3, 4), (4,)), ((3, 4), (1,)), ((3, 1), (5,)), ((1, 1), (1,))]:
        arrays = [rng.normal(size=shape).astype(np.float32) for shape in shapes]
        weights = np.ones(np.broadcast_shapes(*shapes), np.float32)
        expected = by_tape(lambda a, b: a * b, arrays, weights)
        assert_close(as_list(graph(*arrays, weights)), expected, 1e-5)
        assert_close(in_litert(graph, *arrays, weights), expected, 1e-5)


def test_second_derivatives():
    x = tg.placeholder([])
    assert float(tg.Graph(x, tg.gradients(tg.gradients(tg.sin(x) * x, x), x))(1.0)) == pytest.approx(
        2 * np.cos(1) - np.sin(1)
    )
    x = tg.tensor(2.0)
    with tg.GradientTape(x) as outer:
        with tg.GradientTape(x) as inner:
            y = x * x * x
        slope = inner.gradient(y, x)
    assert (float(slope), float(outer.gradient(slope, x))) == (12, 12)


def test_results_have_the_structure_of_the_sources():
    a, b, unused = tg.tensor(2.0), tg.tensor(3.0), tg.tensor(4.0)
    with tg.GradientTape({"a": a, "rest": [b, unused]}) as tape:
        y = a * b
    found = tape.gradient(y, {"a": a, "rest": [b, unused]})
    assert (float(found["a"]), float(found["rest"][0]), found["rest"][1]) == (3, 2, None)
    with pytest.raises(ValueError, match="did not watch"):
        tape.gradient(y, tg.tensor(1.0))


def test_gradients_pass_through_calls():
    a, b = tg.placeholder([]), tg.placeholder([])
    product = tg.Graph([a, b], a * tg.exp(b))
    x = tg.placeholder([])
    assert float(tg.Graph(x, tg.gradients(product.call(x, x), x))(1.0)) == pytest.approx(2 * np.e)
    x = tg.tensor(1.0)
    with tg.GradientTape(x) as tape:
        y = product(x, x)
    assert float(tape.gradient(y, x)) == pytest.approx(2 * np.e)


def test_gradients_reach_what_a_function_captures():
    w, x = tg.constant(3.0), tg.placeholder([])
    scale = tg.function(lambda value: value * w)
    assert float(tg.Graph(x, tg.gradients(scale(x), w))(5.0)) == 5
    with pytest.raises(ValueError, match="lies within the function"):
        tg.gradients(tg.Graph(x, x * w).call(x), w)
    with pytest.raises(ValueError, match="does not follow an eager value"):
        tg.gradients(x * x, tg.tensor(1.0))


def test_an_op_without_a_gradient_is_named_with_its_line():
    x = tg.placeholder([1, 2, 2, 4])
    y = tg.op("LOCAL_RESPONSE_NORMALIZATION", x, radius=1, bias=1, alpha=1, beta=0.5)
    with pytest.raises(ValueError, match=rf"LOCAL_RESPONSE_NORMALIZATION at {y.source}: it has no gradient"):
        tg.gradients(y, x)
    with pytest.raises(ValueError, match=r"DEQUANTIZE at .*: it has no gradient"):
        tg.gradients(tg.dequantize(tg.quantize(x, (0.1, 0))), x)
    with pytest.raises(ValueError, match=r"WHILE at .*: it has no gradient"):
        tg.gradients(tg.while_loop(lambda i, v: i < 3, lambda i, v: (i + 1, v * v), (0, x))[1], x)


def test_a_registered_gradient_sees_the_forward_op():
    @tg.register_gradient("fake_quant")
    def straight_through(node, gradient):
        assert node.outputs[0].shape == node.inputs[0].shape
        return tg.where(abs(node.inputs[0]) <= node.attributes["max"], gradient, 0.0)

    (gradient,) = by_tape(lambda x: tg.op("FAKE_QUANT", x, min=-1, max=1, num_bits=8), [np.float32([0.3, 2])], None)
    assert gradient.tolist() == [1, 0]

    tg.register_gradient("Mine")(lambda node, gradient: 1 / 0)
    x = tg.placeholder([2])
    y = tg.op("Mine", x, dtype=float, custom_options=b"")
    with pytest.raises(ZeroDivisionError):
        tg.gradients(y, x)


def test_a_loaded_network_by_its_input_and_weights(extra_models, rng):
    model = tg.Graph.load(extra_models / "mlperf_resnet8_cifar10_f32.tflite")
    logits = model.operations[-1].inputs[0]
    weights = next(node for node in model.operations if node.op == "CONV_2D").inputs[1]
    sources = [model.inputs[0], weights]
    forward = model.extract(sources, tg.mean(logits * logits))
    backward = model.extract(sources, tg.gradients(forward.outputs, sources))
    arrays = [rng.uniform(0, 255, (2, 32, 32, 3)).astype(np.float32), weights.numpy()]
    found = as_list(backward(*arrays))
    assert_close(in_litert(backward, *arrays), found, 2e-3)
    for position, gradient in enumerate(found):
        direction = gradient / np.linalg.norm(gradient) * 2e-4 * np.linalg.norm(arrays[position])
        ends = [
            [array + sign * direction if i == position else array for i, array in enumerate(arrays)] for sign in (1, -1)
        ]
        assert (float(forward(*ends[0])) - float(forward(*ends[1]))) / 2 == pytest.approx(
            np.sum(gradient * direction), rel=0.05
        )
