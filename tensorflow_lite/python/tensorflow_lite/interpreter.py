"""TensorFlow Lite's Interpreter interface.

Importing this is part of every user's start-up time, so whatever is seldom needed is imported on first use.
"""

from __future__ import annotations

import enum
from _thread import RLock
from collections import defaultdict
from functools import cached_property, partial
from operator import index as _index
from os import getpid
from typing import TYPE_CHECKING, Any

import numpy as np

from tensorflow_lite import _core, _values
from tensorflow_lite._core import MissingOpsError

if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Iterable, Mapping
    from typing import SupportsIndex, TypeVar

    from numpy.typing import ArrayLike, NDArray

    from tensorflow_lite.profile import Profile

    _Self = TypeVar("_Self", bound="Interpreter")

__all__ = [
    "Delegate",
    "Interpreter",
    "InterpreterWithCustomOps",
    "MissingOpsError",
    "OpResolverType",
    "SignatureRunner",
    "load_delegate",
]

try:
    _core.instruction_set()
except (ValueError, RuntimeError) as _error:
    raise ImportError(str(_error)) from None

_MAX_THREADS = 1024


class OpResolverType(enum.Enum):
    """BUILTIN_REF runs each op by itself, with no graph rewrites. The others are alike."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


class Delegate:
    """A GPU for interpreters to use; see `load_delegate`."""

    def __init__(self, library: str, options: Mapping[str, object] | None = None) -> None:
        self._arguments = library, dict(options or {})
        name = "".join(str(library).lower().split())
        if name.partition(":")[0] in ("cuda", "tensorrt"):
            from tensorflow_lite._devices import open_delegate

            self._native = open_delegate(name, self._arguments[1])
            return

        import ctypes

        # Callers tell a missing library (OSError) from a wrong one (AttributeError) and from a refusal.
        ctypes.CDLL(library)["tflite_plugin_create_delegate"]
        raise ValueError(f"Failed to load delegate from {library}\ntflite-tailor cannot run TensorFlow Lite's plug-ins")

    def __reduce__(self) -> tuple[Any, ...]:
        return Delegate, self._arguments


def load_delegate(library: str, options: Mapping[str, object] | None = None) -> Delegate:
    """Loads "cuda" or "tensorrt", in a wheel that was built with it. A ValueError says why it cannot be used.

    The options are `device`, an index from `list_devices`; `tolerance`, for the first run's check against the CPU; and
    for TensorRT `cache_dir`. TensorFlow Lite's own plug-ins are built against its internals, so none can run here.
    """
    return Delegate(library, options)


class Interpreter(_core.Session):
    """Runs one model: `allocate_tensors`, then `set_tensor`, `invoke` and `get_tensor` as often as needed.

    Args:
        model_path: a .tflite file, or its URL on any fsspec file system. Later changes to the file do nothing.
        model_content: the file's bytes, in place of a path.
        experimental_delegates: a list that holds one result of `load_delegate`.
        num_threads: the most threads that a run uses; one by default.
        experimental_op_resolver_type: see `OpResolverType`.
        experimental_preserve_all_tensors: keep every intermediate tensor from the first run on.
        experimental_compress_quantization_zero_points: the details list equal zero points once.
        experimental_disable_delegate_node_fusion: make no graph rewrites.
        storage_options: for fsspec, if `model_path` is a URL.

    The other options tune LiteRT's delegates, and are accepted so that its callers run unchanged.
    """

    def __init__(
        self,
        model_path: str | bytes | os.PathLike[str] | None = None,
        model_content: bytes | bytearray | memoryview | None = None,
        experimental_delegates: Iterable[Delegate] | None = None,
        num_threads: SupportsIndex | None = None,
        experimental_op_resolver_type: OpResolverType = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
        experimental_compress_quantization_zero_points: bool = False,
        experimental_disable_delegate_node_fusion: bool = False,
        experimental_force_delegate_node_profiling: bool = False,
        *,
        storage_options: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(experimental_op_resolver_type, OpResolverType):
            raise ValueError(f"Unrecognized passed in op resolver type: {experimental_op_resolver_type}")
        self._delegates = tuple(experimental_delegates or ())
        for delegate in self._delegates:
            if not isinstance(delegate, Delegate):
                raise AttributeError(f"{delegate!r} is not a delegate from load_delegate")
        if len(self._delegates) > 1:
            raise ValueError("an interpreter takes one delegate: the first would leave nothing for the others")
        is_reference = experimental_op_resolver_type is OpResolverType.BUILTIN_REF
        self._options = (
            _thread_count(num_threads),
            bool(experimental_preserve_all_tensors),
            not (is_reference or experimental_disable_delegate_node_fusion),
        )
        self._compress_zero_points = experimental_compress_quantization_zero_points
        self._start(_load_model(model_path, model_content, storage_options))

    def _start(self, model: _core.Model) -> None:
        delegates = [delegate._native for delegate in self._delegates]
        _core.Session.__init__(self, model, *self._options, self._registerers(), *delegates)
        self._model = model
        self._subgraphs = model.subgraphs()
        # By process, since a forked child lacks the thread that would release its parent's.
        self._runner_locks: dict[int, Any] = defaultdict(RLock)

    @cached_property
    def _signatures(self) -> dict[str, tuple[int, dict[str, int], dict[str, int]]]:
        return {
            key: (subgraph, dict(sorted(inputs)), dict(sorted(outputs)))
            for key, subgraph, inputs, outputs in self._model.signatures()
        }

    @cached_property
    def _input_indices(self) -> frozenset[int]:
        return frozenset(self._subgraphs[0][0])

    def _registerers(self) -> tuple[Callable[[int], object], ...]:
        return ()

    def clone(self: _Self) -> _Self:
        """Another interpreter with the same options, shapes and state, for another thread. It shares packed weights."""
        from tensorflow_lite import _state

        return _state.restore(type(self), self._model, _state.save(self))

    __copy__ = clone

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        from tensorflow_lite import _state

        return _state.unpickle, (type(self), self._model.content(), _state.save(self))

    @property
    def experimental_compress_quantization_zero_points(self) -> bool:
        return self._compress_zero_points

    def allocate_tensors(self) -> None:
        """Plans the run for the current input shapes. Call it first, and after each resize."""
        self._allocate(0)

    def resize_tensor_input(self, input_index: SupportsIndex, tensor_size: ArrayLike, strict: bool = False) -> None:
        """Gives an input tensor a new shape. With `strict`, only the -1 dimensions of its signature may change."""
        shape = np.array(tensor_size, dtype=np.int64)
        if shape.ndim != 1:
            raise ValueError(f"Shape should be 1D instead of {shape.ndim}.")
        self._resize(_index(input_index), 0, shape.tolist(), bool(strict))

    def tensor(self, tensor_index: SupportsIndex) -> Callable[[], NDArray[Any]]:
        """A function that gives a view of a tensor. Drop each view before the next run, resize or allocation."""
        return lambda: self._view(_index(tensor_index), _index(tensor_index) in self._input_indices)

    def reset_all_variables(self) -> None:
        """Zeroes the state of recurrent ops. As in LiteRT, resource variables keep their values."""
        self._reset_variables()

    def cancel(self) -> None:
        """From another thread, makes a running loop stop with RuntimeError. Does nothing if no run is under way."""
        self._cancel()

    def profile(self, runs: int = 20, signature_key: str | None = None) -> Profile:
        """Invokes `runs` times on the current inputs, and times each fused step. Print the result for a table."""
        from tensorflow_lite.profile import measure

        return measure(self, runs, 0 if signature_key is None else self.get_signature_runner(signature_key)._subgraph)

    def num_subgraphs(self) -> int:
        return len(self._subgraphs)

    def get_input_details(self) -> list[dict[str, Any]]:
        return [self._get_tensor_details(tensor) for tensor in self._subgraphs[0][0]]

    def get_output_details(self) -> list[dict[str, Any]]:
        return [self._get_tensor_details(tensor) for tensor in self._subgraphs[0][1]]

    def get_tensor_details(self, subgraph_index: int = 0) -> list[dict[str, Any]]:
        if not 0 <= subgraph_index < len(self._subgraphs):
            raise ValueError(f"subgraph_index is out of range: {subgraph_index} of {len(self._subgraphs)} subgraphs")
        return [self._get_tensor_details(i, subgraph_index) for i in range(self._subgraphs[subgraph_index][2])]

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        """For each signature, the sorted names of its inputs and outputs."""
        signatures = self._get_full_signature_list().items()
        return {key: {side: list(names) for side, names in sides.items()} for key, sides in signatures}

    def get_signature_runner(self, signature_key: str | None = None) -> SignatureRunner:
        """A function from named inputs to named outputs. The key may be left out if the model has one signature."""
        if signature_key is None:
            keys = list(self._signatures)
            if len(keys) != 1:
                raise ValueError(f"signature_key is None, which needs exactly 1 signature; the model has {keys}")
            (signature_key,) = keys
        return SignatureRunner(self, signature_key)

    # LiteRT's users call these three despite the underscore.

    def _get_full_signature_list(self) -> dict[str, dict[str, dict[str, int]]]:
        return {
            key: {"inputs": dict(inputs), "outputs": dict(outputs)}
            for key, (_, inputs, outputs) in self._signatures.items()
        }

    def _get_tensor_details(self, tensor_index: SupportsIndex, subgraph_index: SupportsIndex = 0) -> dict[str, Any]:
        tensor, subgraph = _index(tensor_index), _index(subgraph_index)
        details = self._details(tensor, subgraph)
        parameters = details["quantization_parameters"]
        if details["dtype"] is None:
            details["dtype"] = _values.dtype_of(self._model.storage(tensor, subgraph)[0]).type
        if parameters["block_size"]:
            parameters["scales"] = self._get_tensor(self._model.storage(tensor, subgraph)[1], subgraph).ravel()
        if self._compress_zero_points and len(set(parameters["zero_points"].tolist())) == 1:
            parameters["zero_points"] = parameters["zero_points"][:1]
        return details

    def _shape(self, tensor: int, subgraph: int) -> tuple[int, ...]:
        return tuple(self._details(tensor, subgraph)["shape"].tolist())

    def _get_ops_details(self) -> list[dict[str, Any]]:
        def types(tensors: Iterable[int]) -> list[type]:
            return [self._get_tensor_details(i)["dtype"] for i in tensors if i >= 0]

        return [
            {
                "index": position,
                "op_name": name,
                "inputs": inputs,
                "outputs": outputs,
                "operand_types": types(inputs),
                "result_types": types(outputs),
            }
            for position, (name, inputs, outputs) in enumerate(self._model.nodes(0))
        ]

    # The native set_tensor and get_tensor hand every unusual call to these.

    def _forward(self, method: str, values: list[Any], keywords: tuple[str, ...] | None) -> Any:
        count = len(values) - len(keywords or ())
        return getattr(self, method)(*values[:count], **dict(zip(keywords or (), values[count:], strict=True)))

    def _set_tensor(self, tensor_index: SupportsIndex, value: ArrayLike, *, subgraph: int = 0) -> None:
        tensor = _index(tensor_index)
        if self._write(tensor, subgraph, value):
            return
        type_name = self._model.storage(tensor, subgraph)[0]
        array = _values.conform(value, type_name, self._details(tensor, subgraph))
        if not self._write(tensor, subgraph, array):
            self._write_bytes(tensor, subgraph, _values.encode(array, type_name))

    def _get_tensor(self, tensor_index: SupportsIndex, subgraph_index: SupportsIndex = 0) -> Any:
        tensor, subgraph = _index(tensor_index), _index(subgraph_index)
        value = self._read(tensor, subgraph)
        if type(value) is not bytes:
            return value
        return _values.decode(value, self._model.storage(tensor, subgraph)[0], self._shape(tensor, subgraph))


_core.add_fast_methods(Interpreter)


class InterpreterWithCustomOps(Interpreter):
    """An interpreter with your own ops.

    Each registerer is a `tensorflow_lite.custom_op.CustomOp`, a function that takes the address of a TailorOpRegistry
    (tailor_op.h), or the name of such a C function in a library that is loaded with RTLD_GLOBAL.
    """

    def __init__(
        self, custom_op_registerers: Iterable[str | Callable[[int], object]] | None = None, **kwargs: Any
    ) -> None:
        self._custom_op_registerers = list(custom_op_registerers or ())
        super().__init__(**kwargs)

    def _registerers(self) -> tuple[Callable[[int], object], ...]:
        from tensorflow_lite.custom_op import _register

        kept = vars(self).setdefault("_python_ops", [])
        return tuple(partial(_register, each, kept) for each in self._custom_op_registerers)


class SignatureRunner:
    """Runs one signature: `runner(x=array)["y"]`. It resizes and allocates as needed; calls from threads take turns."""

    def __init__(self, interpreter: Interpreter | None = None, signature_key: str | None = None) -> None:
        if interpreter is None:
            raise ValueError("None interpreter provided.")
        signatures = interpreter._signatures
        if signature_key is None or signature_key not in signatures:
            raise ValueError(f'Invalid signature_key provided: "{signature_key}". The model has {sorted(signatures)}')
        self._interpreter = interpreter
        self._subgraph, self._inputs, self._outputs = signatures[signature_key]

    def __call__(self, /, **inputs: ArrayLike) -> dict[str, Any]:
        if inputs.keys() != self._inputs.keys():
            raise ValueError(f"Invalid inputs for the signature: expected {list(self._inputs)}, got {list(inputs)}")
        interpreter, subgraph = self._interpreter, self._subgraph
        lock = interpreter._runner_locks[getpid()]
        if lock._is_owned():
            raise RuntimeError("concurrent use: a custom op or a signal handler called the interpreter that it is in")
        with lock:
            if not self._write_as_planned(inputs):
                for name, value in inputs.items():
                    interpreter._resize(self._inputs[name], subgraph, list(np.shape(value)), False)
                interpreter._allocate(subgraph)
                for name, value in inputs.items():
                    interpreter._set_tensor(self._inputs[name], value, subgraph=subgraph)
            interpreter._invoke(subgraph)
            return {name: interpreter._get_tensor(tensor, subgraph) for name, tensor in self._outputs.items()}

    def _write_as_planned(self, inputs: dict[str, ArrayLike]) -> bool:
        try:
            for name, value in inputs.items():
                if not self._interpreter._write(self._inputs[name], self._subgraph, value):
                    return False
        except ValueError:  # not allocated yet
            return False
        return bool(inputs)

    def get_input_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._inputs)

    def get_output_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._outputs)

    def _details(self, tensors: dict[str, int]) -> dict[str, dict[str, Any]]:
        return {name: self._interpreter._get_tensor_details(i, self._subgraph) for name, i in tensors.items()}


def _thread_count(num_threads: SupportsIndex | None) -> int:
    try:
        count = 1 if num_threads is None else _index(num_threads)
    except TypeError:
        raise ValueError("type of num_threads should be int") from None
    if count < 1:
        raise ValueError("num_threads should >= 1")
    return min(count, _MAX_THREADS)


def _load_model(
    path: str | bytes | os.PathLike[str] | None,
    content: bytes | bytearray | memoryview | None,
    storage_options: Mapping[str, Any] | None = None,
) -> _core.Model:
    if path and content:
        raise ValueError("Can't both provide `model_path` and `model_content`")
    if isinstance(path, str) and "://" in path:
        from tensorflow_lite import _remote

        return _core.Model(_remote.read(path, storage_options), False)
    if path:
        return _core.Model(path, True)
    if not content:
        raise ValueError("`model_path` or `model_content` must be specified.")
    # A buffer that can change is copied.
    return _core.Model(content if type(content) is bytes else bytes(memoryview(content)), False)
