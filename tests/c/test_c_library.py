import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.support import Model, T, litert, single
from tests.support import interfaces as models
from tests.support.builder import serialize
from tests.support.pages import blocks
from tools.starlark import ROOT

CLIENT = Path(__file__).with_name("client.c")


@pytest.fixture(scope="module")
def library():
    return models.c_library()


@pytest.fixture
def folder(tmp_path):
    files = {name: getattr(models, name)() for name in ["chain", "recurrent", "two_signatures", "countdown"]}
    files["sum"] = models.custom("Sum", custom_options=b"\3")
    files["strings"] = single("RESHAPE", [T("string", [1]), [1, 1]])
    for graph in (graph for model in files.values() for graph in model.subgraphs()):
        graph.nodes[:] = [node._replace(version=1) for node in graph.nodes]  # Google's library is an older release
    files["shapes"] = models.EXAMPLE.read_bytes()
    constant = Model([], [T.constant(np.float32([7]))], signature="main").to_schema()
    constant.signatureDefs[0].inputs = constant.signatureDefs[0].outputs
    files["constant"] = serialize(constant)
    for name, model in files.items():
        (tmp_path / f"{name}.tflite").write_bytes(bytes(model))
    np.load(models.SAMPLE).tofile(tmp_path / "sample.bin")
    return tmp_path


def expected_lines():
    oracle = models.allocated(litert(models.recurrent()))
    steps = ["t5 [1 3] " + " ".join(f"{v:.3g}" for v in models.call(oracle, [[1, 2, 3]])[0]) for _ in range(2)]
    return [
        *["y [1 3] -4 -6 -8", "y [2 3] -4 -6 -8 -10 -12 -14", "x [2 3] 1 2 3 4 5 6"],
        "triangle 1.0",
        *[*steps, steps[0]],
        *["mix difference [1] 3", "mix product [1] 10", "mix sum [1] 7", "flip y [1] -2"],
        "t1 [1] 63",
    ]


def test_client(library, folder):
    # The sanitizer's allocator serves the library too, so it sees the library's leaks.
    assert models.run_c(CLIENT, library, folder, flags=["-DTAILOR", "-fsanitize=leak"]) == expected_lines()


def googles_library():
    """pymicro-wakeword's wheel holds a build of it."""
    (found,) = Path(importlib.util.find_spec("pymicro_wakeword").origin).parent.rglob("libtensorflowlite_c.so")
    return found


@pytest.mark.slow
def test_the_same_client_runs_on_googles_library(library, folder):
    """Shows that our headers have its layouts."""
    assert models.run_c(CLIENT, library, folder, runtime=googles_library()) == expected_lines()


@pytest.mark.slow
def test_the_wheel_works_after_googles_library_is_loaded_globally():
    code = "import ctypes, runpy, sys; ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL); runpy.run_path(sys.argv[2])"
    assert models.python(code, googles_library(), models.EXAMPLE.with_name("run.py")) == "triangle"


def test_exports_are_what_the_headers_declare(library):
    headers = "".join(path.read_text() for path in library.parent.parent.rglob("*.h"))
    declared = set(re.findall(r"^TFL_CAPI_EXPORT [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert models.exported(library) == declared
    assert len([name for name in declared if name.startswith("TfLite")]) == 47
    assert all(name in CLIENT.read_text() for name in declared)


def test_the_manuals_commands_run(library, tmp_path):
    printed = models.run_commands("docs/c.md", library, tmp_path)
    assert printed.endswith(": 1 4\n")


def test_the_manuals_op_runs(library, folder):
    declarations, statements = blocks("docs/c.md", "c")[0].split("\n\n")
    (source := folder / "op.c").write_text(f"""
        #include <stdio.h>
        #include "tensorflow/lite/c/c_api.h"
        {declarations}
        static TfLiteStatus Prepare(TailorNode* node) {{ return puts("prepare") < 0; }}
        static TfLiteStatus Invoke(TailorNode* node) {{ return puts("invoke") < 0; }}
        int main(void) {{
          TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
          {statements}
          TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(TfLiteModelCreateFromFile("atan.tflite"), options);
          return TfLiteInterpreterAllocateTensors(interpreter) || TfLiteInterpreterInvoke(interpreter);
        }}
    """)
    (folder / "atan.tflite").write_bytes(bytes(models.custom()))
    assert models.run_c(source, library, folder) == ["prepare", "invoke"]


def test_the_manual_lists_the_exports(library):
    listed = set()
    for prefix, row in re.findall(r"^\| `(TfLite\w*)` \| (.*)", (ROOT / "docs/c.md").read_text("utf-8"), re.MULTILINE):
        words = " ".join(prefix + name for name in re.findall("`(.*?)`", row))
        listed |= set(subprocess.check_output(["bash", "-c", f"echo {words}"], text=True).split())
    assert listed == {name for name in models.exported(library) if name.startswith("TfLite")}


def test_the_benchmark_times_it(library):
    command = [sys.executable, "-m", "tools.benchmark", models.EXAMPLE, "--rounds=1", "--seconds=0"]
    printed = subprocess.check_output([*command, "--c", library, library], cwd=ROOT, text=True)
    assert re.search(r"^\| shapes( \| [\d.]+x?){5} \|$", printed, re.MULTILINE)


def test_it_works_beside_both_python_runtimes(library):
    code = """
        import ctypes, os, runpy, sys
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
        from ai_edge_litert.interpreter import Interpreter
        theirs = Interpreter(sys.argv[2])
        theirs.allocate_tensors()
        theirs.invoke()
        runpy.run_path(sys.argv[3])
    """
    assert models.python(code, library, models.EXAMPLE, models.EXAMPLE.with_name("run.py")) == "triangle"
