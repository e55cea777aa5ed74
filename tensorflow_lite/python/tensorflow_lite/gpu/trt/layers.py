"""Writes a network into a TensorRT network definition."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite.gpu.trt.copies import add_copy
from tensorflow_lite.gpu.trt.network import Combine, Function, Layer, Network, Operand, Shape
from tensorflow_lite.gpu.trt.tensors import Tensor, Tensors, shape_of

# TensorRT's images have their channels first. Such a tensor is called planar here.
_TO_PLANAR, _FROM_PLANAR = (0, 3, 1, 2), (0, 2, 3, 1)
_PLANAR_KINDS = ("convolution", "pool", "bilinear", "nearest")

# TensorRT's names for the functions that it has.
_UNARY = {"ABS": "ABS", "COS": "COS", "EXP": "EXP", "LOG": "LOG", "NEGATE": "NEG", "SIN": "SIN", "SQRT": "SQRT"}
_ACTIVATIONS = {"ELU": "ELU", "LOGISTIC": "SIGMOID", "TANH": "TANH"}
_BINARY = {
    "ADD": "SUM",
    "DIVIDE": "DIV",
    "MAXIMUM": "MAX",
    "MINIMUM": "MIN",
    "MULTIPLY": "PROD",
    "POWER": "POW",
    "SUBTRACT": "SUB",
}
_REDUCTIONS = {"SUM": "SUM", "MEAN": "AVG", "MAXIMUM": "MAX", "MINIMUM": "MIN"}

_Window = Sequence[tuple[int, int, int, int]]  # size, stride, dilation and padding, down and across


class Definition(Tensors):
    """Keep it until the engine is built: it holds the weights."""

    def __init__(self, trt: Any, definition: Any, network: Network) -> None:
        super().__init__(trt, definition)
        # By tensor number. An image stays planar from one convolution to the next, through any elementwise layers.
        self._plain: dict[int, Tensor] = {}
        self._planar: dict[int, Tensor] = {}
        names = iter(network.port_names)
        for operand in network.inputs:
            self._plain[operand.tensor] = definition.add_input(next(names), trt.float32, operand.shape)
        for layer in network.layers:
            self._add(layer)
        for operand in network.outputs:
            output = self.reshape(self._read(operand), operand.shape, always=True)
            output.name = next(names)
            definition.mark_output(output)

    def _add(self, layer: Layer) -> None:
        planar = layer.kind in _PLANAR_KINDS or (
            layer.kind == "map" and len(layer.output.shape) == 4 and any(map(self._is_planar, layer.inputs))
        )
        if layer.kind == "map":
            rank = len(layer.output.shape)
            operands = [
                self._read_planar(it) if planar else self._read(it, _widen(it.shape, rank)) for it in layer.inputs
            ]
            result = self._map(Function(*layer.parameters).name, *operands)
        else:
            result = getattr(self, f"_{layer.kind}")(layer, *layer.parameters)
        shape = _permuted(layer.output.shape, _TO_PLANAR) if planar else layer.output.shape
        if shape_of(result) != shape:
            raise RuntimeError(f"TensorRT makes {shape_of(result)} of a {layer.kind} that should give {shape}")
        (self._planar if planar else self._plain)[layer.output.tensor] = self._clamp(result, *layer.clamp)

    def _is_planar(self, operand: Operand) -> bool:
        planar = self._planar.get(operand.tensor)
        return planar is not None and _permuted(shape_of(planar), _FROM_PLANAR) == operand.shape

    def _read(self, operand: Operand, shape: Shape = ()) -> Tensor:
        shape = shape or operand.shape
        if operand.content:
            return self.constant(_array(operand).reshape(shape))
        if operand.tensor not in self._plain:
            self._plain[operand.tensor] = self.transpose(self._planar[operand.tensor], _FROM_PLANAR)
        tensor = self._plain[operand.tensor]
        if (size := math.prod(shape_of(tensor))) != operand.size:
            tensor = self.slice(self.reshape(tensor, [size]), [operand.offset], [operand.size])
        return self.reshape(tensor, shape)

    def _read_planar(self, operand: Operand) -> Tensor:
        if self._is_planar(operand):
            return self._planar[operand.tensor]
        shape = _widen(operand.shape, 4)
        if operand.content:
            return self.constant(_array(operand).reshape(shape).transpose(_TO_PLANAR))
        return self.transpose(self._read(operand, shape), _TO_PLANAR)

    def _convolution(self, layer: Layer, window: _Window, groups: int, columns_last: bool) -> Tensor:
        image, weights, *bias = layer.inputs
        size, channels = (window[0][0], window[1][0]), layer.output.shape[3]
        if columns_last:
            kernel = _array(weights).reshape(*size, -1, channels).transpose(3, 2, 0, 1)
        else:
            kernel = _array(weights).transpose(_TO_PLANAR)
        offsets = self.weights(_array(bias[0]) if bias else np.zeros(channels))
        made = self.definition.add_convolution_nd(
            self._read_planar(image), channels, size, self.weights(kernel), offsets
        )
        made.num_groups = groups
        made.dilation_nd = (window[0][2], window[1][2])
        return self._slide(made, layer, window)

    def _pool(self, layer: Layer, combine: int, window: _Window) -> Tensor:
        kind = self.trt.PoolingType.AVERAGE if Combine(combine) is Combine.MEAN else self.trt.PoolingType.MAX
        made = self.definition.add_pooling_nd(self._read_planar(layer.inputs[0]), kind, (window[0][0], window[1][0]))
        made.average_count_excludes_padding = True
        return self._slide(made, layer, window)

    def _slide(self, made: Any, layer: Layer, window: _Window) -> Tensor:
        sides = zip(window, layer.inputs[0].shape[1:3], layer.output.shape[1:3], strict=True)
        made.stride_nd = (window[0][1], window[1][1])
        made.pre_padding = (window[0][3], window[1][3])
        made.post_padding = tuple(
            max(0, (outputs - 1) * stride + (size - 1) * dilation + 1 - padding - inputs)
            for (size, stride, dilation, padding), inputs, outputs in sides
        )
        # The phases of a transposed convolution may stop short of the input's end.
        return self.slice(made.get_output(0), [0] * 4, _permuted(layer.output.shape, _TO_PLANAR))

    def _bilinear(self, layer: Layer, align_corners: bool, half_pixel_centers: bool) -> Tensor:
        made = self.definition.add_resize(self._read_planar(layer.inputs[0]))
        made.shape = _permuted(layer.output.shape, _TO_PLANAR)
        made.resize_mode = self.trt.InterpolationMode.LINEAR
        mapping = "ALIGN_CORNERS" if align_corners else "HALF_PIXEL" if half_pixel_centers else "ASYMMETRIC"
        made.coordinate_transformation = getattr(self.trt.ResizeCoordinateTransformation, mapping)
        if align_corners:
            made.selector_for_single_pixel = self.trt.ResizeSelector.UPPER
        return made.get_output(0)

    def _nearest(self, layer: Layer, rows: list[int], columns: list[int]) -> Tensor:
        return self.gather(self.gather(self._read_planar(layer.inputs[0]), rows, 2), columns, 3)

    def _product(
        self, layer: Layer, rows: int, depth: int, columns: int, columns_last: bool, lefts: list[int], rights: list[int]
    ) -> Tensor:
        left, right, *bias = layer.inputs
        rank, operation = max(len(lefts), len(rights)) + 2, self.trt.MatrixOperation
        product = self.definition.add_matrix_multiply(
            self._read(left, _widen((*lefts, rows, depth), rank)),
            operation.NONE,
            self._read(right, _widen((*rights, depth, columns) if columns_last else (*rights, columns, depth), rank)),
            operation.NONE if columns_last else operation.TRANSPOSE,
        ).get_output(0)
        if bias:
            product = self._binary("SUM", product, self._read(bias[0], _widen((columns,), rank)))
        return self.reshape(product, layer.output.shape)

    def _reduce(self, layer: Layer, combine: int, axes: int) -> Tensor:
        tensor = self._read(layer.inputs[0])
        if axes:
            operation = getattr(self.trt.ReduceOperation, _REDUCTIONS[Combine(combine).name])
            tensor = self.definition.add_reduce(tensor, operation, axes, True).get_output(0)
        return self.reshape(tensor, layer.output.shape)

    def _copy(self, layer: Layer, pieces: list[Any]) -> Tensor:
        return add_copy(self, list(map(self._read, layer.inputs)), pieces, layer.output.shape)

    def _map(self, function: str, a: Tensor, b: Tensor = None) -> Tensor:
        binary = self._binary
        if function in _UNARY:
            return self._unary(_UNARY[function], a)
        if function in _ACTIVATIONS:
            return self._activation(_ACTIVATIONS[function], a, alpha=1)
        if function in _BINARY:
            return binary(_BINARY[function], a, b)
        match function:
            case "GELU":
                return self._gate(a, self._unary("ERF", binary("PROD", a, math.sqrt(0.5))))
            case "GELU_BY_TANH":
                cubic = binary("PROD", a, binary("SUM", binary("PROD", binary("PROD", a, a), 0.044715), 1))
                return self._gate(a, self._activation("TANH", binary("PROD", cubic, math.sqrt(2 / math.pi))))
            case "HARD_SWISH":
                return binary("PROD", a, self._activation("HARD_SIGMOID", a, alpha=1 / 6, beta=0.5))
            case "PRELU":
                return binary("SUM", self._activation("RELU", a), binary("PROD", binary("MIN", a, 0), b))
            case "RSQRT":
                return self._unary("RECIP", self._unary("SQRT", a))
            case "SQUARE":
                return binary("PROD", a, a)
            case "SQUARED_DIFFERENCE":
                return self._map("SQUARE", binary("SUB", a, b))
        return a

    def _gate(self, tensor: Tensor, signed: Tensor) -> Tensor:
        return self._binary("PROD", self._binary("PROD", tensor, 0.5), self._binary("SUM", signed, 1))

    def _clamp(self, tensor: Tensor, low: float, high: float) -> Tensor:
        if math.isfinite(high):
            return self._activation("CLIP", tensor, low, high)
        if math.isfinite(low):
            return self._binary("MAX", tensor, low) if low else self._activation("RELU", tensor)
        return tensor

    def _unary(self, name: str, tensor: Tensor) -> Tensor:
        return self.definition.add_unary(tensor, getattr(self.trt.UnaryOperation, name)).get_output(0)

    def _activation(self, name: str, tensor: Tensor, alpha: float = 0, beta: float = 0) -> Tensor:
        made = self.definition.add_activation(tensor, getattr(self.trt.ActivationType, name))
        made.alpha, made.beta = alpha, beta
        return made.get_output(0)

    def _binary(self, name: str, a: Tensor, b: Tensor | float) -> Tensor:
        if isinstance(b, int | float):
            b = self.constant(np.full(_widen((), len(shape_of(a))), b))
        return self.definition.add_elementwise(a, b, getattr(self.trt.ElementWiseOperation, name)).get_output(0)


def _array(constant: Operand) -> NDArray[np.float32]:
    return np.frombuffer(constant.content or b"", np.float32).reshape(constant.shape)


def _widen(shape: Shape, rank: int) -> Shape:
    return (1,) * (rank - len(shape)) + shape


def _permuted(shape: Shape, order: Sequence[int]) -> Shape:
    return tuple(shape[axis] for axis in order)
