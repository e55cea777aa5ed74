"""Checks a platform's files with readers that are not our own. Each check raises UserError."""

import fnmatch
import hashlib
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import lief

from tools.configure.programs import ask
from tools.errors import UserError
from tools.platforms import Platform

FULL_WHEEL_BUDGET = 1_200_000
SELECTIVE_WHEEL_BUDGET = 300_000

_MACHINES = {
    "x86_64": {"X86_64", "AMD64"},
    "aarch64": {"AARCH64", "ARM64"},
    "armv7": {"ARM"},
    "armv6": {"ARM"},
    "riscv64": {"RISCV"},
}
# No link option hides these. nanobind marks its exceptions for export, and zig's linker for macOS adds two of its own.
# Both systems look a name up in one library, so they cannot clash with another's.
_UNHIDDEN = {
    "linux": [],
    "macos": [
        "_ZT[IS]N8nanobind*python_errorE",
        "_ZT[IS]N8nanobind*builtin_exceptionE",
        "__dso_handle",
        "_mh_dylib_header",
    ],
    "windows": ["_ZTVN8nanobind*python_errorE", "_ZTVN8nanobind*builtin_exceptionE"],
}
# What every installation of the system has, and for an extension its Python.
_SYSTEM_LIBRARIES = {
    "linux": ["libc.so*", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "ld-linux*"],
    "macos": ["/usr/lib/libsystem.b.dylib"],
    "windows": ["api-ms-win-crt-*", "api-ms-win-core-*", "kernel32.dll", "python3*.dll"],
}


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise UserError(complaint)


def audit_wheel(wheel: Path, platform: Platform, budget: int) -> None:
    require(wheel.stat().st_size <= budget, f"{wheel.name} is {wheel.stat().st_size:,} bytes, over {budget:,}")
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith((".so", ".pyd"))]
        audit_binary(Path(archive.extract(name, folder)), platform, ["PyInit__core"])
    if "-abi3-" in wheel.name:
        ask([sys.executable, "-m", "abi3audit", "--strict", wheel], 120)
    if platform.wheel_tag.startswith(("manylinux", "musllinux")):
        with tempfile.TemporaryDirectory() as folder:
            audited = _with_alpines_libc_name(wheel, platform, Path(folder)) if platform.libc == "musl" else wheel
            shown = ask([sys.executable, "-m", "auditwheel", "show", audited], 120)
        found = re.search(r'following platform tag:\s+"(\w+)"', " ".join(shown.split()))
        allowed = found[1] if found else "no tag"
        require(_is_within(allowed, platform.wheel_tag), f"auditwheel allows {wheel.name} only {allowed}")


def audit_binary(path: Path, platform: Platform, exports: list[str]) -> None:
    """It is for the right processor and system, needs nothing else, and exports only what matches `exports`."""
    binary: Any = lief.parse(path)
    if platform.os == "linux":
        machine = binary.header.machine_type
        exported = [symbol.name for symbol in binary.dynamic_symbols if symbol.exported]
        needed = binary.libraries
    elif platform.os == "windows":
        machine = binary.header.machine
        exported = [entry.name for entry in binary.get_export().entries]
        needed = binary.libraries
    else:
        machine = binary.header.cpu_type
        exported = [entry.symbol.name.removeprefix("_") for entry in binary.dyld_info.exports]
        needed = [library.name for library in binary.libraries if library.command.name != "ID_DYLIB"]
        oldest = "macosx_{}_{}_".format(*binary.build_version.minos)
        require(platform.wheel_tag.startswith(oldest), f"{path.name} is for {oldest}, not {platform.wheel_tag}")
        require(platform.cpu != "aarch64" or _is_signed(path, binary), f"{path.name} has no valid signature")
    require(machine.name in _MACHINES[platform.cpu], f"{path.name} is for {machine.name}")
    require(exported, f"{path.name} exports nothing")
    strays = _unmatched(exported, [*exports, *_UNHIDDEN[platform.os]])
    require(not strays, f"{path.name} exports {', '.join(strays[:5])}")
    strays = _unmatched([name.lower() for name in needed], _SYSTEM_LIBRARIES[platform.os])
    require(not strays, f"{path.name} needs {', '.join(strays)}")


def _is_signed(path: Path, binary: Any) -> bool:
    """Whether the signature holds the SHA-256 of each page before it, which is all that an ad-hoc one asserts."""
    if not binary.has_code_signature:
        return False
    data, end = path.read_bytes(), binary.code_signature.data_offset
    signed, signature = data[:end], data[end:]
    return any(
        b"".join(hashlib.sha256(signed[at : at + page]).digest() for at in range(0, end, page)) in signature
        for page in (4096, 16384)
    )


def _with_alpines_libc_name(wheel: Path, platform: Platform, folder: Path) -> Path:
    """A copy for auditwheel, which knows musl by that name alone. musl's loader answers to libc.so as well."""
    with zipfile.ZipFile(wheel) as archive, zipfile.ZipFile(folder / wheel.name, "w") as copy:
        for name in archive.namelist():
            path = archive.extract(name, folder)
            if name.endswith(".so"):
                binary: Any = lief.parse(path)
                binary.get_library("libc.so").name = f"libc.musl-{platform.cpu}.so.1"
                binary.write(path)
            copy.write(path, name)
    return folder / wheel.name


def _unmatched(names: list[str], patterns: list[str]) -> list[str]:
    return [name for name in names if not any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)]


def _is_within(allowed: str, tag: str) -> bool:
    """Whether a wheel that qualifies for `allowed` may carry `tag`: the same kind and processor, and no newer."""
    if not allowed.startswith(("manylinux_", "musllinux_")):
        return False
    ours, theirs = tag.split("_", 3), allowed.split("_", 3)
    return ours[::3] == theirs[::3] and list(map(int, theirs[1:3])) <= list(map(int, ours[1:3]))
