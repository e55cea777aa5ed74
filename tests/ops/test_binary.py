"""Elementwise ops on two or three operands, and their broadcasting."""

import numpy as np
import pytest

from tests.support import T, check, covers, random_quant, random_shape, refused, single

QUANTIZED = ["int8", "uint8", "int16"]
ARITHMETIC = ("ADD", "SUB", "MUL", "DIV")
DIVISIONS = ("DIV", "FLOOR_DIV", "FLOOR_MOD")
COMPARISONS = ("EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL")


def thinned(rng, shape):
    """A shape that broadcasts to `shape`."""
    return [1 if rng.random() < 0.4 else n for n in shape][rng.integers(0, 2) :]


def shape_pairs(rng):
    shape = random_shape(rng, 4)
    return [([], []), ([0, 3], [0, 3]), (shape, shape), (shape, []), (thinned(rng, shape), thinned(rng, shape))]


def activation(rng, op):
    return (
        {"fused_activation_function": str(rng.choice(["NONE", "RELU", "RELU6", "RELU_N1_TO_1"]))}
        if op in ARITHMETIC
        else {}
    )


def nonzero(shape, largest):
    return lambda rng: rng.uniform(1, largest, shape) * rng.choice([-1, 1], shape)


@covers(
    *ARITHMETIC,
    *("FLOOR_DIV", "FLOOR_MOD", "MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE", "PRELU"),
    without=[*QUANTIZED, "complex64"],
)
def test_arithmetic(rng, op, dtype):
    for left, right in shape_pairs(rng):
        if op == "PRELU":
            left = np.broadcast_shapes(left, right)
        y = T(dtype, right, feed=nonzero(right, 9) if op in DIVISIONS else None)
        options = {} if dtype == "uint32" else activation(rng, op)
        check(single(op, [T(dtype, left), y], **options), rtol=2e-3 if dtype == "float16" else 1e-6, same_bytes=True)


@pytest.mark.parametrize("op", [*ARITHMETIC, "MAXIMUM", "MINIMUM"])
def test_constant_scalars_on_either_side(rng, op):
    x = T("float32", [3, 67], feed=nonzero([3, 67], 4))
    for scalar in (-1.7, 0.25):
        check(single(op, [x, scalar], **activation(rng, op)), exact=True)
        check(single(op, [scalar, x], **activation(rng, op)), exact=True)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "int64"])
def test_broadcasting_across_blocks(rng, dtype):
    full = [[3, 50, 7, 21], [2, 3, 5000], [4000, 2, 3], [2, 3, 2, 3, 2, 3, 2, 19]]
    for shape in full * 4:
        x, y = (T(dtype, thinned(rng, shape) if rng.random() < 0.7 else shape) for _ in range(2))
        check(single("MAXIMUM", [x, y]), expected=np.maximum, exact=True)
        constant = y.filled(rng)
        check(single("MAXIMUM", [x, constant]), expected=lambda a, b=constant.data: np.maximum(a, b), exact=True)


def test_nan_survives_arithmetic():
    x = T("float32", [3], feed=[np.nan, np.inf, -np.inf])
    check(single("ADD", [x, x]), expected=np.vectorize(lambda a: a + a, [np.float32]), exact=True)
    check(single("RELU6", [x]), expected=lambda a: np.clip(a, 0, 6), exact=True)


@covers("ADD", "SUB", "MUL", "SQUARED_DIFFERENCE", "PRELU", types=QUANTIZED)
def test_quantized_arithmetic(rng, op, dtype):
    for left, right in [*shape_pairs(rng), ([5, 413], [5, 413])]:
        if op == "PRELU":
            left = np.broadcast_shapes(left, right)
        x, y = T(dtype, left, random_quant(rng, dtype)), T(dtype, right, random_quant(rng, dtype))
        if (op, dtype) == ("PRELU", "int16"):
            y = T("int8", right, random_quant(rng, "int8"))
        result = T(dtype, quant=random_quant(rng, dtype, span=7))
        check(single(op, [x, y], result, **activation(rng, op)), steps=int(dtype != "int16"))


@covers("DIV", types=QUANTIZED)
def test_quantized_division(rng, dtype):
    """Held against the real quotient, since LiteRT's kernel overflows on some small numerators."""
    limits = np.iinfo(dtype)
    a, b, c = (random_quant(rng, dtype) for _ in range(3))

    def expected(x, y):
        quotient = (x - float(a.zero_point)) * a.scale / ((y - float(b.zero_point)) * b.scale)
        return np.clip(np.rint(quotient / c.scale) + c.zero_point, limits.min, limits.max).astype(dtype)

    for left, right in shape_pairs(rng):
        divisor = T(dtype, right, b, within=(b.zero_point + 1, limits.max))
        check(single("DIV", [T(dtype, left, a), divisor], T(dtype, quant=c)), expected=expected)


@covers("MAXIMUM", "MINIMUM", types=QUANTIZED)
def test_quantized_extremes(rng, op, dtype):
    quant = random_quant(rng, dtype)
    for left, right in shape_pairs(rng):
        check(single(op, [T(dtype, left, quant), T(dtype, right, quant)]), exact=True)


@covers("FLOOR_DIV", "FLOOR_MOD", types=["int8", "int16"])
def test_narrow_division(rng, op, dtype):
    check(single(op, [T(dtype, [3, 67], within=(-127, 127)), T(dtype, [67], feed=nonzero([67], 20))]))


@pytest.mark.parametrize("op", ["ADD", "MUL"])
def test_unquantized_int16(op):
    check(single(op, [T("int16", [3, 67], within=(-150, 150)), T("int16", [67], within=(-150, 150))]))


def test_integer_edges():
    least = np.iinfo(np.int32).min
    x = T("int32", [2], feed=[least, 7])
    check(single("FLOOR_DIV", [x, [-1, -2]]), expected=lambda _: np.array([least, -4], np.int32))
    for op in DIVISIONS:
        refused(single(op, [x, T("int32", [2], feed=[1, 0])]), "division by zero")
    refused(single("POW", [x, -1]), "negative power")


@covers("POW")
def test_pow(rng, dtype):
    for left, right in shape_pairs(rng):
        check(single("POW", [T(dtype, left, within=(1, 9)), T(dtype, right, within=(1, 5))]))
    for exponent in (2, 3, 4):
        check(single("POW", [T(dtype, [67], within=(-9, 9)), np.array(exponent, dtype)]))


@covers("ATAN2")
def test_atan2(rng, dtype):
    shape = random_shape(rng, 3)
    check(single("ATAN2", [T(dtype, shape), T(dtype, shape)]), rtol=2e-3 if dtype == "float16" else 1e-6)


@covers("MUL", types=["complex64"])
def test_complex_product(rng, dtype):
    for left, right in shape_pairs(rng):
        check(single("MUL", [T(dtype, left), T(dtype, right)]))


@covers("ADD_N")
def test_add_n(rng, dtype):
    for count in (2, 3, 60):
        shape = random_shape(rng, 2)
        check(single("ADD_N", [T(dtype, shape) for _ in range(count)]))


@covers("BITWISE_XOR", "RIGHT_SHIFT", "LOGICAL_AND", "LOGICAL_OR")
def test_bits(rng, op, dtype):
    for left, right in shape_pairs(rng):
        check(single(op, [T(dtype, left), T(dtype, right, within=(0, 40) if op == "RIGHT_SHIFT" else None)]))


@covers(*COMPARISONS)
def test_comparisons(rng, op, dtype):
    for left, right in shape_pairs(rng):
        quants = {"int16": [(0.25, 0)] * 2}.get(dtype, [(0.25, 1), (0.5, 2)] if dtype in QUANTIZED else [None, None])
        x, y = (
            T(dtype, shape, quant, feed=None if dtype in ("bool", "string") else rng.integers(0, 6, shape))
            for shape, quant in zip((left, right), quants, strict=True)
        )
        # LiteRT compares the padding of NumPy's fixed-width strings too.
        expected = {"EQUAL": np.equal, "NOT_EQUAL": np.not_equal}[op] if dtype == "string" else None
        check(single(op, [x, y], T("bool")), expected=expected)


@covers("SELECT", "SELECT_V2")
def test_select(rng, op, dtype):
    shape = random_shape(rng, 3)
    cases = [(shape, shape, shape), (shape[:1], shape, shape), ([], shape, shape)]
    if op == "SELECT_V2":
        cases[1] = [thinned(rng, shape) for _ in range(3)]
    for condition, left, right in cases:
        model = single(op, [T("bool", condition), T(dtype, left), T(dtype, right)], T(dtype))
        by_row = op == "SELECT" and len(condition) == 1
        check(
            model, expected=lambda c, x, y, by_row=by_row: np.where(c[:, None, None] if by_row else c, x, y), exact=True
        )


def test_mismatches_are_refused():
    x = T("float32", [2, 3])
    refused(single("ADD", [x, T("float32", [2])]), "cannot be broadcast")
    refused(single("ADD", [x, T("int32", [3])]), "must be float32, not int32")
    refused(single("ADD", [x, x], T("int32")), "must be float32, not int32")
    refused(single("ADD", [x]), "has 1 inputs")
    refused(single("ADD", [x, x], fused_activation_function="TANH"), "activation")
    refused(single("SELECT", [T("bool", [3]), x, x], x.like()), "condition")
    refused(single("ADD_N", [x, T("float32", [3])]), "one shape")
