"""The runtimes under comparison, each as a function from a model file to a function that runs it once."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

Feed = list[NDArray[Any]]
Run = Callable[[], object]

OURS, LITERT, OPENVINO = "tflite-tailor", "LiteRT", "OpenVINO"


def _interpreter(module: Any, model: str, feed: Feed, threads: int) -> Run:
    interpreter = module.Interpreter(model_path=model, num_threads=threads)
    inputs = []
    for details, array in zip(interpreter.get_input_details(), feed, strict=True):
        if tuple(details["shape"]) != array.shape:
            interpreter.resize_tensor_input(details["index"], array.shape)
        inputs.append((details["index"], array))
    interpreter.allocate_tensors()
    outputs = [details["index"] for details in interpreter.get_output_details()]

    def run() -> object:
        for index, array in inputs:
            interpreter.set_tensor(index, array)
        interpreter.invoke()
        return [interpreter.get_tensor(index) for index in outputs]

    return run


def _openvino(module: Any, model: str, feed: Feed, threads: int) -> Run:
    core = module.Core()
    graph = core.read_model(model)
    graph.reshape({position: module.PartialShape(list(array.shape)) for position, array in enumerate(feed)})
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    return partial(core.compile_model(graph, "CPU", settings).create_infer_request().infer, feed)


_RUNTIMES = {
    OURS: ("tensorflow_lite.interpreter", _interpreter),
    LITERT: ("ai_edge_litert.interpreter", _interpreter),
    OPENVINO: ("openvino", _openvino),
}


def loader(runtime: str) -> Callable[[str, Feed, int], Run]:
    module, load = _RUNTIMES[runtime]
    return partial(load, importlib.import_module(module))
