"""Descriptions of tensors, and seeded contents for them. Types go by their names in the op table."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

SUB_BYTE_RANGES = {"int4": (-8, 7), "uint4": (0, 15), "int2": (-2, 1)}


class Quant(NamedTuple):
    """One scale and zero point, or one of each for every index along `axis`."""

    scale: Any
    zero_point: Any = 0
    axis: int = 0


class Blockwise(NamedTuple):
    """Tensors with one scale, and perhaps one zero point, for every `size` weights of a row."""

    scales: Any
    size: int
    zero_points: Any = None


@dataclass(eq=False)
class T:
    """A tensor. It is a constant if it has `data`, and an input if it is no variable and no op writes it."""

    dtype: str
    shape: Any = ()
    quant: Any = None  # a Quant, a Blockwise, or (scale, zero point)
    data: Any = None
    feed: Any = None  # an input's content: an array, or a function of a generator; random by default
    within: Any = None  # the least and greatest random value
    variable: bool = False
    name: str | None = None
    signature: Any = None
    sparsity: Any = None

    @classmethod
    def constant(cls, data, quant=None, dtype=None):
        data = np.asarray(data)
        return cls(dtype or type_name(data.dtype), data.shape, quant, data)

    @classmethod
    def of(cls, value):
        """A tensor as it is; anything else as a constant, Python numbers as int32 or float32."""
        if value is None or isinstance(value, T):
            return value
        data = np.asarray(value)
        if not isinstance(value, np.ndarray | np.generic):
            data = data.astype(
                {"i": np.int32, "f": np.float32 if data.size else np.int32}.get(data.dtype.kind, data.dtype)
            )
        return cls.constant(data)

    def like(self, shape=()):
        """A new tensor with this type and quantization."""
        return T(self.dtype, shape, self.quant)

    def sample(self, rng):
        if self.feed is None:
            return random_array(rng, self.dtype, self.shape, self.within)
        return np.asarray(self.feed(rng) if callable(self.feed) else self.feed, numpy_type(self.dtype), order="C")

    def filled(self, rng):
        """A constant with what this input would be fed."""
        return T.constant(self.sample(rng), self.quant, self.dtype)


def type_name(dtype):
    return "string" if dtype.kind in "SUO" else dtype.name


def numpy_type(dtype):
    """Sub-byte integers take a byte each until they are stored."""
    if dtype in SUB_BYTE_RANGES:
        return np.dtype("uint8" if dtype == "uint4" else "int8")
    if dtype == "bfloat16" or dtype.startswith("float8"):
        import ml_dtypes

        return np.dtype(getattr(ml_dtypes, dtype))
    return np.dtype({"string": "S"}.get(dtype, dtype))


def integer_range(dtype):
    return SUB_BYTE_RANGES.get(dtype) or (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def random_array(rng, dtype, shape, within=None):
    """By default floats lie in [-2, 2], integers of 16 bits or fewer anywhere, and wider ones in [-1000, 1000]."""
    shape = tuple(shape)
    if dtype == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype == "string":
        words = [b"", b"a", b"tailor", b"two words", "größe".encode(), b"x" * 70]
        return np.asarray(rng.choice(words, shape), "S")
    if "int" in dtype:
        low, high = integer_range(dtype)
        low, high = within or ((low, high) if high < 1 << 16 else (max(low, -1000), 1000))
        return np.asarray(rng.integers(low, high, shape, numpy_type(dtype), endpoint=True))
    real, imaginary = rng.uniform(*(within or (-2, 2)), (2, *shape))
    return np.asarray(real + 1j * imaginary if "complex" in dtype else real).astype(numpy_type(dtype))


def random_shape(rng, rank, longest=6):
    """The last axis is often longer than a vector, and seldom a multiple of one."""
    shape = [int(n) for n in rng.integers(1, longest, rank, endpoint=True)]
    if rank and rng.random() < 0.6:
        shape[-1] = int(rng.choice([8, 15, 16, 17, 33, 64, 67, 131]))
    return shape


def random_quant(rng, dtype, span=4.0):
    """Quantization over a real range about `span` wide; None for a type that has none."""
    if dtype not in ("int8", "uint8", "int16"):
        return None
    low, high = integer_range(dtype)
    zero_point = 0 if dtype == "int16" else (low + high + 1) // 2 + int(rng.integers(-40, 40))
    return Quant(span / (high - low) * rng.uniform(0.7, 1.4), zero_point)


def quantize(real, dtype, axis=None):
    """A constant that holds `real` symmetrically, with one scale or one for each index along `axis`."""
    low, high = integer_range(dtype)
    zero_point = (low + high + 1) // 2
    others = tuple(other for other in range(real.ndim) if other != axis)
    scale = np.maximum(np.abs(real).max(others, keepdims=True, initial=0), 1e-6) / (high - zero_point)
    stored = (np.rint(real / scale) + zero_point).astype(numpy_type(dtype))
    return T.constant(stored, Quant(scale.ravel(), zero_point, axis or 0), dtype)


def sparse(dense, block=(), compressed=(-1,)):
    """The constant `dense` in sparse form. `block` tiles its last axes, and `compressed` names the sparse axes."""
    dense = T.of(dense)
    rank = dense.data.ndim
    sizes = [1] * (rank - len(block)) + list(block)
    tiles = dense.data.reshape(
        [n for length, size in zip(dense.shape, sizes, strict=True) for n in (length // size, size)]
    )
    block_map = [axis for axis in range(rank) if sizes[axis] > 1]
    tiles = tiles.transpose([*range(0, 2 * rank, 2), *range(1, 2 * rank, 2)])
    tiles = tiles.reshape(*tiles.shape[:rank], *(sizes[axis] for axis in block_map))
    dimensions, parts = [], [tiles]
    for axis, length in enumerate(tiles.shape):
        is_sparse = axis in [index % rank for index in compressed]
        kept = [[i for i in range(length) if not is_sparse or part[i].any()] for part in parts]
        segments = np.cumsum([0, *map(len, kept)]).tolist()
        dimensions.append((segments, [i for row in kept for i in row]) if is_sparse else length)
        parts = [part[i] for part, row in zip(parts, kept, strict=True) for i in row]
    return T(dense.dtype, dense.shape, dense.quant, np.array(parts, tiles.dtype), sparsity=(dimensions, block_map))
