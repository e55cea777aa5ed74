"""Published programs, unmodified, on their own runtime and on ours: tools/test --slow --only tests/clients."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.support.interfaces import c_library
from tools.configure import cache
from tools.configure.configuration import Session
from tools.starlark import ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="tflite-runtime, the oracle, stops at Python 3.11"),
]

# The first group would bring TensorFlow, so the second lists what they need of their dependencies.
PROGRAMS = ["basic-pitch==0.4.0", "birdnetlib==0.18.1", "openwakeword==0.6.0"]
NEEDS = [
    *["numpy==1.26.4", "tflite-runtime==2.14.0", "pymicro-wakeword==2.5.0", "pyopen-wakeword==1.1.0"],
    *["audioread", "librosa", "matplotlib", "mir_eval", "onnxruntime", "pretty_midi", "pydub", "requests", "resampy"],
    *["scikit-learn", "setuptools<80", "tqdm", "watchdog"],
]


@pytest.fixture(scope="module")
def python():
    folder = ROOT / ".tailor" / "clients" / hashlib.sha256(repr(PROGRAMS + NEEDS).encode()).hexdigest()[:12]
    executable = folder / "bin" / "python"
    with cache.once(folder) as needed:
        if needed:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            for packages in (NEEDS, ["--no-deps", *PROGRAMS]):
                subprocess.run([executable, "-m", "pip", "install", "--no-compile", *packages], check=True)
    return executable


def drive(python, *arguments, ours, **variables):
    command = [python, Path(__file__).with_name("drive.py"), *arguments]
    report = json.loads(subprocess.check_output(command, env=os.environ | variables))
    assert report["ours"] == ours
    return report["results"]


def assert_alike(ours, theirs):
    assert ours.keys() == theirs.keys()
    for key, expected in theirs.items():
        expected = np.array(expected)
        assert expected.size, key
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(ours[key], expected, atol=2e-3 * max(1, np.abs(expected).max()), err_msg=key)
        else:
            assert ours[key] == expected.tolist()


@pytest.mark.parametrize("client", ["birdnetlib", "basic_pitch", "openwakeword"])
def test_python_client(python, tmp_path, client):
    wheels = Session.of_tests().build("//:wheel", "//:compat_wheels")
    subprocess.run([python, "-m", "pip", "install", "--no-deps", "--target", tmp_path, *wheels], check=True)
    assert_alike(drive(python, client, ours=True, PYTHONPATH=str(tmp_path)), drive(python, client, ours=False))


@pytest.mark.parametrize("client", ["pymicro_wakeword", "pyopen_wakeword"])
def test_c_client(python, client):
    assert_alike(drive(python, client, c_library(), ours=True), drive(python, client, ours=False))
