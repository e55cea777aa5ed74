"""The instruction sets and platforms: one table for the toolchains, wheel tags, configure, the matrix and the docs.

Python runs this file too, so it stays in the subset that both languages share.
"""

def _isa(name, base = None, features = [], zig_flags = None, flags = None):
    """An instruction set.

    Args:
      name: its name in `--isa`, TFLITE_ISA and the kernels' namespaces.
      base: the set whose kernels it shares, where it adds only integer dot products.
      features: what /proc/cpuinfo shows on a processor that has it.
      zig_flags: what turns it on in zig, if that differs from `flags`.
      flags: what turns it on in gcc and clang.
    """
    flags = flags or []
    return struct(name = name, base = base or name, features = features, flags = flags, zig_flags = zig_flags or flags)

def _x86(name, features, base = None):
    flags = ["-m" + feature.replace("_", "").replace("bmi1", "bmi") for feature in features]
    return _isa(name, base, features, flags = flags)

_BASELINE = _isa("baseline")
_AVX2 = ["avx2", "fma", "f16c", "bmi1", "bmi2"]
_AVX512 = _AVX2 + ["avx512f", "avx512vl", "avx512dq", "avx512bw", "avx512cd"]

# For each processor family, weakest first. Every processor of a family has its first set.
INSTRUCTION_SETS = {
    "x86_64": [
        _BASELINE,
        _x86("avx2", _AVX2),
        _x86("avxvnni", _AVX2 + ["avx_vnni"], base = "avx2"),
        _x86("avx512", _AVX512),
        _x86("avx512vnni", _AVX512 + ["avx512_vnni"], base = "avx512"),
    ],
    "aarch64": [
        _isa("neon"),
        _isa("dotprod", "neon", ["asimddp"], ["-mcpu=generic+v8_2a+dotprod"], ["-march=armv8.2-a+dotprod"]),
        _isa("i8mm", "neon", ["asimddp", "i8mm"], ["-mcpu=generic+v8_2a+dotprod+i8mm"], ["-march=armv8.2-a+dotprod+i8mm"]),
    ],
    "armv7": [
        _BASELINE,
        _isa("neon", None, ["neon", "vfpv4"], ["-mcpu=cortex_a7"], ["-mfpu=neon-vfpv4"]),
    ],
    "armv6": [_BASELINE],
    "riscv64": [_BASELINE],
}

ISA_NAMES = {isa.name: None for sets in INSTRUCTION_SETS.values() for isa in sets}.keys()

def _platform(os, cpu, zig_target, wheel_tag, libc = None, zig_cpu = None, tested = None, processors = [], runner = None):
    """A platform.

    Args:
      os: linux, macos or windows.
      cpu: a key of INSTRUCTION_SETS.
      zig_target: with the oldest C library or system that the wheel must load on.
      wheel_tag: the promise that the wheel makes, which the build holds it to.
      libc: glibc or musl, on Linux.
      zig_cpu: the weakest processor, if zig's default for the target is not that.
      tested: what tools/matrix runs the op tests through: "wheel", "c_library", or None for nothing.
      processors: those that qemu emulates for those tests.
      runner: a GitHub Actions runner that is this platform.

    Returns:
      The row.
    """
    return struct(
        os = os,
        cpu = cpu,
        libc = libc,
        zig_target = zig_target,
        zig_flags = ["-target", zig_target] + (["-mcpu=" + zig_cpu] if zig_cpu else []),
        wheel_tag = wheel_tag,
        tested = tested,
        processors = processors,
        runner = runner,
    )

PLATFORMS = {
    "linux_x86_64": _platform(
        os = "linux",
        cpu = "x86_64",
        zig_target = "x86_64-linux-gnu.2.17",
        wheel_tag = "manylinux_2_17_x86_64",
        libc = "glibc",
        tested = "wheel",
        processors = ["Nehalem", "Haswell"],
        runner = "ubuntu-24.04",
    ),
    "linux_aarch64": _platform(
        os = "linux",
        cpu = "aarch64",
        zig_target = "aarch64-linux-gnu.2.17",
        wheel_tag = "manylinux_2_17_aarch64",
        libc = "glibc",
        tested = "wheel",
        processors = ["cortex-a53", "cortex-a76", "max,pauth=off"],
        runner = "ubuntu-24.04-arm",
    ),
    "linux_armv7l": _platform(
        os = "linux",
        cpu = "armv7",
        zig_target = "arm-linux-gnueabihf.2.17",
        wheel_tag = "manylinux_2_17_armv7l",
        libc = "glibc",
        zig_cpu = "generic+v7a+vfp3d16+thumb2-neon-d32",
        tested = "wheel",
        processors = ["cortex-a7"],
    ),
    "linux_armv6l": _platform(
        os = "linux",
        cpu = "armv6",
        zig_target = "arm-linux-gnueabihf.2.17",
        wheel_tag = "linux_armv6l",
        libc = "glibc",
        zig_cpu = "arm1176jzf_s",
        tested = "c_library",
        processors = ["arm1176"],
    ),
    "linux_riscv64": _platform(
        os = "linux",
        cpu = "riscv64",
        zig_target = "riscv64-linux-gnu.2.31",
        wheel_tag = "manylinux_2_31_riscv64",
        libc = "glibc",
        tested = "wheel",
        processors = ["rv64"],
    ),
    "musl_x86_64": _platform(
        os = "linux",
        cpu = "x86_64",
        zig_target = "x86_64-linux-musl",
        wheel_tag = "musllinux_1_2_x86_64",
        libc = "musl",
        tested = "wheel",
    ),
    "musl_aarch64": _platform(
        os = "linux",
        cpu = "aarch64",
        zig_target = "aarch64-linux-musl",
        wheel_tag = "musllinux_1_2_aarch64",
        libc = "musl",
        tested = "c_library",
        processors = ["max"],
    ),
    "windows_x86_64": _platform(
        os = "windows",
        cpu = "x86_64",
        zig_target = "x86_64-windows-gnu",
        wheel_tag = "win_amd64",
        tested = "wheel",
        runner = "windows-2022",
    ),
    "macos_arm64": _platform(
        os = "macos",
        cpu = "aarch64",
        zig_target = "aarch64-macos.11.0",
        wheel_tag = "macosx_11_0_arm64",
        runner = "macos-15",
    ),
    "macos_x86_64": _platform(
        os = "macos",
        cpu = "x86_64",
        zig_target = "x86_64-macos.11.0",
        wheel_tag = "macosx_11_0_x86_64",
        runner = "macos-15-intel",
    ),
}
