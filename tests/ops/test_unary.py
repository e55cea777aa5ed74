"""Elementwise ops on one operand."""

import math
import platform

import ai_edge_litert.interpreter
import numpy as np
import pytest

from tests.support import Model, Quant, T, check, covers, random_quant, random_shape, refused, single
from tests.support.replay import ours, run

RELUS = ("RELU", "RELU6", "RELU_N1_TO_1", "RELU_0_TO_1")
ROOTS = ("SQRT", "RSQRT", "LOG")
SHAPES = ([], [0, 3], [1], [3, 1367])


def shapes(rng):
    return [*SHAPES, random_shape(rng, 4)]


def tolerance(dtype):
    return {"rtol": 2e-3} if dtype == "float16" else {}


@covers(*RELUS, "ABS", "NEG", "SIGN", "SQUARE", "FLOOR", "CEIL", "ROUND", without=["int8", "uint8", "int16"])
def test_exact_functions(rng, op, dtype):
    for shape in shapes(rng):
        halves = rng.integers(-16, 16, shape) / rng.choice([1, 2, 3], shape)
        check(single(op, [T(dtype, shape, feed=halves)]), exact=True)


@covers("NEG", types=["int8", "int16"])
def test_narrow_negation(rng, dtype):
    check(single("NEG", [T(dtype, random_shape(rng, 2), within=(-127, 127))]))


@covers(
    *ROOTS,
    "EXP",
    "SIN",
    "COS",
    "LOGISTIC",
    "TANH",
    "ELU",
    "GELU",
    "HARD_SWISH",
    "LEAKY_RELU",
    types=["float32", "float16"],
)
def test_float_functions(rng, op, dtype):
    for shape in shapes(rng):
        options = {"GELU": {"approximate": len(shape) == 4}, "LEAKY_RELU": {"alpha": 0.3}}.get(op, {})
        x = T(dtype, shape, within=(0.01, 50) if op in ROOTS else (-6, 6))
        check(single(op, [x], **options), kernels="BUILTIN_WITHOUT_DEFAULT_DELEGATES", **tolerance(dtype))


@covers("LOGISTIC", "TANH", types=["bfloat16"])
def test_bfloat16_functions(rng, op, dtype):
    model = Model()
    model.op("CAST", [model.op(op, [T(dtype, random_shape(rng, 3), within=(-6, 6))])], T("float32"))
    check(model, kernels="BUILTIN_WITHOUT_DEFAULT_DELEGATES", rtol=2e-2, atol=0)


@pytest.mark.parametrize(
    ("op", "function", "atol"),
    [
        ("EXP", np.exp, np.finfo(np.float32).smallest_normal),
        ("LOG", np.log, 0),
        ("LOGISTIC", lambda x: 1 / (1 + np.exp(-x)), 2e-38),
        ("TANH", np.tanh, 1e-44),
        ("ELU", lambda x: np.where(x < 0, np.expm1(x), x), 1e-44),
        ("SIN", np.sin, 1e-9),
        ("COS", np.cos, 1e-9),
        ("GELU", lambda x: x * np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2, 5e-7),
    ],
)
def test_accuracy_over_every_magnitude(rng, op, function, atol):
    magnitudes = [*np.exp2(rng.uniform(-126, 127, 2000)), *rng.uniform(0, 110, 2000), *rng.uniform(0, 2e4, 500), 0, 1]
    x = np.array([*magnitudes, np.inf, np.nan], np.float32)
    x = np.concatenate([x, -x])

    def expected(x):
        with np.errstate(all="ignore"):
            return function(x.astype(np.float64)).astype(np.float32)

    check(single(op, [T("float32", x.shape, feed=x)]), expected=expected, rtol=1e-6, atol=atol)


def test_sine_and_cosine_peak_at_exactly_one():
    x = np.float32(np.arange(-40, 41) * np.pi)
    peaks = np.float32(1 - np.arange(-40, 41) % 2 * 2)
    for op, angles in [("COS", x), ("SIN", x + np.float32(np.pi / 2))]:
        check(single(op, [T("float32", x.shape, feed=angles)]), expected=lambda _: peaks, exact=True)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors are fast on subnormal numbers")
def test_subnormal_numbers_are_zero_during_a_run_as_in_litert():
    model, x = single("MUL", [T("float32", [4]), T("float32", [4])]), np.full(4, 1e-20, np.float32)
    theirs = ai_edge_litert.interpreter.Interpreter(model_content=bytes(model))
    np.testing.assert_array_equal(run(ours(model), [[x, x]]), run(theirs, [[x, x]]))
    assert (x * x).all()


def output_quant(rng, op, dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    if op in ("LOGISTIC", "TANH") and dtype == "int16":
        return Quant(1 / 32768)
    if op == "LOGISTIC":
        return Quant(1 / 256, low)
    if op == "TANH":
        return Quant(1 / 128, (low + high + 1) // 2)
    return random_quant(rng, dtype, span=9)


@covers(
    *RELUS,
    *ROOTS,
    *("ABS", "EXP", "LOGISTIC", "TANH", "ELU", "GELU", "HARD_SWISH", "LEAKY_RELU"),
    types=["int8", "uint8", "int16"],
)
def test_quantized_functions(rng, op, dtype):
    for shape in ([2], [3, 1367], [1367]):
        quant = random_quant(rng, dtype, span=14)
        within = (quant.zero_point + 1, np.iinfo(dtype).max) if op in ROOTS else None
        options = {"GELU": {"approximate": len(shape) == 2}, "LEAKY_RELU": {"alpha": 0.3}}.get(op, {})
        y = T(dtype, quant=output_quant(rng, op, dtype))
        check(single(op, [T(dtype, shape, quant, within=within)], y, **options))


def test_unquantized_int16_abs(rng):
    check(single("ABS", [T("int16", [70], within=(-32767, 32767))]))


@covers("REAL", "IMAG", "COMPLEX_ABS")
def test_complex_parts(rng, op, dtype):
    for shape in shapes(rng):
        check(single(op, [T(dtype, shape)], T("float32" if dtype == "complex64" else "float64")), rtol=1e-6)


def test_magnitudes_whose_squares_do_not_fit():
    sizes = np.array([0, 1e-36, 1e-25, 3e-16, 1, 2e15, 1e25, 6e37])
    feed = (sizes * (3 - 4j)).astype(np.complex64)
    ((magnitudes,),) = run(ours(bytes(single("COMPLEX_ABS", [T("complex64", [8])], T("float32")))), [[feed]])
    np.testing.assert_allclose(magnitudes, sizes * 5, rtol=1e-6)


@covers("LOGICAL_NOT")
def test_not(rng, dtype):
    for shape in shapes(rng):
        check(single("LOGICAL_NOT", [T(dtype, shape)]))


@covers("FAKE_QUANT")
def test_fake_quant(rng, dtype):
    for low, high, bits in [(-1.0, 1.3, 8), (0.2, 1.0, 4), (-1.9, -0.1, 16)]:
        check(single("FAKE_QUANT", [T(dtype, [3, 67])], min=low, max=high, num_bits=bits))


@covers("BUCKETIZE")
def test_bucketize(rng, dtype):
    x = T(dtype, [3, 67], within=(-4, 4))
    check(single("BUCKETIZE", [x], T("int32"), boundaries=[-3.0, -0.5, 0.0, 0.0, 2.0]))
    refused(single("BUCKETIZE", [x], T("int32"), boundaries=[1.0, 0.0]), "sorted")


def test_bad_quantization_is_refused():
    refused(single("RELU", [T("int8", [4])]), "quantized with one scale")
    refused(single("TANH", [T("int8", [4], (0.1, 0))], T("int8", quant=(0.0, 0))), "scale 0")
    refused(single("TANH", [T("int8", [4], (0.1, 0))], T("uint8", quant=(0.1, 0))), "must be int8")
    refused(single("LOGISTIC", [T("int16", [4], (0.1, 0))]), "1/32768")
