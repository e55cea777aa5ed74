"""Gives an installed wheel without CUDA the `gpu` package of one with it, running on stand_in.cc."""

import ctypes
import functools
import importlib.util
import sys
import types

from tools.configure.configuration import Session
from tools.starlark import ROOT

_PACKAGE = "tensorflow_lite.gpu"
_SETTINGS = {"driver_version": 13000, "devices": 2, "has_image": 1, "allocations_left": -1, "spoils_downloads": 0}
_COUNTERS = ["kernels", "products", "graph_launches", "uploads", "uploaded_bytes", "downloads", "downloaded_bytes"]


class Controls(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in [*_SETTINGS, *_COUNTERS, "last_device", "objects"]]

    def reset(self):
        for name, value in (_SETTINGS | dict.fromkeys(_COUNTERS, 0)).items():
            setattr(self, name, value)

    def counts(self):
        return {name: getattr(self, name) for name in _COUNTERS}


@functools.cache
def _built():
    return {file.name: file for file in Session.of_tests().build("//tests/gpu:stand_in", "//tests/gpu:_cuda")}


@functools.cache
def runtime():
    return ctypes.CDLL(_built()["libstand_in.so"], ctypes.RTLD_GLOBAL)


@functools.cache
def _modules():
    runtime()
    info = types.ModuleType(f"{_PACKAGE}._build_info")
    info.BLAS_LIBRARY, info.BLAS_REQUIREMENT = "libstand_in.so", "nvidia-cublas"
    info.CAPABILITIES = ("sm_80", "compute_80")
    info.TENSORRT_MODULE, info.TENSORRT_VERSION = "tests.gpu.stand_in.tensorrt", "10.3.0.26"
    info.CUDA_VERSION, info.COMPILER = "13.0", "nvcc"
    native = importlib.util.spec_from_file_location(f"{_PACKAGE}._cuda", _built()["_cuda.so"])
    package = importlib.util.spec_from_file_location(
        _PACKAGE, ROOT / "tensorflow_lite/python/tensorflow_lite/gpu/__init__.py"
    )
    modules = [info, importlib.util.module_from_spec(native), importlib.util.module_from_spec(package)]
    native.loader.exec_module(modules[1])
    modules[2]._build_info, modules[2]._cuda = modules[:2]
    return {module.__name__: module for module in modules}


def install(monkeypatch):
    """Lasts for one test. Returns the stand-in's settings and counters."""
    for name, module in _modules().items():
        monkeypatch.setitem(sys.modules, name, module)
    package = sys.modules[_PACKAGE]
    package.__spec__.loader.exec_module(package)
    controls = Controls.in_dll(runtime(), "StandInControls")
    controls.reset()
    return controls
