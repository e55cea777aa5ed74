"""The linters and formatters, over every file that git does not ignore."""

import fnmatch
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import Command, ask
from tools.errors import UserError
from tools.starlark import ROOT
from tools.testing.environment import TestEnvironment

_PYTHON = ["*.py", "*.pyi", "tools/test", "tools/matrix", "tools/sanitize", "tools/arm_loops"]
_CPP = ["*.c", "*.cc", "*.cu", "*.h"]
_STARLARK = ["BUILD", "*/BUILD", "*.BUILD", "WORKSPACE", "*.bzl"]
# Bazel 7 has the native rules built in, and the rest would pad every small macro.
_UNWANTED_WARNINGS = [
    *(f"native-cc-{rule}" for rule in ["binary", "common", "info", "library", "shared-library", "test", "toolchain"]),
    *["function-docstring-args", "function-docstring-return", "unnamed-macro"],
]
_BUILDIFIER_WARNINGS = "--warnings=" + ",".join(f"-{warning}" for warning in _UNWANTED_WARNINGS)


def reformat(environment: TestEnvironment, paths: list[str]) -> None:
    """Rewrites the files under `paths`, or all."""
    python, cpp, starlark = (_files(patterns, paths) for patterns in (_PYTHON, _CPP, _STARLARK))
    _run_all(
        environment,
        [
            (["clang-format", "-i"], cpp),
            ([_tool("buildifier")], starlark),
            (["ruff", "check", "--quiet", "--fix-only"], python),
            (["ruff", "format", "--quiet"], python),
        ],
    )


def lint(environment: TestEnvironment, paths: list[str]) -> None:
    python, cpp, starlark = (_files(patterns, paths) for patterns in (_PYTHON, _CPP, _STARLARK))
    typed = [file for file in python if file.endswith((".py", ".pyi")) and not file.startswith("tests/")]
    _run_all(
        environment,
        [
            (["ruff", "check", "--quiet"], python),
            (["ruff", "format", "--quiet", "--check"], python),
            (["mypy"], typed),
            (["clang-format", "--dry-run", "--Werror"], cpp),
            ([_tool("buildifier"), "--mode=check", "--lint=warn", _BUILDIFIER_WARNINGS], starlark),
            ([_tool("actionlint")], _files([".github/workflows/*.yml"], paths)),
        ],
    )


def _run_all(environment: TestEnvironment, checks: list[tuple[Command, list[str]]]) -> None:
    failures = []
    for command, files in checks:
        try:
            if files:
                environment.run([*command, *files])
        except UserError as error:
            failures.append(str(error))
    if failures:
        raise UserError(f"{', '.join(failures)}; tools/test --format mends the layout")


def _tool(name: str) -> Path:
    return cache.install(cache.pin(name)) / "bin" / name


def _files(patterns: list[str], paths: list[str]) -> list[str]:
    listed = ask(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]).split("\0")
    matching = [file for file in listed if any(fnmatch.fnmatch(file, pattern) for pattern in patterns)]
    return [file for file in matching if (ROOT / file).exists()]
