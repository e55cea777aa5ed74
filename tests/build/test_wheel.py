"""The wheel as a file: what is in it, what is not, and what it promises."""

import base64
import csv
import email
import hashlib
import platform
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

from tests.support.checkout import EXAMPLE, Checkout, run, user_environment
from tests.support.pages import blocks
from tools.configure.configuration import Session
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_platform
from tools.selection.pairs import needs_of
from tools.wheel.tags import broken_promises

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")


@pytest.fixture(scope="module")
def example_build(shared_checkout, tmp_path_factory):
    """Runs the README's commands in an empty environment. Returns what they printed, and the dist folder."""
    folder = tmp_path_factory.mktemp("example")
    run([sys.executable, "-m", "venv", folder])
    shared_checkout.rc.unlink(missing_ok=True)
    shared_checkout.uses_bazel = True
    script = f'. "$0"/bin/activate\n{blocks("README.md", "sh")[0]}'
    result = run(["sh", "-ec", script, folder], cwd=shared_checkout.root)
    return result.stderr + result.stdout, Path(shutil.move(shared_checkout.root / "dist", folder))


@pytest.fixture(scope="module")
def wheel(example_build):
    (path,) = example_build[1].glob("*.whl")
    return path


def test_build_tries_the_model_and_prints_the_wheel_and_its_size(example_build, wheel):
    assert "shapes.tflite runs" in example_build[0]
    assert f"dist/{wheel.name} ({wheel.stat().st_size / 1000:.0f} kB)" in example_build[0]


def test_a_selective_wheel_is_within_its_budget(wheel):
    assert wheel.stat().st_size <= 300_000


def test_the_full_wheel_is_within_its_budget():
    (full,) = Session.of_tests().build("//:wheel")
    assert full.stat().st_size <= 1_200_000


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_the_extension_copies_memory_with_the_c_library(wheel):
    archive = zipfile.ZipFile(wheel)
    (extension,) = (archive.read(name) for name in archive.namelist() if name.endswith(".so"))
    assert b"\0memmove\0" in extension and b"\0memset\0" in extension


def test_the_readmes_commands_run_the_example(example_build):
    assert example_build[0].endswith("\ntriangle\n")


def test_the_record_tags_and_licences_are_right(wheel):
    archive = zipfile.ZipFile(wheel)
    info = wheel.name.partition("-cp")[0] + ".dist-info"
    recorded = {row[0]: row[1:] for row in csv.reader(archive.read(f"{info}/RECORD").decode().splitlines())}
    assert list(recorded) == archive.namelist() and recorded.pop(f"{info}/RECORD") == ["", ""]
    for name, row in recorded.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(archive.read(name)).digest()).decode().rstrip("=")
        assert row == [f"sha256={digest}", str(len(archive.read(name)))]
    (tag,) = parse_wheel_filename(wheel.name)[3]
    assert tag in set(sys_tags()) and f"Tag: {tag}\n" in archive.read(f"{info}/WHEEL").decode()
    metadata = email.message_from_bytes(archive.read(f"{info}/METADATA"))
    assert [item for item in metadata.get_all("Requires-Dist") if "extra" not in item] == ["numpy>=1.23,<3"]
    assert all(len(archive.read(f"{info}/licenses/{name}")) > 300 for name in metadata.get_all("License-File"))
    assert {name.partition("/")[0] for name in recorded} == {"tensorflow_lite", info}
    assert {"tensorflow_lite/py.typed", "tensorflow_lite/_core.pyi"} <= set(recorded)


@on_linux
def test_the_size_report_prices_each_selected_op(example_build, wheel):
    report = (example_build[1] / "size_report.txt").read_text()
    rows = {label: (float(own), float(alone)) for own, alone, label in re.findall(r"(\S+) +(\S+\d)  (\S+:.*)", report)}
    assert {label.partition(":")[0] for label in rows} == {pair.partition(":")[0] for pair in needs_of(EXAMPLE).pairs}
    assert all(0 <= own <= alone and 0 < alone < wheel.stat().st_size / 1000 for own, alone in rows.values())


@on_linux
def test_an_unselected_kernel_is_neither_compiled_nor_linked(checkout):
    checkout.configure("--ops", "SOFTMAX:float32")
    sources = checkout.bazel("cquery", 'filter("[.]cc$", deps(//:wheel))').stdout
    assert "softmax_float" in sources
    assert not re.search("linear|product|depthwise|convolution|image|movement|recurrent|_bytes|int8", sources)
    checkout.bazel("build", "//tensorflow_lite/python:_core")
    binary = (checkout.root / "bazel-bin/tensorflow_lite/python/_core.so").read_bytes()
    (full,) = Session.of_tests().build("//tensorflow_lite/python:_core")
    assert len(binary) < full.stat().st_size / 3


@on_linux
def test_the_extension_exports_its_init_function_alone(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    (extension,) = tmp_path.rglob("*.so")
    assert run(["nm", "-D", "--defined-only", "-j", extension]).stdout.split() == ["PyInit__core"]


@on_linux
def test_kernels_for_a_wider_set_share_no_function_with_other_code():
    """The linker keeps one copy of an inline function, and an older processor could not run a wide one."""
    wider = [isa.name for isa in INSTRUCTION_SETS[PLATFORMS[host_platform()].cpu][1:]]
    bazel = Session.of_tests()
    listed = bazel.output("cquery", f'kind(cc_library, filter("[.]({"|".join(wider)})$", deps(//:wheel)))')
    archives = bazel.build(*re.findall(r"^\S+", listed, re.MULTILINE))
    assert len(archives) > len(wider)
    shared = []
    for archive in archives:
        functions = re.findall(r" [TW] (.*)", run(["nm", "--demangle", "--defined-only", archive]).stdout)
        shared += [f"{archive.name}: {name}" for name in functions if f"::{archive.suffixes[-2][1:]}::" not in name]
    assert not shared


@on_linux
def test_a_binary_that_needs_more_than_its_tag_promises_is_caught(tmp_path):
    (tmp_path / "new.cc").write_text("#include <sys/random.h>\nint* F(char* p) { return new int(getrandom(p, 1, 0)); }")
    run(["c++", "-shared", "-fPIC", tmp_path / "new.cc", "-o", tmp_path / "new.so"])
    binary = (tmp_path / "new.so").read_bytes()
    assert {"GLIBC_2.25", "GLIBCXX_3.4", "libstdc++.so.6"} <= set(broken_promises("x-manylinux_2_17_any", binary))
    assert "GLIBC_2.25" not in broken_promises("x-manylinux_2_31_any", binary)
    assert "GLIBC_2.25" in broken_promises("x-musllinux_1_2_any", binary)


@on_linux
def test_the_build_fails_rather_than_mislabel_a_wheel(checkout):
    table = checkout.root / "tensorflow_lite" / "platforms.bzl"
    honest = table.read_text()
    checkout.configure("--ops", "ADD:float32")
    table.write_text(honest.replace("manylinux_2_17", "manylinux_2_1"))
    try:
        assert "does not promise" in checkout.bazel("build", "//:wheel", check=False).stderr
    finally:
        table.write_text(honest)


@pytest.mark.slow
def test_two_checkouts_give_the_same_bytes(tmp_path):
    wheels = []
    for folder, zone in [("one", "UTC"), ("another folder/deeper", "Asia/Tokyo")]:
        with Checkout(tmp_path / folder) as checkout:
            checkout.configure("--ops", "SOFTMAX:float32")
            wheels.append(checkout.build_wheel("--disk_cache=", env=user_environment(TZ=zone)).read_bytes())
    assert wheels[0] == wheels[1]
