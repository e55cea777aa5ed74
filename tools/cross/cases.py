"""The op tests, recorded with LiteRT's answers on the host so that any machine can replay them."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tools.errors import UserError
from tools.selection.pairs import needs_of
from tools.starlark import ROOT
from tools.testing.environment import TestEnvironment

SUPPORT = ROOT / "tests" / "support"
_TESTS = ["tests/ops", "tests/rewrites"]
_SAME_BYTES = "same-bytes-"


def record(folder: Path, environment: TestEnvironment, quantized_models: Sequence[Path]) -> None:
    """Records, on the host's full wheel, what the folder does not hold yet."""
    has_ops = any(not path.name.startswith(_SAME_BYTES) for path in folder.glob("*.npz"))
    models = [model for model in quantized_models if not (folder / f"{_SAME_BYTES}{model.stem}.npz").exists()]
    if models or not has_ops:
        # Collecting a test is enough to have the wheel built and installed.
        selected = ["--collect-only", "-qq", "tests/ops/test_coverage.py"] if has_ops else ["-q", *_TESTS]
        environment.run([sys.executable, ROOT / "tools/test", "--only", *selected], TFLITE_RECORD_CASES=str(folder))
        environment.run([sys.executable, SUPPORT / "record_own.py", folder, *models])


def runnable(folder: Path, pairs: set[str] | None) -> list[Path]:
    """The cases that a build of those pairs, or of all, can run."""
    return [path for path in sorted(folder.glob("*.npz")) if pairs is None or _needs_only(path, pairs)]


def link_sample(cases: Sequence[Path], every: int, folder: Path) -> Path:
    """Fills a folder with one case in `every`, and all those of whole models."""
    folder.mkdir()
    for position, path in enumerate(cases):
        if position % every == 0 or path.name.startswith(_SAME_BYTES):
            (folder / path.name).symlink_to(path)
    return folder


def _needs_only(case: Path, pairs: set[str]) -> bool:
    with np.load(case) as arrays, tempfile.NamedTemporaryFile() as model:
        Path(model.name).write_bytes(arrays["model"].tobytes())
        try:
            return needs_of(Path(model.name)).pairs <= pairs
        except UserError:
            return False
