"""The CUDA and TensorRT delegates, behind `load_delegate`. Whatever stands in their way is a ValueError."""

import ctypes
import math
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorflow_lite.gpu import _build_info, _cuda

_OPTIONS = {"cuda": ("device", "tolerance"), "tensorrt": ("device", "tolerance", "cache_dir")}
# Of each output's largest magnitude. Rounding stays far below it, and a fault far above.
_TOLERANCE = 1e-2


def list_gpus() -> list[dict[str, Any]]:
    try:
        return _gpus()
    except ValueError:
        return []


def open_delegate(kind: str, device: str, options: Mapping[str, object]) -> object:
    if kind == "tensorrt" and not _build_info.TENSORRT_MODULE:
        raise ValueError("this wheel was built without it; build one with ./configure --build --tensorrt")
    for name in options:
        if name not in _OPTIONS[kind]:
            raise ValueError(f"there is no option {name!r}; it takes {', '.join(_OPTIONS[kind])}")
    stated = str(options.get("device", device or 0)).strip()
    if device and device != stated:
        raise ValueError(f"the name says device {device}, and the options say {stated}")
    tolerance = _tolerance(options.get("tolerance", _TOLERANCE))
    gpu = _choose(stated)
    if kind == "tensorrt":
        from tensorflow_lite.gpu.trt.engines import Engines

        return _cuda.tensorrt_delegate(gpu["index"], tolerance, Engines(gpu, options.get("cache_dir")).load)
    try:
        _cuda.check_kernels(gpu["index"])
    except ValueError as error:
        raise ValueError(
            f"{error}. This wheel has code for {', '.join(_build_info.CAPABILITIES)}; for the {gpu['name']}, "
            f"build one with ./configure --build --cuda-capabilities {gpu['compute_capability']}"
        ) from None
    return _cuda.cuda_delegate(gpu["index"], tolerance, os.fsencode(_find_blas()))


def _gpus() -> list[dict[str, Any]]:
    return [
        {"kind": "gpu", "index": index, "name": name, "compute_capability": f"{major}.{minor}", "memory_bytes": memory}
        for index, (name, major, minor, memory) in enumerate(_cuda.devices())
    ]


def _choose(device: str) -> dict[str, Any]:
    gpus = _gpus()
    if not device.isdecimal() or int(device) >= len(gpus):
        listed = ", ".join(f"{gpu['index']} ({gpu['name']})" for gpu in gpus)
        raise ValueError(f"there is no device {device}; the GPUs are {listed}")
    return gpus[int(device)]


def _tolerance(stated: object) -> float:
    try:
        tolerance = float(str(stated))
    except ValueError:
        tolerance = math.nan
    if not tolerance >= 0:
        raise ValueError(f"the tolerance must be a number from 0 up, and not {stated!r}")
    return tolerance


def _find_blas() -> str:
    """pip's cuBLAS, or else the system's. Empty if no op in this wheel multiplies matrices."""
    if not _build_info.BLAS_LIBRARY:
        return ""
    from_pip = (file for folder in sys.path for file in Path(folder).glob(f"nvidia/*/lib/{_build_info.BLAS_LIBRARY}"))
    library = str(next(from_pip, _build_info.BLAS_LIBRARY))
    try:
        ctypes.CDLL(library)
    except OSError as error:
        raise ValueError(f"cuBLAS does not load ({error}): pip install '{_build_info.BLAS_REQUIREMENT}'") from None
    return library
