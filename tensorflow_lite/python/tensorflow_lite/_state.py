"""What a clone or a pickle keeps besides the model: options, input shapes, variables and resources."""

from typing import Any, TypeVar

from tensorflow_lite import _core
from tensorflow_lite.interpreter import Interpreter

_VERSION = 1
_REBUILT = ("_model", "_subgraphs", "_signatures", "_input_indices", "_runner_locks", "_python_ops")

_Interpreter = TypeVar("_Interpreter", bound=Interpreter)


def save(interpreter: Interpreter) -> dict[str, Any]:
    subgraphs = {}
    for subgraph in {0, *(signature[0] for signature in interpreter._signatures.values())}:
        allocated, _, variables = interpreter._plan_facts(subgraph)
        sources = [*interpreter._subgraphs[subgraph][0], *variables]
        subgraphs[subgraph] = {
            "allocated": allocated,
            "shapes": {tensor: interpreter._shape(tensor, subgraph) for tensor in sources},
            "variables": {tensor: interpreter.get_tensor(tensor, subgraph) for tensor in variables if allocated},
        }
    return {
        "version": _VERSION,
        "attributes": {name: value for name, value in vars(interpreter).items() if name not in _REBUILT},
        "subgraphs": subgraphs,
        "resources": [resource for resource in interpreter._save_resources() if resource],
    }


def restore(kind: type[_Interpreter], model: _core.Model, state: dict[str, Any]) -> _Interpreter:
    if state["version"] > _VERSION:
        raise ValueError("this interpreter was pickled by a later release of tflite-tailor")
    interpreter = kind.__new__(kind)
    vars(interpreter).update(state["attributes"])
    interpreter._start(model)
    for resource in state["resources"]:
        interpreter._restore_resource(*resource)
    for subgraph, saved in state["subgraphs"].items():
        for tensor, shape in saved["shapes"].items():
            if shape != interpreter._shape(tensor, subgraph):
                interpreter._resize(tensor, subgraph, list(shape), False)
        if saved["allocated"]:
            interpreter._allocate(subgraph)
        for tensor, value in saved["variables"].items():
            interpreter._set_tensor(tensor, value, subgraph=subgraph)
    return interpreter


def unpickle(kind: type[_Interpreter], content: bytes, state: dict[str, Any]) -> _Interpreter:
    """Stored pickles name this function, so it stays where it is."""
    return restore(kind, _core.Model(content, False), state)
