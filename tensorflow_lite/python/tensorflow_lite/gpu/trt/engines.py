"""Builds an engine for each network, keeps it on disk, and runs it."""

import contextlib
import functools
import hashlib
import importlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tensorflow_lite import __version__
from tensorflow_lite.gpu import _build_info
from tensorflow_lite.gpu.trt.layers import Definition
from tensorflow_lite.gpu.trt.network import Network


def define(trt: Any, network: Network) -> Definition:
    flags = trt.NetworkDefinitionCreationFlag
    flag = flags.STRONGLY_TYPED if hasattr(flags, "STRONGLY_TYPED") else flags.EXPLICIT_BATCH  # the second in 8.6
    return Definition(trt, trt.Builder(_logger(trt)).create_network(1 << int(flag)), network)


def build_engine(trt: Any, definition: Definition) -> bytes:
    builder = definition.definition.builder
    config = builder.create_builder_config()
    config.clear_flag(trt.BuilderFlag.TF32)  # float32 stays float32
    engine = builder.build_serialized_network(definition.definition, config)
    if engine is None:
        raise RuntimeError("TensorRT could not build an engine; it has logged the cause")
    return bytes(engine)


class Engines:
    """For one GPU."""

    def __init__(self, gpu: dict[str, Any], cache_dir: object) -> None:
        self._trt = _import_tensorrt()
        self._runtime = self._trt.Runtime(_logger(self._trt))
        self._maker = (__version__, self._trt.__name__, self._trt.__version__, gpu["name"], gpu["compute_capability"])
        user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
        self._folder = Path(os.path.expanduser(str(cache_dir or user_cache / "tflite-tailor" / "engines"))).absolute()

    def load(self, exported: Any, addresses: list[int]) -> Callable[[int], None]:
        """Returns a function that puts one run on a stream."""
        network = Network.read(exported)
        engine = self._engine(network)
        context = engine.create_execution_context()
        ports = zip(network.port_names, addresses, strict=True)
        if context is None or not all(context.set_tensor_address(name, address) for name, address in ports):
            raise RuntimeError("TensorRT could not prepare an engine to run; it has logged the cause")

        def enqueue(stream: int) -> None:
            if not context.execute_async_v3(stream):
                raise RuntimeError(f"TensorRT could not run {engine.name}; it has logged the cause")

        return enqueue

    def _engine(self, network: Network) -> Any:
        name = hashlib.sha256(repr((self._maker, network.digest())).encode()).hexdigest()[:32]
        file = self._folder / f"{name}.engine"
        if (cached := _read(file)) and (engine := self._runtime.deserialize_cuda_engine(cached)) is not None:
            return engine
        built = build_engine(self._trt, define(self._trt, network))
        _write(file, built)
        if (engine := self._runtime.deserialize_cuda_engine(built)) is None:
            raise RuntimeError("TensorRT could not load the engine that it built; it has logged the cause")
        return engine


def _import_tensorrt() -> Any:
    built_with = f"this wheel was built with TensorRT {_build_info.TENSORRT_VERSION}"
    try:
        trt = importlib.import_module(str(_build_info.TENSORRT_MODULE))
    except ImportError as error:
        raise ValueError(f"{built_with}, whose bindings do not import: {error}") from None
    if trt.__version__.split(".")[0] != str(_build_info.TENSORRT_VERSION).split(".")[0]:
        raise ValueError(f"{built_with}, and {trt.__version__} is installed")
    return trt


@functools.cache
def _logger(trt: Any) -> Any:
    """TensorRT takes one for the whole process."""
    return trt.Logger(trt.Logger.ERROR)


# An engine is code, and TensorRT trusts it. So a file ends with its own digest, and a damaged one is built again.
def _read(file: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        content = file.read_bytes()
        if hashlib.sha256(content[:-32]).digest() == content[-32:]:
            return content[:-32]
    return None


def _write(file: Path, engine: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, file.name)
            draft.write_bytes(engine + hashlib.sha256(engine).digest())
            draft.replace(file)
