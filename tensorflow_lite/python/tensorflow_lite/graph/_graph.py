"""A model: a function, and what else its file holds."""

from __future__ import annotations

import difflib
import io
import operator
import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from tensorflow_lite import _remote
from tensorflow_lite.graph import _native
from tensorflow_lite.graph._origin import Origin
from tensorflow_lite.graph._tensor import Operand, Operation, Tensor, state, tensor

Reference = Tensor | str | int
References = Reference | Sequence[Reference] | Mapping[str, Reference]


class _Signature(NamedTuple):
    function: _native.Function
    inputs: Sequence[tuple[str, Tensor]]
    outputs: Sequence[tuple[str, Tensor]]


class Graph:
    """Immutable as a computation: `extract` and `replace` give new graphs, which share its weights."""

    def __init__(self, inputs: References, outputs: References, *, name: str = "main") -> None:
        """Each side is a tensor, a list of them, or a dict that names them. An input may be any tensor of a graph."""
        self._function = self._make(name, _named(inputs), _named(outputs), None)
        self._subgraphs = [self._function]
        self._signatures = {"serving_default": self._bind(self._function, _named(inputs), _named(outputs), None)}
        self._extras = _native.FileExtras()
        self._origin = Origin.of_file({}, len(self.inputs), len(self.outputs))
        self.description = ""
        self.metadata: dict[str, bytes] = {}
        self.appended = b""  # what follows the model in its file; see `files`

    @classmethod
    def load(cls, source: str | os.PathLike[str] | bytes, storage_options: Mapping[str, Any] | None = None) -> Graph:
        """From a path, a URL, or the content of a file."""
        if isinstance(source, bytes | bytearray | memoryview):
            content, name = bytes(source), "the model"
        else:
            name = os.fspath(source)
            content = _remote.read(name, storage_options)
            name = _remote.without_secrets(name)
        self = cls.__new__(cls)
        try:
            loaded = state.context.load(content, os.path.basename(name))
        except ValueError as error:
            raise ValueError(f"Could not open '{name}': {error}") from None
        self._subgraphs, signatures, self.description, metadata, self.appended, self._extras = loaded
        self._function = self._subgraphs[0]
        self._signatures = {key: _Signature(*rest) for key, *rest in signatures}  # type: ignore[arg-type]
        self.metadata = dict(metadata)
        if len(self._signatures) < len(signatures) or len(self.metadata) < len(set(metadata)):
            raise ValueError("the model has two signatures, or two metadata entries, of one name; both cannot be kept")
        self._origin = Origin.of_file(self.metadata, len(self.inputs), len(self.outputs))
        return self

    @property
    def inputs(self) -> list[Tensor]:
        return self._function.inputs

    @property
    def outputs(self) -> list[Tensor]:
        return self._function.outputs

    @property
    def tensor_names(self) -> list[str]:
        """By index. A loaded graph has its file's indices."""
        return self._function.names

    @property
    def operations(self) -> list[Operation]:
        """In running order."""
        return [Operation(*fields) for fields in self._function.operations()]

    def tensor(self, reference: Reference) -> Tensor:
        """By name or index."""
        if isinstance(reference, Tensor):
            return reference
        if not isinstance(reference, str):
            if not 0 <= operator.index(reference) < self._function.num_tensors:
                raise IndexError(f"there is no tensor {reference}: the graph has {self._function.num_tensors}")
            return self._function.tensor(operator.index(reference))
        indices = self._indices_by_name.get(reference, [])
        if len(indices) > 1:
            raise ValueError(f"tensors {indices} are all named {reference!r}; choose one by its index")
        if indices:
            return self._function.tensor(indices[0])
        names = self.tensor_names
        near = [name for name in names if reference.lower() in name.lower()][:3] or difflib.get_close_matches(
            reference, names
        )
        raise ValueError(f"there is no tensor {reference!r}" + (f"; the nearest names are {near}" if near else ""))

    def __call__(self, /, *arguments: Operand, **keywords: Operand) -> Any:
        """Runs on values, or adds its ops to the graph of other tensors. Returns a tensor, or a list of several."""
        return _single(state.context.inline(self._function, self._arguments(arguments, keywords)))

    def call(self, /, *arguments: Operand, **keywords: Operand) -> Any:
        """The same, but in another graph it is one node, and is saved as a subgraph."""
        return _single(state.context.call(self._function, self._arguments(arguments, keywords)))

    def steps(self, /, *arguments: Operand, **keywords: Operand) -> list[str]:
        """Runs on values, and lists the kernels that were left after the rewrites."""
        values = self._arguments(arguments, keywords)
        if not all(each.is_eager for each in values):
            raise TypeError("steps needs values to run on")
        return state.context.steps(self._function, values)

    def extract(self, inputs: References | None = None, outputs: References | None = None) -> Graph:
        """The part between these tensors, which may also be new ones that are built on this graph's."""
        ends = [
            [(name, self.tensor(reference)) for name, reference in _named(side)]
            for side in (self.inputs if inputs is None else inputs, self.outputs if outputs is None else outputs)
        ]
        made = self._make(self._function.name, ends[0], ends[1], self._function)
        positions = [_positions(new, old) for new, old in [(made.inputs, self.inputs), (made.outputs, self.outputs)]]
        return self._derive(made, ends[0], ends[1], positions[0], positions[1])

    def replace(self, replacements: Mapping[Any, Operand]) -> Graph:
        """With other tensors in the place of some: new weights, say, or what another graph makes of a new input."""
        by_index = []
        for reference, value in replacements.items():
            old = self.tensor(reference)
            if self._function.index_of(old) < 0:
                raise ValueError(f"{old!r} is not in this graph")
            by_index.append((self._function.index_of(old), tensor(value, old._type)))
        made = state.context.replace(self._function, by_index)
        inputs, outputs = ([("", each) for each in side] for side in (made.inputs, made.outputs))
        return self._derive(made, inputs, outputs, _positions(made.inputs, self.inputs), list(range(len(outputs))))

    @property
    def signatures(self) -> dict[str, dict[str, list[str]]]:
        """The names of each one's inputs and outputs, as Interpreter.get_signature_list gives them."""
        return {
            key: {"inputs": [name for name, _ in entry.inputs], "outputs": [name for name, _ in entry.outputs]}
            for key, entry in self._signatures.items()
        }

    def signature(self, key: str) -> Graph:
        """The same model, with this signature's function as the main one."""
        entry = self._find_signature(key)
        if entry.function.address == self._function.address:
            return self._copy()
        other = self._copy()
        other._function = entry.function
        other._subgraphs = [entry.function, *self._subgraphs]
        other._origin = self._origin.changed([[-1] * len(other.inputs), [-1] * len(other.outputs)], reordered=True)
        return other

    def add_signature(self, key: str, graph: Graph) -> None:
        """Saves another graph's function in this one's file. Weights that the two share are stored once."""
        if key in self._signatures:
            raise ValueError(f"there is a signature {key!r} already")
        vars(self).pop("_indices_by_name", None)
        self._signatures[key] = graph._own_signature() or self._bind(
            graph._function, _named(graph.inputs), _named(graph.outputs), None
        )

    def remove_signature(self, key: str) -> None:
        removed = self._find_signature(key).function.address
        del self._signatures[key]
        vars(self).pop("_indices_by_name", None)
        if removed != self._function.address and any(each.address == removed for each in self._subgraphs):
            self._subgraphs = [self._function, *self._uncalled(removed)]
            self._origin = self._origin.changed()

    @property
    def files(self) -> Mapping[str, bytes]:
        """The files that are zipped on at the end, such as labels. Assign a mapping to change them."""
        if not zipfile.is_zipfile(io.BytesIO(self.appended)):
            return MappingProxyType({})
        with zipfile.ZipFile(io.BytesIO(self.appended)) as archive:
            return MappingProxyType({name: archive.read(name) for name in archive.namelist()})

    @files.setter
    def files(self, files: Mapping[str, bytes]) -> None:
        if self.appended and not zipfile.is_zipfile(io.BytesIO(self.appended)):
            raise ValueError("the bytes after this model are not a zip archive; to lose them, set `appended` to b''")
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, data in files.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        self.appended = content.getvalue() if files else b""

    def __bytes__(self) -> bytes:
        signatures = [(key, *entry) for key, entry in self._signatures.items()]
        names = [list(map(self._name_of, side)) for side in (self.inputs, self.outputs)]
        metadata = [
            (key, self._origin.updated(key, bytes(memoryview(value)), names)) for key, value in self.metadata.items()
        ]
        return _native.save(self._subgraphs, signatures, self.description, metadata, self.appended, self._extras)

    def save(self, path: str | os.PathLike[str], storage_options: Mapping[str, Any] | None = None) -> None:
        """Writes a .tflite file. After any failure, a file that was there is unchanged."""
        content = bytes(self)
        with _remote.replacing(os.fspath(path), storage_options) as file:
            file.write(content)

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph.load, (bytes(self),)

    def __repr__(self) -> str:
        inputs, outputs = (
            ", ".join(f"{self._name_of(each)}: {each._describe()}" for each in side)
            for side in (self.inputs, self.outputs)
        )
        return f"<Graph ({inputs}) -> ({outputs})>"

    def summary(self) -> str:
        """A line for each node, with the indices of its tensors, to choose where to cut."""

        def indices(tensors: list[Tensor]) -> str:
            return ", ".join("-" if each is None else str(self._function.index_of(each)) for each in tensors)

        lines = [repr(self)]
        for node in self.operations:
            results = "; ".join(f"{each._describe()} {self._name_of(each)!r}" for each in node.outputs)
            lines.append(f"{indices(node.outputs):>5} = {node.op}({indices(node.inputs)})  {results}")
        return "\n".join(lines)

    @cached_property
    def _indices_by_name(self) -> dict[str, list[int]]:
        """The names in the signature count too, unless a tensor has them."""
        indices: dict[str, list[int]] = {}
        for index, name in enumerate(self.tensor_names):
            indices.setdefault(name, []).append(index)
        own = self._own_signature()
        for name, member in [*own.inputs, *own.outputs] if own else []:
            indices.setdefault(name, [self._function.index_of(member)])
        return indices

    def _name_of(self, member: Tensor) -> str:
        return self._function.name_of(self._function.index_of(member))

    def _own_signature(self) -> _Signature | None:
        return next(
            (each for each in self._signatures.values() if each.function.address == self._function.address), None
        )

    def _find_signature(self, key: str) -> _Signature:
        if key not in self._signatures:
            raise ValueError(f"there is no signature {key!r}; the model has {list(self._signatures)}")
        return self._signatures[key]

    def _arguments(self, arguments: Sequence[Operand], keywords: Mapping[str, Operand]) -> list[Tensor]:
        inputs, given = self.inputs, dict(enumerate(arguments))
        positions = _positions(list(map(self.tensor, keywords)), inputs) if keywords else []
        for position, (name, value) in zip(positions, keywords.items(), strict=True):
            if position < 0 or position in given:
                raise TypeError(f"{name!r} is {'not an input' if position < 0 else 'given twice'} in {self!r}")
            given[position] = value
        if len(given) != len(inputs):
            raise TypeError(f"{self!r} takes {len(inputs)} inputs, not {len(given)}")
        values = (given[position] for position in range(len(inputs)))
        return [
            each if isinstance(each, Tensor) else tensor(each, like._type)
            for each, like in zip(values, inputs, strict=True)
        ]

    @staticmethod
    def _make(name: str, inputs: _Named, outputs: _Named, base: _native.Function | None) -> _native.Function:
        for _, each in [*inputs, *outputs]:
            if not isinstance(each, Tensor):
                raise TypeError(f"expected tensors, not {type(each).__name__}")
        if any(each.is_eager for _, each in inputs):
            raise ValueError("an eager value cannot be an input; make a placeholder or a constant")
        if not outputs:
            raise ValueError("a graph needs an output")
        tensors = [[each for _, each in side] for side in (inputs, outputs)]
        names = [[given for given, _ in side] for side in (inputs, outputs)]
        return _native.function(name, tensors[0], tensors[1], names[0], names[1], base)

    @staticmethod
    def _bind(function: _native.Function, inputs: _Named, outputs: _Named, former: _Former | None) -> _Signature:
        """A tensor's name in the signature is the one given, or else the one it had there, or else its own."""
        sides = []
        for side, earlier in zip((inputs, outputs), former or ([], []), strict=True):
            bindings: dict[str, Tensor] = {}
            for position, (name, each) in enumerate(side):
                name = name or (earlier[position] if earlier else "") or function.name_of(function.index_of(each))
                while name in bindings:
                    name += f"_{position}"
                bindings[name] = each
            sides.append(list(bindings.items()))
        return _Signature(function, *sides)

    def _copy(self) -> Graph:
        other = Graph.__new__(Graph)
        vars(other).update(vars(self), _signatures=dict(self._signatures), metadata=dict(self.metadata))
        vars(other).pop("_indices_by_name", None)
        return other

    def _derive(self, made: _native.Function, inputs: _Named, outputs: _Named, *positions: list[int]) -> Graph:
        """`positions` tell, for each new input and output, which of this graph's it continues."""
        other = self._copy()
        other._function = made
        other._subgraphs = [made, *self._uncalled(self._function.address)]
        other._origin = self._origin.changed(positions)
        for key, entry in self._signatures.items():
            if entry.function.address != self._function.address:
                continue
            former = []
            for bindings, old, kept in zip(entry[1:], (self.inputs, self.outputs), positions, strict=True):
                names = {each._address: name for name, each in bindings}
                former.append([names.get(old[position]._address, "") if position >= 0 else "" for position in kept])
            other._signatures[key] = self._bind(made, inputs, outputs, former)
        return other

    def _uncalled(self, removed: int) -> list[_native.Function]:
        """The other subgraphs, less those that are there to be called: they come back if a call remains."""
        called = {callee.address for each in self._subgraphs for callee in each.callees()}
        return [each for each in self._subgraphs[1:] if each.address not in called and each.address != removed]


_Named = Sequence[tuple[str, Any]]
_Former = Sequence[Sequence[str]]


def _named(side: References) -> _Named:
    if isinstance(side, Mapping):
        return list(side.items())
    return [
        ("", each) for each in (side if isinstance(side, Iterable) and not isinstance(side, str | Tensor) else [side])
    ]


def _positions(tensors: list[Tensor], among: list[Tensor]) -> list[int]:
    known = {each._address: position for position, each in enumerate(among)}
    return [known.get(each._address, -1) for each in tensors]


def _single(results: list[Tensor]) -> Any:
    return results[0] if len(results) == 1 else results
