"""The platform table of tensorflow_lite/platforms.bzl, with types, and where this machine stands in it."""

import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Protocol

from tools.errors import UserError
from tools.starlark import load_bzl


class InstructionSet(Protocol):
    name: str
    features: list[str]


class Platform(Protocol):
    os: str
    cpu: str
    libc: str | None
    zig_flags: list[str]
    wheel_tag: str
    tested: str | None
    processors: list[str]
    runner: str | None


_TABLE = load_bzl("tensorflow_lite/platforms.bzl")
PLATFORMS: dict[str, Platform] = _TABLE.PLATFORMS
INSTRUCTION_SETS: dict[str, list[InstructionSet]] = _TABLE.INSTRUCTION_SETS

# Those for which conda-forge has a Bazel.
_HOSTS = ["linux_x86_64", "linux_aarch64", "macos_arm64", "macos_x86_64"]
_MACOS_FEATURES = {"avx2_0": "avx2", "FEAT_DotProd": "asimddp", "FEAT_I8MM": "i8mm"}


def host_platform() -> str:
    system = {"darwin": "macos"}.get(sys.platform, sys.platform)
    if system == "linux" and platform.libc_ver()[0] != "glibc":
        system = "musl"
    # A 32-bit system on a 64-bit kernel, as on many a Raspberry Pi, reports the kernel's processor.
    name = f"{system}_{platform.machine()}" + ("" if sys.maxsize > 2**32 else " (32-bit)")
    if name not in _HOSTS:
        raise UserError(
            f"this machine ({name}) cannot build, because Bazel does not run on it. "
            f"Build on one of {', '.join(_HOSTS)} with ./configure --platform, and copy the wheel here"
        )
    return name


def host_instruction_sets() -> list[str]:
    """The sets that this processor has, weakest first."""
    features = _macos_features() if sys.platform == "darwin" else _linux_features()
    return [isa.name for isa in INSTRUCTION_SETS[PLATFORMS[host_platform()].cpu] if features.issuperset(isa.features)]


def _linux_features() -> set[str]:
    listed = re.search(r"^(?:flags|Features)\s*:(.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return set(listed[1].split() if listed else [])


def _macos_features() -> set[str]:
    """Under the names that Linux gives them."""
    listed = subprocess.run(["sysctl", "hw.optional"], capture_output=True, text=True).stdout
    return {_MACOS_FEATURES.get(name, name) for name in re.findall(r"\.(\w+): 1$", listed, re.MULTILINE)}
