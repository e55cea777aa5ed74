"""Which steps go to the device, and that the rest of the interpreter works around them."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.support import Model, T, litert, single
from tests.support.gpu import assert_close, check_on, check_whole, delegated, placement
from tests.support.gpu_cases import convolve, residual_block, x
from tests.support.replay import run


def test_branches_share_their_trips_to_the_device(kind):
    model, source = Model(), x(3, 8)
    branches = [model.op("TANH", [model.op("CUMSUM", [model.op(op, [source]), 1])]) for op in ("EXP", "SIN")]
    model.op("ADD", branches)
    assert check_on(kind, model) == ["EXP+SIN", "cumsum", "cumsum", "TANH+TANH+ADD"]


def test_other_types_stay_on_the_cpu(kind):
    model = Model()
    stored = T("int8", [2, 9], (0.05, 3))
    real = model.op("DEQUANTIZE", [model.op("ADD", [stored, stored])], x())
    model.op("ARG_MAX", [model.op("EXP", [real]), 1], T("int32"), output_type=2)
    steps = check_on(kind, model)
    assert [step for step in steps if step.isupper()] == ["EXP"]
    assert check_on(kind, single("ADD", [T("int32", [4]), T("int32", [4])])) == ["add"]


def test_constants_are_folded_and_half_weights_widened(rng, kind):
    model = Model()
    weights = model.op("DEQUANTIZE", [T("float16", [4, 6]).filled(rng)], x(4, 6))
    bias = model.op("SOFTMAX", [model.op("MEAN", [x(3, 4).filled(rng), [0]])], beta=1.0)
    model.op("FULLY_CONNECTED", [x(2, 6), weights, bias])
    assert check_on(kind, model) == ["FULLY_CONNECTED"]


def test_weights_that_are_inputs(kind):
    model = single("CONV_2D", [x(1, 5, 5, 6), x(4, 3, 3, 6), x(4)], padding="SAME", stride_h=1, stride_w=1)
    assert check_on(kind, model) == [{"cuda": "CONV_2D", "tensorrt": "conv_2d"}[kind]]


def test_empty_tensors_stay_on_the_cpu(kind):
    model = Model()
    model.op("EXP", [model.op("CONCATENATION", [model.op("NEG", [x(2, 0)]), x(2, 3)], axis=1)])
    assert check_on(kind, model)[-1].endswith("EXP")


def test_shapes_that_depend_on_data(kind):
    model, source = Model(), x(12)
    chosen = model.op("WHERE", [model.op("GREATER", [model.op("SIN", [source]), 0.0], T("bool"))], T("int64"))
    model.op("EXP", [model.op("GATHER", [source, chosen])])
    rng = np.random.default_rng(1)
    steps = check_on(kind, model, [[source.sample(rng)] for _ in range(5)])
    assert steps[0] == "SIN" and steps[-1] == "EXP"


def test_the_body_of_a_loop(kind):
    def arguments():
        return [T("int32", [], feed=0), x(2, 5)]

    condition = Model(arguments())
    condition.op("LESS", [condition.inputs[0], 3], T("bool"))
    body = Model(arguments())
    body.op("ADD", [body.inputs[0], 1])
    body.op("TANH", [body.op("MUL", [body.inputs[1], 1.5])], x(2, 5))
    model = single("WHILE", arguments(), arguments(), cond_subgraph_index=condition, body_subgraph_index=body)
    check_on(kind, model)


def test_state_is_read_and_written_in_order(kind):
    setup = Model([], [])
    setup.op("ASSIGN_VARIABLE", [setup.op("VAR_HANDLE", [], T("resource"), shared_name="v"), np.ones(4, "f")], [])
    model = Model()
    model.op("CALL_ONCE", [], [], init_subgraph_index=setup)
    handle = model.op("VAR_HANDLE", [], T("resource"), shared_name="v")
    before = model.op("READ_VARIABLE", [handle], x(4))
    model.op("ASSIGN_VARIABLE", [handle, model.op("ADD", [before, x(4)])], [])
    model.op("SUB", [model.op("SQUARE", [model.op("READ_VARIABLE", [handle], x(4))]), before])
    rng = np.random.default_rng(0)
    steps = check_on(kind, model, [[x(4).sample(rng)] for _ in range(4)])
    assert [step for step in steps if step.isupper()] == ["ADD", "SQUARE+SUB"]


def test_resizing_plans_again(rng, kind):
    model = Model()
    convolve(model, rng, x(1, 4, 4, 5), 5, 3, 3)
    check_whole(kind, model, feeds=[[x(*shape, 5).sample(rng)] for shape in [(1, 4, 4), (2, 7, 3), (1, 4, 4)]])


def test_intermediate_tensors_have_their_true_values(rng, kind):
    model = residual_block(rng)
    feeds = [[model.inputs[0].sample(rng)]]
    mine, theirs = delegated(model, kind), litert(model, experimental_preserve_all_tensors=True)
    assert_close(run(mine, feeds), run(theirs, feeds))
    written = [model.tensors().index(node.outputs[0]) for node in model.nodes[:4]]
    assert_close([list(map(mine.get_tensor, written))], [list(map(theirs.get_tensor, written))])


def test_it_applies_without_the_cpu_rewrites(rng, kind):
    interpreter = delegated(single("EXP", [x(4)]), kind, experimental_disable_delegate_node_fusion=True)
    interpreter.allocate_tensors()
    assert placement(interpreter, kind) == ["EXP"]


def test_clones_and_pickles_keep_the_delegate_and_run_at_once(rng, kind):
    model = residual_block(rng)
    feeds = [[model.inputs[0].sample(rng)] for _ in range(5)]
    original = delegated(model, kind)
    copies = [original.clone(), original.clone(), pickle.loads(pickle.dumps(original))]
    del original
    with ThreadPoolExecutor(3) as pool:
        for history in pool.map(lambda copy: run(copy, feeds), copies):
            assert_close(history, run(litert(model), feeds))
    assert all(placement(copy, kind)[0].isupper() for copy in copies)
