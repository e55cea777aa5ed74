"""What configure writes is what Bazel does."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.checkout import user_environment, write_model, write_script
from tools.configure.cache import cache_root
from tools.configure.settings import SETTINGS
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_platform

AWKWARD = "a b#'\"\\é"
needs_gcc = pytest.mark.skipif(not shutil.which("g++"), reason="needs gcc")


def actions(checkout, *options):
    return checkout.bazel("aquery", *options, 'mnemonic("CppCompile|Wheel", deps(//:wheel))').stdout


def built_pairs(wheel):
    facts = {}
    exec(zipfile.ZipFile(wheel).read("tensorflow_lite/_build_info.py"), facts)
    return facts["PAIRS"]


def compiled(result_file):
    """The sources that a build compiled, or took from a cache, by its execution log."""
    return set(re.findall(r'"-c", "([^"]+)"', re.sub(r"\s+", " ", result_file.read_text()).replace('","', '", "')))


@needs_gcc
def test_every_answer_changes_the_actions(checkout, tmp_path):
    other_version = "3.11" if sys.version_info >= (3, 12) else "3.12"
    other_python = write_script(tmp_path / "python", f"""echo '["CPython", "{other_version}", false]'""")
    flips = {
        "models": write_model(tmp_path / "softmax.tflite", "SOFTMAX"),
        "ops": "TRANSPOSE",
        "platform": "linux_riscv64",
        "python": other_python,
        "python_version": other_version,
        "isa": INSTRUCTION_SETS[PLATFORMS[host_platform()].cpu][0].name,
        "compiler": "g++",
        "opt_flags": "-DFLIPPED",
        "graph": None,
    }
    base = ["--reset", "--ops", "ADD:float32"]
    checkout.configure(*base)
    before = actions(checkout)
    # An answer that changed only the configuration's checksum would still have no effect.
    essence = re.compile(r"^\s*(?:Command Line|Inputs|'?-).*", re.MULTILINE).findall
    for setting in SETTINGS:
        if not setting.name.startswith(("remote_cache", "cuda", "tensorrt")):  # test_gpu_build.py has the last two
            checkout.configure(*base, setting.flag, *filter(None, [flips[setting.name]]))
            assert sorted(essence(actions(checkout))) != sorted(essence(before)), setting.name


@pytest.mark.parametrize(
    ("config", "flag"),
    [("dbg", "-g "), ("asan", "-fsanitize=address"), ("tsan", "-fsanitize=thread"), ("ubsan", "-fsanitize=undefined")],
)
def test_a_named_config_adds_its_flag_and_keeps_the_answers(checkout, config, flag):
    checkout.configure("--ops", "ADD:float32", "--opt-flags", "-DKEPT=1,2")
    listed = actions(checkout, f"--config={config}")
    assert flag in listed and "-DKEPT=1,2" in listed


def test_a_config_whose_headers_are_not_cached_names_the_command(checkout, tmp_path):
    checkout.configure("--ops", "ADD:float32", "--python-version", "3.12")
    (tmp_path / "packages").mkdir()
    for package in (cache_root() / "packages").iterdir():
        if "win-64" not in package.name:
            (tmp_path / "packages" / package.name).symlink_to(package)
    options = ["--config=windows_x86_64", f"--repo_env=TAILOR_CACHE={tmp_path}"]
    result = checkout.bazel("build", "--nobuild", *options, "//:wheel", check=False)
    assert "Run ./configure --platform windows_x86_64 --python-version 3.12" in result.stderr


def test_a_model_that_changes_after_configure_is_noticed(checkout, tmp_path):
    model = write_model(tmp_path / AWKWARD / "modèle.tflite", "ADD")
    checkout.configure("--models", model.parent)
    assert built_pairs(checkout.build_wheel()) == ("ADD:float32",)
    write_model(model, "MUL", "int32")
    assert built_pairs(checkout.build_wheel()) == ("MUL:int32",)
    model.unlink()
    assert "./configure --models" in checkout.bazel("build", "//:wheel", check=False).stderr


@needs_gcc
def test_more_model_paths_than_a_variable_can_hold_reach_bazel(checkout, tmp_path):
    folder = tmp_path.joinpath(*["long" * 50] * 3)
    model = write_model(folder / "0.tflite", "ADD")
    for number in range(1, 300):
        shutil.copy(model, folder / f"{number}.tflite")
    write_model(folder / "last.tflite", "SOFTMAX")
    checkout.configure("--models", folder, "--compiler", "g++")
    assert checkout.rc.stat().st_size > 128 * 1024
    assert "softmax" in actions(checkout)
    outputs = Path(checkout.bazel("info", "output_base").stdout.strip())
    assert (outputs / "external/local_compiler/VERSION").read_text().startswith("g++")


def test_settings_survive_a_clean_and_a_bare_environment(checkout):
    checkout.configure("--ops", "ADD:int32")
    first = checkout.build_wheel().read_bytes()
    checkout.bazel("clean")
    misleading = {"PATH": "/usr/bin:/bin", "HOME": user_environment()["HOME"], "USER": "other", "TAILOR_OPS": "MUL"}
    assert checkout.build_wheel(env=misleading).read_bytes() == first


def test_a_new_selection_recompiles_only_the_registry(checkout, tmp_path):
    checkout.configure("--ops", "ADD:float32,SOFTMAX:float32")
    checkout.build_wheel()
    checkout.configure("--ops", "ADD:float32")
    checkout.build_wheel(f"--execution_log_json_file={tmp_path / 'log'}")
    assert [source.rpartition("/")[2] for source in compiled(tmp_path / "log")] == ["selected_ops.cc"]


def test_an_edited_header_is_recompiled_and_an_undeclared_one_refused(checkout):
    checkout.configure("--ops", "ADD:float32")
    folder = checkout.root / "sample"
    folder.mkdir()
    (folder / "BUILD").write_text('cc_library(name = "sample", srcs = ["a.cc"], hdrs = ["a.h"], includes = ["."])')
    (folder / "a.cc").write_text("#include <a.h>\n")
    stray = '#include "tensorflow_lite/runtime/registry.h"'
    for header, complaint in [("", "successfully"), ("#error edited", "edited"), (stray, "undeclared")]:
        (folder / "a.h").write_text(header + "\n")
        assert complaint in checkout.bazel("build", "//sample", check=False).stderr
    shutil.rmtree(folder)


@needs_gcc
def test_awkward_paths_reach_bazel_and_a_swapped_compiler_is_noticed(checkout, tmp_path):
    python = tmp_path / AWKWARD / "python"
    compiler = write_script(tmp_path / AWKWARD / "c++", 'exec g++ "$@"')
    python.symlink_to(sys.executable)
    checkout.configure("--ops", "ADD:float32", "--python", python, "--compiler", compiler)
    checkout.bazel("build", "//toolchains:warm_up")
    write_script(compiler, '[ "$1" = --version ] && exec echo another release; echo swapped >&2; exit 1')
    assert "swapped" in checkout.bazel("build", "//toolchains:warm_up", check=False).stderr


def test_a_path_that_an_rc_file_cannot_hold_is_refused(checkout, tmp_path):
    compiler = write_script(tmp_path / "two\nlines" / "c++", 'exec c++ "$@"')
    assert "line break" in checkout.refuses("--compiler", compiler)


def test_a_failed_build_leaves_the_earlier_configuration(checkout):
    checkout.configure("--ops", "ADD:float32")
    assert "`bazel build` failed" in checkout.refuses("--build", "--opt-flags", "-Dtailor=0")
