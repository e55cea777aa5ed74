import ctypes
import importlib.util
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support import interfaces, litert
from tests.support.interfaces import run_c
from tools.starlark import ROOT

CLIENT = Path(__file__).with_name("client.c")
# What the client prints when it is built on TensorFlow.
EXPECTED = CLIENT.with_suffix(".txt").read_text().splitlines()


@pytest.fixture(scope="module")
def library():
    return interfaces.c_library("//:c_library_with_graph")


def test_client(library, tmp_path):
    assert run_c(CLIENT, library, tmp_path, flags=["-DTAILOR", "-fsanitize=leak"]) == EXPECTED
    saved = litert((tmp_path / "functions.tflite").read_bytes(), "AUTO")
    assert saved.get_signature_runner("whole")(x=np.array(3, np.int32)) == {"total": 378}
    assert saved.get_signature_runner("MyFunc")(a=np.int32([5, 7]), b=np.int32([1]))["difference"].tolist() == [4, 6]


@pytest.mark.slow
@pytest.mark.parametrize("headers", ["ours", "theirs"])
def test_the_same_client_runs_on_tensorflow(headers, library, tmp_path):
    package = Path(importlib.util.find_spec("tensorflow").origin).parent
    include = package / "include" if headers == "theirs" else library.parent.parent / "include"
    link = [*package.glob("libtensorflow_*.so.2"), f"-Wl,-rpath,{package}", "-Wl,--allow-shlib-undefined"]
    plain = ["-DTailorNewOperationAt(g,t,n,...)=(TF_NewOperation)(g,t,n)"] if headers == "ours" else []
    subprocess.run(["cc", *plain, CLIENT, "-I", include, *link], cwd=tmp_path, check=True)
    assert subprocess.check_output("./a.out", cwd=tmp_path, text=True).splitlines() == EXPECTED


def test_exports_are_what_the_headers_declare(library):
    headers = "".join(path.read_text() for path in library.parent.parent.rglob("*.h"))
    assert interfaces.exported(library) == set(re.findall(r"^TFL?_CAPI_EXPORT [^(]*?(\w+)\(", headers, re.MULTILINE))
    ours = set(re.findall(r"^TF_CAPI_EXPORT [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert {name for name in ours if name not in CLIENT.read_text()} == {"TailorNewOperationAt"}  # behind a macro


def test_a_tensor_wraps_a_numpy_array(library):
    c, array, freed = ctypes.CDLL(library), np.arange(7, dtype=np.float32)[1:], []
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    deallocator = ctypes.CFUNCTYPE(None, pointer, size, pointer)(lambda *arguments: freed.append(arguments))
    c.TF_NewTensor.restype = c.TF_TensorData.restype = pointer
    tensor = pointer(
        c.TF_NewTensor(1, (ctypes.c_int64 * 1)(6), 1, pointer(array.ctypes.data), size(24), deallocator, pointer(7))
    )
    assert (c.TF_TensorData(tensor), freed) == (array.ctypes.data, [])
    c.TF_DeleteTensor(tensor)
    assert freed == [(array.ctypes.data, 24, 7)]


def test_example(library, tmp_path):
    assert run_c(
        ROOT / "examples/graph/build_graph.c", library, tmp_path, "layer.tflite", flags=["-fsanitize=leak"]
    ) == [
        *["x: Placeholder, read by 1", "w: Const, read by 1", "product: MatMul, read by 1", "y: Relu, read by 0"],
        *["y = 11 0", "dy/dw = 3 0 4 0"],
    ]
    layer = litert((tmp_path / "layer.tflite").read_bytes()).get_signature_runner("layer")
    assert layer(x=np.float32([[3, 4], [0, 2]]))["y"].tolist() == [[11, 0], [4, 1]]


def test_the_manuals_commands_run(library, tmp_path):
    assert "y = 11 0" in interfaces.run_commands("docs/graphs-in-c.md", library, tmp_path)
