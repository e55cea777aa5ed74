"""For each setting, from the text that a user gave to a valid answer and the Bazel options that carry it."""

import json
import os
import re
import shlex
import textwrap
import urllib.parse
from pathlib import Path

from tools.configure import cache
from tools.configure.download import download, is_url
from tools.configure.probes import find_program, probe_compiler, probe_python, try_compiling
from tools.configure.setting import NONE, Answer, Answers, Texts, boolean_variable, parse_boolean
from tools.errors import UserError
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_instruction_sets, host_platform
from tools.selection import pairs
from tools.starlark import load_bzl

_PYTHON_PINS = load_bzl("third_party/python/pin.bzl")
_SUPPORTED_PYTHON = r"3\.[1-9]\d"
_NATIVE_FLAGS = {"-march=native", "-mcpu=native"}
# The first group would put wide instructions outside the kernels, where no check guards them.
_REFUSED_FLAGS = {
    r"-m(arch=|cpu=|fpu=|avx|sse[34]|ssse|fma|f16c|bmi)": "choose instruction sets with --isa",
    r"-(Ofast|ffast-math|funsafe-math|fassociative-math|freciprocal-math|ffinite-math|ffp-contract=(on|fast))": (
        "it would change the results of the kernels"
    ),
}


def parse_models(text: str, _: Answers) -> Answer:
    words = _shell_words(text) if "://" in text else []
    urls = sorted(set(filter(is_url, words)))
    local = shlex.join(word for word in words if word not in urls) or NONE if urls else text
    places = [] if local == NONE else split_paths(local)
    files = sorted({*map(download, urls), *(file for place in places for file in _models_in(place))})
    needs = {file: pairs.needs_of(file) for file in files}
    return Answer(
        text=shlex.join(map(str, [*places, *urls])) or NONE,
        summary="\n".join(map(str, files)),
        value=needs,
        options=["--repo_env=TAILOR_MODEL_FILES=" + json.dumps(list(map(str, files)), ensure_ascii=False)],
        warnings=[
            f"{file.name} has custom ops that your program must register: {', '.join(sorted(need.own_ops))}"
            for file, need in needs.items()
            if need.own_ops
        ],
    )


def split_paths(text: str) -> list[Path]:
    """Reads one path as it is, or several as a shell would; commas, colons and semicolons also separate them."""

    def exists(word: str) -> bool:
        return os.path.exists(os.path.expanduser(word))

    def parts(word: str) -> list[str]:
        return [word] if exists(word) else [part.strip() for part in re.split(r"[,:;\n]", word) if part.strip()]

    words = parts(text)
    if not all(map(exists, words)):
        words = [part for word in _shell_words(text) for part in parts(word)]
    for word in words:
        if not exists(word):
            raise UserError(f"there is no file or folder {word}")
    if not words:
        raise UserError("it names no file")
    return sorted({Path(os.path.abspath(os.path.expanduser(word))) for word in words})


def _shell_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UserError(str(error).lower()) from None


def _models_in(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    # Hidden files include the "._" companions that macOS leaves beside each model.
    found = [file for file in place.rglob("[!.]*") if file.suffix.lower() == ".tflite" and file.is_file()]
    if not found:
        raise UserError(f"{place} holds no .tflite file")
    return found


def parse_graph(text: str, _: Answers) -> Answer:
    if not parse_boolean(text):
        return Answer("no", options=["--repo_env=TAILOR_GRAPH=no"])
    return Answer("yes", "yes, with the ops that gradients need", options=["--repo_env=TAILOR_GRAPH=yes"])


def parse_ops(text: str, answers: Answers) -> Answer:
    items = ["all"] if text.lower() == "all" else [] if text == NONE else pairs.parse_ops(text)
    if not items and text != NONE:
        raise UserError("it names no op")
    models = answers["models"].value
    if items == ["all"] or not (items or models):
        summary = f"all {len(pairs.op_table())}"
    else:
        chosen = pairs.select([], items).union(*(need.pairs for need in models.values()))
        summary = textwrap.fill(", ".join(sorted(chosen)), 100) or NONE
    return Answer(",".join(items) or NONE, summary, options=["--repo_env=TAILOR_OPS=" + ",".join(items)])


def parse_platform(text: str, _: Answers) -> Answer:
    name = text.lower().replace("-", "_")
    if name not in PLATFORMS:
        raise UserError(
            f"there is no such platform.{pairs.suggestion(name, PLATFORMS)} Choose from {', '.join(PLATFORMS)}"
        )
    return Answer(name, name, PLATFORMS[name], options=[f"--platforms=//toolchains:{name}"])


def parse_python(text: str, _: Answers) -> Answer:
    python = probe_python(find_program(text))
    if (
        python.implementation != "CPython"
        or python.free_threaded
        or not re.fullmatch(_SUPPORTED_PYTHON, python.version)
    ):
        kind = "free-threaded " * python.free_threaded + python.implementation
        raise UserError(f"it is {kind} {python.version}, and the wheel needs the standard CPython, 3.10 or later")
    return Answer(str(python.path), f"{python.path} ({python.version})", python)


def headers_version(version: str) -> str:
    """The Python whose wheel serves `version`."""
    return version if version in _PYTHON_PINS.PYTHON_VERSIONS else str(_PYTHON_PINS.STABLE_ABI_VERSION)


def parse_python_version(text: str, answers: Answers) -> Answer:
    found = re.fullmatch(rf"({_SUPPORTED_PYTHON})(\.\d+)?", text)
    if not found:
        raise UserError("give a version from 3.10 on, such as 3.12")
    version = found[1]
    headers = headers_version(version)
    return Answer(
        text=version,
        summary=f"{headers} and later (abi3)" if headers == _PYTHON_PINS.STABLE_ABI_VERSION else version,
        value=headers,
        options=[f"--//tensorflow_lite:python_version={headers}"],
        packages=[_PYTHON_PINS.python_pin(headers, answers["platform"].value.os)],
    )


def parse_isa(text: str, answers: Answers) -> Answer:
    platform = answers["platform"]
    available = [isa.name for isa in INSTRUCTION_SETS[platform.value.cpu]]
    words = re.findall(r"[^\s,;]+", re.sub(r"[-_]", "", text.lower()))
    if words == ["all"]:
        return Answer("all", ", ".join(available), available)
    if words == ["native"]:
        if platform.value.cpu != PLATFORMS[host_platform()].cpu:
            raise UserError(f"this processor is not that of {platform.text}, which has {', '.join(available)}")
        chosen, text = host_instruction_sets()[-1:], "native"
    else:
        for word in words or [text]:
            if word not in available:
                hint = pairs.suggestion(word, [*available, "native"])
                raise UserError(f"{platform.text} has no set '{word}'.{hint} It has {', '.join(available)}")
        chosen = [name for name in available if name in words]
        text = ",".join(chosen)
    return Answer(text, ", ".join(chosen), chosen, options=["--//tensorflow_lite:isa=" + ",".join(chosen)])


def read_compiler_variables(variables: Texts) -> tuple[str, str] | None:
    """As in TensorFlow, TF_NEED_CLANG says which of the two paths counts. zig is a clang."""
    need_clang = boolean_variable(variables, "TF_NEED_CLANG")
    paths = {True: ["CLANG_COMPILER_PATH"], False: ["GCC_HOST_COMPILER_PATH"]}
    for name in ["TAILOR_COMPILER", *(paths[True] + paths[False] if need_clang is None else paths[need_clang])]:
        if variables.get(name):
            return name, variables[name]
    return None if need_clang is None else ("TF_NEED_CLANG", "zig" if need_clang else "gcc")


def parse_compiler(text: str, answers: Answers) -> Answer:
    if text.lower() == "zig":
        zig = cache.pin("zig")
        return Answer("zig", f"zig {zig.version} (pinned)", options=["--repo_env=TAILOR_COMPILER="], packages=[zig])
    compiler = probe_compiler(find_program(text))
    platform = answers["platform"]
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
    words = [] if text == NONE else _shell_words(text)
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


def parse_remote_cache(text: str, _: Answers) -> Answer:
    if text == NONE:
        folder = cache.cache_root() / "actions"
        return Answer(NONE, options=[f"--disk_cache={folder}", "--experimental_disk_cache_gc_max_size=2G"])
    try:
        url = urllib.parse.urlsplit(text)
        valid = url.scheme in ("http", "https", "grpc", "grpcs") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", text):
        raise UserError("give a URL that begins with http://, https://, grpc:// or grpcs://")
    shown = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
    return Answer(url.geturl(), shown, options=[f"--remote_cache={url.geturl()}"])
