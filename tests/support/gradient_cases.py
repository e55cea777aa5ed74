"""For each op that has a gradient, a way to draw a use of it: in our terms, in TensorFlow's, and its arguments."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tensorflow_lite import graph as tg


class Case(NamedTuple):
    ours: Callable
    theirs: Callable  # takes the tensorflow module first
    arrays: list
    batched: tuple = (0,)  # the arguments whose first dimension may be left free


CASES = {}


def case(draw):
    CASES[draw.__name__] = draw
    return draw


def values(rng, *shape, low=-2.0, high=2.0):
    return np.asarray(rng.uniform(low, high, shape), np.float32)


def sizes(rng, count, low=1, high=4):
    return rng.integers(low, high + 1, count).tolist()


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def by_name(name, **options):
    return lambda *inputs: tg.op(name, *inputs, **options)


ACTIVATIONS = {
    "none": lambda tf, x: x,
    "relu": lambda tf, x: tf.nn.relu(x),
    "relu6": lambda tf, x: tf.nn.relu6(x),
    "relu_n1_to_1": lambda tf, x: tf.clip_by_value(x, -1, 1),
}

for name, theirs, low, high in [
    ("ABS", lambda tf, x: tf.abs(x), -2, 2),
    ("COS", lambda tf, x: tf.cos(x), -3, 3),
    ("ELU", lambda tf, x: tf.nn.elu(x), -2, 2),
    ("EXP", lambda tf, x: tf.exp(x), -2, 2),
    ("FLOOR", lambda tf, x: tf.floor(x), -2, 2),
    ("GELU", lambda tf, x: tf.nn.gelu(x), -4, 4),
    ("HARD_SWISH", lambda tf, x: x * tf.nn.relu6(x + 3) / 6, -5, 5),
    ("L2_NORMALIZATION", lambda tf, x: tf.math.l2_normalize(x, -1), 0.5, 2),
    ("LOG", lambda tf, x: tf.math.log(x), 0.5, 3),
    ("LOGISTIC", lambda tf, x: tf.sigmoid(x), -4, 4),
    ("LOG_SOFTMAX", lambda tf, x: tf.nn.log_softmax(x), -3, 3),
    ("NEG", lambda tf, x: -x, -2, 2),
    ("RELU", ACTIVATIONS["relu"], -2, 2),
    ("RELU6", ACTIVATIONS["relu6"], -4, 9),
    ("RELU_0_TO_1", lambda tf, x: tf.clip_by_value(x, 0, 1), -1, 2),
    ("RELU_N1_TO_1", ACTIVATIONS["relu_n1_to_1"], -2, 2),
    ("RSQRT", lambda tf, x: tf.math.rsqrt(x), 0.5, 3),
    ("SIN", lambda tf, x: tf.sin(x), -3, 3),
    ("SQRT", lambda tf, x: tf.sqrt(x), 0.5, 3),
    ("SQUARE", lambda tf, x: tf.square(x), -2, 2),
    ("TANH", lambda tf, x: tf.tanh(x), -2, 2),
]:
    CASES[name.lower()] = lambda rng, row=(name, theirs, low, high): Case(
        by_name(row[0]), row[1], [values(rng, *sizes(rng, rng.integers(2, 5), 2), low=row[2], high=row[3])]
    )


def broadcasting(rng, **limits):
    shape = sizes(rng, rng.integers(1, 5))
    shapes = [[pick(rng, size, size, 1) for size in shape[start:]] for start in (0, rng.integers(len(shape) + 1))]
    return [values(rng, *shapes[i], **limits) for i in rng.permutation(2)]


def binary(name, theirs, fused=False, **limits):
    def draw(rng):
        activation = pick(rng, *ACTIVATIONS) if fused else "none"
        arrays = broadcasting(rng, **limits)
        return Case(
            by_name(name, **({"fused_activation_function": activation} if fused else {})),
            lambda tf, a, b: ACTIVATIONS[activation](tf, theirs(tf, a, b)),
            arrays,
            tuple(i for i in (0, 1) if arrays[i].ndim),
        )

    CASES[name.lower()] = draw


binary("ADD", lambda tf, a, b: a + b, fused=True)
binary("SUB", lambda tf, a, b: a - b, fused=True)
binary("MUL", lambda tf, a, b: a * b, fused=True)
binary("DIV", lambda tf, a, b: a / b, fused=True, low=0.5)
binary("POW", lambda tf, a, b: a**b, low=0.5)
binary("MAXIMUM", lambda tf, a, b: tf.maximum(a, b))
binary("MINIMUM", lambda tf, a, b: tf.minimum(a, b))
binary("SQUARED_DIFFERENCE", lambda tf, a, b: tf.math.squared_difference(a, b))


@case
def atan2(rng):
    return Case(by_name("ATAN2"), lambda tf, a, b: tf.atan2(a, b), [values(rng, 3, 2, low=0.5) for _ in "ab"], (0, 1))


@case
def floor_mod(rng):
    return Case(lambda a, b: a % b, lambda tf, a, b: a % b, [values(rng, 4, 3, high=5), values(rng, 3, low=1)])


@case
def prelu(rng):
    arrays = [values(rng, 2, 3, 3, 4), values(rng, 1, 1, 4)]
    return Case(by_name("PRELU"), lambda tf, x, alpha: tf.where(x > 0, x, x * alpha), arrays)


@case
def leaky_relu(rng):
    alpha = rng.uniform(0, 0.5)
    return Case(lambda x: tg.leaky_relu(x, alpha), lambda tf, x: tf.nn.leaky_relu(x, alpha), [values(rng, 3, 5)])


@case
def approximate_gelu(rng):
    return Case(lambda x: tg.gelu(x, True), lambda tf, x: tf.nn.gelu(x, True), [2 * values(rng, 3, 5)])


@case
def add_n(rng):
    arrays = [values(rng, 2, 3), values(rng, 2, 3)]
    return Case(lambda a, b: tg.op("ADD_N", a, b, a), lambda tf, a, b: tf.add_n([a, b, a]), arrays, (0, 1))


@case
def select(rng):
    mask = rng.random(pick(rng, (3,), (3, 2))) < 0.5
    arrays = [values(rng, 3, 2), values(rng, 3, 2)]
    return Case(lambda a, b: tg.op("SELECT", mask, a, b), lambda tf, a, b: tf.compat.v1.where(mask, a, b), arrays, ())


@case
def select_v2(rng):
    mask = rng.random((4, 1)) < 0.5
    arrays = [values(rng, 2, 1, 3), values(rng, *pick(rng, (), (3,), (4, 3)))]
    return Case(lambda a, b: tg.where(mask, a, b), lambda tf, a, b: tf.where(mask, a, b), arrays)


@case
def fully_connected(rng):
    depth, columns = sizes(rng, 2, 1, 9)
    activation, keep = pick(rng, *ACTIVATIONS), pick(rng, True, False)
    arrays = [values(rng, *sizes(rng, rng.integers(1, 3)), depth), values(rng, columns, depth), values(rng, columns)]

    def theirs(tf, x, weights, bias):
        result = ACTIVATIONS[activation](tf, tf.matmul(x, weights, transpose_b=True) + bias)
        return result if keep else tf.reshape(result, [-1, columns])

    return Case(by_name("FULLY_CONNECTED", fused_activation_function=activation, keep_num_dims=keep), theirs, arrays)


@case
def batch_matmul(rng):
    rows, depth, columns = sizes(rng, 3, 1, 5)
    flips = pick(rng, True, False), pick(rng, True, False)
    stacks = pick(rng, ([], []), ([3], []), ([], [2]), ([2, 1], [3]), ([2, 3], [2, 3]), ([1], [3]))
    shapes = [rows, depth][:: -1 if flips[0] else 1], [depth, columns][:: -1 if flips[1] else 1]
    arrays = [values(rng, *stack, *shape) for stack, shape in zip(stacks, shapes, strict=True)]
    batched = tuple(i for i in (0, 1) if stacks[i])
    return Case(lambda a, b: tg.matmul(a, b, *flips), lambda tf, a, b: tf.matmul(a, b, *flips), arrays, batched)


def window(rng, dilated=True):
    taps, strides, dilations = (
        sizes(rng, 2, 1, 3),
        sizes(rng, 2, 1, 3),
        sizes(rng, 2, 1, pick(rng, 1, 2) if dilated else 1),
    )
    size = [(tap - 1) * dilation + rng.integers(1, 6) for tap, dilation in zip(taps, dilations, strict=True)]
    return taps, size, {"strides": strides, "dilations": dilations, "padding": pick(rng, "SAME", "VALID")}


def their_convolution(tf, x, weights, strides, dilations, padding):
    """By patches, since TensorFlow's own gradients on a processor lack dilations and unequal strides."""
    taps = weights.shape[1:3]
    patches = tf.image.extract_patches(x, [1, *taps, 1], [1, *strides, 1], [1, *dilations, 1], padding)
    return tf.matmul(patches, tf.reshape(weights, [weights.shape[0], -1]), transpose_b=True)


@case
def conv_2d(rng):
    taps, size, geometry = window(rng)
    groups, activation = pick(rng, 1, 1, 2), pick(rng, *ACTIVATIONS)
    batch, depth, columns = sizes(rng, 3, 1, 3)
    arrays = [values(rng, batch, *size, depth * groups), values(rng, columns * groups, *taps, depth) / 2]

    def theirs(tf, x, weights, bias):
        parts = zip(tf.split(x, groups, 3), tf.split(weights, groups), strict=True)
        return ACTIVATIONS[activation](
            tf, tf.concat([their_convolution(tf, *part, **geometry) for part in parts], 3) + bias
        )

    return Case(
        lambda *x: tg.conv2d(*x, activation=activation, **geometry), theirs, [*arrays, values(rng, columns * groups)]
    )


@case
def depthwise_conv_2d(rng):
    taps, size, geometry = window(rng)
    activation = pick(rng, *ACTIVATIONS)
    batch, depth, multiplier = sizes(rng, 3, 1, 3)
    arrays = [
        values(rng, batch, *size, depth),
        values(rng, 1, *taps, depth * multiplier),
        values(rng, depth * multiplier),
    ]

    def theirs(tf, x, weights, bias):
        parts = zip(tf.split(x, depth, 3), tf.split(tf.transpose(weights, [3, 1, 2, 0]), depth), strict=True)
        return ACTIVATIONS[activation](
            tf, tf.concat([their_convolution(tf, *part, **geometry) for part in parts], 3) + bias
        )

    return Case(lambda *x: tg.depthwise_conv2d(*x, activation=activation, **geometry), theirs, arrays)


@case
def transpose_conv(rng):
    taps, size, geometry = window(rng, dilated=False)
    strides, padding = geometry["strides"], geometry["padding"]
    batch, depth, columns = sizes(rng, 3, 1, 3)
    spans = [length - (tap - 1 if padding == "VALID" else 0) for length, tap in zip(size, taps, strict=True)]
    small = [-(-span // stride) for span, stride in zip(spans, strides, strict=True)]

    def theirs(tf, x, weights, bias):
        shape = [batch, *size, columns]
        return tf.nn.conv2d_transpose(x, tf.transpose(weights, [1, 2, 0, 3]), shape, strides, padding) + bias

    arrays = [values(rng, batch, *small, depth), values(rng, columns, *taps, depth), values(rng, columns)]
    return Case(
        lambda x, w, bias: tg.conv2d_transpose(x, w, size, bias, strides=strides, padding=padding), theirs, arrays
    )


def pool(name, theirs):
    def draw(rng):
        taps, size, geometry = window(rng, dilated=False)
        strides, padding = geometry["strides"], geometry["padding"]
        size = pick(rng, size, size, size, taps)
        options = {"filter_height": taps[0], "filter_width": taps[1], "stride_h": strides[0], "stride_w": strides[1]}
        array = values(rng, rng.integers(1, 3), *size, 2)
        array += np.sign(array) / 2
        return Case(
            by_name(name, padding=padding, **options), lambda tf, x: theirs(tf, x, taps, strides, padding), [array]
        )

    CASES[name.lower()] = draw


pool("MAX_POOL_2D", lambda tf, x, *geometry: tf.nn.max_pool2d(x, *geometry))
pool("AVERAGE_POOL_2D", lambda tf, x, *geometry: tf.nn.avg_pool2d(x, *geometry))
pool("L2_POOL_2D", lambda tf, x, *geometry: tf.sqrt(tf.nn.avg_pool2d(x * x, *geometry)))

for method in ("bilinear", "nearest"):

    def resize(rng, method=method):
        size = sizes(rng, 2, 1, 7)
        arrays = [values(rng, *sizes(rng, 4))]
        return Case(lambda x: tg.resize(x, size, method), lambda tf, x: tf.image.resize(x, size, method), arrays)

    CASES[f"resize_{method}"] = resize

for name in ("sum", "mean", "max", "min", "prod"):

    def reduce(rng, name=name):
        rank = int(rng.integers(1, 5))
        axes = [int(axis) - pick(rng, 0, rank) for axis in rng.permutation(rank)[: rng.integers(1, rank + 1)]]
        keep = pick(rng, True, False)
        array = values(rng, *sizes(rng, rank, 1, 3), **({"low": 0.7, "high": 1.3} if name == "prod" else {}))
        return Case(
            lambda x: getattr(tg, name)(x, axes, keep),
            lambda tf, x: getattr(tf, f"reduce_{name}")(x, axes, keep),
            [array],
        )

    CASES[f"reduce_{name}"] = reduce


@case
def softmax(rng):
    beta = pick(rng, 1.0, 0.4)
    return Case(by_name("SOFTMAX", beta=beta), lambda tf, x: tf.nn.softmax(beta * x), [values(rng, *sizes(rng, 3))])


@case
def cross_entropy(rng):
    labels = rng.integers(5, size=3)
    return Case(
        lambda x: tg.softmax_cross_entropy(x, labels),
        lambda tf, x: tf.nn.sparse_softmax_cross_entropy_with_logits(labels, x),
        [values(rng, 3, 5)],
        (),
    )


@case
def cumsum(rng):
    options = pick(rng, 0, 1, -1), pick(rng, True, False), pick(rng, True, False)
    return Case(lambda x: tg.cumsum(x, *options), lambda tf, x: tf.cumsum(x, *options), [values(rng, 3, 4, 2)])


def moves(name, shape, draw, batched=(0,)):
    """`draw` gives the two functions."""
    CASES[name] = lambda rng: Case(*draw(rng), [values(rng, *shape)], batched)


def alike(ours, theirs, draw):
    """For two functions that take the same arguments after the tensor."""

    def both(rng):
        rest = draw(rng)
        return lambda x: ours(x, *rest), lambda tf, x: theirs(tf)(x, *rest)

    return both


def indices(rng, limit, *shape):
    return rng.integers(limit, size=shape).astype(np.int32)


def margins(rng):
    return [[sizes(rng, 2, 0, 2) for _ in range(3)]]


def span(rng):
    return pick(rng, slice(None), slice(1, None), slice(None, -1), slice(None, None, -1), slice(0, 4, 2), 1, -1)


moves(
    "reshape", (2, 3, 4), alike(tg.reshape, lambda tf: tf.reshape, lambda rng: [pick(rng, [-1], [-1, 6], [-1, 2, 2])])
)
moves("squeeze", (2, 1, 4), alike(tg.squeeze, lambda tf: tf.squeeze, lambda rng: [1]))
moves("expand_dims", (2, 3), alike(tg.expand_dims, lambda tf: tf.expand_dims, lambda rng: [pick(rng, 0, 1, -1)]))
moves(
    "transpose", (2, 3, 4, 2), alike(tg.transpose, lambda tf: tf.transpose, lambda rng: [rng.permutation(4).tolist()])
)
moves("reverse", (2, 3, 4), alike(tg.flip, lambda tf: tf.reverse, lambda rng: [pick(rng, [0], [1, 2], [0, 2])]))
moves("tile", (2, 3), alike(tg.tile, lambda tf: tf.tile, lambda rng: [sizes(rng, 2)]))
moves("broadcast_to", (3, 1), alike(tg.broadcast_to, lambda tf: tf.broadcast_to, lambda rng: [[2, 3, 4]]), ())
moves("pad", (3, 4, 3), alike(tg.pad, lambda tf: tf.pad, margins))
moves(
    "mirror_pad",
    (3, 4, 3),
    alike(tg.pad, lambda tf: tf.pad, lambda rng: [*margins(rng), pick(rng, "REFLECT", "SYMMETRIC")]),
)
moves(
    "strided_slice",
    (4, 5, 3),
    alike(tg.Tensor.__getitem__, lambda tf: tf.Tensor.__getitem__, lambda rng: [(span(rng), None, span(rng))]),
)
moves("slice", (4, 5), alike(by_name("SLICE"), lambda tf: tf.slice, lambda rng: [sizes(rng, 2, 0, 2), [-1, 2]]))
moves("gather_nd", (4, 3, 2), alike(by_name("GATHER_ND"), lambda tf: tf.gather_nd, lambda rng: [indices(rng, 3, 5, 2)]))
moves(
    "segment_sum", (4, 3), alike(by_name("SEGMENT_SUM"), lambda tf: tf.math.segment_sum, lambda rng: [[0, 0, 1, 2]]), ()
)
moves(
    "depth_to_space",
    (2, 2, 3, 8),
    lambda rng: (by_name("DEPTH_TO_SPACE", block_size=2), lambda tf, x: tf.nn.depth_to_space(x, 2)),
)
moves(
    "space_to_depth",
    (2, 2, 4, 3),
    lambda rng: (by_name("SPACE_TO_DEPTH", block_size=2), lambda tf, x: tf.nn.space_to_depth(x, 2)),
)
BLOCKS = [[2, 2], [[1, 0], [0, 1]]]
moves(
    "space_to_batch",
    (2, 3, 5, 2),
    alike(by_name("SPACE_TO_BATCH_ND"), lambda tf: tf.space_to_batch, lambda rng: BLOCKS),
)
moves(
    "batch_to_space",
    (4, 2, 3, 2),
    alike(by_name("BATCH_TO_SPACE_ND"), lambda tf: tf.batch_to_space, lambda rng: BLOCKS),
)
moves("fill", (), lambda rng: (lambda x: tg.op("FILL", [2, 3], x), lambda tf, x: tf.fill([2, 3], x)), ())


@case
def gather(rng):
    axis, rows = pick(rng, 0, 0, 1, -1), indices(rng, 3, *pick(rng, (), (5,), (2, 3)))
    return Case(lambda x: tg.gather(x, rows, axis), lambda tf, x: tf.gather(x, rows, axis=axis), [values(rng, 3, 4, 3)])


@case
def embedding_lookup(rng):
    rows = indices(rng, 4, 6)
    return Case(lambda x: tg.op("EMBEDDING_LOOKUP", rows, x), lambda tf, x: tf.gather(x, rows), [values(rng, 4, 3)], ())


@case
def scatter_nd(rng):
    rows = indices(rng, 3, 4, 1)
    return Case(
        lambda x: tg.op("SCATTER_ND", rows, x, [3, 2]),
        lambda tf, x: tf.scatter_nd(rows, x, [3, 2]),
        [values(rng, 4, 2)],
        (),
    )


@case
def reverse_sequence(rng):
    lengths = indices(rng, 4, 3) + 1
    return Case(
        lambda x: tg.op("REVERSE_SEQUENCE", x, lengths, seq_dim=1),
        lambda tf, x: tf.reverse_sequence(x, lengths, 1, 0),
        [values(rng, 3, 4, 2)],
        (),
    )


@case
def pad_with_value(rng):
    (widths,) = margins(rng)
    arrays = [values(rng, 2, 3, 2), values(rng)]
    return Case(lambda x, v: tg.pad(x, widths, value=v), lambda tf, x, v: tf.pad(x - v, widths) + v, arrays)


@case
def concatenation(rng):
    axis = pick(rng, 0, 1, -1)
    arrays = [values(rng, *(length if i == axis % 3 else 2 for i in range(3))) for length in sizes(rng, 3)]
    return Case(lambda *x: tg.concatenate(x, axis), lambda tf, *x: tf.concat(x, axis), arrays, (0, 1, 2))


@case
def split(rng):
    parts, axis = pick(rng, 3, [1, 3, 2], [2, -1, 2]), pick(rng, 1, -1)
    return Case(
        lambda x: tg.split(x, parts, axis)[1], lambda tf, x: tf.split(x, parts, axis)[1], [values(rng, 2, 6, 6)]
    )


@case
def pack(rng):
    axis, arrays = pick(rng, 0, 1, -1), [values(rng, 2, 3), values(rng, 2, 3)]
    return Case(lambda a, b: tg.stack([a, b, a], axis), lambda tf, a, b: tf.stack([a, b, a], axis), arrays, (0, 1))


@case
def unpack(rng):
    axis = pick(rng, 1, -1)
    return Case(lambda x: tg.unstack(x, axis)[1], lambda tf, x: tf.unstack(x, axis=axis)[1], [values(rng, 2, 3, 4)])
