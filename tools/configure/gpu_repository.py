"""Run by @local_config_cuda and @local_config_tensorrt: probes as ./configure does, and prints the result as JSON."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tools.configure import gpu_parsers, parsers
from tools.configure.setting import Answer
from tools.errors import run_main


def _cuda(answers: dict[str, Answer], request: dict[str, str]) -> dict[str, Any]:
    answers["cuda_path"] = gpu_parsers.parse_cuda_path(request["path"], answers)
    toolkit = answers["cuda_path"].value
    chosen = gpu_parsers.parse_cuda_capabilities(request["capabilities"], answers).value
    # Debian keeps these among all the system's headers, which must not hide the toolchain's own.
    headers = sorted(path for pattern in ("cuda*.h", "*_types.h", "crt") for path in toolkit.headers.glob(pattern))
    return {
        "version": toolkit.release,
        "clang_root": str(toolkit.clang_root),
        "nvcc": str(toolkit.nvcc),
        "runtime": str(toolkit.runtime),
        "include": str(toolkit.headers),
        "headers": [header.name for header in headers],
        "machine_code": list(map(str, chosen.machine_code)),
        "ptx": list(map(str, chosen.ptx)),
    }


def _tensorrt(answers: dict[str, Answer], request: dict[str, str]) -> dict[str, Any]:
    found = gpu_parsers.parse_tensorrt_path(request["path"], answers).value
    return {**vars(found), "library": str(found.library), "root": str(found.root)}


def main(arguments: Sequence[str]) -> None:
    request = json.loads(Path(arguments[0]).read_bytes())
    part = request["part"]
    answers = {part: Answer("yes", value=True), "python": parsers.parse_python(request["python"], {})}
    facts = (_cuda if part == "cuda" else _tensorrt)(answers, request)
    sys.stdout.buffer.write(json.dumps(facts, ensure_ascii=False).encode())


run_main(main)
