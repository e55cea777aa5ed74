"""The wheels under Google's names, in an environment of their own, since they would replace the oracle."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.support.interfaces import EXAMPLE, python
from tests.support.pages import blocks
from tools.configure.configuration import Session


def test_imports_and_requirements_resolve_to_ours(tmp_path):
    wheels = Session.of_tests().build("//:wheel", "//:compat_wheels")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    executable = tmp_path / "bin" / "python"
    site = Path(python("import site; print(site.getsitepackages()[0])", executable=executable))
    for folder in Path(np.__file__).parent.parent.glob("numpy*"):
        (site / folder.name).symlink_to(folder)

    def pip(*arguments):
        return subprocess.run([sys.executable, "-m", "pip", "--python", executable, *arguments], capture_output=True)

    (command,) = blocks("docs/python.md", "sh")
    outputs = wheels[0].parent.parent
    patterns = [word.removeprefix("bazel-bin/") for word in command.split()[2:]]
    assert pip("install", "--no-index", *(file for each in patterns for file in outputs.glob(each))).returncode == 0
    assert pip("install", "--no-index", "tflite-runtime>=2.8,<3", "ai-edge-litert==2.4.1").returncode == 0
    code = """
        import sys, ai_edge_litert, tflite_runtime, tensorflow_lite.interpreter as ours
        from ai_edge_litert import interpreter
        from tflite_runtime.interpreter import Interpreter, OpResolverType, load_delegate
        Interpreter(sys.argv[1]).allocate_tensors()
        print(interpreter.Interpreter is Interpreter is ours.Interpreter, tflite_runtime.__version__)
    """
    assert python(code, EXAMPLE, executable=executable, cwd=tmp_path) == "True 2.14.0+tailor"

    checked = subprocess.run([tmp_path / "bin" / "tflite-tailor", "check", EXAMPLE], capture_output=True, text=True)
    assert checked.returncode == 2 and "forwards" in checked.stderr

    assert pip("uninstall", "--yes", "tflite-runtime", "ai-edge-litert").returncode == 0
    code = "import runpy, sys; runpy.run_path(sys.argv[1])"
    assert python(code, EXAMPLE.with_name("run.py"), executable=executable, cwd=tmp_path) == "triangle"
