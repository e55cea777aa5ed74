"""Gradients, of graphs and of eager code."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow_lite.graph import _native, _nests
from tensorflow_lite.graph._tensor import Operation, Tensor, state, tensor

GradientFunction = Callable[..., Any]

_registered: dict[str, GradientFunction] = {}


def register_gradient(op: str) -> Callable[[GradientFunction], GradientFunction]:
    """A decorator that gives an op a gradient, or another than ours.

    The function takes the forward Operation and the gradient by each output, and returns the gradient by each input, or
    None for one that has none.
    """

    def register(function: GradientFunction) -> GradientFunction:
        _registered[_native.op_name(op)] = function
        return function

    return register


def _override(forward: tuple[Any, ...], upstream: list[Tensor]) -> list[Tensor | None]:
    results = _registered[forward[0]](Operation(*forward), *upstream)
    return [None if value is None else tensor(value) for value in _nests.leaves(results)]


def _tensors(nest: Any) -> list[Tensor]:
    found = _nests.leaves(nest)
    for leaf in found:
        if not isinstance(leaf, Tensor):
            raise TypeError(f"expected tensors, not {type(leaf).__name__}")
    return found


def _differentiate(method: Callable[..., Sequence[Tensor | None]], ys: Any, xs: Any, weights: Any) -> Any:
    outputs = _tensors(ys)
    given = [] if weights is None else [weights] if isinstance(ys, Tensor) else _nests.leaves(weights)
    if given and len(given) != len(outputs):
        raise ValueError(f"there are {len(given)} weights for {len(outputs)} outputs")
    seeds = [None if weight is None else tensor(weight, "float32") for weight in given]
    return _nests.filled(xs, method(outputs, _tensors(xs), seeds, list(_registered), _override))


def gradients(ys: Any, xs: Any, weights: Any = None) -> Any:
    """Adds ops for the gradient of the sum of `ys`, or of `ys` times `weights`, by each of `xs`.

    The result has the structure of `xs`, with None where `ys` do not depend on a tensor.
    """
    return _differentiate(state.context.graph_gradients, ys, xs, weights)


class GradientTape:
    """Within `with`, records the ops that depend on the watched tensors. It can be asked any number of times."""

    def __init__(self, *watched: Any) -> None:
        self._tape = _native.Tape()
        self.watch(watched)

    def watch(self, tensors: Any) -> None:
        for each in _tensors(tensors):
            self._tape.watch(each)

    def __enter__(self) -> "GradientTape":
        state.context.stop(self._tape)  # so that entering twice does not record twice
        state.context.start(self._tape)
        return self

    def __exit__(self, *_: object) -> None:
        state.context.stop(self._tape)

    def gradient(self, ys: Any, xs: Any, weights: Any = None) -> Any:
        """As `gradients`, by watched tensors or those computed from them."""
        return _differentiate(lambda *request: state.context.tape_gradients(self._tape, *request), ys, xs, weights)
