"""What `run` shows of a model's outputs: the best classes, the objects found, or the values."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite.cli.common import Arrays, Entry, dequantize
from tensorflow_lite.cli.labels import parse_labels

Facts = dict[str, Any]

_VALUES_SHOWN = 64


class Summary:
    def __init__(self, entry: Entry, top: int, packed_labels: dict[int, bytes], given_labels: bytes | None) -> None:
        self._outputs, self._top = entry.outputs, top
        self._detector = _detector_outputs(entry)
        self._labels: dict[str, dict[int, str]] = {}
        problem = ValueError("--labels needs a model with an output that scores classes")
        outputs = entry.interpreter._subgraphs[entry.subgraph][1]
        packed = {index: packed_labels[position] for position, index in enumerate(outputs) if position in packed_labels}
        for name, details in entry.outputs.items():
            content = packed.get(details["index"]) if given_labels is None else given_labels
            shape = tuple(details["shape"].tolist())
            if content is not None and (
                name in self._detector[1:2] or (name not in self._detector and _is_vector(shape))
            ):
                try:
                    self._labels[name] = parse_labels(content, None if name in self._detector else shape[-1])
                except ValueError as error:
                    problem = error
        if given_labels is not None and not self._labels:
            raise problem

    def describe(self, calls: list[Arrays]) -> list[Facts]:
        others = [name for name in self._outputs if name not in self._detector]
        found = [self._objects(call) for call in calls if self._detector]
        return found + [self._describe(name, [call[name] for call in calls]) for name in others]

    def _objects(self, outputs: Arrays) -> Facts:
        boxes, classes, scores, count = (outputs[name][0] for name in self._detector)
        labels = self._labels.get(self._detector[1], {})
        best = [
            _best(int(index), labels, score) | {"box": [_plain(edge) for edge in box]}
            for box, index, score in list(zip(boxes, classes, scores, strict=True))[: min(int(count), self._top)]
        ]
        return {"name": "objects", "type": boxes.dtype.name, "shape": boxes.shape, "top": best}

    def _describe(self, name: str, arrays: list[NDArray[Any]]) -> Facts:
        joined = join(arrays)
        facts: Facts = {"name": name, "type": joined.dtype.name, "shape": joined.shape}
        if joined.dtype.kind not in "iufb":
            return facts | {"values": [_text(value) for value in joined.flat[:_VALUES_SHOWN]]}
        real = dequantize(joined, self._outputs[name])
        if _is_vector(arrays[0].shape) and (real.dtype.kind == "f" or name in self._labels):
            scores, labels = real.reshape(len(arrays), -1).mean(axis=0), self._labels.get(name, {})
            return facts | {"top": [_best(i, labels, scores[i]) for i in _largest(scores, self._top)]}
        if real.size <= _VALUES_SHOWN:
            return facts | {"values": [_plain(value) for value in real.flat]}
        return facts | {"range": [_plain(real.min()), _plain(real.max())]}


def join(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """One output's values in the invocations that a file took."""
    return np.asarray(arrays[0]) if len(arrays) == 1 else np.stack(arrays)


def as_lines(outputs: list[Facts]) -> list[str]:
    lines = []
    for output in outputs:
        heading = f"{output['name']} {output['type']}{list(output['shape'])}:"
        if "top" in output:
            best = [_best_line(each) for each in output["top"]]
            lines += [heading, *(f"  {line}" for line in best)] if len(outputs) > 1 else best
        elif "range" in output:
            lines.append(f"{heading} from {output['range'][0]} to {output['range'][1]}")
        else:
            lines.append(" ".join([heading, *map(str, output["values"])]))
    return lines


def _detector_outputs(entry: Entry) -> list[str]:
    """The names of the boxes, classes, scores and count, if the model ends in the op that gives them."""
    names = {details["index"]: name for name, details in entry.outputs.items()}
    for op, _, outputs in entry.interpreter._model.nodes(entry.subgraph):
        if op == "TFLite_Detection_PostProcess" and len(set(outputs.tolist()) & names.keys()) == 4:
            return [names[index] for index in outputs.tolist()]
    return []


def _is_vector(shape: tuple[int, ...]) -> bool:
    return bool(shape) and 1 < shape[-1] == math.prod(shape)


def _largest(scores: NDArray[Any], count: int) -> list[int]:
    return list(np.argsort(-scores, kind="stable")[:count].tolist())


def _best(index: int, labels: dict[int, str], score: Any) -> Facts:
    return {"index": index, "label": labels.get(index), "score": _plain(score)}


def _best_line(best: Facts) -> str:
    line = f"{best['label'] or 'class ' + str(best['index'])}  {best['score']}"
    if "box" in best:
        line += "  top {:.3f}, left {:.3f}, bottom {:.3f}, right {:.3f}".format(*map(float, best["box"]))
    return line


def _text(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _plain(number: Any) -> Any:
    """JSON has no NaN or infinity."""
    if number.dtype.kind != "f":
        return number.item()
    return float(f"{number:.7g}") if math.isfinite(number) else str(number)
