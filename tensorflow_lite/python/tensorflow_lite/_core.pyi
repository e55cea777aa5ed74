from collections.abc import Callable
from os import PathLike
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Ints = NDArray[np.int32]
_Bindings = list[tuple[str, int]]
_Registerers = tuple[Callable[[int], object], ...]

class MissingOpsError(ValueError, RuntimeError): ...

def instruction_set() -> str:
    """The set that a new interpreter would use."""

def add_fast_methods(subclass: type[Session], /) -> None:
    """Gives it set_tensor, invoke and get_tensor."""

def add_python_op(registry: int, name: str, op: object, /) -> None:
    """Adds a CustomOp to the TailorOpRegistry at that address, and keeps no reference to it."""

class Model:
    def __init__(self, source: str | bytes | PathLike[str], is_path: bool, /) -> None: ...
    def content(self) -> bytes: ...
    def subgraphs(self) -> list[tuple[list[int], list[int], int]]:
        """Inputs, outputs and the number of tensors."""
    def signatures(self) -> list[tuple[str, int, _Bindings, _Bindings]]:
        """Key, subgraph, inputs and outputs."""
    def metadata(self) -> list[tuple[str, bytes]]: ...
    def nodes(self, subgraph: int, /) -> list[tuple[str, _Ints, _Ints]]:
        """Op, inputs and outputs."""
    def details(self, tensor: int, subgraph: int, /) -> dict[str, Any]:
        """As `get_tensor_details`, but with no scales for blocks, and None for a dtype that NumPy lacks."""
    def storage(self, tensor: int, subgraph: int, /) -> tuple[str, int, int, int]:
        """The type's name, the tensor with the scales of its blocks, and the identity and bytes of its constant."""

class Session:
    def __init__(
        self,
        model: Model,
        threads: int,
        keep_all_tensors: bool,
        rewrite: bool,
        registerers: _Registerers,
        /,
        *delegate: object,
    ) -> None:
        """Calls each registerer with the address of a TailorOpRegistry. A delegate is a capsule from `gpu._cuda`."""
    def set_tensor(self, tensor_index: SupportsIndex, value: ArrayLike) -> None: ...
    def invoke(self) -> None: ...
    def get_tensor(self, tensor_index: SupportsIndex, subgraph_index: SupportsIndex = 0) -> Any: ...
    def _allocate(self, subgraph: int, /) -> None: ...
    def _invoke(self, subgraph: int, /) -> None: ...
    def _peak(self, element_size: int, /) -> float: ...
    def _profile(self, subgraph: int, /) -> list[tuple[str, list[int], _Ints, str, int, int]]:
        """Invokes. For each step: kernel, nodes, output shape, input type, multiplies and nanoseconds."""
    def _reset_variables(self) -> None: ...
    def _cancel(self) -> None: ...
    def _resize(self, tensor: int, subgraph: int, shape: list[int], strict: bool, /) -> None: ...
    def _details(self, tensor: int, subgraph: int, /) -> dict[str, Any]:
        """As `Model.details`, with the present shape."""
    def _read(self, tensor: int, subgraph: int, /) -> Any:
        """An array or a scalar; the stored bytes for a type that NumPy lacks."""
    def _write(self, tensor: int, subgraph: int, array: object, /) -> bool:
        """False unless it is an ndarray of the tensor's type and shape."""
    def _write_bytes(self, tensor: int, subgraph: int, content: bytes, /) -> None: ...
    def _view(self, tensor: int, will_write: bool, /) -> NDArray[Any]: ...
    def _save_resources(self) -> list[tuple[bytes, int, list[int], bytes] | None]:
        """Name, type number in the file format, shape and content; None for one that was never assigned."""
    def _restore_resource(self, name: bytes, type: int, shape: list[int], content: bytes, /) -> None: ...
    def _plan_facts(self, subgraph: int, /) -> tuple[bool, int, list[int]]:
        """Whether it is allocated, its arena's bytes, and its variable tensors."""
