"""TensorRT's layers for constants and shapes, as functions of tensors. Each adds none where none is needed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tensorflow_lite.gpu.trt.network import Shape

Tensor = Any  # tensorrt.ITensor


def shape_of(tensor: Tensor) -> Shape:
    return tuple(tensor.shape)


class Tensors:
    def __init__(self, trt: Any, definition: Any) -> None:
        self.trt, self.definition = trt, definition
        self._arrays: list[Any] = []

    def weights(self, values: ArrayLike, dtype: type = np.float32) -> Any:
        # TensorRT reads them only when it builds.
        self._arrays.append(np.ascontiguousarray(values, dtype))
        return self.trt.Weights(self._arrays[-1])

    def constant(self, values: ArrayLike, dtype: type = np.float32) -> Tensor:
        return self.definition.add_constant(np.shape(values), self.weights(values, dtype)).get_output(0)

    def reshape(self, tensor: Tensor, shape: Sequence[int], always: bool = False) -> Tensor:
        if shape_of(tensor) == tuple(shape) and not always:
            return tensor
        layer = self.definition.add_shuffle(tensor)
        layer.reshape_dims = tuple(shape)
        return layer.get_output(0)

    def transpose(self, tensor: Tensor, order: Sequence[int]) -> Tensor:
        if list(order) == sorted(order):
            return tensor
        layer = self.definition.add_shuffle(tensor)
        layer.first_transpose = tuple(order)
        return layer.get_output(0)

    def slice(self, tensor: Tensor, start: Sequence[int], shape: Sequence[int], steps: Sequence[int] = ()) -> Tensor:
        steps = steps or [1] * len(shape)
        if shape_of(tensor) == tuple(shape) and set(steps) == {1}:
            return tensor
        return self.definition.add_slice(tensor, tuple(start), tuple(shape), tuple(steps)).get_output(0)

    def concatenate(self, tensors: Sequence[Tensor], axis: int) -> Tensor:
        if len(tensors) == 1:
            return tensors[0]
        layer = self.definition.add_concatenation(list(tensors))
        layer.axis = axis
        return layer.get_output(0)

    def gather(self, tensor: Tensor, positions: ArrayLike, axis: int) -> Tensor:
        return self.definition.add_gather(tensor, self.constant(positions, np.int32), axis).get_output(0)
