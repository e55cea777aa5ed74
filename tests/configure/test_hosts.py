"""Machines other than this one, as the platform module and sysctl would describe them."""

import platform
import sys

import pytest

from tests.support.checkout import write_script
from tools.errors import UserError
from tools.platforms import host_instruction_sets, host_platform


@pytest.fixture
def pretend(monkeypatch):
    def to_be(system, machine, libc="", bits=64):
        monkeypatch.setattr(sys, "platform", system)
        monkeypatch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(platform, "libc_ver", lambda: (libc, ""))

    return to_be


@pytest.mark.parametrize(
    ("host", "name"),
    [
        (("linux", "armv7l", "glibc", 32), "linux_armv7l"),
        (("linux", "aarch64", "glibc", 32), r"linux_aarch64 \(32-bit"),
        (("linux", "x86_64"), "musl_x86_64"),
        (("freebsd14", "amd64"), "freebsd14"),
    ],
)
def test_a_host_that_cannot_build_is_told_where_to(pretend, host, name):
    pretend(*host)
    with pytest.raises(UserError, match=f"{name}.* cannot build.*--platform"):
        host_platform()


@pytest.mark.parametrize(
    ("machine", "present", "absent", "sets"),
    [
        ("arm64", ["arm.FEAT_DotProd"], "arm.FEAT_I8MM", ["neon", "dotprod"]),
        ("x86_64", ["avx2_0", "fma", "f16c", "bmi1", "bmi2"], "avx512f", ["baseline", "avx2"]),
    ],
)
def test_a_macs_instruction_sets_come_from_sysctl(pretend, monkeypatch, tmp_path, machine, present, absent, sets):
    lines = [f"echo hw.optional.{name}: 1" for name in present] + [f"echo hw.optional.{absent}: 0"]
    monkeypatch.setenv("PATH", str(write_script(tmp_path / "sysctl", "\n".join(lines)).parent))
    pretend("darwin", machine)
    assert (host_platform(), host_instruction_sets()) == (f"macos_{machine}", sets)
