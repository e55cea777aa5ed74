"""Finds TensorRT: a tarball or system package by its headers, a pip package by asking its library."""

import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.configure.cuda_toolkit import find_under
from tools.configure.probes import Python
from tools.configure.programs import ask
from tools.errors import UserError

Version = tuple[int, ...]

_OLDEST = (8, 6)
_SECONDS = 120
_HEADERS = [".", "include", "include/*-linux-gnu", "targets/*/include"]
_PIP_FOLDERS = ["tensorrt*_libs", "lib/python3*/site-packages/tensorrt*_libs"]
_LIBRARIES = [".", "lib64", "lib", "lib/*-linux-gnu", "targets/*/lib", *_PIP_FOLDERS]
# Each library with its Python package, the most capable first.
_EDITIONS = {"nvinfer": "tensorrt", "tensorrt_rtx": "tensorrt_rtx", "nvinfer_lean": "tensorrt_lean"}

_ASK_LIBRARY = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
if hasattr(library, "getInferLibMajorVersion"):
    print("\\n", [getattr(library, f"getInferLib{part}Version")() for part in ("Major", "Minor", "Patch", "Build")])
else:
    number = library.getInferLibVersion()
    unit = 10000 if number >= 10000 else 1000
    print("\\n", [number // unit, number % unit // 100, number % 100])
"""

# NVIDIA's `tensorrt` only forwards to `tensorrt_bindings`, and may be left out.
_ASK_BINDINGS = """
import importlib, importlib.metadata, importlib.util, json, re, sys
package = sys.argv[1]
name = package if importlib.util.find_spec(package) else package + "_bindings"
try:
    answer = {"module": name, "version": importlib.import_module(name).__version__}
except Exception as error:
    answer = {"error": f"{type(error).__name__}: {error}".replace(f"'{name}'", f"'{package}'")}
installed = [(str(found.name).replace("_", "-"), found.version) for found in importlib.metadata.distributions()]
part = package.replace("_", "-") + "(-cu[0-9]+)?-(libs|bindings)"
requirements = sorted({f"{name}=={version}" for name, version in installed if re.fullmatch(part, name)})
print("\\n" + json.dumps(answer | {"requirements": requirements}))
"""


@dataclass(frozen=True)
class TensorRT:
    version: str
    library: Path
    module: str  # the bindings
    requirements: Sequence[str]  # the pip packages that it came from, if any
    root: Path  # searching this finds it again


def usual_places(python: Python) -> list[Path]:
    unpacked = [
        folder for parent in ("/usr/local", "/opt") for folder in sorted(Path(parent).glob("[Tt]ensor[Rr][Tt]*"))
    ]
    return [*python.site_packages, Path("/usr"), *unpacked]


def find_tensorrt(places: Sequence[Path], python: Python) -> TensorRT:
    for place in places:
        if found := _identify(place, python):
            return _accept(place, *found, python)
    raise UserError(
        "\n  ".join(["there is no TensorRT in", *map(str, places)])
        + "\nName its folder with --tensorrt-path or TENSORRT_INSTALL_PATH, or get it: "
        f"{python.path} -m pip install tensorrt"
    )


def header_version(folder: Path) -> Version:
    """From 10.11 on, NV_TENSORRT_MAJOR and its like name other macros, which hold the numbers."""
    headers = [folder / name for name in ("NvInfer.h", "NvInferVersion.h") if (folder / name).exists()]
    text = "\n".join(header.read_text("utf-8", "replace") for header in headers)
    macros = dict(re.findall(r"^\s*#\s*define[ \t]+(\w+)[ \t]+\(?(\w+)", text, re.MULTILINE))
    version = []
    for part in ("MAJOR", "MINOR", "PATCH", "BUILD"):
        value = f"NV_TENSORRT_{part}"
        for _ in macros:  # no longer than this, unless they form a ring
            value = macros.get(value, value)
        if not value.isdecimal():
            raise UserError(f"the headers in {folder} give no number for NV_TENSORRT_{part}")
        version.append(int(value))
    return tuple(version)


def _identify(place: Path, python: Python) -> tuple[Path, Version] | None:
    """The library in a place, and its version."""
    libraries = [file for name in _EDITIONS for file in find_under([place], _LIBRARIES, f"lib{name}.so.*")]
    header = next(
        (file for name in ("NvInferVersion.h", "NvInfer.h") for file in find_under([place], _HEADERS, name)), None
    )
    if not header:
        return (libraries[0], tuple(_ask(python, _ASK_LIBRARY, libraries[0]))) if libraries else None
    version = header_version(header.parent)
    for library in libraries:
        if library.name.split(".")[2] == str(version[0]):
            return library, version
    present = (
        f"the only libraries are {', '.join(file.name for file in libraries)}" if libraries else "it has no library"
    )
    raise UserError(f"{place} has the headers of TensorRT {_dotted(version)}, but {present}")


def _accept(place: Path, library: Path, version: Version, python: Python) -> TensorRT:
    package = _EDITIONS[library.name.split(".")[0].removeprefix("lib")]
    found = f"{library} is TensorRT {_dotted(version)}"
    if package == "tensorrt_lean":
        raise UserError(f"{found}, but the lean edition, which cannot build engines; install tensorrt or tensorrt-rtx")
    if package == "tensorrt" and version < _OLDEST:
        raise UserError(f"{found}, and {_dotted(_OLDEST)} or later is needed")
    search_path = os.pathsep.join(filter(None, [str(library.parent), os.environ.get("LD_LIBRARY_PATH")]))
    bindings = _ask(python, _ASK_BINDINGS, package, LD_LIBRARY_PATH=search_path)
    if "error" in bindings:
        fault = f"its bindings do not import in {python.path} ({bindings['error']})"
    elif bindings["version"].split(".")[:2] != list(map(str, version[:2])):
        fault = f"{python.path} has the bindings of {bindings['version']}"
    else:
        return TensorRT(_dotted(version), library, bindings["module"], bindings["requirements"], place)
    raise UserError(f"{found}, but {fault}. {_remedy(place, package, version, python)}")


def _remedy(place: Path, package: str, version: Version, python: Python) -> str:
    tag = "cp" + python.version.replace(".", "")
    wheels = sorted(place.glob(f"python/{package}-*.whl"))
    fitting = [wheel for wheel in wheels if f"-{tag}-" in wheel.name]
    if wheels and not fitting:
        return f"None of its wheels is for Python {python.version}: {', '.join(wheel.name for wheel in wheels)}"
    requirement = fitting[0] if fitting else f"{package.replace('_', '-')}=={_dotted(version[:3])}.*"
    return f"Run: {shlex.join([str(python.path), '-m', 'pip', 'install', str(requirement)])}"


def _ask(python: Python, script: str, argument: str | Path, **variables: str) -> Any:
    answer = ask([python.path, "-c", script, argument], _SECONDS, **variables)
    return json.loads(re.findall(r"^ ?([\[{].*[\]}])$", answer, re.MULTILINE)[-1])


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
