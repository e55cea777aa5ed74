"""The tests of threads again, on an extension that is built with ThreadSanitizer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tensorflow_lite
from tensorflow_lite import _core
from tools.configure.configuration import Configuration, lasting_output_base
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_platform
from tools.starlark import ROOT

OPS = ",".join([*(f"{op}:float32" for op in ["ADD", "FULLY_CONNECTED", "GREATER", "MUL", "NEG", "SUB"]), "WHILE"])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="preloads gcc's library")
def test_no_race_is_found(tmp_path):
    isa = INSTRUCTION_SETS[PLATFORMS[host_platform()].cpu][0].name
    with Configuration.apart({"ops": OPS, "isa": isa}).session(lasting_output_base("tsan")) as bazel:
        (extension,) = bazel.build("//tensorflow_lite/python:_core", options=["--config=tsan"])
    assert b"__tsan_write" in extension.read_bytes()
    package = shutil.copytree(Path(tensorflow_lite.__file__).parent, tmp_path / "tensorflow_lite")
    shutil.copy(extension, package / Path(_core.__file__).name)
    variables = {
        "LD_PRELOAD": subprocess.check_output(["c++", "-print-file-name=libtsan.so"], text=True).strip(),
        "PYTHONPATH": str(tmp_path),
        "OPENBLAS_NUM_THREADS": "1",
        "TSAN_OPTIONS": "report_thread_leaks=0 atexit_sleep_ms=0",  # one test leaves threads running at exit
    }
    # The sanitizer needs its shadow memory at fixed addresses, and cannot follow a forked child that starts threads.
    tests = [Path(__file__).with_name("test_threads.py"), "-k", "not forked"]
    command = ["setarch", "-R", sys.executable, "-m", "pytest", "-q", *tests]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0 and "ThreadSanitizer" not in result.stderr, result.stdout + result.stderr
