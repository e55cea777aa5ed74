"""What Bazel makes of the CUDA and TensorRT answers. The quick tests need no toolkit: theirs is made up."""

import json
import re
import shutil
import sys
import zipfile

import pytest

from tests.support import nvidia
from tests.support.checkout import EXAMPLE, run, user_environment, write_script
from tests.support.gpu_trees import cuda_tree, python_with, tensorrt_tree, write
from tools.configure import cache

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("g++"), reason="needs Linux and gcc")

AWKWARD = "a b#'\\é"
OBJECTS = "//tensorflow_lite/cuda:launch_objects"


@pytest.fixture
def cuda(tmp_path):
    return ["--ops", "ADD:float32", "--cuda-path", cuda_tree(tmp_path / "cuda")]


@pytest.fixture
def clang(tmp_path):
    return write_script(tmp_path / "clang", "echo clang version 20.1.0")


def actions(checkout, *options):
    """The command lines behind the wheel, by mnemonic."""
    query = 'mnemonic("CppCompile|CudaCompile", deps(//:wheel))'
    listed = json.loads(checkout.bazel("aquery", "--output=jsonproto", *options, query).stdout)["actions"]
    found = {"CppCompile": set(), "CudaCompile": set()}
    for action in listed:
        found[action["mnemonic"]].add(" ".join(action["arguments"]))
    return found


def images(toolkit, binary):
    listed = run([toolkit / "bin" / "cuobjdump", "-lelf", "-lptx", binary]).stdout
    return sorted(re.findall(r"sm_\w+\.(?:cubin|ptx)", listed))


def architectures(line):
    return set(re.findall(r"(?:sm|compute)_\w+", line))


def test_each_answer_has_its_effect_and_no_config_overrides_one(checkout, cuda, clang, tmp_path):
    checkout.configure("--ops", "ADD:float32")
    plain = actions(checkout)
    assert not plain["CudaCompile"] and not re.search("cuda|tensorrt", " ".join(plain["CppCompile"]))

    checkout.configure(*cuda, "--cuda-capabilities", "sm_87")
    built = actions(checkout, "--config=cuda")
    assert plain["CppCompile"] < built["CppCompile"]  # so a cache serves the core
    (line,) = built["CudaCompile"]
    assert "bin/nvcc " in line and architectures(line) == {"sm_87", "compute_87"}
    assert "-DTAILOR_WITH_CONVOLVE=0" in line

    built = actions(checkout, "--config=cuda_clang")
    (line,) = built["CudaCompile"]
    assert "bin/clang " in line and architectures(line) == {"sm_87"}
    assert "tensorrt" not in " ".join(built["CppCompile"]).lower()

    python = python_with(tmp_path / "venv", bindings="10.3.0.26")
    tensorrt = ["--tensorrt-path", tensorrt_tree(tmp_path / "trt", "10.3.0.26"), "--python", python]
    checkout.configure(*tensorrt, "--cuda-compiler", clang, "--cuda-capabilities", "8.0", "--ops", "CONV_2D:float32")
    built = actions(checkout)
    (line,) = built["CudaCompile"]
    assert "bin/clang " in line and architectures(line) == {"sm_80"} and "-DTAILOR_WITH_CONVOLVE=1" in line
    assert "tensorflow_lite/tensorrt/backend.cc" in " ".join(built["CppCompile"])


def test_the_toolkit_is_kept_through_a_new_shell_and_a_swap_is_noticed(checkout, tmp_path):
    root = cuda_tree(tmp_path / AWKWARD)
    nvcc = root / "bin" / "nvcc"
    nvcc.write_text(nvcc.read_text() + '[ "$1" != -ccbin ] || for last; do :; done; : > "${last:-/dev/null}"\n')
    checkout.configure("--ops", "ADD:float32", "--cuda-path", root, "--cuda-capabilities", "8.0")
    misleading = {"PATH": "/usr/bin:/bin", "HOME": user_environment()["HOME"], "TF_NEED_CUDA": "0"}
    misleading |= {"TF_CUDA_COMPUTE_CAPABILITIES": "3.5", "TF_CUDA_PATHS": "/absent"}
    checkout.bazel("build", OBJECTS, env=misleading)

    cuda_tree(root, version=(12, 6))
    nvcc.write_text(nvcc.read_text() + '[ "$1" != -ccbin ] || { echo swapped >&2; exit 1; }\n')
    assert "swapped" in checkout.bazel("build", OBJECTS, check=False).stderr
    cuda_tree(root, version=(13, 0), architectures=[90])
    assert "CUDA 13.0 cannot build compute_80" in checkout.bazel("build", OBJECTS, check=False).stderr


@pytest.mark.slow
def test_clang_compiles_the_kernels(checkout):
    toolkit, clang = nvidia.cuda_toolkit(), cache.install(cache.pin("clang")) / "bin" / "clang"
    checkout.configure("--cuda-path", toolkit, "--cuda-capabilities", "8.7,9.0", "--cuda-compiler", clang)
    checkout.bazel("build", OBJECTS)
    (compiled,) = (checkout.root / "bazel-bin/tensorflow_lite/cuda/_objs/launch_objects").rglob("*.o")
    assert images(toolkit, compiled) == ["sm_87.cubin", "sm_90.cubin", "sm_90.ptx"]


@pytest.mark.slow
def test_a_wheel_from_the_toolkit_in_pip(checkout, tmp_path):
    toolkit = shutil.copytree(nvidia.cuda_toolkit(), tmp_path / AWKWARD)
    python = python_with(tmp_path / "venv", nvidia.tensorrt_rtx())
    flags = ["--cuda-path", toolkit, "--cuda-capabilities", "8.0,9.0", "--tensorrt", "--python", python]
    selection = ["--models", EXAMPLE, "--ops", "CONV_2D:float32"]
    assert "shapes.tflite runs" in checkout.configure("--build", *selection, *flags).stderr
    (wheel,) = (checkout.root / "bazel-bin" / "wheel").iterdir()
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)

    (module,) = site.glob("tensorflow_lite/gpu/_cuda*.so")
    assert images(toolkit, module) == ["sm_80.cubin", "sm_90.cubin", "sm_90.ptx"]
    kernels = set(re.findall(rb"ForEachIndexINS0_\d+([A-Za-z]+)Kernel", module.read_bytes()))
    assert {b"Map", b"Convolve"} <= kernels and b"Resize" not in kernels
    requirements = re.findall("Requires-Dist: (.*)", next(site.glob("*.dist-info/METADATA")).read_text())
    assert {"nvidia-cublas==13.*", "tensorrt-rtx-cu13-libs==1.7.1.116"} <= set(requirements)

    sample = checkout.root / "sample"
    write(
        sample / "BUILD",
        'load("//third_party/gpus:defs.bzl", "cuda_library")\ncuda_library(name = "a", srcs = ["a.cu"])',
    )
    write(sample / "a.cu", "__global__ void One(float* x) { *x = 1; }\nvoid Run(float* x) { One<<<1, 1>>>(x); }\n")
    checkout.bazel("build", "//sample:a")
    assert images(toolkit, checkout.root / "bazel-bin" / "sample" / "liba.a") == images(toolkit, module)
    shutil.rmtree(sample)

    def command(*arguments):
        return run(
            [sys.executable, "-m", "tensorflow_lite", *arguments], False, user_environment(PYTHONPATH=site), cwd=site
        )

    info = json.loads(command("info", "--json").stdout)
    assert info["cuda"]["CUDA"] == "13.5" and info["cuda"]["TensorRT"] == "1.7.1.116"
    assert info["cuda"]["CUDA capabilities"] == ["sm_80", "sm_90", "compute_90"]
    for name in ("cuda", "tensorrt") if len(info["devices"]) == 1 else ():
        message = command("benchmark", EXAMPLE, "--delegate", name).stderr
        assert re.search(f"Failed to load delegate from {name}\n.*(driver|GPU)", message)
