"""Python functions as graphs: traced functions, loops and branches."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from tensorflow_lite.graph import _native, _nests
from tensorflow_lite.graph._graph import Graph
from tensorflow_lite.graph._tensor import Operand, Tensor, state, tensor

_MOST_TRACES = 64


class _Trace:
    """What a Python function makes of placeholders."""

    def __init__(self, body: Callable[[list[Tensor]], Any], like: Sequence[Tensor], names: Sequence[str] = ()) -> None:
        context = state.context
        serial = context.next_serial()
        self.parameters = list(map(context.placeholder_like, like, names or [""] * len(like)))
        outer, context.staging = context.staging, True
        try:
            self.results = _nests.mapped(lambda leaf: None if leaf is None else tensor(leaf), body(self.parameters))
        finally:
            context.staging = outer
        self.outputs = [leaf for leaf in _nests.leaves(self.results) if leaf is not None]
        self.captures = context.captures(self.parameters, self.outputs, serial)

    def function(self, name: str, captures: list[Tensor], passed_on: Sequence[Tensor] = ()) -> _native.Function:
        return _native.function(name, [*self.parameters, *captures], [*self.outputs, *passed_on], [], [], None)

    def shaped(self, results: Sequence[Tensor]) -> Any:
        source = iter(results)
        return _nests.mapped(lambda leaf: None if leaf is None else next(source), self.results)


def _captures(*traces: _Trace) -> list[Tensor]:
    return list({each._address: each for trace in traces for each in trace.captures}.values())


def _is_data(leaf: object) -> bool:
    return isinstance(leaf, Tensor | np.ndarray | np.generic | float)


class Function:
    """See `function`."""

    def __init__(self, body: Callable[..., Any]) -> None:
        functools.update_wrapper(self, body)
        self._body = body
        self._name = getattr(body, "__name__", "function")
        self._traces: dict[Hashable, tuple[_Trace, _native.Function]] = {}

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        context, nest = state.context, (arguments, keywords) if keywords else arguments
        leaves = _nests.leaves(nest)
        data = [tensor(leaf) for leaf in leaves if _is_data(leaf)]
        if context.is_recording:
            # Op by op, so that the tape also sees the tensors that the body uses without being passed them.
            return self._run(arguments, keywords, data)
        is_eager = not context.staging and all(each.is_eager for each in data)
        fixed = (Tensor if _is_data(leaf) else (type(leaf), leaf) for leaf in leaves)
        key: tuple[Any, ...] = (is_eager, _nests.layout(nest), *fixed, *(each._key() for each in data))
        known = self._traces.get(key)
        if known is not None:
            return known[0].shaped(context.call(known[1], data))
        trace = self._trace(arguments, keywords, data)
        # A run needs no inputs for constants, but a graph must still lead to them.
        captures = [each for each in trace.captures if not is_eager or each._content() is None]
        made = trace.function(self._name, captures)
        if not captures:
            if len(self._traces) >= _MOST_TRACES:
                del self._traces[next(iter(self._traces))]
            self._traces[key] = trace, made
        return trace.shaped(context.call(made, [*data, *captures]))

    def graph(self, *arguments: Any, **keywords: Any) -> Graph:
        """The graph for arguments like these, which may be placeholders. Its signature has the parameters' names."""
        trace = self._trace(
            arguments, keywords, [tensor(leaf) for leaf in _nests.leaves((arguments, keywords)) if _is_data(leaf)]
        )
        names = _nests.paths(trace.results, "" if isinstance(trace.results, dict) else "output")
        outputs = {
            name: leaf for name, leaf in zip(names, _nests.leaves(trace.results), strict=True) if leaf is not None
        }
        return Graph(trace.parameters, outputs, name=self._name)

    def _run(self, arguments: tuple[Any, ...], keywords: dict[str, Any], data: list[Tensor]) -> Any:
        source = iter(data)
        arguments, keywords = _nests.mapped(
            lambda leaf: next(source) if _is_data(leaf) else leaf, (arguments, keywords)
        )
        return self._body(*arguments, **keywords)

    def _trace(self, arguments: tuple[Any, ...], keywords: dict[str, Any], data: list[Tensor]) -> _Trace:
        positional = inspect.signature(self._body).bind_partial(*arguments).arguments
        paths = _nests.paths(positional, "") + _nests.paths(keywords, "")
        leaves = _nests.leaves((arguments, keywords))
        names = [path for path, leaf in zip(paths, leaves, strict=True) if _is_data(leaf)]
        return _Trace(lambda parameters: self._run(arguments, keywords, parameters), data, names)


def function(body: Callable[..., Any]) -> Function:
    """A decorator that traces the body once for each set of shapes, and then runs it, or calls it, as one graph.

    Tensors, arrays and floats are its inputs, also within lists, tuples and dicts. Other arguments, and any values that
    the body reads from elsewhere, are fixed in the trace.
    """
    return Function(body)


def while_loop(condition: Callable[..., Operand], body: Callable[..., Any], initial: Sequence[Any]) -> Any:
    """Replaces the state by `body(*state)` for as long as `condition(*state)` holds, and returns it."""
    current = _nests.mapped(tensor, tuple(initial))

    def advanced(before: tuple[Any, ...]) -> tuple[Any, ...]:
        after = body(*before)
        after = (after,) if len(before) == 1 and _nests.layout(after) != _nests.layout(before) else after
        if _nests.layout(after) != _nests.layout(before):
            raise ValueError("the loop's body must return a state of the structure that it takes")
        pairs = zip(_nests.leaves(after), _nests.leaves(before), strict=True)
        return tuple(_nests.filled(before, (tensor(new, old._type) for new, old in pairs)))

    while not state.context.staging and all(leaf.is_eager for leaf in _nests.leaves(current)):
        holds = tensor(condition(*current), bool)
        if not holds.is_eager:
            break
        if not holds:
            return current
        current = advanced(current)
    leaves = _nests.leaves(current)
    test = _Trace(lambda parameters: condition(*_nests.filled(current, parameters)), leaves)
    step = _Trace(lambda parameters: advanced(_nests.filled(current, parameters)), leaves)
    captures = _captures(test, step)
    functions = test.function("while_condition", captures), step.function("while_body", captures, captures)
    return _nests.filled(current, state.context.loop(*functions, [*leaves, *captures]))


def cond(condition: Operand, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    """The result of one of the two functions. Only that one runs."""
    condition = tensor(condition, bool)
    if condition.is_eager:
        return then() if condition else otherwise()
    first, second = _Trace(lambda _: then(), []), _Trace(lambda _: otherwise(), [])
    absent = [[leaf is None for leaf in _nests.leaves(each.results)] for each in (first, second)]
    if _nests.layout(first.results) != _nests.layout(second.results) or absent[0] != absent[1]:
        raise ValueError("the two branches must return the same structure")
    captures = _captures(first, second)
    functions = first.function("then", captures), second.function("otherwise", captures)
    return first.shaped(state.context.branch(condition, *functions, captures))
