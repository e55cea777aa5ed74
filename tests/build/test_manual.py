"""The examples in the pages on building work as written. test_wheel.py runs the README's, and test_routes.py pip's."""

import re
import shlex
import shutil
import sys
import zipfile

import pytest

from tests.support.checkout import EXAMPLE, Checkout, run, user_environment
from tests.support.pages import blocks


@pytest.mark.parametrize("page", ["configure", "selection", "platforms"])
def test_the_commands_are_accepted(checkout, page):
    """Each stops short of compiling. URLs are left out; tests/python/test_remote.py serves one."""
    (checkout.root / "more_models").mkdir(exist_ok=True)
    for name in ["model", "detector", "more_models/other"]:
        shutil.copy(EXAMPLE, checkout.root / f"{name}.tflite")
    lines = "".join(blocks(f"docs/{page}.md", "sh")).splitlines()
    commands = [[word for word in shlex.split(line, comments=True) if "://" not in word] for line in lines]
    for program, *arguments in commands:
        if program == "./configure":
            checkout.configure(*(word for word in arguments if word != "--build"))
        elif program == "tools/bazel":
            checkout.bazel(*arguments, "--nobuild")
        elif program == "tools/matrix":
            run([program, "--list", *arguments], cwd=checkout.root)
        else:
            assert program in ("pip", "apt-get")
    assert checkout.rc.exists()


@pytest.mark.slow
def test_an_op_added_as_the_page_says_runs(tmp_path):
    row, target, test = blocks("docs/adding-an-op.md", "python")
    (source,) = blocks("docs/adding-an-op.md", "cpp")
    run_tests, update_page, _ = (
        shlex.split(line, comments=True) for line in blocks("docs/adding-an-op.md", "sh")[0].splitlines()
    )
    with Checkout(tmp_path / "checkout") as checkout:
        file = checkout.root / source.split()[1]
        file.write_text(source)
        table, build = file.with_name("table.bzl"), file.with_name("BUILD")
        table.write_text(re.sub(r'op\("SQUARE", .*\n', row, table.read_text()))
        build.write_text(build.read_text() + target)
        (checkout.root / test.split()[1]).write_text(test)
        unary = checkout.root / "tests/ops/test_unary.py"
        unary.write_text(unary.read_text().replace('"SQUARE", ', ""))
        checkout.configure()
        zipfile.ZipFile(checkout.build_wheel()).extractall(tmp_path / "site")

        # As tools/test does, but without making a second environment.
        options = {"cwd": checkout.root, "env": user_environment(PYTHONPATH=tmp_path / "site")}
        assert run_tests[:2] == ["tools/test", "--only"]
        printed = run([sys.executable, "-m", "pytest", "-v", *run_tests[2:]], **options).stdout
        assert "test_square[int32] PASSED" in printed
        run(update_page, **options)
        run([sys.executable, "-m", "pytest", "tests/ops/test_coverage.py"], **options)
