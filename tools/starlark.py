"""Reads the tables that Bazel and the Python tools share."""

import types
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

_modules: dict[str, types.SimpleNamespace] = {}


def load_bzl(path: str) -> types.SimpleNamespace:
    """Runs a .bzl file, named relative to the workspace, that keeps to the subset which Python shares."""
    if path not in _modules:
        _modules[path] = _run(path)
    return _modules[path]


def loaded_files() -> list[str]:
    return sorted(_modules)


def _run(path: str) -> types.SimpleNamespace:
    names: dict[str, Any] = {"struct": types.SimpleNamespace, "fail": _fail}

    def load(label: str, *symbols: str, **aliases: str) -> None:
        package, _, name = label.partition(":")
        folder = Path(package.removeprefix("//")) if package else Path(path).parent
        module = load_bzl((folder / name).as_posix())
        for alias, symbol in [*zip(symbols, symbols, strict=True), *aliases.items()]:
            names[alias] = getattr(module, symbol)

    names["load"] = load
    exec(compile((ROOT / path).read_bytes(), path, "exec"), names)
    return types.SimpleNamespace(**names)


def _fail(message: str) -> None:
    raise ValueError(message)
