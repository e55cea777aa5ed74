"""The user's cache of pinned packages, which every checkout shares."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol, cast

from tools.configure.programs import report, run_quietly
from tools.starlark import load_bzl


class Pin(Protocol):
    """What third_party/pin.bzl makes."""

    registry: str
    name: str
    version: str
    folder: str
    subdir: str | None
    alone: bool


def pin(dependency: str) -> Pin:
    """The pin of a folder in third_party/."""
    return cast(Pin, load_bzl(f"third_party/{dependency}/pin.bzl").PIN)


def cache_root() -> Path:
    if chosen := os.environ.get("TAILOR_CACHE", "").strip():
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "tflite-tailor"


def package_path(package: Pin) -> Path:
    return cache_root() / "packages" / package.folder


def is_installed(package: Pin) -> bool:
    return (package_path(package) / ".installed").exists()


def install_all(packages: Sequence[Pin]) -> None:
    """Installs what is missing, from both registries at once."""
    missing = [package for package in packages if not is_installed(package)]
    if not missing:
        return
    pool = ThreadPoolExecutor(4)
    try:
        for count, _ in enumerate(pool.map(install, missing), 1):
            report(f"[{count}/{len(missing)}] {missing[count - 1].name} is installed")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def install(package: Pin) -> Path:
    """Installs a package unless it is there, and returns its folder."""
    folder = package_path(package)
    with once(folder) as needed:
        if needed:
            report(f"Installing {package.name} {package.version} from {_REGISTRIES[package.registry]}")
            (_install_from_pypi if package.registry == "pypi" else _install_from_conda)(package, folder)
    return folder


@contextlib.contextmanager
def once(folder: Path) -> Iterator[bool]:
    """Yields whether the caller must fill `folder`. Other processes wait, and an interrupted attempt starts again."""
    marker = folder / ".installed"
    if marker.exists():
        yield False
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        needed = not marker.exists()
        if needed:
            shutil.rmtree(folder, ignore_errors=True)
        yield needed
        marker.touch()


_REGISTRIES = {"pypi": "PyPI", "conda": "conda-forge"}


def make_environment(folder: Path) -> None:
    run_quietly("make a virtual environment", [os.path.realpath(sys.executable), "-m", "venv", folder])


def _private_python() -> Path:
    """A virtual environment with pip, whatever the running Python has installed."""
    folder = cache_root() / "environments" / f"pip-{sys.implementation.cache_tag}"
    python = folder / "bin" / "python"
    if not python.exists():
        (folder / ".installed").unlink(missing_ok=True)
    with once(folder) as needed:
        if needed:
            make_environment(folder)
    return python


def pip_install(folder: Path, requirement: str, *options: str) -> None:
    """Unpacks one wheel, without its dependencies, into `folder`."""
    pip: list[str | Path] = [_private_python(), "-m", "pip", "--disable-pip-version-check", "install"]
    # Older pips hold Requires-Python against their own Python, whatever --python-version says; the tags suffice.
    only_unpack = ["--ignore-requires-python", "--no-deps", "--no-compile", "--only-binary", ":all:", "--no-user"]
    run_quietly(f"install {requirement}", [*pip, *only_unpack, *options, "--target", folder, requirement])


def wheel_folder(requirement: str, *options: str) -> Path:
    """A folder that holds an unpinned package, as `pip_install` chooses it."""
    digest = hashlib.sha256(repr((requirement, options)).encode()).hexdigest()[:12]
    folder = cache_root() / "environments" / digest
    with once(folder) as needed:
        if needed:
            report(f"Installing {requirement} from PyPI")
            pip_install(folder, requirement, *options)
    return folder


def _install_from_pypi(package: Pin, folder: Path) -> None:
    pip_install(folder, f"{package.name}=={package.version}")


def _install_from_conda(package: Pin, folder: Path) -> None:
    spec = f"{package.name}={package.version}"
    options = ["--no-deps"] if package.alone else []
    # Packages for another platform are only unpacked, but the solver still asks for its C library.
    variables = {"CONDA_SUBDIR": package.subdir, "CONDA_OVERRIDE_GLIBC": "2.34"} if package.subdir else {}
    command: list[str | Path]
    if client := next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None):
        command = [client, "create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]
    else:
        command = [sys.executable, "-m", "tools.configure.rattler_install"]
        variables["PYTHONPATH"] = str(install(pin("rattler")))
    run_quietly(f"install {spec}", [*command, folder, spec, *options], **variables)
