"""A part of a model as the native delegate hands it over. delegate/network.h says what each layer computes."""

import enum
import hashlib
import math
from typing import Any, NamedTuple

Shape = tuple[int, ...]

# In the order of delegate/function.h.
Function = enum.Enum(
    "Function",
    "IDENTITY ABS COS ELU EXP GELU GELU_BY_TANH HARD_SWISH LOG LOGISTIC NEGATE RSQRT SIN SQRT SQUARE TANH "
    "ADD DIVIDE MAXIMUM MINIMUM MULTIPLY POWER PRELU SQUARED_DIFFERENCE SUBTRACT",
    start=0,
)
Combine = enum.Enum("Combine", "SUM MEAN MAXIMUM MINIMUM", start=0)


class Operand(NamedTuple):
    """A constant, or a run of a tensor's elements under some shape."""

    tensor: int
    offset: int
    shape: Shape  # a scalar has the shape (1,)
    content: bytes | None

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Layer(NamedTuple):
    kind: str
    parameters: tuple[Any, ...]
    inputs: list[Operand]
    output: Operand
    clamp: tuple[float, float]


class Network(NamedTuple):
    inputs: list[Operand]
    layers: list[Layer]
    outputs: list[Operand]

    @classmethod
    def read(cls, exported: Any) -> "Network":
        inputs, layers, outputs = exported
        layers = [
            Layer(work[0], work[1:], _operands(reads), _operands([written])[0], (low, high))
            for work, reads, written, low, high in layers
        ]
        return cls(_operands(inputs), layers, _operands(outputs))

    @property
    def port_names(self) -> list[str]:
        return [f"tensor{operand.tensor}" for operand in self.inputs + self.outputs]

    def digest(self) -> str:
        """Covers the structure and every weight."""
        digest = hashlib.sha256(repr((self.inputs, self.outputs)).encode())
        for layer in self.layers:
            digest.update(
                repr(layer._replace(inputs=[operand._replace(content=None) for operand in layer.inputs])).encode()
            )
            for operand in layer.inputs:
                digest.update(operand.content or b"")
        return digest.hexdigest()


def _operands(rows: list[Any]) -> list[Operand]:
    return [Operand(tensor, offset, tuple(shape) or (1,), content) for tensor, offset, shape, content in rows]
