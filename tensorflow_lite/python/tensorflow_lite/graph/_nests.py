"""Tensors within lists, tuples and dicts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any


def leaves(nest: Any) -> list[Any]:
    if isinstance(nest, list | tuple):
        return [leaf for item in nest for leaf in leaves(item)]
    return leaves(list(nest.values())) if isinstance(nest, Mapping) else [nest]


def mapped(function: Callable[[Any], Any], nest: Any) -> Any:
    if isinstance(nest, Mapping):
        return {key: mapped(function, item) for key, item in nest.items()}
    if not isinstance(nest, list | tuple):
        return function(nest)
    items = [mapped(function, item) for item in nest]
    return type(nest)(*items) if hasattr(nest, "_fields") else type(nest)(items)


def filled(nest: Any, values: Iterable[Any]) -> Any:
    """The structure of `nest`, with other leaves."""
    source: Iterator[Any] = iter(values)
    return mapped(lambda _: next(source), nest)


def layout(nest: Any) -> Hashable:
    """Equal for nests whose leaves correspond."""
    if isinstance(nest, list | tuple):
        return tuple(map(layout, nest))
    return (dict, *((key, layout(item)) for key, item in nest.items())) if isinstance(nest, Mapping) else None


def paths(nest: Any, root: str) -> list[str]:
    """A name for each leaf."""
    if not isinstance(nest, Mapping | list | tuple):
        return [root]
    items = nest.items() if isinstance(nest, Mapping) else enumerate(nest)
    return [path for key, item in items for path in paths(item, f"{root}_{key}" if root else str(key))]
