"""Loading a delegate, what it moves to and from the device, and how it fails. The stand-in counts and misbehaves."""

import ctypes
import sys

import numpy as np
import pytest
from tensorflow_lite._build_info import INSTRUCTION_SETS
from tensorflow_lite._devices import has_cuda
from tensorflow_lite.cli.main import main
from tensorflow_lite.interpreter import load_delegate

import tensorflow_lite
from tests.gpu.stand_in import runtime
from tests.support import ours, single
from tests.support.gpu import delegated
from tests.support.gpu_cases import residual_block, x


def ready(model, kind, options=None):
    interpreter = delegated(model, kind, options)
    interpreter.allocate_tensors()
    return interpreter


@pytest.mark.parametrize("name", ["cuda", "tensorrt"])
def test_a_wheel_without_cuda_says_how_to_get_one(name):
    if has_cuda():
        pytest.skip("this wheel has CUDA")
    with pytest.raises(ValueError, match=rf"built without it; .* \./configure --build --{name}"):
        load_delegate(name)
    (cpu,) = tensorflow_lite.list_devices()
    assert cpu["kind"] == "cpu" and cpu["instruction_set"] in INSTRUCTION_SETS


def test_devices_are_listed(stand_in):
    gpus = [(it["kind"], it["index"], it["compute_capability"]) for it in tensorflow_lite.list_devices()[1:]]
    assert gpus == [("gpu", 0, "8.0"), ("gpu", 1, "9.0")]


@pytest.mark.parametrize(
    ("setting", "value", "reason"),
    [
        ("driver_version", 0, "no NVIDIA driver is installed"),
        ("driver_version", 12040, r"serves CUDA up to 12\.4, and this wheel was built with CUDA 13\.0"),
        ("devices", 0, "no CUDA-capable device"),
        ("has_image", 0, r"code for sm_80, compute_80; .* --cuda-capabilities 8\.0"),
    ],
)
def test_a_machine_that_cannot_says_why(stand_in, setting, value, reason):
    setattr(stand_in, setting, value)
    with pytest.raises(ValueError, match=f"Failed to load delegate from cuda\n.*{reason}"):
        load_delegate("cuda")
    assert len(tensorflow_lite.list_devices()) == (3 if setting == "has_image" else 1)


def test_a_missing_cublas_is_named(stand_in, monkeypatch):
    monkeypatch.setattr(sys.modules["tensorflow_lite.gpu._build_info"], "BLAS_LIBRARY", "libcublas.so.99")
    with pytest.raises(ValueError, match=r"libcublas\.so\.99.*pip install 'nvidia-cublas'"):
        load_delegate("cuda")


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("cuda", {"device": 2}, r"no device 2; the GPUs are 0 \(Stand-in\), 1"),
        ("cuda:-1", {}, "no device -1"),
        ("cuda:0", {"device": 1}, "the name says device 0, and the options say 1"),
        ("cuda", {"cache_dir": "."}, "no option 'cache_dir'; it takes device, tolerance"),
        ("tensorrt", {"tolerance": "nan"}, "must be a number from 0 up"),
    ],
)
def test_bad_options_are_refused(stand_in, name, options, reason):
    with pytest.raises(ValueError, match=reason):
        load_delegate(name, options)


def test_an_interpreter_takes_one_delegate(stand_in):
    with pytest.raises(ValueError, match="one delegate"):
        ours(single("EXP", [x(1)]), experimental_delegates=[load_delegate("tensorrt"), load_delegate("cuda")])


@pytest.mark.parametrize(
    ("name", "options"), [("cuda", {"device": 1}), (" CUDA: 1", {}), ("TensorRT", {"device": "1"})]
)
def test_a_device_is_chosen_and_the_current_one_left_alone(rng, stand_in, name, options):
    ready(residual_block(rng), name, options).invoke()
    current = ctypes.c_int(-1)
    runtime().cudaGetDevice(ctypes.byref(current))
    assert (stand_in.last_device, current.value) == (1, 0)


def test_a_run_is_one_launch_and_moves_only_inputs_and_outputs(rng, stand_in):
    interpreter = ready(residual_block(rng), "cuda")
    interpreter.invoke()
    stand_in.reset()
    objects = stand_in.objects
    interpreter.invoke()
    # Two pointwise convolutions and the classifier are products. The kernels are the first two's finishes, the
    # depthwise convolution, the mean, and four for the softmax.
    assert stand_in.counts() == {
        "graph_launches": 1,
        "products": 3,
        "kernels": 8,
        "uploads": 1,
        "uploaded_bytes": 8 * 8 * 6 * 4,
        "downloads": 1,
        "downloaded_bytes": 256,
    }
    assert stand_in.objects == objects


def test_clones_and_new_shapes_share_the_weights_on_the_device(rng, stand_in):
    interpreter = ready(single("FULLY_CONNECTED", [x(1, 100), x(100, 100).filled(rng), None]), "cuda")
    assert stand_in.uploaded_bytes > 40_000
    stand_in.reset()
    clone = interpreter.clone()
    clone.resize_tensor_input(0, [2, 100])
    clone.allocate_tensors()
    assert 0 < stand_in.uploaded_bytes < 2_000


@pytest.mark.parametrize("name", ["cuda", "tensorrt"])
def test_a_wrong_first_run_raises_until_one_is_right(stand_in, name):
    interpreter = ready(single("EXP", [x(4)]), name)
    stand_in.spoils_downloads = 1
    for _ in range(2):
        with pytest.raises(
            RuntimeError, match=f"node 0 .*the {name} delegate disagrees with the CPU.* and should be 1,"
        ):
            interpreter.invoke()
    ready(single("EXP", [x(4)]), name, {"tolerance": 10}).invoke()
    stand_in.spoils_downloads = 0
    interpreter.invoke()
    np.testing.assert_array_equal(interpreter.get_tensor(1), np.ones(4))


def test_running_out_of_device_memory_is_an_error_that_leaks_nothing(rng, stand_in):
    model = bytes(residual_block(rng))
    for allowed in range(100):
        stand_in.allocations_left = allowed
        try:
            ready(model, "cuda").invoke()
            break
        except RuntimeError as error:
            assert "out of memory" in str(error)
    assert 5 < allowed < 99


@pytest.mark.parametrize("command", ["run", "benchmark", "check"])
def test_the_command_line_takes_a_delegate(rng, stand_in, tmp_path, command):
    (tmp_path / "m.tflite").write_bytes(bytes(residual_block(rng)))
    np.save(tmp_path / "x.npy", np.ones((1, 8, 8, 6), np.float32))
    rest = {"run": [str(tmp_path / "x.npy")], "benchmark": ["--runs", "2"], "check": []}[command]
    assert main([command, str(tmp_path / "m.tflite"), *rest, "--delegate", "cuda:1"]) == 0
    assert stand_in.graph_launches and stand_in.last_device == 1
