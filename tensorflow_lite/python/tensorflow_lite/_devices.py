"""The devices that this wheel can use. Only a wheel that was built with CUDA has the `gpu` package."""

import importlib.util
import os
from collections.abc import Mapping
from typing import Any

from tensorflow_lite import _core


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def list_devices() -> list[dict[str, Any]]:
    devices = [{"kind": "cpu", "instruction_set": _core.instruction_set(), "processors": processors()}]
    return devices + (_gpu().list_gpus() if has_cuda() else [])


def open_delegate(name: str, options: Mapping[str, object]) -> object:
    """The native delegate for a name such as "cuda" or "tensorrt:1"."""
    kind, _, device = name.partition(":")
    try:
        if not has_cuda():
            raise ValueError(f"this wheel was built without it; build one with ./configure --build --{kind}")
        return _gpu().open_delegate(kind, device, options)
    except ValueError as error:
        raise ValueError(f"Failed to load delegate from {name}\n{error}") from None


def has_cuda() -> bool:
    return importlib.util.find_spec("tensorflow_lite.gpu") is not None


def _gpu() -> Any:
    return importlib.import_module("tensorflow_lite.gpu")
