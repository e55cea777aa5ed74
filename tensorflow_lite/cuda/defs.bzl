"""What the selected ops need of CUDA, and the extension module that holds it."""

load("@local_config_cuda//:config.bzl", "CUDA")
load("@local_config_tensorrt//:config.bzl", "TENSORRT")
load("//tensorflow_lite:build_defs.bzl", "python_extension", "tailor_library")
load("//tensorflow_lite:selection.bzl", "SELECTED_PAIRS")
load("//tensorflow_lite/ops/movement:table.bzl", "MOVEMENT_OPS")

_TRANSPOSED = ["TRANSPOSE_CONV", "Convolution2DTransposeBias"]
_CONVOLUTIONS = ["CONV_2D"] + _TRANSPOSED

# Each kernel of kernels.h besides MapKernel, with the ops that it serves.
_SERVES = {
    "ConvolveKernel": _CONVOLUTIONS + ["DEPTHWISE_CONV_2D"],
    "CopyKernel": [op.name for op in MOVEMENT_OPS] + _TRANSPOSED + ["BATCH_MATMUL"],
    "PoolKernel": ["AVERAGE_POOL_2D", "MAX_POOL_2D"],
    "ReduceKernel": ["AVERAGE_POOL_2D", "L2_NORMALIZATION", "LOG_SOFTMAX", "MAX_POOL_2D", "MEAN", "REDUCE_MAX", "REDUCE_MIN", "SOFTMAX", "SUM"],
    "ResizeKernel": ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"],
    "UnfoldKernel": _CONVOLUTIONS,
}

def _any_selected(ops):
    return any([op + ":float32" in SELECTED_PAIRS for op in ops])

KERNELS = ["MapKernel"] + [kernel for kernel, ops in _SERVES.items() if _any_selected(ops)]

KERNEL_DEFINES = ["TAILOR_WITH_{}={}".format(kernel.removesuffix("Kernel").upper(), int(kernel in KERNELS)) for kernel in _SERVES]

_MAJOR = int(CUDA.version.split(".")[0]) if CUDA else 0
_NEEDS_BLAS = _any_selected(_CONVOLUTIONS + ["BATCH_MATMUL", "FULLY_CONNECTED"])
_BLAS = "nvidia-cublas-cu{}".format(_MAJOR) if _MAJOR < 13 else "nvidia-cublas=={}.*".format(_MAJOR)

# What a CUDA wheel depends on.
REQUIREMENTS = ([_BLAS] if _NEEDS_BLAS else []) + (TENSORRT.requirements if TENSORRT else [])

def build_info(compiler):
    """The module that records what a CUDA wheel was built with, for python_wheel."""
    if not CUDA:
        return {}
    return {"tensorflow_lite/gpu/_build_info.py": json.encode({
        "BLAS_LIBRARY": "libcublas.so.{}".format(_MAJOR) if _NEEDS_BLAS else None,
        "BLAS_REQUIREMENT": _BLAS if _NEEDS_BLAS else None,
        "CAPABILITIES": ["sm_" + name for name in CUDA.machine_code] + ["compute_" + name for name in CUDA.ptx],
        "COMPILER": compiler,
        "CUDA_VERSION": CUDA.version,
        "KERNELS": KERNELS,
        "TENSORRT_MODULE": TENSORRT.module if TENSORRT else None,
        "TENSORRT_VERSION": TENSORRT.version if TENSORRT else None,
    })}

def cuda_extension(name, kernels, tensorrt, **kwargs):
    """Declares the extension module. The tests declare it too, over a stand-in for the CUDA runtime.

    Args:
      name: "_cuda".
      kernels: the library that defines launch.h, and brings the CUDA runtime with it.
      tensorrt: a select() key, which adds the TensorRT delegate.
      **kwargs: as for cc_shared_library.
    """

    def with_tensorrt(items):
        return select({"//conditions:default": []} | {tensorrt: items})

    tailor_library(
        name = name + "_backends",
        srcs = ["//tensorflow_lite/cuda:sources"] + with_tensorrt(["//tensorflow_lite/tensorrt:sources"]),
        hdrs = ["//tensorflow_lite/cuda:headers"] + with_tensorrt(["//tensorflow_lite/tensorrt:headers"]),
        defines = with_tensorrt(["TAILOR_TENSORRT"]),
        deps = [kernels, "//tensorflow_lite/delegate"] + with_tensorrt(["//tensorflow_lite/python:convert"]),
    )
    python_extension(name = name, srcs = ["//tensorflow_lite/cuda:module.cc"], deps = [name + "_backends"], **kwargs)
