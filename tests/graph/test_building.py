"""Eager ops, graphs, functions and loops. Each graph must also give our results in LiteRT."""

import inspect
import pickle
import re
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tensorflow_lite import graph as tg
from tests.support import interfaces, litert, ours
from tests.support.graphs import in_litert
from tests.support.replay import run


def assert_gives(graph, inputs, *expected):
    inputs = [np.asarray(value, like.dtype) for value, like in zip(inputs, graph.inputs, strict=True)]
    direct = graph(*inputs)
    for results in (
        direct if isinstance(direct, list) else [direct],
        run(ours(bytes(graph)), [inputs])[0],
        in_litert(graph, *inputs),
    ):
        for found, wanted in zip(results, expected, strict=True):
            assert np.shape(wanted) == tuple(found.shape)
            np.testing.assert_allclose(np.asarray(found), wanted, rtol=1e-5, atol=1e-6)


def here(lines_back=1):
    return re.escape(f"{__file__}:{inspect.currentframe().f_back.f_lineno - lines_back}")


EXPRESSIONS = [
    "a + b", "2 - a", "a * b", "a / b", "1 / b", "a // b", "a % b", "b ** a", "2 ** a", "-a", "abs(a)",
    "a @ m.transpose(b)", "a < b", "a <= 0", "a > b", "a >= b", "a == a", "a != b", "(a > 0) & (b > 1)",
    "(a > 0) | ~(b > 1)", "row + a", "row < a", "a[1]", "a[-1, 2]", "a[:, 1:]", "a[::-1, None]", "a[..., -2]",
    "a[None, ..., None]", "a[[2, 0, 2]]", "a[:, 3:0:-2]", "a[:]", "m.sum(a)", "m.mean(a, 1, keepdims=True)",
    "m.max(a, (0,))", "m.min(a, -1)", "m.prod(b, 0)", "m.argmax(a, 1)", "m.argmin(a, 0)", "m.cumsum(a, 1)",
    "m.clip(a, -0.5, 1)", "m.where(a > 0, a, 7)", "m.where(a > 0, 1, b)", "m.reshape(a, [2, -1])",
    "m.concatenate([a, b], 1)", "m.stack([a, b], -1)", "m.split(a, 2, 1)[1]", "m.tile(a, [2, 1])",
    "m.pad(a, [[1, 0], [2, 1]], 'reflect')", "m.flip(a)", "m.squeeze(m.expand_dims(a, 1), 1)",
    "m.broadcast_to(a, [2, 3, 4])", "m.round(a) + m.floor(a) + m.ceil(a) + m.sign(a)",
    "m.add(a, m.multiply(m.subtract(a, b), m.zeros_like(b) + 2))",
]  # fmt: skip


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_expressions_mean_what_they_do_in_numpy(expression, rng):
    a, b, row = (rng.uniform(low, 2, shape).astype(np.float32) for low, shape in [(-2, (3, 4)), (0.5, (3, 4)), (-1, 4)])

    def evaluate(m, a, b):
        return eval(expression, {"m": m, "a": a, "b": b, "row": row})

    expected = evaluate(np, a, b)
    np.testing.assert_allclose(evaluate(tg, tg.tensor(a), tg.tensor(b)).numpy(), expected, rtol=1e-5, atol=1e-6)
    inputs = [tg.placeholder([3, 4]), tg.placeholder([3, 4])]
    assert evaluate(tg, *inputs).shape == expected.shape
    assert_gives(tg.Graph(inputs, evaluate(tg, *inputs)), [a, b], expected)


def test_values_are_converted_without_loss():
    assert [tg.tensor(value).dtype for value in (1, 1.0, True, np.ones(1), np.ones(1, int))] == [
        "int32",
        "float32",
        "bool",
        "float32",
        "int64",
    ]
    source = np.arange(6, dtype=">f4").reshape(2, 3).T
    value = tg.tensor(source)
    source[:] = 0
    assert pickle.loads(pickle.dumps(value)).numpy().tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (tg.tensor([1, 2]) / 2).numpy().tolist() == [0.5, 1]
    assert tg.tensor(["a", "bc\0"], "string")[[1]].numpy().tolist() == [b"bc\0"]
    assert repr(tg.tensor([1, 2])) == "Tensor([1, 2], int32)"
    with pytest.raises(TypeError, match="expected int32, not float64"):
        tg.tensor([1]) * 0.5
    with pytest.raises(ValueError, match="do not fit in uint8"):
        tg.tensor([256], "uint8")
    with pytest.raises(ValueError, match="more than 8 dimensions"):
        tg.tensor(np.ones([1] * 9))
    with pytest.raises(IndexError, match="out of range"):
        tg.tensor([1])[1]


def test_any_op_by_name():
    values, indices = tg.op("TopK_v2", [3.0, 9.0, 5.0], 2)
    assert (values.numpy().tolist(), indices.numpy().tolist()) == ([9, 5], [1, 2])
    for arguments, options, message in [
        (["NEGG", 1.0], {}, "no op 'NEGG'"),
        (["SOFTMAX", [1.0]], {"beat": 1}, "no attribute 'beat'; it has beta"),
        (["MAX_POOL_2D", 1.0], {"padding": "full"}, "'full' is not one of SAME, VALID"),
        (["MAX_POOL_2D", 1.0], {"stride_h": 1.5}, "stride_h.*integer"),
        (["ADD", 1.0], {}, "has 1 inputs"),
        (["WHILE", 1.0], {}, "needs functions"),
    ]:
        with pytest.raises(ValueError, match=message):
            tg.op(*arguments, **options)


def test_quantized_tensors():
    x = tg.placeholder([4])
    stored = tg.quantize(x, (0.5, 3))
    assert (stored.dtype, tg.flip(stored).quantization) == ("int8", (0.5, 3, 0))
    with pytest.raises(ValueError, match="needs the quantization of its output"):
        stored + stored
    assert_gives(
        tg.Graph(x, tg.dequantize(tg.op("ADD", stored, stored, quantization=(1.0, 0)))),
        [[1, 2.1, -3, 4]],
        [2, 4, -6, 8],
    )


def test_free_dimensions_are_followed():
    x = tg.placeholder([None, None, 20, 3])
    y = tg.conv2d(x, np.ones((5, 3, 3, 3)), strides=2, padding="valid")
    assert y.shape == (None, None, 9, 5)
    assert tg.reshape(tg.mean(y, 1), [tg.shape(y)[0], -1]).shape == (None, 45)
    assert tg.op("WHERE", x > 0).shape is None
    assert tg.concatenate([tg.placeholder([None, 3]), np.ones((7, 2))], 1).dtype == "float32"
    assert_gives(tg.Graph(x, tg.sum(y, [1, 2, 3])), [np.ones((2, 5, 20, 3))], [2 * 9 * 5 * 27] * 2)
    with pytest.raises(ValueError, match="rows of 3 cannot be multiplied by columns of 4"):
        tg.placeholder([None, 3]) @ np.ones((4, 5))
    with pytest.raises(ValueError, match=r"must be float32\[\?, \?, 20, 3\], not float32\[1, 5, 5, 3\]"):
        tg.Graph(x, y)(np.ones((1, 5, 5, 3)))


def test_plans_are_kept_by_shape_and_are_bounded():
    with ThreadPoolExecutor(1) as fresh:

        def counts():
            return [(-tg.tensor(np.ones(size)), tg.cached_plans())[1] for size in [1, 1, 2, 1, *range(3, 5000)]]

        found = fresh.submit(counts).result()
    assert found[:4] == [1, 1, 2, 2] and max(found) <= 2048


def test_rewrites_can_be_switched_off():
    x = tg.placeholder([8, 8])
    graph, value = tg.Graph(x, tg.tanh(x * 2 + 1)), np.eye(8)
    with tg.options(rewrite=False, threads=2):
        assert len(graph.steps(value)) == 3
        plain = graph(value)
    assert len(graph.steps(value)) == 1
    np.testing.assert_array_equal(graph(value), plain)


def test_threads_share_a_graph():
    graph = tg.Graph.load(bytes(interfaces.chain()))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: float(tg.sum(graph(np.full((i, 3), 1.0)))), range(1, 40))) == [
            -12 * i for i in range(1, 40)
        ]


def test_extract_by_name_and_index():
    model = tg.Graph.load(bytes(interfaces.chain()))
    assert_gives(model.extract(outputs=2), [[[1, 2, 3]]], [[2, 3, 4]])
    assert_gives(model.extract(inputs="t2"), [[[1, 2, 3]]], [[-2, -4, -6]])
    assert_gives(
        model.extract(inputs=["x", 1], outputs=["y", "x"]), [[[1, 2, 3]], [0, 0, 1]], [[-2, -4, -8]], [[1, 2, 3]]
    )
    assert model.extract(outputs={"sum": 2}).signatures == {"main": {"inputs": ["x"], "outputs": ["sum"]}}
    assert "3 = NEG(2)  float32[1, 3] 't3'" in model.summary()
    for options, message in [
        ({"inputs": 1}, "need the placeholder 'x'"),
        ({"outputs": "Y"}, r"no tensor 'Y'; the nearest names are \['y'\]"),
        ({"outputs": 99}, "no tensor 99"),
        ({"inputs": [0, "x"]}, "repeats"),
    ]:
        with pytest.raises((ValueError, IndexError), match=message):
            model.extract(**options)


def test_a_cut_through_one_of_several_outputs():
    x = tg.placeholder([2])
    first, second = tg.split(x, 2)
    assert_gives(tg.Graph([x, first], first - second), [[1, 2], [10]], [8])


def test_an_embedding_is_the_tensor_that_litert_computes():
    model, sample = tg.Graph.load(interfaces.EXAMPLE), np.load(interfaces.SAMPLE)
    name = model.operations[-2].inputs[0].name
    whole = litert(interfaces.EXAMPLE.read_bytes(), experimental_preserve_all_tensors=True)
    (scores,) = run(whole, [[sample]])[0]
    front, back = model.extract(outputs=name), model.extract(inputs=name)
    (embedding,) = run(litert(bytes(front)), [[sample]])[0]
    np.testing.assert_array_equal(embedding, whole.get_tensor(model.tensor_names.index(name)))
    np.testing.assert_array_equal(run(litert(bytes(back)), [[embedding]])[0][0], scores)
    np.testing.assert_array_equal(back(front(sample)), model(sample))
    assert front.files == model.files and front.outputs[0].quantization == model.tensor(name).quantization


def test_replacing_weights_and_inputs():
    model = tg.Graph.load(bytes(interfaces.chain()))
    raw = tg.placeholder([None, 3], "uint8", name="raw")
    changed = model.replace({1: [0, 1, 2], "x": tg.cast(raw, float) / 2})
    assert changed.signatures == {"main": {"inputs": ["raw"], "outputs": ["y"]}}
    assert_gives(changed, [[[2, 2, 2]]], [[-2, -4, -6]])
    assert_gives(model, [[[1, 1, 1]]], [[-4, -4, -4]])
    assert_gives(model.replace({"x": model.inputs[0] * 2}), [[[1, 1, 1]]], [[-6, -6, -6]])
    with pytest.raises(ValueError, match=r"must be float32\[3\], not float32\[2\]"):
        model.replace({1: [0, 1]})


@pytest.mark.parametrize("use", [tg.Graph.__call__, tg.Graph.call])
def test_composition_at_other_shapes(use):
    model, x = tg.Graph.load(bytes(interfaces.chain())), tg.placeholder([2, 2, 3])
    twice = tg.Graph(x, [use(model, use(model, x)), use(model, x=x[0])])
    assert twice.outputs[0].shape == (2, 2, 3)
    assert_gives(twice, [np.zeros((2, 2, 3))], np.full((2, 2, 3), 2), np.full((2, 3), -2))


@pytest.mark.parametrize("make", [interfaces.accumulator, interfaces.recurrent])
def test_state_survives_cutting_and_composition(make):
    model = tg.Graph.load(bytes(make()))
    x = tg.placeholder(model.inputs[0].shape)
    feeds = [[np.full(x.shape, value, np.float32)] for value in (1, 2, 3)]
    expected = run(litert(bytes(make())), feeds)
    for graph in (model.extract(), model.replace({}), tg.Graph(x, model(-(-x))).extract()):  # noqa: B002
        np.testing.assert_allclose(run(litert(bytes(graph)), feeds), expected, rtol=1e-5)
        np.testing.assert_allclose([[graph(*feed)] for feed in feeds], expected, rtol=1e-5)


def test_state_is_never_lost_or_shared_silently():
    first, second = (tg.Graph.load(bytes(interfaces.accumulator())) for _ in range(2))
    with pytest.raises(ValueError, match="would lose the ops that update it"):
        tg.Graph(first.inputs, -first.outputs[0])
    x = tg.placeholder([1])
    with pytest.raises(ValueError, match="both have the variable '/total'"):
        bytes(tg.Graph(x, second(first(x))))


def test_functions_are_traced_once_for_each_shape():
    traces = []

    @tg.function
    def affine(x, layer, flip=False):
        traces.append(x.shape)
        y = x * layer["scale"] + layer["shift"]
        return {"y": -y if flip else y, "nothing": None}

    results = [
        affine(np.ones(size), {"scale": scale, "shift": 1.0})["y"] for size, scale in [(2, 2.0), (2, 3.0), (1, 4.0)]
    ]
    assert [each.numpy().tolist() for each in results] == [[3, 3], [4, 4], [5]] and traces == [(2,), (1,)]
    assert float(affine(np.ones(1), {"shift": 1.0, "scale": 4.0}, flip=True)["y"]) == -5
    graph = affine.graph(tg.placeholder([None]), {"scale": 0.0, "shift": 0.0})
    assert graph.signatures == {"serving_default": {"inputs": ["x", "layer_scale", "layer_shift"], "outputs": ["y"]}}
    assert_gives(graph, [[1, 2, 3], 2, 1], [3, 5, 7])


def test_calls_and_signatures_are_subgraphs():
    weights = np.arange(10_000.0)
    inner = tg.function(lambda v: (v * tg.sum(weights * v[0]), v, 1.0))
    outer = tg.function(lambda v: inner(inner(v)[1])[0] + x)
    x = tg.placeholder([2], name="x")
    graph = tg.Graph(x, {"y": outer(x + 1), "one": inner(x)[2]})
    assert [node.op for node in graph.operations] == ["ADD", "STABLEHLO_COMPOSITE", "STABLEHLO_COMPOSITE"]
    assert_gives(graph, [[0, 1]], [weights.sum(), 2 * weights.sum() + 1], 1)

    model = tg.Graph(x, {"y": tg.sum(x[0] * tg.tensor(weights))})
    model.add_signature("twice", tg.Graph(x, {"z": model.call(x) * 2}))
    assert len(bytes(model)) < 1.2 * weights.size * 4
    interpreter = litert(bytes(model), "AUTO")
    for key, name, factor in [("twice", "z", 2), ("serving_default", "y", 1), ("twice", "z", 2)]:
        assert interpreter.get_signature_runner(key)(x=np.ones(2, np.float32))[name] == pytest.approx(
            factor * weights.sum()
        )
    loaded = tg.Graph.load(bytes(model))
    assert float(loaded.signature("twice")([1, 1])) == pytest.approx(2 * weights.sum())
    loaded.remove_signature("twice")
    assert litert(bytes(loaded)).num_subgraphs() == 1


def fibonacci(count):
    return tg.while_loop(lambda i, pair: i < count, lambda i, pair: (i + 1, [pair[1], pair[0] + pair[1]]), (0, [0, 1]))[
        1
    ][0]


def test_loops_and_branches():
    assert int(fibonacci(10)) == 55
    n = tg.placeholder([], int)
    assert_gives(tg.Graph(n, fibonacci(n)), [10], 55)
    assert_gives(tg.Graph(n, fibonacci(n)), [0], 0)

    def collatz(value, steps):
        return tg.cond(value % 2 == 0, lambda: value // 2, lambda: 3 * value + 1), steps + 1

    assert_gives(tg.Graph(n, tg.while_loop(lambda value, _: value > 1, collatz, (n, 0))[1]), [27], 111)
    nested = tg.while_loop(
        lambda i, total: i <= n, lambda i, total: (i + 1, total + tg.function(fibonacci)(i)), (0, 0)
    )[1]
    assert_gives(tg.Graph(n, nested), [5], 12)

    x = tg.placeholder([1])
    (grown,) = tg.while_loop(lambda v: tg.shape(v)[0] < n, lambda v: tg.concatenate([v, v * 2]), [x])
    assert_gives(tg.Graph([x, n], grown), [[1], 3], [1, 2, 2, 4])
    assert_gives(tg.Graph(n, tg.cond(n < 2, lambda: tg.gather([5, 6], n), lambda: -1)), [7], -1)
    with pytest.raises(ValueError, match="must be one bool"):
        tg.while_loop(lambda v: v + 1, lambda v: v, [n])
    with pytest.raises(TypeError, match="use cond"):
        bool(n > 0)


def test_an_endless_loop_can_be_interrupted():
    def interrupt(*_):
        raise KeyboardInterrupt

    graph, earlier = tg.Graph.load(bytes(interfaces.countdown())), signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    with pytest.raises(KeyboardInterrupt):
        graph([np.inf])
    signal.signal(signal.SIGALRM, earlier)
    assert float(graph([3.0])) == 0


def test_errors_show_the_line_that_made_the_node():
    x, index = tg.placeholder([3]), tg.placeholder([], int)
    pick = tg.Graph([x, index], tg.gather(x, index))
    made = here()
    inlined = tg.Graph([x, index], pick(x, index))
    used = here()
    called = tg.Graph([x, index], tg.while_loop(lambda v: v < x[0], lambda v: pick.call(x, index), [0.0])[0])
    looped = here()
    for graph, message in [
        (pick, made),
        (inlined, f"{made}, called from {used}"),
        (called, f"WHILE.*{looped}.*GATHER.*{made}"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            graph([1, 2, 3], 5)
    with pytest.raises(ValueError, match=here(-1)):
        x + np.ones(2)
    with pytest.raises(ValueError, match=rf"the model, node 0, called from {here(-1)}"):
        tg.Graph.load(bytes(interfaces.chain()))(tg.placeholder([2]))


def test_branches_must_leave_out_the_same_results():
    x = tg.placeholder([])
    with pytest.raises(ValueError, match="same structure"):
        tg.cond(x > 0, lambda: (x, None), lambda: (None, x))


def test_replacements_that_share_their_work_share_one_input():
    a, b, x = (tg.placeholder([], name=name) for name in "abx")
    graph = tg.Graph([a, b], a - b)
    assert graph.tensor("a").name == "a"
    doubled = x * 2
    joined = graph.replace({"a": doubled + 1, "b": doubled * doubled})
    assert len(joined.inputs) == 1 and float(joined(x=3.0)) == 7 - 36
