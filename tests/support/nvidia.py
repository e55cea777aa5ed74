"""NVIDIA's real packages, installed in the cache on first use, for slow tests."""

import platform
import sys

import pytest

from tools.configure import cache


def _installed(name, *requirements):
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("these tests take NVIDIA's packages for Linux on x86-64")
    folder = cache.cache_root() / "environments" / f"{name}-{sys.implementation.cache_tag}" / "site-packages"
    with cache.once(folder) as needed:
        if needed:
            cache.pip_install(folder, *requirements)
    return folder


def cuda_toolkit():
    """The folder that holds bin/nvcc and bin/cuobjdump."""
    parts = ["cuda-nvcc", "cuda-crt", "cuda-runtime", "cuda-cuobjdump", "nvvm"]
    return _installed("cuda-13.5", *(f"nvidia-{part}==13.5.*" for part in parts)) / "nvidia" / "cu13"


def tensorrt_rtx():
    return _installed("tensorrt-rtx-1.7.1", *(f"tensorrt-rtx-cu13-{part}==1.7.1.116" for part in ("libs", "bindings")))


def tensorrt_lean():
    return _installed(
        "tensorrt-lean-11.4", *(f"tensorrt-lean-cu13-{part}==11.4.0.106" for part in ("libs", "bindings"))
    )
