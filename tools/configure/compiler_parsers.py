"""The parsers of the compiler's settings."""

import re
import shlex

from tools.configure import cache
from tools.configure.paths import shell_words
from tools.configure.probes import find_program, probe_compiler, try_compiling
from tools.configure.setting import NONE, Answer, Answers, Texts, boolean_variable
from tools.errors import UserError

_NATIVE_FLAGS = {"-march=native", "-mcpu=native"}
# The first group would put wide instructions outside the kernels, where no check guards them.
_REFUSED_FLAGS = {
    r"-m(arch=|cpu=|fpu=|avx|sse[34]|ssse|fma|f16c|bmi|lzcnt|popcnt|movbe|gfni)": "choose instruction sets with --isa",
    r"-Ofast|-f(fast|unsafe|associative|reciprocal|finite)-math|-fapprox-func|-fno-(honor-|signed-zeros)"
    r"|-ffp-contract=(on|fast)|-ffp-model=(?!strict)": "it would change the results of the kernels",
}


def read_compiler_variables(variables: Texts) -> tuple[str, str] | None:
    """As in TensorFlow, TF_NEED_CLANG says which of the two paths counts. zig is a clang."""
    need_clang = boolean_variable(variables, "TF_NEED_CLANG")
    paths = {True: ["CLANG_COMPILER_PATH"], False: ["GCC_HOST_COMPILER_PATH"]}
    for name in ["TAILOR_COMPILER", *(paths[True] + paths[False] if need_clang is None else paths[need_clang])]:
        if name in variables:
            return name, variables[name]
    return None if need_clang is None else ("TF_NEED_CLANG", "zig" if need_clang else "gcc")


def parse_compiler(text: str, answers: Answers) -> Answer:
    platform = answers["platform"]
    if text.lower() == "zig":
        zig = cache.pin("zig")
        packages = [zig, cache.pin("llvm")] if platform.value.os == "macos" else [zig]
        return Answer("zig", f"zig {zig.version} (pinned)", options=["--repo_env=TAILOR_COMPILER="], packages=packages)
    compiler = probe_compiler(find_program(text))
    cpu = {"arm64": "aarch64"}.get(machine := compiler.machine.partition("-")[0], machine)
    system = {"macos": "darwin", "windows": "mingw"}.get(platform.value.os, "linux")
    is_musl = platform.value.libc == "musl"
    if (
        not platform.value.cpu.startswith(cpu)
        or system not in compiler.machine
        or is_musl != ("musl" in compiler.machine)
    ):
        raise UserError(f"it builds for {compiler.machine}, not for {platform.text}; `zig` builds for every platform")
    return Answer(
        text=str(compiler.path),
        summary=f"{compiler.path}: {compiler.version}",
        value=compiler,
        options=[f"--repo_env=TAILOR_COMPILER={compiler.path}", "--//tensorflow_lite:local_compiler"],
    )


def parse_opt_flags(text: str, answers: Answers) -> Answer:
    words = [] if text == NONE else shell_words(text)
    flags = [word for word in words if word not in _NATIVE_FLAGS]
    for flag in flags:
        for pattern, reason in _REFUSED_FLAGS.items():
            if re.match(pattern, flag):
                raise UserError(f"{flag} is refused: {reason}")
    if flags and (compiler := answers["compiler"].value):
        try_compiling([compiler.path, *flags])
    elif flags:
        zig = cache.install(cache.pin("zig"))
        command = [f"{zig}/ziglang/zig", "c++", *answers["platform"].value.zig_flags, "-Werror", *flags]
        try_compiling(command, ZIG_GLOBAL_CACHE_DIR=str(zig / "cache"), ZIG_LOCAL_CACHE_DIR=str(zig / "cache"))
    note = (
        "-march=native is left out: the kernels for this processor are picked at load, and --isa native drops the rest"
    )
    return Answer(
        text=shlex.join(words) or NONE,
        summary=shlex.join(flags),
        options=[f"--//tensorflow_lite:opt_flag={flag}" for flag in flags],
        warnings=[note] if flags != words else [],
    )
