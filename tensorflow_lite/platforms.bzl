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

def _platform(os, cpu, zig_target, wheel_tag, libc = None, zig_cpu = None):
    zig_flags = ["-target", zig_target] + (["-mcpu=" + zig_cpu] if zig_cpu else [])
    return struct(os = os, cpu = cpu, libc = libc, zig_flags = zig_flags, wheel_tag = wheel_tag)

PLATFORMS = {
    "linux_x86_64": _platform("linux", "x86_64", "x86_64-linux-gnu.2.17", "manylinux_2_17_x86_64", "glibc"),
    "linux_aarch64": _platform("linux", "aarch64", "aarch64-linux-gnu.2.17", "manylinux_2_17_aarch64", "glibc"),
    "linux_armv7l": _platform("linux", "armv7", "arm-linux-gnueabihf.2.17", "manylinux_2_17_armv7l", "glibc", "generic+v7a+vfp3d16+thumb2-neon-d32"),
    "linux_armv6l": _platform("linux", "armv6", "arm-linux-gnueabihf.2.17", "linux_armv6l", "glibc", "arm1176jzf_s"),
    "linux_riscv64": _platform("linux", "riscv64", "riscv64-linux-gnu.2.31", "manylinux_2_31_riscv64", "glibc"),
    "musl_x86_64": _platform("linux", "x86_64", "x86_64-linux-musl", "musllinux_1_2_x86_64", "musl"),
    "musl_aarch64": _platform("linux", "aarch64", "aarch64-linux-musl", "musllinux_1_2_aarch64", "musl"),
    "windows_x86_64": _platform("windows", "x86_64", "x86_64-windows-gnu", "win_amd64"),
    "macos_arm64": _platform("macos", "aarch64", "aarch64-macos.11.0", "macosx_11_0_arm64"),
    "macos_x86_64": _platform("macos", "x86_64", "x86_64-macos.11.0", "macosx_11_0_x86_64"),
}
