"""The part of TensorRT's Python interface that the delegate uses, computed by NumPy as NVIDIA's manual defines it.

It checks what the layers mean. That the real TensorRT accepts them is for test_real_tensorrt.py.
"""

import ctypes
import enum
import itertools
import math
import pickle
from types import SimpleNamespace

import numpy as np

from tests.gpu import stand_in

__version__ = "10.3.0.26"
float32 = np.float32
builds = []  # the kinds of the layers of each engine

_UNARY = {"ABS": np.abs, "COS": np.cos, "EXP": np.exp, "LOG": np.log, "NEG": np.negative, "SIN": np.sin}
_UNARY |= {"SQRT": np.sqrt, "RECIP": np.reciprocal, "ERF": np.vectorize(math.erf)}
_BINARY = {"SUM": np.add, "SUB": np.subtract, "PROD": np.multiply, "DIV": np.divide, "POW": np.power}
_BINARY |= {"MAX": np.maximum, "MIN": np.minimum}
_REDUCTIONS = {"SUM": np.sum, "AVG": np.mean, "MAX": np.max, "MIN": np.min}
_ACTIVATIONS = {
    "RELU": lambda x, alpha, beta: np.maximum(x, 0),
    "SIGMOID": lambda x, alpha, beta: 1 / (1 + np.exp(-x)),
    "TANH": lambda x, alpha, beta: np.tanh(x),
    "ELU": lambda x, alpha, beta: np.where(x >= 0, x, alpha * np.expm1(x)),
    "CLIP": np.clip,
    "HARD_SIGMOID": lambda x, alpha, beta: np.clip(alpha * x + beta, 0, 1),
}


def _names(*names):
    return SimpleNamespace(**{name: name for name in names})


UnaryOperation, ElementWiseOperation = _names(*_UNARY), _names(*_BINARY)
ReduceOperation, ActivationType = _names(*_REDUCTIONS), _names(*_ACTIVATIONS)
PoolingType, MatrixOperation = _names("AVERAGE", "MAX"), _names("NONE", "TRANSPOSE")
InterpolationMode, ResizeSelector, BuilderFlag = _names("LINEAR"), _names("UPPER"), _names("TF32")
ResizeCoordinateTransformation = _names("ALIGN_CORNERS", "ASYMMETRIC", "HALF_PIXEL")
NetworkDefinitionCreationFlag = enum.IntEnum("NetworkDefinitionCreationFlag", {"STRONGLY_TYPED": 1})


class Logger:
    ERROR = 1

    def __init__(self, severity):
        self.severity = severity


def Weights(array):
    assert array.flags.c_contiguous
    return array


class Layer:
    """Also its own output. The methods named after the kinds compute them."""

    name = first_transpose = reshape_dims = selector_for_single_pixel = None
    dilation_nd, num_groups = (1, 1), 1

    def __init__(self, kind, inputs, arguments):
        self.kind, self.inputs, self.arguments = kind, inputs, arguments

    def get_output(self, _):
        return Tensor(self)

    def compute(self, *inputs):
        with np.errstate(all="ignore"):
            result = np.asarray(getattr(self, self.kind)(*inputs, *self.arguments))
        assert 0 < result.ndim <= 8 and result.size
        return result if result.dtype == np.int32 else result.astype(np.float32)

    def input(self, shape):
        return np.zeros(shape)

    def constant(self, shape, weights):
        return weights.reshape(shape)

    def shuffle(self, x):
        x = x.transpose(self.first_transpose) if self.first_transpose else x
        return x.reshape(self.reshape_dims or x.shape)

    def slice(self, x, start, shape, steps):
        positions = [first + np.arange(count) * step for first, count, step in zip(start, shape, steps, strict=True)]
        assert len(positions) == x.ndim and all(along.min() >= 0 for along in positions)
        return x[np.ix_(*positions)]

    def concatenation(self, *tensors):
        return np.concatenate(tensors, self.axis)

    def gather(self, x, positions, axis):
        return np.take(x, positions, axis)

    def unary(self, x, operation):
        return _UNARY[operation](x)

    def activation(self, x, kind):
        return _ACTIVATIONS[kind](x, self.alpha, self.beta)

    def elementwise(self, a, b, operation):
        assert a.ndim == b.ndim
        return _BINARY[operation](a, b)

    def reduce(self, x, operation, axes, keep):
        return _REDUCTIONS[operation](x, tuple(axis for axis in range(x.ndim) if axes >> axis & 1), keepdims=keep)

    def matrix_multiply(self, a, b, *operations):
        assert a.ndim == b.ndim
        a, b = (
            x if operation == "NONE" else x.swapaxes(-1, -2) for x, operation in zip((a, b), operations, strict=True)
        )
        return a @ b

    def _windows(self, x, size, filler):
        """[images, channels, y, x, row, column]"""
        x = np.pad(x, [(0, 0), (0, 0), *zip(self.pre_padding, self.post_padding, strict=True)], constant_values=filler)
        reach = [(length - 1) * dilation + 1 for length, dilation in zip(size, self.dilation_nd, strict=True)]
        windows = np.lib.stride_tricks.sliding_window_view(x, reach, (2, 3))
        return windows[(..., *(np.s_[::step] for step in (*self.stride_nd, *self.dilation_nd)))]

    def convolution_nd(self, x, channels, size, kernel, bias):
        windows = np.split(self._windows(x, size, 0), self.num_groups, 1)
        kernels = np.split(kernel.reshape(channels, -1, *size), self.num_groups)
        groups = [np.tensordot(w, k, [(1, 4, 5), (1, 2, 3)]) for w, k in zip(windows, kernels, strict=True)]
        return (np.concatenate(groups, 3) + bias.ravel()).transpose(0, 3, 1, 2)

    def pooling_nd(self, x, kind, size):
        assert self.average_count_excludes_padding
        return (np.nanmean if kind == "AVERAGE" else np.nanmax)(self._windows(x, size, np.nan), (4, 5))

    def resize(self, x):
        assert self.resize_mode == "LINEAR"
        for axis, (old, new) in enumerate(zip(x.shape, self.shape, strict=True)):
            position = np.arange(new)
            if new == 1 and self.selector_for_single_pixel == "UPPER":
                source = position
            elif self.coordinate_transformation == "ALIGN_CORNERS":
                source = position * (old - 1) / (new - 1)
            else:
                half = 0.5 * (self.coordinate_transformation == "HALF_PIXEL")
                source = (position + half) * old / new - half
            shares = np.maximum(0, 1 - np.abs(np.clip(source, 0, old - 1)[:, None] - np.arange(old)))
            x = np.moveaxis(np.tensordot(shares, x, (1, axis)), 0, axis)
        return x


class Tensor:
    def __init__(self, layer):
        self.layer, self.name = layer, None
        self.shape = layer.compute(*(tensor.sample() for tensor in layer.inputs)).shape

    def sample(self):
        return self.layer.compute() if self.layer.kind == "constant" else np.zeros(self.shape, np.float32)


class Network:
    def __init__(self, builder):
        self.builder = builder
        self.layers, self.inputs, self.outputs = [], [], []

    def __getattr__(self, method):
        if not method.startswith("add_"):
            raise AttributeError(method)

        def add(*arguments):
            flat = list(itertools.chain(*(each if isinstance(each, list) else [each] for each in arguments)))
            tensors, rest = ([each for each in flat if isinstance(each, Tensor) is wanted] for wanted in (True, False))
            self.layers.append(Layer(method.removeprefix("add_"), tensors, rest))
            return self.layers[-1]

        return add

    def add_input(self, name, dtype, shape):
        self.inputs.append(Tensor(Layer("input", [], [shape])))
        self.inputs[-1].name = name
        return self.inputs[-1]

    def mark_output(self, tensor):
        assert tensor not in self.inputs + self.outputs
        self.outputs.append(tensor)


class Builder:
    def __init__(self, logger):
        self.flags = {"TF32"}

    def create_network(self, flags):
        return Network(self)

    def create_builder_config(self):
        return SimpleNamespace(clear_flag=self.flags.remove)

    def build_serialized_network(self, network, config):
        assert not self.flags
        builds.append([layer.kind for layer in network.layers])
        return pickle.dumps(network)


class Runtime:
    def __init__(self, logger):
        pass

    def deserialize_cuda_engine(self, content):
        return SimpleNamespace(create_execution_context=lambda: Context(pickle.loads(content)))


class Context:
    def __init__(self, network):
        self.network, self.addresses = network, {}

    def set_tensor_address(self, name, address):
        self.addresses[name] = address
        return address % 256 == 0

    def execute_async_v3(self, stream):
        def copy(target, source, size, kind):
            runtime, pointer = stand_in.runtime(), ctypes.c_void_p
            error = runtime.cudaMemcpyAsync(
                pointer(target), pointer(source), ctypes.c_size_t(size), kind, pointer(stream)
            )
            assert not error and not runtime.cudaStreamSynchronize(pointer(stream))

        values = {}
        for tensor in self.network.inputs:
            values[tensor.layer] = array = np.empty(tensor.shape, np.float32)
            copy(array.ctypes.data, self.addresses[tensor.name], array.nbytes, 2)
        for layer in self.network.layers:
            values[layer] = layer.compute(*(values[tensor.layer] for tensor in layer.inputs))
        for tensor in self.network.outputs:
            array = np.ascontiguousarray(values[tensor.layer])
            copy(self.addresses[tensor.name], array.ctypes.data, array.nbytes, 1)
        return True
