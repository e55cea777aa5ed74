from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from tensorflow_lite.graph._tensor import Tensor

_Tensors: TypeAlias = Sequence[Tensor]
_Bindings: TypeAlias = Sequence[tuple[str, Tensor]]
_Scales: TypeAlias = tuple[list[float], list[int], int]
_Signature: TypeAlias = tuple[str, Function, _Bindings, _Bindings]
_Operation: TypeAlias = tuple[str, list[Tensor], list[Tensor], dict[str, Any], str]
_Override: TypeAlias = Callable[[_Operation, list[Tensor]], Sequence[Tensor | None]]

class Handle:
    _type: str
    _name: str
    _address: int  # tells tensors apart; two handles may hold one
    is_eager: bool
    source: str
    shape: tuple[int | None, ...] | None
    def _quantization(self) -> _Scales: ...
    def _key(self) -> bytes:
        """Equal for tensors of one type, shape and quantization."""
    def _describe(self) -> str: ...
    def _content(self) -> Any:
        """An array, the bytes of a type that NumPy lacks, or None if there is no plain value."""

class Operator: ...
class FileExtras: ...

class Tape:
    def watch(self, tensor: Tensor, /) -> None: ...

class Function:
    address: int
    name: str
    inputs: list[Tensor]
    outputs: list[Tensor]
    names: list[str]
    num_tensors: int
    def tensor(self, index: int, /) -> Tensor: ...
    def name_of(self, index: int, /) -> str: ...
    def index_of(self, tensor: Tensor, /) -> int:
        """-1 if it is not in the function."""
    def callees(self) -> list[Function]: ...
    def operations(self) -> list[_Operation]: ...

class Context:
    staging: bool
    threads: int
    rewrite: bool
    cached_plans: int
    is_recording: bool
    def __init__(self, package_folder: str, /) -> None: ...
    def start(self, tape: Tape, /) -> None: ...
    def stop(self, tape: Tape, /) -> None: ...
    def next_serial(self) -> int: ...
    def apply(self, operator: Operator, inputs: tuple[object, ...], /) -> Any:
        """One tensor or a list; None, with nothing done, if an input is neither a tensor nor None."""
    def placeholder(self, type: str, sizes: list[int] | None, name: str, scales: _Scales | None, /) -> Tensor: ...
    def placeholder_like(self, like: Tensor, name: str, /) -> Tensor: ...
    def constant(self, value: Tensor, name: str, /) -> Tensor: ...
    def identity(self, tensor: Tensor, stops_gradient: bool, /) -> Tensor: ...
    def inline(self, function: Function, arguments: _Tensors, /) -> list[Tensor]: ...
    def call(self, function: Function, arguments: _Tensors, /) -> list[Tensor]: ...
    def steps(self, function: Function, values: _Tensors, /) -> list[str]: ...
    def replace(self, function: Function, by_index: list[tuple[int, Tensor]], /) -> Function: ...
    def loop(self, condition: Function, body: Function, state: _Tensors, /) -> list[Tensor]: ...
    def branch(
        self, condition: Tensor, then: Function, otherwise: Function, arguments: _Tensors, /
    ) -> list[Tensor]: ...
    def captures(self, parameters: _Tensors, outputs: _Tensors, serial: int, /) -> list[Tensor]: ...
    def graph_gradients(
        self, ys: _Tensors, xs: _Tensors, weights: Sequence[Tensor | None], ops: list[str], override: _Override, /
    ) -> list[Tensor | None]: ...
    def tape_gradients(
        self,
        tape: Tape,
        ys: _Tensors,
        xs: _Tensors,
        weights: Sequence[Tensor | None],
        ops: list[str],
        override: _Override,
        /,
    ) -> list[Tensor | None]: ...
    def load(
        self, content: bytes, name: str, /
    ) -> tuple[list[Function], list[_Signature], str, list[tuple[str, bytes]], bytes, FileExtras]: ...

def set_tensor_class(tensor_class: type[Handle], /) -> None: ...
def value(content: object, type: str, shape: Sequence[int], scales: _Scales | None, /) -> Tensor: ...
def op_name(name: str, /) -> str:
    """A builtin op's name in its usual spelling; any other name as it is."""

def operator(
    name: str, attributes: dict[str, Any], results: list[tuple[str, _Scales | None]], custom_options: bytes | None, /
) -> Operator: ...
def function(
    name: str,
    inputs: _Tensors,
    outputs: _Tensors,
    input_names: list[str],
    output_names: list[str],
    base: Function | None,
    /,
) -> Function: ...
def save(
    functions: list[Function],
    signatures: list[_Signature],
    description: str,
    metadata: list[tuple[str, bytes]],
    appended: bytes,
    extras: FileExtras,
    /,
) -> bytes: ...
def redescribe(metadata: bytes, inputs: list[tuple[int, str]], outputs: list[tuple[int, str]], /) -> bytes:
    """Takes each tensor's former position, or -1, and its name."""
