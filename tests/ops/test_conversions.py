"""CAST, QUANTIZE and DEQUANTIZE."""

import numpy as np
import pytest

from tests.support import Model, Quant, T, check, covers, random_quant, refused, single
from tests.support.tensors import SUB_BYTE_RANGES, numpy_type

QUANTIZED = ["int8", "uint8", "int16"]
INTEGERS = [*QUANTIZED, "uint16", "int32", "uint32", "int64"]
CASTABLE = [*INTEGERS, "float32", "float16", "float64", "bool", "complex64"]
SHAPE = [3, 4, 67]


@covers("CAST", without=[*SUB_BYTE_RANGES, "bfloat16"])
def test_cast(rng, dtype):
    for target in CASTABLE:
        within = None if dtype in INTEGERS else (0 if target.startswith("u") else -100, 100)
        check(single("CAST", [T(dtype, SHAPE, within=within)], T(target)), exact=True)


@covers("CAST", types=list(SUB_BYTE_RANGES))
def test_cast_of_packed_integers(rng, dtype):
    packed = T(dtype, [3, 7]).filled(rng)
    check(single("CAST", [packed], T("float32")), expected=lambda: packed.data.astype(np.float32), exact=True)

    model = Model()
    model.op("CAST", [model.op("CAST", [T("float32", SHAPE, within=(-20, 20))], T(dtype))], T("float32"))
    check(model, expected=lambda x: np.trunc(np.clip(x, *SUB_BYTE_RANGES[dtype])), exact=True)


@covers("CAST", types=["bfloat16"])
def test_cast_through_bfloat16(dtype):
    model = Model()
    model.op("CAST", [model.op("CAST", [T("float32", SHAPE)], T(dtype))], T("float32"))
    check(model, expected=lambda x: x.astype(numpy_type(dtype)).astype(np.float32), exact=True)


def test_float16_conversions_cover_every_value(rng):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    halves[np.isnan(halves)] = np.nan
    for op in ("CAST", "DEQUANTIZE"):
        x = T("float16", halves.shape, feed=halves)
        check(single(op, [x], T("float32")), expected=lambda x: x.astype(np.float32), exact=True)
    ordered = halves[:0x7C00].astype(np.float32)
    ties = (ordered[1:] + ordered[:-1]) / 2
    floats = np.concatenate(
        [ordered, -ties, np.nextafter(ties, np.inf), [65519, 65520, np.inf, np.nan]], dtype=np.float32
    )
    with np.errstate(over="ignore"):
        model = single("CAST", [T("float32", floats.shape, feed=floats)], T("float16"))
        check(model, expected=lambda x: x.astype(np.float16), exact=True)


def per_channel(rng, axis):
    return Quant(rng.uniform(0.01, 0.03, SHAPE[axis]), rng.integers(0, 4, SHAPE[axis]), axis)


@covers("QUANTIZE", types=["float32", "float16"])
def test_quantize(rng, dtype):
    for target in QUANTIZED:
        for shape in ([], [0], [4099], SHAPE):
            check(single("QUANTIZE", [T(dtype, shape, within=(-3, 3))], T(target, quant=random_quant(rng, target))))


@pytest.mark.parametrize("axis", range(3))
def test_quantize_by_channel(rng, axis):
    check(single("QUANTIZE", [T("float32", SHAPE)], T("int8", SHAPE, per_channel(rng, axis))))


def test_quantize_saturates_and_rounds_to_even():
    x = T("float32", [7], feed=[np.inf, -np.inf, 1e30, -1e30, 0.5, 1.5, -2.5])
    model = single("QUANTIZE", [x], T("int8", quant=(1.0, 1)))
    check(model, expected=lambda _: np.array([127, -128, 127, -128, 1, 3, -1], np.int8), exact=True)


@pytest.mark.parametrize("dtype", ["int4", "uint4"])
def test_quantize_to_four_bits(dtype):
    model = Model()
    model.op("DEQUANTIZE", [model.op("QUANTIZE", [T("float32", SHAPE)], T(dtype, quant=(0.125, 2)))], T("float32"))
    check(model, exact=True)


@covers("QUANTIZE", without=["float32", "float16"])
def test_requantize(rng, dtype):
    targets = {"int16": ["int8", "int16", "int32"], "int32": ["int8", "int16"]}.get(dtype, QUANTIZED)
    for target in targets:
        x = T(dtype, SHAPE, random_quant(rng, dtype) or Quant(0.002))
        y = T(target, quant=random_quant(rng, target) or Quant(1e-5))
        check(single("QUANTIZE", [x], y), exact="16" in dtype + target)


@covers("DEQUANTIZE")
def test_dequantize(rng, dtype):
    quants = [None] if dtype == "float16" else [random_quant(rng, dtype) or Quant(0.3, 1)]
    quants += [per_channel(rng, axis) for axis in range(3) if dtype in ("int8", "uint8", "int4")]
    for quant in quants:
        x = T(dtype, SHAPE, quant)
        for source in [x.filled(rng)] if dtype in SUB_BYTE_RANGES else [x, x.filled(rng)]:
            check(single("DEQUANTIZE", [source], T("float32")), rtol=1e-6, same_bytes=True)


def test_bad_conversions_are_refused():
    x = T("float32", [2, 3])
    refused(single("CAST", [x], T("string")), "cannot be cast")
    refused(single("QUANTIZE", [x], T("int64", quant=(1.0, 0))), "cannot be quantized")
    refused(single("QUANTIZE", [x], T("int8")), "quantized with one scale")
    refused(single("QUANTIZE", [x], T("int8", [4], Quant([1.0] * 4))), "4 scales")
    refused(single("DEQUANTIZE", [T("int8", [3], (1.0, 300))], T("float32")), "zero point")
