"""tools/test --gpu: the delegates' tests and their benchmark, on this machine's GPU."""

import os
from collections.abc import Sequence

from tools.configure import rc_file
from tools.configure.configuration import Configuration, lasting_output_base
from tools.configure.cuda_toolkit import installed_capabilities
from tools.configure.programs import run_quietly
from tools.configure.settings import SETTINGS
from tools.testing.environment import TestEnvironment


def test_on_gpu(environment: TestEnvironment, pytest_arguments: Sequence[str]) -> None:
    """Configure's variables say where CUDA is, and TF_NEED_TENSORRT=1 adds TensorRT."""
    if not installed_capabilities():
        print("Skipped the GPU tests and the benchmark: nvidia-smi shows no GPU here.")
        return
    names = [
        name for setting in SETTINGS if setting.name.startswith(("cuda", "tensorrt")) for name in setting.variables
    ]
    configuration = Configuration.make(
        {"cuda": "yes", "python": str(environment.python)},
        {name: os.environ[name] for name in names if name in os.environ},
        rc_file.EarlierRun(bazel=rc_file.read().bazel),
    )
    with configuration.session(lasting_output_base("gpu")) as bazel:
        (wheel,) = bazel.build("//:wheel")
    environment.install(wheel)
    run_quietly("install the wheel's dependencies", [environment.python, "-m", "pip", "install", wheel])
    environment.run(["pytest", "-rs", "tests/gpu", *pytest_arguments])
    environment.run(["python", "-m", "tests.gpu.benchmark"])
