"""Times the C interface and the command line. Each round gives the latency and the time to first result."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from tensorflow_lite._values import encode
from tensorflow_lite.cli.common import Arrays

from tools.benchmark.runtimes import OURS
from tools.errors import UserError
from tools.starlark import ROOT

_FILES = 100


def build_timer(library: Path, timer: Path) -> Path:
    """Links timer.c to a libtensorflowlite_c."""
    source, headers = Path(__file__).with_name("timer.c"), ROOT / "tensorflow_lite" / "c" / "include"
    link = [str(library.absolute()), f"-Wl,-rpath,{library.absolute().parent}"]
    if subprocess.run(["cc", "-O2", source, "-I", headers, *link, "-o", timer]).returncode:
        raise UserError(f"could not link to {library}")
    return timer


def c_round(timer: Path, model: Path, feed: Arrays, threads: int, seconds: float) -> tuple[float, float]:
    request = b""
    for array in feed.values():
        content = encode(array, "string") if array.dtype.kind in "SU" else array.tobytes()
        request += np.array([array.ndim, *array.shape, len(content)], np.int32).tobytes() + content
    latency, first_result = subprocess.check_output([timer, model, str(threads), str(seconds)], input=request).split()
    return float(latency), float(first_result)


def command_round(runtime: str, model: Path, feed: Arrays, threads: int) -> tuple[float, float]:
    """Whole processes, from .npz files to a .npz file. The latency is a file's share of a run on many."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.npz") for number in range(_FILES)]
        np.savez(files[0], **feed)  # type: ignore[arg-type]
        for file in files[1:]:
            file.hardlink_to(files[0])
        program = ["tensorflow_lite", "run"] if runtime == OURS else ["tools.benchmark.litert_run"]
        options = [f"--threads={threads}", f"--output={folder}/outputs.npz"]

        def seconds(inputs: list[Path]) -> float:
            start = perf_counter()
            subprocess.check_output([sys.executable, "-m", *program, model, *inputs, *options], cwd=ROOT)
            return perf_counter() - start

        return seconds(files) / len(files), seconds(files[:1])
