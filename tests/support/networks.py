"""Random networks, made of the motifs that converters emit, in combinations that no one wrote a test for."""

import math

import numpy as np

from tests.support.builder import Model
from tests.support.linear import pick
from tests.support.tensors import Quant, T, quantize, random_quant

_CHANNELS = [1, 2, 3, 4, 8, 12, 16, 20, 24, 32, 48, 64, 67, 96]
_MOST_ELEMENTS = 600_000
_MOST_MULTIPLIES = 30_000_000


class TooLarge(Exception):
    pass


class Network:
    """Each motif takes an image, [batch, height, width, channels], and returns one."""

    def __init__(self, rng, dtype):
        self.rng, self.dtype, self.model = rng, dtype, Model()

    def pick(self, *choices):
        return pick(self.rng, choices)

    def real(self, shape):
        return T(self.dtype, shape, random_quant(self.rng, self.dtype, 6.0))

    def constant(self, shape, scale=1.0, axis=None):
        """Weights, if they have an axis of channels."""
        values = (self.rng.standard_normal(shape) * scale).astype(np.float32)
        if self.dtype == "float32":
            return T.constant(values)
        if axis is None or self.dtype == "uint8":
            return quantize(np.asarray(values), self.dtype)
        return quantize(values, "int8", axis)

    def op(self, name, inputs, output, **options):
        if not 0 < math.prod(output.shape) <= _MOST_ELEMENTS or min(output.shape) < 1:
            raise TooLarge
        return self.model.op(name, inputs, output, **options)

    def activation(self):
        return self.pick("NONE", "NONE", "RELU", "RELU6")

    def linear(self, name, x, weight_shape, shape, **options):
        axis = 3 if name == "DEPTHWISE_CONV_2D" else 0
        depth = math.prod(weight_shape) // weight_shape[axis]
        if math.prod(shape) * depth > _MOST_MULTIPLIES:
            raise TooLarge
        weights = self.constant(weight_shape, depth**-0.5, axis)
        bias = (self.rng.standard_normal(shape[-1]) * 0.2).astype(np.float32)
        if x.quant:
            scale = np.float32(x.quant.scale) * np.float32(weights.quant.scale)
            bias = T.constant(np.rint(bias / scale).astype("int64" if self.dtype == "int16" else "int32"), Quant(scale))
        inputs = [shape, weights, x, bias] if name == "TRANSPOSE_CONV" else [x, weights, bias]
        return self.op(name, inputs, self.real(shape), fused_activation_function=self.activation(), **options)

    def window(self, x, size, stride, dilation=1):
        """The options and the result's first three lengths."""
        padding = self.pick("SAME", "SAME", "VALID")
        reach = [1 if padding == "SAME" else (taps - 1) * dilation + 1 for taps in size]
        lengths = [(length - taken) // stride + 1 for length, taken in zip(x.shape[1:3], reach, strict=True)]
        return {"padding": padding, "stride_h": stride, "stride_w": stride}, [x.shape[0], *lengths]

    def convolution(self, x, size=None, depthwise=False):
        size = size or self.pick((1, 1), (3, 3), (3, 3), (1, 3), (3, 1), (5, 5), (2, 2))
        stride, dilation = self.pick((1, 1), (1, 1), (1, 1), (2, 1), (1, 2))
        options, pixels = self.window(x, size, stride, dilation)
        options |= {"dilation_h_factor": dilation, "dilation_w_factor": dilation}
        if depthwise:
            multiplier = self.pick(1, 1, 1, 1, 2)
            channels = x.shape[3] * multiplier
            options["depth_multiplier"] = multiplier
            return self.linear("DEPTHWISE_CONV_2D", x, [1, *size, channels], [*pixels, channels], **options)
        channels = self.pick(*_CHANNELS)
        return self.linear("CONV_2D", x, [channels, *size, x.shape[3]], [*pixels, channels], **options)

    def pointwise(self, x, channels=None):
        channels = channels or self.pick(*_CHANNELS)
        return self.linear("CONV_2D", x, [channels, 1, 1, x.shape[3]], [*x.shape[:3], channels], stride_h=1, stride_w=1)

    def dense(self, x, columns=None):
        columns = columns or self.pick(*_CHANNELS)
        return self.linear("FULLY_CONNECTED", x, [columns, x.shape[-1]], [*x.shape[:-1], columns], keep_num_dims=True)

    def transposed_convolution(self, x):
        size, channels = self.pick(2, 3, 4), self.pick(*_CHANNELS)
        shape = [x.shape[0], 2 * x.shape[1], 2 * x.shape[2], channels]
        return self.linear("TRANSPOSE_CONV", x, [channels, size, size, x.shape[3]], shape, stride_h=2, stride_w=2)

    def inverted_residual(self, x):
        size = self.pick(3, 3, 5)
        y = self.pointwise(self.convolution(self.pointwise(x), (size, size), depthwise=True), x.shape[3])
        return self.binary(x, y, "ADD") if y.shape == x.shape else y

    def pool(self, x):
        size = self.pick(2, 3)
        options, pixels = self.window(x, (size, size), self.pick(1, 2))
        name = self.pick("MAX_POOL_2D", "AVERAGE_POOL_2D")
        return self.op(name, [x], x.like([*pixels, x.shape[3]]), filter_height=size, filter_width=size, **options)

    def unary(self, x, name=None):
        name = name or self.pick("RELU", "RELU6", "TANH", "LOGISTIC", "HARD_SWISH", "LEAKY_RELU", "SOFTMAX")
        y = self.real(x.shape)
        if self.dtype == "int16" and name == "HARD_SWISH":
            return x
        if self.dtype == "int16" and name in ("TANH", "LOGISTIC", "SOFTMAX"):
            y.quant = Quant(1 / 32768)
        elif x.quant and name in ("TANH", "LOGISTIC", "SOFTMAX"):
            least = -128 if self.dtype == "int8" else 0
            y.quant = Quant(1 / 128, least + 128) if name == "TANH" else Quant(1 / 256, least)
        return self.op(name, [x], y, **{"LEAKY_RELU": {"alpha": 0.1}, "SOFTMAX": {"beta": 1.0}}.get(name, {}))

    def binary(self, a, b, name=None):
        shape = list(np.broadcast_shapes(tuple(a.shape), tuple(b.shape)))
        name = name or self.pick("ADD", "ADD", "SUB", "MUL")
        return self.op(name, self.pick([a, b], [b, a]), self.real(shape), fused_activation_function=self.activation())

    def with_constant(self, x):
        return self.binary(x, self.constant(self.pick([], x.shape[-1:], [x.shape[-2], 1], x.shape[1:])))

    def swish(self, x):
        return self.binary(x, self.unary(x, "LOGISTIC"), "MUL")

    def mean(self, x, axes):
        shape = [1 if axis in axes else length for axis, length in enumerate(x.shape)]
        return self.op("MEAN", [x, axes], self.real(shape), keep_dims=True)

    def squeeze_and_excite(self, x):
        return self.binary(x, self.unary(self.pointwise(self.mean(x, [1, 2]), x.shape[3]), "LOGISTIC"), "MUL")

    def centre(self, x):
        return self.binary(x, self.mean(x, self.pick([3], [1, 2], [1], [1, 2, 3])), "SUB")

    def pad(self, x):
        widths = self.rng.integers(0, self.pick([[1], [3], [3], [1]], [[1], [2], [2], [5]]), (4, 2))
        mirrors = self.rng.random() < 0.2 and (widths.max(1) < x.shape).all()
        name, options = ("MIRROR_PAD", {"mode": "REFLECT"}) if mirrors else ("PAD", {})
        return self.op(name, [x, widths.tolist()], x.like((widths.sum(1) + x.shape).tolist()), **options)

    def slice(self, x):
        begin, end, strides = [0] * 4, list(x.shape), [1] * 4
        for axis in self.rng.integers(0, 4, self.pick(1, 1, 2)):
            begin[axis], strides[axis] = int(self.rng.integers(x.shape[axis] // 2 + 1)), self.pick(1, 1, 2)
            end[axis] = x.shape[axis] - int(self.rng.integers(x.shape[axis] // 3 + 1))
        shape = [len(range(*bounds)) for bounds in zip(begin, end, strides, strict=True)]
        return self.op("STRIDED_SLICE", [x, begin, end, strides], x.like(shape))

    def transpose(self, x, order=None):
        order = order or self.pick([0, 3, 1, 2], [0, 2, 3, 1], [0, 2, 1, 3], [0, 1, 3, 2])
        return self.op("TRANSPOSE", [x, order], x.like([x.shape[axis] for axis in order]))

    def channels_first(self, x):
        y = self.pick(self.unary, self.with_constant, self.swish, self.pad)(self.transpose(x, [0, 3, 1, 2]))
        return self.transpose(y, [0, 2, 3, 1])

    def reshape(self, x, shape=None):
        n, h, w, c = (*x.shape, 1)[:4]
        shape = shape or self.pick([n, 1, h * w, c], [n, h * w, 1, c], [n, w, h, c], [1, n * h, w, c])
        return self.op("RESHAPE", [x, shape], x.like(shape))

    def shuffle_channels(self, x):
        if x.shape[3] % 4:
            return x
        if self.rng.random() < 0.4:
            n, h, w, c = x.shape
            return self.op("DEPTH_TO_SPACE", [x], x.like([n, 2 * h, 2 * w, c // 4]), block_size=2)
        return self.reshape(
            self.transpose(self.reshape(x, [*x.shape[:3], 2, x.shape[3] // 2]), [0, 1, 2, 4, 3]), x.shape
        )

    def resize(self, x):
        size = [self.pick(2, 2, 3) * length for length in x.shape[1:3]]
        name = self.pick("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
        y = x.like([x.shape[0], *size, x.shape[3]])
        return self.op(name, [x, size], y, half_pixel_centers=self.pick(False, True))

    def join(self, parts, axis):
        shape = list(parts[0].shape)
        shape[axis] = sum(part.shape[axis] for part in parts)
        same = [p if p.quant == parts[0].quant else self.op("QUANTIZE", [p], parts[0].like(p.shape)) for p in parts]
        return self.op("CONCATENATION", same, parts[0].like(shape), axis=axis)

    def branches(self, x):
        axis = self.pick(3, 3, 3, 0, 1, 2)
        motifs = [self.unary, self.with_constant, self.swish, lambda same: same]
        motifs += [lambda y: self.pointwise(y, None if axis == 3 else y.shape[3])] * 3
        return self.join([self.pick(*motifs)(x) for _ in range(self.pick(2, 2, 3))], axis)

    def split(self, x):
        axis = self.pick(3, 3, 0, 1)
        if x.shape[axis] % 2:
            return x
        shape = [length // 2 if other == axis else length for other, length in enumerate(x.shape)]
        a, b = self.model.op("SPLIT", [axis, x], [x.like(shape), x.like(shape)], num_splits=2)
        return (
            self.binary(a, self.unary(b))
            if self.rng.random() < 0.5
            else self.join([self.pointwise(b, shape[3]), a], axis)
        )

    def attention(self, x):
        if self.dtype == "uint8":
            return x
        width = self.pick(4, 16, 20)
        query, key, value = (self.dense(x, width) for _ in range(3))
        adjoint = self.pick(False, True)
        key = key if adjoint else self.transpose(key, [0, 1, 3, 2])
        scores = self.op("BATCH_MATMUL", [query, key], self.real([*x.shape[:3], x.shape[2]]), adj_y=adjoint)
        scores = self.op("MUL", [scores, self.constant([], 0.1)], self.real(scores.shape))
        return self.op("BATCH_MATMUL", [self.unary(scores, "SOFTMAX"), value], self.real(value.shape))

    def grow(self, images):
        """Adds one motif, as a rule to the last image."""
        x = images[-1] if self.rng.random() < 0.85 else self.pick(*images)
        twins = [other for other in images if other.shape == x.shape]
        motifs = [
            *[self.convolution, self.unary, self.with_constant, self.inverted_residual, self.pad] * 2,
            *[lambda y: self.convolution(y, depthwise=True), lambda y: self.binary(y, self.pick(*twins))] * 2,
            *[self.pointwise, self.dense, self.transposed_convolution, self.pool, self.swish, self.squeeze_and_excite],
            *[self.centre, self.slice, self.transpose, self.channels_first, self.reshape, self.shuffle_channels],
            *[self.resize, self.branches, self.split, self.attention],
        ]
        nodes = len(self.model.nodes)
        try:
            images.append(self.pick(*motifs)(x))
        except TooLarge:
            del self.model.nodes[nodes:]


def random_network(rng, dtype):
    """Some of its intermediate tensors are outputs too."""
    network = Network(rng, dtype)
    longest = network.pick(8, 20, 40, 90)
    height, width = rng.integers(longest // 4 - 1, longest, 2, endpoint=True).tolist()
    images = [network.real([network.pick(1, 1, 1, 2, 3), height, width, network.pick(1, 3, 8, 16, 24)])]
    while len(network.model.nodes) < 16:
        network.grow(images)
    model = network.model
    written = [tensor for node in model.nodes for tensor in node.outputs]
    model.given_outputs = list(dict.fromkeys(model.outputs + [tensor for tensor in written if rng.random() < 0.04]))
    return model
