"""A private copy of the repository, in which a test can run ./configure and Bazel as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.support.builder import single
from tests.support.tensors import T
from tools.configure.settings import SETTINGS, UNSUPPORTED_VARIABLES
from tools.starlark import ROOT

EXAMPLE = ROOT / "examples" / "shapes" / "shapes.tflite"
SETTING_VARIABLES = {name for setting in SETTINGS for name in setting.variables} | set(UNSUPPORTED_VARIABLES)


def user_environment(**variables):
    """With no setting answered, and with the tests' own Python as `python3`."""
    inherited = {name: value for name, value in os.environ.items() if name not in SETTING_VARIABLES}
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return inherited | {"PATH": path} | {name: str(value) for name, value in variables.items()}


def write_model(path, op, dtype="float32"):
    """Saves a model of one op: a binary one for ADD and MUL, otherwise a unary one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(single(op, [T(dtype, [4]), *([np.ones(4, dtype)] if op in ("ADD", "MUL") else [])])))
    return path


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def run(command, check=True, env=None, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        command, env=user_environment() if env is None else env, capture_output=True, text=True, timeout=1800, **options
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


class Checkout:
    def __init__(self, root):
        self.root = root
        self.rc = root / ".tf_configure.bazelrc"
        self.uses_bazel = False
        listed = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT).stdout
        # .bazelrc.user may name a cache that the developer's own builds have warmed.
        for name in [*listed.split("\0"), ".bazelrc.user"]:
            if (ROOT / name).is_file():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, root / name)

    def configure(self, *arguments, **options):
        self.uses_bazel |= "--build" in arguments and "--dry-run" not in arguments
        return run(["./configure", *arguments], cwd=self.root, **options)

    def refuses(self, *arguments, **options):
        """Runs a configure that must fail cleanly, and returns its message."""
        before = self.rc.read_bytes() if self.rc.exists() else None
        result = self.configure(*arguments, check=False, **options)
        assert result.returncode != 0 and "Traceback" not in result.stderr
        assert result.stderr.count("error: ") >= 1
        assert (self.rc.read_bytes() if self.rc.exists() else None) == before
        return result.stderr

    def bazel(self, *arguments, **options):
        self.uses_bazel = True
        return run(["tools/bazel", *arguments], cwd=self.root, **options)

    def build_wheel(self, *arguments, **options):
        self.bazel("build", "//:wheel", *arguments, **options)
        (wheel,) = (self.root / "bazel-bin" / "wheel").iterdir()
        return wheel

    def close(self):
        """Stops the Bazel server, and deletes its outputs from the cache."""
        if self.uses_bazel:
            self.configure("--yes", "--reset")
            self.bazel("clean", "--expunge")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
