"""The Pythons, native and emulated, in which each platform's wheel is tested from an x86-64 Linux host."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import Command, report, run_quietly
from tools.cross import debian
from tools.errors import UserError
from tools.platforms import PLATFORMS, Platform
from tools.starlark import load_bzl

NEWEST_PYTHON = "3.15"

# The oldest and the newest NumPy of each wheel. The first row runs every case; the others share the same kernels.
_NATIVE_VERSIONS = [
    ("3.12", "numpy"),
    ("3.12", "numpy==1.26.*"),
    (NEWEST_PYTHON, "numpy"),
    ("3.11", "numpy"),
    ("3.11", "numpy==1.26.*"),
    ("3.10", "numpy==1.23.*"),
]
_DEBIAN_ARCHITECTURES = {"aarch64": "arm64", "armv7": "armhf", "riscv64": "riscv64", "x86_64": "amd64"}


@dataclass(frozen=True)
class Machine:
    label: str
    python_version: str
    command: Command  # starts its Python
    search_path: list[Path] = field(default_factory=list)  # where its NumPy is, if not with the Python
    variables: dict[str, str] = field(default_factory=dict)
    repeats_kernels: bool = False  # another machine runs the same kernels, so a sample of the cases is enough


def machines(name: str) -> Iterator[Machine]:
    platform = PLATFORMS[name]
    if platform.os == "windows":
        yield _wine(platform)
    elif platform.libc == "musl":
        yield _musl(platform)
    elif platform.cpu == "x86_64":
        yield from _native(platform)
    else:
        yield from _debian(platform)


def qemu(platform: Platform, processor: str, root: Path | None = None) -> list[str | Path]:
    program = _require("qemu-" + ("arm" if platform.cpu.startswith("armv") else platform.cpu), "qemu-user")
    return [program, "-cpu", processor, *(["-L", str(root)] if root else [])]


def musl_root(platform: Platform) -> Path:
    return debian.system_root(_DEBIAN_ARCHITECTURES[platform.cpu], "musl-dev")


def pip_options(platform: Platform, python_version: str) -> list[str]:
    """Make pip choose, and check, wheels as the target's own pip would."""
    tags = [platform.wheel_tag]
    if platform.wheel_tag.startswith("manylinux"):
        tags += [f"manylinux_2_28_{platform.cpu}", f"manylinux2014_{platform.cpu}"]
    return ["--python-version", python_version, *(f"--platform={tag}" for tag in tags)]


def _require(program: str, package: str) -> str:
    if path := shutil.which(program):
        return path
    raise UserError(f"{program} is needed: apt-get install {package}")


def _conda_python(version: str, subdir: str | None = None) -> Path:
    return cache.install(load_bzl("third_party/pin.bzl").conda("python", version, subdir))


def _numpy(platform: Platform, python_version: str, requirement: str = "numpy") -> list[Path]:
    return [cache.wheel_folder(requirement, *pip_options(platform, python_version))]


def _native(platform: Platform) -> Iterator[Machine]:
    for row, (version, numpy) in enumerate(_NATIVE_VERSIONS):
        python = _conda_python(version) / "bin" / "python"
        label = f"Python {version}, NumPy {numpy.partition('==')[2].removesuffix('.*') or 'newest'}"
        yield Machine(label, version, [python], _numpy(platform, version, numpy), repeats_kernels=row > 0)
    for processor in platform.processors:
        command = [*qemu(platform, processor), _conda_python("3.12") / "bin" / "python3.12"]
        # Left to choose under qemu's Nehalem, NumPy's BLAS takes instructions that it lacks.
        variables = {"OPENBLAS_CORETYPE": processor}
        yield Machine(f"qemu {processor}", "3.12", command, _numpy(platform, "3.12"), variables, repeats_kernels=True)


def _debian(platform: Platform) -> Iterator[Machine]:
    root = debian.system_root(_DEBIAN_ARCHITECTURES[platform.cpu], "python3-numpy")
    # Unpacking runs no install script, so the links that choose a BLAS are missing.
    libraries = ":".join(str(folder) for name in ["blas", "lapack"] for folder in root.glob(f"usr/lib/*/{name}"))
    python = root / "usr" / "bin" / f"python{debian.PYTHON_VERSION}"
    for processor in platform.processors:
        command = [*qemu(platform, processor, root), "-E", f"LD_LIBRARY_PATH={libraries}", python]
        # The last processor has every instruction set; the others show that nothing wider runs on them.
        is_last = processor == platform.processors[-1]
        yield Machine(f"qemu {processor}", debian.PYTHON_VERSION, command, repeats_kernels=not is_last)


def _wine(platform: Platform) -> Machine:
    wine = _require("wine", "wine wine64")
    python = _conda_python("3.12", "win-64")
    prefix = cache.cache_root() / "machines" / "wine"
    # wine's own ucrtbase lacks functions that NumPy calls, and its WMI crashes Python's platform module.
    variables = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b"}
    (python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    with cache.once(prefix) as needed:
        if needed:
            run_quietly("set up wine", [wine, "wineboot", "--init"], **variables)
    return Machine("wine", "3.12", [wine, python / "python.exe"], _numpy(platform, "3.12"), variables)


def _musl(platform: Platform) -> Machine:
    """No registry has a CPython for musl, so this builds one, unoptimised and without its optional modules."""
    root = musl_root(platform)
    folder = cache.cache_root() / "machines" / f"musl-python-{debian.PYTHON_VERSION}"
    with cache.once(folder) as needed:
        if needed:
            report("Building CPython for musl")
            debian.unpack_source(f"python{debian.PYTHON_VERSION}", folder)
            libraries = root / "usr/lib/x86_64-linux-musl"
            specs = (libraries / "musl-gcc.specs").read_text().replace("/usr/", f"{root}/usr/")
            (folder / "specs").write_text(specs.replace("/lib/ld-musl-x86_64.so.1", str(libraries / "libc.so")))
            compiler = folder / "cc"
            compiler.write_text(
                '#!/bin/sh\n[ "$1" = --print-multiarch ] && exec echo x86_64-linux-musl\n'
                f'exec {_require("gcc", "gcc")} -specs={folder}/specs "$@"\n'
            )
            compiler.chmod(0o755)
            options = [f"CC={compiler}", "OPT=-O0 -DNDEBUG", "PKG_CONFIG=false", "--disable-test-modules"]
            options += ["--without-ensurepip", "--without-mimalloc"]
            run_quietly("configure CPython", ["env", "-C", folder, "./configure", *options])
            run_quietly("build CPython", [_require("make", "make"), "-C", folder, f"-j{os.cpu_count()}"])
    return Machine("musl", debian.PYTHON_VERSION, [folder / "python"], _numpy(platform, debian.PYTHON_VERSION))
