"""Model files: where they may be, what they may lack, and what happens to them afterwards."""

import os
import shutil
import sys

import numpy as np
import pytest
from tensorflow_lite.interpreter import Interpreter, MissingOpsError

from tensorflow_lite import _core
from tests.support import Model, T, check, ours, single
from tests.support.interfaces import EXAMPLE, SAMPLE, allocated, call, exported, python

TRIANGLE = 3


def test_example():
    assert python("import runpy, sys; runpy.run_path(sys.argv[1])", EXAMPLE.with_name("run.py")) == "triangle"


def test_any_path_loads_and_nothing_is_printed(tmp_path, capfd):
    path = shutil.copy(EXAMPLE, tmp_path / "modèle 模型.tflite")
    for form in (path, str(path), os.fsencode(path)):
        assert call(allocated(Interpreter(form)), np.load(SAMPLE)).argmax() == TRIANGLE
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("content", "kind"),
    [(b"<!DOCTYPE html><html></html>", "HTML"), (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS")],
)
def test_other_files_are_named(tmp_path, content, kind):
    (path := tmp_path / "model.tflite").write_bytes(content)
    with pytest.raises(ValueError, match=f"Could not open.*{kind}"):
        Interpreter(path)


def test_later_changes_to_the_source_do_nothing(tmp_path):
    path, content = shutil.copy(EXAMPLE, tmp_path / "model.tflite"), bytearray(EXAMPLE.read_bytes())
    interpreters = [Interpreter(path), Interpreter(model_content=content), Interpreter(model_content=bytes(content))]
    path.write_bytes(b"")
    content[:] = bytes(len(content))
    assert {call(allocated(each), np.load(SAMPLE)).argmax() for each in interpreters} == {TRIANGLE}


def test_newest_fully_connected_version_runs(rng):
    check(single("FULLY_CONNECTED", [T("float32", [2, 5]), rng.random((3, 5), np.float32), None], version=12))


def test_one_error_names_every_missing_op():
    model = Model()
    x = model.op("STABLEHLO_IOTA", [T("float32", [2])])
    model.op("NEG", [model.op("FlexErf", [model.op("Mystery", [x])])], version=99)
    with pytest.raises(MissingOpsError) as error:
        ours(model)
    assert isinstance(error.value, ValueError) and isinstance(error.value, RuntimeError)
    assert all(word in str(error.value) for word in ["STABLEHLO_IOTA", "Mystery", "FlexErf", "NEG", "not implemented"])


def test_a_missing_custom_op_is_reported_at_allocation():
    interpreter = ours(single("Mystery", [T("float32", [2])]))
    with pytest.raises(RuntimeError, match="Mystery"):
        interpreter.allocate_tensors()


def test_an_unusable_instruction_set_stops_the_import():
    code = """
        try:
            import tensorflow_lite.interpreter
        except ImportError as error:
            print(error)
    """
    assert "abacus" in python(code, env=os.environ | {"TFLITE_ISA": "abacus"})


def test_import_loads_nothing_that_numpy_has_not():
    code = """
        import sys, numpy
        before = set(sys.modules)
        import tensorflow_lite.interpreter
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - {"__future__", "atexit"})
    """
    assert python(code) == "tensorflow_lite"


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_the_extension_exports_only_its_entry_points():
    assert exported(_core.__file__) == {"PyInit__core", "PyInit__native"}  # the second is tensorflow_lite.graph's
