"""Finding CUDA and TensorRT, and reading compute capabilities."""

import os
import sys

import pytest

from tests.support import nvidia
from tests.support.checkout import user_environment, write_script
from tests.support.gpu_trees import CUDA_LAYOUTS, cuda_tree, python_with, tensorrt_tree, write
from tools.configure.capabilities import parse_capabilities
from tools.configure.cuda_toolkit import find_toolkit, usual_places
from tools.configure.probes import probe_python
from tools.configure.tensorrt_install import header_version
from tools.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="CUDA wheels are built on Linux")


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """First on PATH: a g++, and an nvidia-smi that finds no driver."""
    folder = tmp_path / "programs"
    write_script(folder / "g++", "")
    write_script(folder / "nvidia-smi", "echo 'NVIDIA-SMI has failed'; exit 9")
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return folder


@pytest.fixture
def cuda(tmp_path):
    return cuda_tree(tmp_path / "cuda")


def summary(checkout, *arguments, **variables):
    printed = checkout.configure("--yes", *arguments, env=user_environment(**variables)).stdout
    return {line[:21].strip(): line[21:] for line in printed.splitlines() if line.startswith("  ")}


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("8.0 9.0", "sm_80,compute_90"),
        ("9.0;8.0", "sm_80,compute_90"),
        (' "8.0, 9.0,"\r\n', "sm_80,compute_90"),
        ("8.0+PTX 9.0", "compute_80,compute_90"),
        ("8.0 + ptx;sm_80", "compute_80"),
        ("86", "compute_86"),
        ("SM90", "compute_90"),
        ("sm_90a", "sm_90a"),
        ("compute_75,sm_86", "compute_75,compute_86"),
        ("8.6,12.0", "sm_86,compute_120"),
        ("sm_100f 120", "sm_100f,compute_120"),
        ("all-major", "sm_75,sm_80,sm_90,sm_100,compute_120"),
    ],
)
def test_capabilities_as_people_type_them(tmp_path, typed, text):
    toolkit = find_toolkit([cuda_tree(tmp_path, version=(13, 0), architectures=(75, 80, 86, 90, 120, 100))])
    chosen = parse_capabilities(typed, toolkit)
    assert chosen.text == text and parse_capabilities(text, toolkit) == chosen
    assert chosen.ptx[-1].number == chosen.machine_code[-1].number and not chosen.ptx[-1].suffix


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("7.0,7,5", "'7' is not a compute capability"),
        ("8.09.0", "is not a compute capability"),
        (",", "names no compute capability"),
        ("860", "cannot build 860"),
        ("sm_80a", "cannot build sm_80a"),
        ("3.5", r"CUDA 12\.4 cannot build 3\.5; it builds 5\.0, 5\.2, .*, 9\.0$"),
        ("8.6,12.0", r"cannot build 12\.0; it builds 5\.0"),
        ("native", "nvidia-smi shows no GPU"),
    ],
)
def test_capabilities_that_are_refused(cuda, typed, reason):
    with pytest.raises(UserError, match=reason):
        parse_capabilities(typed, find_toolkit([cuda]))


def test_the_default_capabilities_follow_the_machine(checkout, cuda, programs):
    assert summary(checkout, "--cuda-path", cuda)["cuda capabilities"].startswith("sm_50, sm_60, sm_70, sm_80, sm_90,")
    write_script(programs / "nvidia-smi", r"printf '8.9\n7.5\n8.9\n'")
    assert summary(checkout)["cuda capabilities"] == "sm_75, sm_89, and PTX for compute_89"
    assert "TF_CUDA_COMPUTE_CAPABILITIES=sm_75,compute_89\n" in checkout.rc.read_text()


def test_flags_and_variables_agree(checkout, cuda):
    checkout.configure("--cuda", "--cuda-path", cuda, "--cuda-capabilities", "9.0", "8.0")
    expected = checkout.rc.read_bytes()
    for path, capabilities in [
        ("CUDA_TOOLKIT_PATH", "TF_CUDA_COMPUTE_CAPABILITIES"),
        ("TF_CUDA_PATHS", "HERMETIC_CUDA_COMPUTE_CAPABILITIES"),
    ]:
        summary(checkout, "--reset", TF_NEED_CUDA=1, **{path: cuda, capabilities: "8.0;9.0"})
        assert checkout.rc.read_bytes() == expected
    assert summary(checkout)["cuda"] == "yes" and checkout.rc.read_bytes() == expected


@pytest.mark.parametrize("layout", CUDA_LAYOUTS)
def test_each_layout_is_found(tmp_path, layout):
    toolkit = find_toolkit([tmp_path / "absent", cuda_tree(tmp_path, layout)])
    assert toolkit.version == (12, 4) and toolkit.runtime.exists()
    assert find_toolkit(toolkit.roots) == toolkit == find_toolkit([toolkit.nvcc, *toolkit.roots])


def test_an_nvcc_that_forwards_leads_to_its_toolkit(tmp_path, cuda):
    other = cuda_tree(tmp_path / "other", version=(13, 0))
    write_script(tmp_path / "local" / "bin" / "nvcc", f'exec {cuda}/bin/nvcc "$@"')
    assert find_toolkit([tmp_path / "local", other, cuda]).roots == (cuda,)


def test_the_toolkit_of_the_chosen_python_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    site = cuda_tree(tmp_path, "pip") / "lib/python3.12/site-packages"
    for name in ("CUDA_HOME", "CUDA_PATH"):
        monkeypatch.delenv(name, raising=False)
    python = probe_python(python_with(tmp_path / "venv", packages=site))
    assert find_toolkit(usual_places(python.site_packages)).roots == (site / "nvidia" / "cu13",)


def test_a_miss_lists_each_place_and_changes_nothing(checkout, tmp_path):
    old = cuda_tree(tmp_path / "old", version=(10, 2))
    bare, mixed = cuda_tree(tmp_path / "bare"), cuda_tree(tmp_path / "mixed")
    next(bare.rglob("libcudart_static.a")).unlink()
    write_script(mixed / "bin" / "nvcc", "echo 'release 13.0, V13.0.88'")
    checkout.configure("--yes")
    places = f"{tmp_path}/absent,{tmp_path},{old},{bare},{mixed}"
    message = checkout.refuses(env=user_environment(TF_NEED_CUDA=1, TF_CUDA_PATHS=places))
    assert message.startswith(f"error: TF_CUDA_PATHS={places}: ") and message.count("error:") == 1
    for reason in [
        f"{tmp_path}/absent: no such folder",
        f"{tmp_path}: no bin/nvcc",
        f"{old}: it is CUDA 10.2, and 11.4 or later",
        f"{bare}: no libcudart_static.a",
        f"{mixed}: no cuda.h of version 13.0",
        "--cuda-path",
    ]:
        assert reason in message


@pytest.mark.parametrize("name", ['a"b', "a$b", "a`b", "a:b"])
def test_a_folder_that_nvcc_cannot_run_from_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="nvcc cannot run from a folder whose name holds"):
        find_toolkit([cuda_tree(tmp_path / name)])


def test_clang_is_chosen_and_checked(checkout, cuda, programs):
    script = """case "$*" in *sm_90*) echo "clang: error: unsupported CUDA gpu architecture: sm_90"; exit 1;; esac"""
    clang = write_script(programs / "clang", f"{script}\necho clang version 14.0.6")
    chosen = summary(checkout, "--cuda-path", cuda, "--cuda-capabilities", "8.7", TF_CUDA_CLANG=1)
    assert chosen["cuda compiler"] == f"{clang}: clang version 14.0.6" and chosen["tensorrt"] == "no"
    assert "cannot build sm_90: clang: error: unsupported" in checkout.refuses("--cuda-capabilities", "9.0")
    assert summary(checkout, TF_CUDA_CLANG=0, CLANG_CUDA_COMPILER_PATH=clang)["cuda compiler"].startswith("nvcc")


def test_a_no_probes_nothing(checkout, cuda):
    wrong = {"TF_CUDA_PATHS": "/absent", "TENSORRT_INSTALL_PATH": "/absent", "CLANG_CUDA_COMPILER_PATH": "/absent"}
    assert summary(checkout, TF_NEED_CUDA=0, TF_NEED_TENSORRT=0, **wrong)["cuda"] == "no"
    assert not [line for line in checkout.rc.read_text().lower().splitlines()[2:] if "_cuda" in line or ":cuda" in line]
    assert summary(checkout, "--reset", "--cuda-path", cuda, TENSORRT_INSTALL_PATH="/absent")["tensorrt"] == "no"


def test_answers_that_exclude_each_other(checkout):
    assert "TensorRT needs CUDA" in checkout.refuses("--no-cuda", "--tensorrt")
    assert "not for windows_x86_64" in checkout.refuses("--cuda", "--platform", "windows_x86_64")


@pytest.mark.parametrize("version", ["5.1.5.0", "8.6.1.6", "10.3.0.26", "10.11.0.33", "10.14.1.48"])
def test_tensorrt_headers_of_each_style(tmp_path, version):
    assert ".".join(map(str, header_version(tensorrt_tree(tmp_path, version) / "include"))) == version


def test_tensorrt_macros_in_a_ring(tmp_path):
    write(tmp_path / "NvInferVersion.h", "#define NV_TENSORRT_MAJOR A\n#define A NV_TENSORRT_MAJOR\n")
    with pytest.raises(UserError, match="no number for NV_TENSORRT_MAJOR"):
        header_version(tmp_path)


def test_a_tensorrt_tarball_needs_its_bindings(checkout, cuda, tmp_path):
    tarball, tag = tensorrt_tree(tmp_path / "Tensor RT", "10.11.0.33"), "cp{}{}".format(*sys.version_info)
    wheel = write(tarball / "python" / f"tensorrt-10.11.0.33-{tag}-none-linux_x86_64.whl")
    write(tarball / "python" / "tensorrt-10.11.0.33-cp38-none-linux_x86_64.whl")
    flags = ["--cuda-path", cuda, "--tensorrt-path", tarball, "--python"]
    message = checkout.refuses(*flags, python_with(tmp_path / "bare"))
    assert "is TensorRT 10.11.0.33, but its bindings do not import" in message and f"pip install '{wheel}'" in message
    assert "has the bindings of 10.3.0" in checkout.refuses(*flags, python_with(tmp_path / "old", bindings="10.3.0"))
    chosen = summary(checkout, *flags, python_with(tmp_path / "right", bindings="10.11.0.33"))
    assert chosen["tensorrt path"] == f"{tarball}/lib/libnvinfer.so.10 (TensorRT 10.11.0.33)"
    assert summary(checkout, "--no-cuda")["tensorrt"] == "no"


@pytest.mark.parametrize(
    ("version", "library", "reason"),
    [
        ("10.3.0.26", "libnvinfer.so.8", "headers of TensorRT 10.3.0.26, but the only libraries are libnvinfer.so.8"),
        ("5.1.5.0", None, "is TensorRT 5.1.5.0, and 8.6 or later is needed"),
        (None, None, "there is no TensorRT in"),
    ],
)
def test_a_tensorrt_that_will_not_do(checkout, cuda, tmp_path, version, library, reason):
    folder = tensorrt_tree(tmp_path / "trt", version, library) if version else tmp_path
    environment = user_environment(TF_NEED_TENSORRT=1, TENSORRT_INSTALL_PATH=folder, TF_CUDA_PATHS=cuda)
    assert reason in checkout.refuses(env=environment)


@pytest.mark.slow
def test_the_real_tensorrt_packages(checkout, cuda, tmp_path):
    flags = ["--cuda-path", cuda, "--tensorrt", "--python"]
    message = checkout.refuses(*flags, python_with(tmp_path / "lean", nvidia.tensorrt_lean()))
    assert "is TensorRT 11.4.0.106, but the lean edition" in message
    chosen = summary(checkout, *flags, python_with(tmp_path / "rtx", nvidia.tensorrt_rtx()))
    assert chosen["tensorrt path"].endswith("libtensorrt_rtx.so.1 (TensorRT 1.7.1.116)")
