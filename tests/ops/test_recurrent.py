import itertools

import numpy as np
import pytest

from tests.support import T, check, covers, quantize, refused, single

SIZES = [1, 5, 16, 20, 37, 70]
ACTIVATIONS = ["TANH", "TANH", "RELU", "RELU6", "RELU_N1_TO_1", "NONE"]  # with NONE, LiteRT's LSTM reads stale memory


def coin(rng):
    return bool(rng.random() < 0.5)


def weights(rng, dtype, *shape):
    real = (rng.uniform(-1.5, 1.5, shape) / np.sqrt(shape[-1] if len(shape) > 1 else 4)).astype(np.float32)
    return T.constant(real) if dtype == "float32" else quantize(real, "int8" if dtype == "dynamic" else dtype)


def state(*shape, dtype="float32", quant=None):
    return T(dtype, shape, quant, variable=True)


def sequence(rng, op, time_major):
    """The batch size, and the shape of the input without its last axis."""
    batch, times = int(rng.integers(1, 4)), int(rng.integers(1, 6))
    return batch, [batch] if "SEQUENCE" not in op else [times, batch] if time_major else [batch, times]


def check_floats(model, dtype):
    # A last-place difference can flip the rounding of a quantized row, which moves the sums by a part in a thousand.
    check(model, calls=3, rtol=2e-5 if dtype == "float32" else 5e-3)


def lstm_weights(rng, dtype, inputs, cells, coupled, peepholes, projected, width=None):
    """The 17 tensors of one direction, and the width of its output."""
    # LiteRT overruns its own scratch memory when a projection widens.
    width = min(width or int(rng.choice(SIZES)), cells) if projected else cells
    integer = dtype == "int8"
    if integer and peepholes:  # LiteRT would apply only as many of them as there are outputs
        width = cells

    def gates(make, count=4):
        return [None if coupled and gate == 0 else make() for gate in range(count)]

    def bias(size):
        return (
            T.constant(rng.integers(-3000, 3000, size, np.int32), (1e-4, 0))
            if integer
            else weights(rng, "float32", size)
        )

    return [
        *gates(lambda: weights(rng, dtype, cells, inputs)),
        *gates(lambda: weights(rng, dtype, cells, width)),
        *gates(lambda: weights(rng, "int16" if integer else dtype, cells) if peepholes else None, 3),
        *gates(lambda: bias(cells)),
        weights(rng, dtype, width, cells) if projected else None,
        bias(width) if projected and coin(rng) else None,
    ], width


def lstm(rng, op, dtype, coupled=False, peepholes=False, projected=False, normalized=False, activation="TANH"):
    options = {"time_major": coin(rng)} if "SEQUENCE" in op else {}
    batch, outer = sequence(rng, op, options.get("time_major"))
    inputs, cells = int(rng.choice(SIZES)), int(rng.choice(SIZES[normalized:]))
    tensors, width = lstm_weights(rng, dtype, inputs, cells, coupled, peepholes, projected)
    norms = [weights(rng, "int16" if dtype == "int8" else "float32", cells) if normalized else None for _ in range(4)]
    norms[0] = None if coupled else norms[0]
    options |= {"cell_clip": rng.choice([0, 0.7, 10]), "proj_clip": rng.choice([0, 0.3])}
    if dtype == "int8":
        x = T(dtype, [*outer, inputs], (0.03, int(rng.integers(-128, 128))))
        hidden, quant = ((rng.uniform(0.004, 0.008), int(rng.integers(-10, 10))) for _ in range(2))
        quant = quant if projected else hidden
        states = [state(batch, width, dtype=dtype, quant=quant)]
        states += [state(batch, cells, dtype="int16", quant=(2.0 ** rng.integers(-15, -8), 0))]
        options["intermediates"] = [
            *(T("int16", [0], (rng.uniform(3e-4, 1e-3), 0)) for _ in range(4)),
            T(dtype, [0], hidden),
        ]
    else:
        x, states = T("float32", [*outer, inputs]), [state(batch, width), state(batch, cells)]
        options["asymmetric_quantize_inputs"] = coin(rng)
    return single(op, [x, *tensors, *states, *norms], states[0].like(), fused_activation_function=activation, **options)


@covers("LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM", without=["uint8"])
def test_lstm(rng, op, dtype):
    for features in itertools.product((False, True), repeat=4):
        if dtype == "int8":
            check(lstm(rng, op, dtype, *features), calls=4, exact=True)
        else:
            check_floats(lstm(rng, op, dtype, *features, activation=str(rng.choice(ACTIVATIONS[:-1]))), dtype)


@pytest.mark.parametrize("dtype", ["float32", "dynamic", "int8"])
def test_lstm_whose_weights_are_inputs(rng, dtype):
    model = lstm(rng, "UNIDIRECTIONAL_SEQUENCE_LSTM", dtype, peepholes=True, projected=True)
    # LiteRT sums the int8 matrices before they are set, so it answers for the same weights as constants.
    constants = [tensor for tensor in model.nodes[0].inputs if tensor and tensor.data is not None]
    x = model.inputs[0].sample(rng)
    expected = check(model, feeds=[[x]], rtol=5e-3)
    feed = [x, *(tensor.data for tensor in constants)]
    for tensor in constants:
        tensor.data = None
    check(model, feeds=[feed], expected=lambda *_: expected, rtol=5e-3, steps=0)


def test_lstm_with_diagonal_recurrent_weights(rng):
    model = lstm(rng, "UNIDIRECTIONAL_SEQUENCE_LSTM", "float32")
    node = model.nodes[0]
    node.inputs[5:9] = [weights(rng, "float32", node.inputs[1].shape[0]) for _ in range(4)]
    node.options["diagonal_recurrent_tensors"] = True
    check_floats(model, "float32")


def test_lstm_refuses_what_does_not_fit(rng):
    for position, tensor, message in [
        (2, None, "lacks its weights"),
        (7, weights(rng, "float32", 3, 3), "input 7 must be"),
        (14, None, "input 14 is absent"),
        (18, T("float32", [1, 1]), "must be a variable"),
        (19, state(1, 999), "this batch needs"),
    ]:
        model = lstm(rng, "LSTM", "float32")
        model.nodes[0].inputs[position] = tensor
        refused(model, message)


@covers("LSTM", types=["float32", "uint8"])
@pytest.mark.parametrize("cells", SIZES)
def test_basic_lstm(rng, dtype, cells):
    batch, inputs = 2, int(rng.choice(SIZES))
    matrix = weights(rng, dtype, 4 * cells, inputs + cells)
    if dtype == "uint8":
        byte, memory, gates = T(dtype, quant=(2**-7, 128)), T("int16", quant=(2**-11, 0)), T("int16", quant=(2**-12, 0))
        bias = T.constant(rng.integers(-9000, 9000, 4 * cells, np.int32), (matrix.quant.scale / 32, 0))
    else:
        byte = memory = gates = T(dtype)
        bias = weights(rng, dtype, 4 * cells)
    tensors = [byte.like([batch, inputs]), byte.like([batch, cells]), matrix, bias, memory.like([batch, cells])]
    outputs = [byte.like(), memory.like(), byte.like(), gates.like()]
    model = single("LSTM", tensors, outputs, kernel_type="BASIC", fused_activation_function="TANH")
    check(model, calls=2, steps=0)
    model.given_inputs = tensors[:1]
    tensors[1].variable = tensors[4].variable = True
    check(model, calls=3, steps=0)


def both_directions(rng, op, dtype, second):
    """The options, the input, the auxiliary input, the backward direction's input width, and the outputs."""
    options = {"time_major": coin(rng), "merge_outputs": coin(rng), "asymmetric_quantize_inputs": coin(rng)}
    # In batch-major order LiteRT's LSTM misplaces merged states, and its RNN ignores the backward direction's input.
    options["time_major"] |= options["merge_outputs"] if "LSTM" in op else second == "for the backward direction"
    batch, outer = sequence(rng, op, options["time_major"])
    if "RNN" in op and dtype == "dynamic" and options["time_major"]:
        outer[0] = 1  # LiteRT runs such a sequence once for each of its steps
    x = T("float32", [*outer, rng.choice(SIZES)])
    other = x.like(x.shape) if second else None
    return options, batch, x, other, [T("float32") for _ in range(2 - options["merge_outputs"])]


@covers("BIDIRECTIONAL_SEQUENCE_LSTM")
@pytest.mark.parametrize("second", [None, "with weights", "for the backward direction"])
def test_bidirectional_lstm(rng, op, dtype, second):
    for coupled, peepholes, projected in itertools.product((False, True), repeat=3):
        options, batch, x, other, outputs = both_directions(rng, op, dtype, second)
        tensors, states, extra = [], [], []
        cells, width = int(rng.choice(SIZES)), None
        for _ in range(2):
            direction, width = lstm_weights(rng, dtype, x.shape[2], cells, coupled, peepholes, projected, width)
            tensors += direction
            states += [state(batch, width), state(batch, cells)]
            extra += [
                gate and weights(rng, dtype, *gate.shape) if second == "with weights" else None
                for gate in direction[:4]
            ]
        inputs = [x, *tensors, *states, other, *extra]
        check_floats(single(op, inputs, outputs, fused_activation_function="TANH", cell_clip=0.9, **options), dtype)


def rnn_weights(rng, dtype, batch, inputs, units):
    matrices = [weights(rng, dtype, units, inputs), weights(rng, dtype, units, units)]
    return [*matrices, weights(rng, "float32", units), state(batch, units)]


@covers("RNN", "UNIDIRECTIONAL_SEQUENCE_RNN")
def test_rnn(rng, op, dtype):
    for units, activation in zip(SIZES, [*ACTIVATIONS[1:], "SIGN_BIT"], strict=True):
        options = {"time_major": coin(rng)} if "SEQUENCE" in op else {}
        batch, outer = sequence(rng, op, options.get("time_major"))
        x = T("float32", [*outer, rng.choice(SIZES)])
        options |= {"fused_activation_function": activation, "asymmetric_quantize_inputs": coin(rng)}
        check_floats(single(op, [x, *rnn_weights(rng, dtype, batch, x.shape[-1], units)], **options), dtype)


@covers("BIDIRECTIONAL_SEQUENCE_RNN")
@pytest.mark.parametrize("second", [None, "with weights", "for the backward direction"])
def test_bidirectional_rnn(rng, op, dtype, second):
    for sizes in zip(SIZES, reversed(SIZES), strict=True):
        options, batch, x, other, outputs = both_directions(rng, op, dtype, second)
        tensors = [tensor for units in sizes for tensor in rnn_weights(rng, dtype, batch, x.shape[2], units)]
        extra = [weights(rng, dtype, units, x.shape[2]) if second == "with weights" else None for units in sizes]
        check_floats(
            single(op, [x, *tensors, other, *extra], outputs, fused_activation_function="TANH", **options), dtype
        )


@covers("SVDF")
def test_svdf(rng, dtype):
    for units, rank in itertools.product(SIZES, (1, 3)):
        batch, inputs, memory = int(rng.integers(1, 4)), int(rng.choice(SIZES)), int(rng.choice([1, 4, 8, 19]))
        filters = units * rank
        features = weights(rng, dtype, filters, inputs)
        if dtype == "int8":
            x = T(dtype, [batch, inputs], (0.02, int(rng.integers(-128, 128))))
            time, bias = weights(rng, "int16", filters, memory), rng.integers(-(10**6), 10**6, units, np.int32)
            tensors = [x, features, time, bias, state(batch, filters * memory, dtype="int16", quant=(2e-3, 0))]
            model = single("SVDF", tensors, T(dtype, quant=(0.05, -20)), rank=rank, fused_activation_function="RELU")
            check(model, calls=memory + 1, exact=True)
        else:
            time, bias = weights(rng, dtype, filters, memory), weights(rng, "float32", units) if coin(rng) else None
            tensors = [T("float32", [batch, inputs]), features, time, bias, state(batch, filters * memory)]
            options = {
                "fused_activation_function": str(rng.choice(ACTIVATIONS)),
                "asymmetric_quantize_inputs": coin(rng),
            }
            check(single("SVDF", tensors, rank=rank, **options), calls=memory + 1, rtol=2e-5)
