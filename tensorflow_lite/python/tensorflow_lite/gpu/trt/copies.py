"""Strided copies, in TensorRT's slices, transposes and concatenations. What those cannot say is a gather."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite.gpu.trt.network import Shape
from tensorflow_lite.gpu.trt.tensors import Tensor, Tensors, shape_of

_MAX_RANK = 8


class _Walk(NamedTuple):
    """Positions in a flat tensor: `first`, plus a multiple of each axis's stride."""

    first: int
    axes: list[tuple[int, int]]  # count and stride, the outermost first

    def positions(self) -> NDArray[Any]:
        positions = np.array([self.first])
        for count, stride in self.axes:
            positions = np.add.outer(positions, np.arange(count) * stride).ravel()
        return positions


class _Box(NamedTuple):
    start: Shape
    tensor: Tensor

    def span(self, axis: int) -> tuple[int, int]:
        return self.start[axis], self.start[axis] + shape_of(self.tensor)[axis]


def add_copy(tensors: Tensors, sources: Sequence[Tensor], pieces: Sequence[Any], shape: Shape) -> Tensor:
    reads = [_Walk(first, [(count, stride) for count, stride, _ in axes]) for first, _, axes in pieces]
    writes = [_Walk(first, [(count, stride) for count, _, stride in axes]) for _, first, axes in pieces]
    parts = [_take(tensors, source, read) for source, read in zip(sources, reads, strict=True)]
    places = [_as_box(write, shape) for write in writes]
    boxes = [
        _Box(place[0], tensors.reshape(part, place[1])) for part, place in zip(parts, places, strict=True) if place
    ]
    if len(boxes) == len(parts) and (joined := _join(tensors, boxes)) is not None:
        return joined
    flat = tensors.concatenate([tensors.reshape(part, [math.prod(shape_of(part))]) for part in parts], 0)
    order = np.argsort(np.concatenate([write.positions() for write in writes]))
    return tensors.reshape(tensors.gather(flat, order, 0), shape)


def _take(tensors: Tensors, source: Tensor, walk: _Walk) -> Tensor:
    """The elements along a walk, in its order."""
    size = math.prod(shape_of(source))
    axes = walk.axes or [(1, 1)]
    # See the source under a shape that has an axis for each of the walk's: the repeating ones first, then by stride.
    order = sorted(range(len(axes)), key=lambda axis: (axes[axis][1] != 0, -abs(axes[axis][1])))
    counts, strides = zip(*(axes[axis] for axis in order), strict=True)
    bounds = [size, *(abs(stride) or size for stride in strides), 1]
    view = [outer // inner for outer, inner in itertools.pairwise(bounds)]
    counts, steps = (*counts, 1), [*np.sign(strides).tolist(), 1]
    if math.prod(view) == size and len(view) <= _MAX_RANK:
        start = _coordinates(walk.first, view)
        ends = (first + (count - 1) * step for first, count, step in zip(start, counts, steps, strict=True))
        if all(0 <= end < length for end, length in zip(ends, view, strict=True)):
            box = tensors.slice(tensors.reshape(source, view), start, counts, steps)
            return tensors.transpose(box, [*np.argsort(order).tolist(), len(order)])
    return tensors.gather(tensors.reshape(source, [size]), walk.positions(), 0)


def _as_box(walk: _Walk, shape: Shape) -> tuple[Shape, Shape] | None:
    """The start and shape of the box that a walk fills in order, if it does."""
    start = _coordinates(walk.first, shape)
    last = _coordinates(walk.first + sum((count - 1) * stride for count, stride in walk.axes), shape)
    box = tuple(end - first + 1 for first, end in zip(start, last, strict=True))
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return (start, box) if _merged(zip(box, strides, strict=True)) == _merged(walk.axes) else None


def _merged(axes: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for count, stride in axes:
        if merged and merged[-1][1] == count * stride:
            count *= merged.pop()[0]
        if count != 1:
            merged.append((count, stride))
    return merged


def _join(tensors: Tensors, boxes: list[_Box]) -> Tensor | None:
    """Boxes that tile a larger one, by cuts that pass between them. None if there are no such cuts."""
    if len(boxes) == 1:
        return boxes[0].tensor
    for axis in range(len(boxes[0].start)):
        slabs: list[list[_Box]] = []
        reached = 0
        for box in sorted(boxes, key=lambda box: box.span(axis)):
            if box.start[axis] >= reached:
                slabs.append([])
            slabs[-1].append(box)
            reached = max(reached, box.span(axis)[1])
        if len(slabs) > 1:
            joined = [_join(tensors, slab) for slab in slabs]
            return None if any(slab is None for slab in joined) else tensors.concatenate(joined, axis)
    return None


def _coordinates(position: int, shape: Sequence[int]) -> Shape:
    return tuple(map(int, np.unravel_index(position, shape)))
