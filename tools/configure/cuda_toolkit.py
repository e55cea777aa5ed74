"""Finds a CUDA toolkit, as NVIDIA, Debian, conda or pip lays it out, and asks the machine what GPUs it has."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.configure.programs import ask
from tools.errors import UserError

_OLDEST = (11, 4)
# The way to a toolkit from other folders that a user may name: pip's `nvidia`, site-packages, or an environment.
_ROOTS = ["cu[0-9]*", "nvidia/cu[0-9]*", "lib/python3*/site-packages/nvidia/cu[0-9]*"]
_HEADERS = ["include", "targets/*-linux/include", "include/*-linux-gnu", "include/cuda"]
_LIBRARIES = ["lib64", "lib", "targets/*-linux/lib", "lib/*-linux-gnu"]
_RUNTIME = "libcudart_static.a"
# nvcc puts its own folder in shell commands, between double quotes, and on PATH.
_UNUSABLE_IN_PATH = '"$`:'


@dataclass(frozen=True)
class Toolkit:
    version: tuple[int, int]
    nvcc: Path
    headers: Path
    runtime: Path  # the static library
    architectures: tuple[int, ...]  # that nvcc can build, such as 86
    roots: tuple[Path, ...]  # searching these finds it again

    @property
    def release(self) -> str:
        return _dotted(self.version)

    @property
    def clang_root(self) -> Path:
        """clang wants `include` and `nvvm` side by side. conda and Debian keep a folder of links for that."""
        folders = [self.roots[0], self.headers.parent, self.roots[0] / "lib" / "cuda"]
        return next(
            (it for it in folders if (it / "nvvm").exists() and (it / "include" / "cuda.h").exists()), folders[0]
        )


def usual_places(site_packages: Sequence[Path]) -> list[Path]:
    """Where to look when the user names no folder, with the most deliberate choices first."""
    named = [Path(os.environ[name]) for name in ("CUDA_HOME", "CUDA_PATH") if os.environ.get(name)]
    on_path = [Path(os.path.realpath(nvcc)).parent.parent for nvcc in [shutil.which("nvcc")] if nvcc]
    conda = [Path(os.environ["CONDA_PREFIX"])] if os.environ.get("CONDA_PREFIX") else []
    versioned = sorted(Path("/usr/local").glob("cuda-*"), key=_numbers, reverse=True)
    return [
        *named,
        *on_path,
        *site_packages,
        *conda,
        Path("/usr/local/cuda"),
        *versioned,
        Path("/opt/cuda"),
        Path("/usr"),
    ]


def find_toolkit(places: Sequence[Path]) -> Toolkit:
    """The first nvcc that has its headers and runtime, in its own root or in another of the places."""
    roots = {place: list(_roots_in(place)) for place in places}
    all_roots = [root for found in roots.values() for root in found]
    misses = []
    for place, found in roots.items():
        compilers = [root for root in found if os.access(root / "bin" / "nvcc", os.X_OK)]
        if not compilers:
            misses.append(f"{place}: {'no bin/nvcc' if place.exists() else 'no such folder'}")
        for root in compilers:
            try:
                return _probe(root, all_roots)
            except UserError as error:
                misses.append(f"{root}: {error}")
    raise UserError(
        "\n  ".join(["there is no usable CUDA toolkit in", *misses])
        + "\nName its folder with --cuda-path or TF_CUDA_PATHS, or get one: pip install nvidia-cuda-nvcc"
    )


def installed_capabilities() -> list[str]:
    """Those of this machine's GPUs, such as 8.6; none if it has no GPU or no driver."""
    try:
        answer = ask(["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"])
    except UserError:
        return []
    return re.findall(r"^\s*(\d+\.\d)\s*$", answer, re.MULTILINE)


def find_under(roots: Sequence[Path], folders: Sequence[str], name: str) -> Iterator[Path]:
    """The files that match a pattern, in any of the folders of any of the roots."""
    for root in roots:
        for folder in folders:
            yield from sorted(file for file in root.glob(str(Path(folder, name))) if file.is_file())


def _roots_in(place: Path) -> Iterator[Path]:
    if place.name == "nvcc" and place.is_file():
        place = place.parent
    yield place.parent if place.name == "bin" and (place / "nvcc").exists() else place
    for pattern in _ROOTS:
        yield from sorted(place.glob(pattern), key=_numbers, reverse=True)


def _probe(root: Path, all_roots: Sequence[Path]) -> Toolkit:
    nvcc = root / "bin" / "nvcc"
    if unusable := set(_UNUSABLE_IN_PATH) & set(os.path.realpath(nvcc)):
        raise UserError(f"nvcc cannot run from a folder whose name holds {' or '.join(sorted(unusable))}")
    found = re.search(r"release (\d+)\.(\d+)", ask([nvcc, "--version"]))
    if not found:
        raise UserError("nvcc does not tell its version")
    version = (int(found[1]), int(found[2]))
    if version < _OLDEST:
        raise UserError(f"it is CUDA {_dotted(version)}, and {_dotted(_OLDEST)} or later is needed")

    # Debian and Ubuntu keep nvcc proper under /usr/lib, and the rest in /usr.
    prefixes = [root.parent.parent] if root.parent.name == "lib" else []
    others = []
    for home in dict.fromkeys([root, *prefixes, *all_roots]):
        for header in find_under([home], _HEADERS, "cuda.h"):
            if (theirs := _header_version(header)) != version:
                others.append(f" ({header} is of {_dotted(theirs)})")
            elif home != root and (home / "bin" / "nvcc").exists():  # ours only forwards to that one
                return _probe(home, [])
            elif runtime := next(find_under([home], _LIBRARIES, _RUNTIME), None):
                listed = re.findall(r"\bsm_(\d+)\b", ask([nvcc, "--list-gpu-code"]))
                architectures = tuple(sorted(set(map(int, listed))))
                if not architectures:
                    raise UserError("nvcc --list-gpu-code lists no architecture")
                return Toolkit(version, nvcc, header.parent, runtime, architectures, tuple(dict.fromkeys([root, home])))
            else:
                raise UserError(f"no {_RUNTIME} under {home} in {', '.join(_LIBRARIES)}")
    raise UserError(f"no cuda.h of version {_dotted(version)} in {', '.join(_HEADERS)}{''.join(others[:1])}")


def _header_version(header: Path) -> tuple[int, int]:
    found = re.search(r"^\s*#\s*define\s+CUDA_VERSION\s+(\d+)", header.read_text("utf-8", "replace"), re.MULTILINE)
    number = int(found[1]) if found else 0
    return number // 1000, number % 1000 // 10


def _numbers(path: Path) -> list[int]:
    return list(map(int, re.findall(r"\d+", path.name)))


def _dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"
