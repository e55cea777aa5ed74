"""Small models and helpers for the tests of the Python, C and command-line interfaces."""

import subprocess
import sys
import textwrap

import numpy as np

from tests.support.builder import Model, single
from tests.support.pages import blocks
from tests.support.tensors import T
from tools.configure.configuration import Session
from tools.starlark import ROOT

EXAMPLE = ROOT / "examples" / "shapes" / "shapes.tflite"
SAMPLE = EXAMPLE.with_name("sample.npy")


def chain():
    """y = -(x + 1) * 2, with a free batch. Tensors: x 0, the constant 1, x + 1 is 2."""
    model = Model(signature="main")
    x = T("float32", [1, 3], name="x", signature=[-1, 3])
    negated = model.op("NEG", [model.op("ADD", [x, [1.0, 1.0, 1.0]], x.like([1, 3]))], x.like([1, 3]))
    model.op("MUL", [negated, [2.0]], T("float32", [1, 3], name="y", signature=[-1, 3]))
    return model


def two_signatures():
    """`mix` has its inputs and outputs stored out of alphabetical order."""
    b, a = (T("float32", [2], name=name, signature=[-1]) for name in "ba")
    model = Model(signature="mix")
    for op, name in [("ADD", "sum"), ("SUB", "difference"), ("MUL", "product")]:
        model.op(op, [b, a], T("float32", [2], name=name))
    other = Model(signature="flip")
    other.op("NEG", [T("float32", [3], name="x", signature=[-1])], T("float32", [3], name="y"))
    model.others.append(other)
    return model


def recurrent():
    """Keeps its state in a variable tensor."""
    weights = np.linspace(-0.5, 0.5, 9, dtype=np.float32).reshape(3, 3)
    inputs = [T("float32", [1, 3]), weights, weights.T, np.zeros(3, np.float32), T("float32", [1, 3], variable=True)]
    return single("RNN", inputs, T("float32", [1, 3]), fused_activation_function="TANH")


def accumulator():
    """Adds its input to a resource variable that CALL_ONCE sets to 100, and gives the sum."""
    start = Model([], [])
    start.op("ASSIGN_VARIABLE", [start.op("VAR_HANDLE", [], T("resource"), shared_name="total"), [100.0]], [])
    x, total = T("float32", [1]), T("float32", [1])
    model = Model([x], [total])
    model.op("CALL_ONCE", [], [], init_subgraph_index=start)
    handle = model.op("VAR_HANDLE", [], T("resource"), shared_name="total")
    model.op("ADD", [model.op("READ_VARIABLE", [handle], T("float32", [1])), x], total)
    model.op("ASSIGN_VARIABLE", [handle, total], [])
    return model


def countdown():
    """Subtracts 1 until its input is not above 0, so infinity never ends."""
    condition = single("GREATER", [T("float32", [1]), [0.0]], T("bool", [1]))
    body = single("SUB", [T("float32", [1]), [1.0]], T("float32", [1]))
    return single(
        "WHILE", [T("float32", [1])], T("float32", [1]), cond_subgraph_index=condition, body_subgraph_index=body
    )


def custom(name="Atan", dtype="float32", **options):
    return single(name, [T(dtype, [2, 3], signature=[-1, 3])], T(dtype, [2, 3]), **options)


def call(interpreter, *inputs):
    """Sets the inputs, invokes, and gives the first output."""
    for details, value in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(details["index"], np.asarray(value, details["dtype"]))
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def allocated(interpreter):
    interpreter.allocate_tensors()
    return interpreter


def python(code, *arguments, executable=sys.executable, **options):
    """What a fresh interpreter prints for the code. It must end well and write no error."""
    command = [executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


def exported(library):
    listed = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return {line.split()[-1] for line in listed.splitlines()}


def run_c(source, library, folder, *arguments, flags=(), runtime=None):
    """Compiles against our headers, links to `runtime` or else our library, and gives the output."""
    runtime = runtime or library
    link = [runtime, f"-Wl,-rpath,{runtime.parent}", "-pthread"]
    include = library.parent.parent / "include"
    subprocess.run(["cc", "-std=c11", "-Wall", "-Werror", *flags, source, "-I", include, *link], cwd=folder, check=True)
    result = subprocess.run([folder / "a.out", *arguments], cwd=folder, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stderr
    assert runtime != library or not result.stderr
    return result.stdout.splitlines()


def c_library(target="//:c_library"):
    (folder,) = (path for path in Session.of_tests().build(target) if path.name == "lib")
    return next(folder.iterdir())


def run_commands(page, library, folder):
    """Runs a page's shell commands in a stand-in for a checkout where `library` has been built already."""
    (folder / "examples").symlink_to(ROOT / "examples")
    (folder / "bazel-bin").mkdir()
    (folder / "bazel-bin" / "c_library").symlink_to(library.parent.parent)
    script = "".join(blocks(page, "sh"))
    lines = [line for line in script.splitlines() if "bazel build //:c_library" not in line]
    return subprocess.check_output(["sh", "-ec", "\n".join(lines)], cwd=folder, text=True)
