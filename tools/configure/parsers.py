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
from tools.configure.paths import shell_words, split_paths
from tools.configure.probes import find_program, probe_python
from tools.configure.setting import NONE, Answer, Answers, parse_boolean
from tools.errors import UserError
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_instruction_sets, host_platform
from tools.selection import pairs
from tools.starlark import load_bzl
from tools.words import folded, split_words, suggestion

_PYTHON_PINS = load_bzl("third_party/python/pin.bzl")
# Bazel's server drops a client whose options are over 4 MiB.
_MAX_PATH_BYTES = 4_000_000


def parse_models(text: str, _: Answers) -> Answer:
    words = [word.rstrip(",;") for word in shell_words(text)] if "://" in text else []
    urls = sorted(set(filter(is_url, words)))
    local = shlex.join(word for word in words if word not in urls) or NONE if urls else text
    places = [] if local == NONE else split_paths(local)
    files = sorted({*map(download, urls), *(file for place in places for file in _models_in(place))})
    listed = json.dumps(list(map(str, files)), ensure_ascii=False)
    if len(os.fsencode(listed)) > _MAX_PATH_BYTES:
        raise UserError(f"the paths of these {len(files):,} models are past the limit of {_MAX_PATH_BYTES:,} bytes")
    needs = {file: pairs.needs_of(file) for file in files}
    return Answer(
        text=shlex.join(map(str, [*places, *urls])) or NONE,
        summary="\n".join(map(str, files)),
        value=needs,
        options=[f"--repo_env=TAILOR_MODEL_FILES={listed}"],
        warnings=[
            f"{file.name} has custom ops that your program must register: {', '.join(sorted(need.own_ops))}"
            for file, need in needs.items()
            if need.own_ops
        ],
    )


def _models_in(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    # Hidden files include the "._" companions that macOS leaves beside each model.
    named = [file for file in place.rglob("[!.]*") if file.suffix.lower() == ".tflite"]
    # A broken link is kept, so that it is reported and not quietly left out of the wheel.
    found = [file for file in named if file.is_file() or not file.exists()]
    if not found:
        raise UserError(f"{place} holds no .tflite file")
    return found


def parse_graph(text: str, _: Answers) -> Answer:
    if not parse_boolean(text):
        return Answer("no", options=["--repo_env=TAILOR_GRAPH=no"])
    return Answer("yes", "yes, with the ops that gradients need", options=["--repo_env=TAILOR_GRAPH=yes"])


def parse_ops(text: str, answers: Answers) -> Answer:
    items = ["all"] if "all" in split_words(text.lower()) else [] if text == NONE else pairs.parse_ops(text)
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
    name = "_".join(split_words(text.lower().replace("-", " ")))
    if name not in PLATFORMS:
        raise UserError(f"there is no such platform.{suggestion(name, PLATFORMS)} Choose from {', '.join(PLATFORMS)}")
    return Answer(name, name, PLATFORMS[name], options=[f"--platforms=//toolchains:{name}"])


def parse_python(text: str, _: Answers) -> Answer:
    python = probe_python(find_program(text))
    if python.implementation != "CPython" or python.free_threaded or not re.fullmatch(r"3\.\d\d", python.version):
        kind = "free-threaded " * python.free_threaded + python.implementation
        raise UserError(f"it is {kind} {python.version}, and the wheel needs the standard CPython, 3.10 or later")
    return Answer(str(python.path), f"{python.path} ({python.version})", python)


def headers_version(version: str) -> str:
    """The Python whose wheel serves `version`."""
    return version if version in _PYTHON_PINS.PYTHON_VERSIONS else str(_PYTHON_PINS.STABLE_ABI_VERSION)


def parse_python_version(text: str, answers: Answers) -> Answer:
    found = re.fullmatch(r"(?:c?python\.?|cp|py)?3\.?([1-9]\d)(\.\d+)?", ".".join(split_words(text.lower())))
    if not found:
        raise UserError("give a version from 3.10 on, such as 3.12")
    version = f"3.{found[1]}"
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
    words = split_words(folded(text))
    if words == ["all"]:
        return Answer("all", ", ".join(available), available)
    if words == ["native"]:
        if platform.value.cpu != PLATFORMS[host_platform()].cpu:
            raise UserError(f"this processor is not that of {platform.text}, which has {', '.join(available)}")
        chosen, text = host_instruction_sets()[-1:], "native"
    else:
        for word in words or [text]:
            if word not in available:
                hint = suggestion(word, [*available, "native"])
                raise UserError(f"{platform.text} has no set '{word}'.{hint} It has {', '.join(available)}")
        chosen = [name for name in available if name in words]
        text = ",".join(chosen)
    return Answer(text, ", ".join(chosen), chosen, options=["--//tensorflow_lite:isa=" + ",".join(chosen)])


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
