import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def survive(tmp_path):
    """Runs models under survive.py's caps, checks that none ends in a signal, and returns what became of each."""

    def run(*models, corruptions=0):
        paths = [model if isinstance(model, Path) else tmp_path / f"{i}.tflite" for i, model in enumerate(models)]
        for path, model in zip(paths, models, strict=True):
            if path is not model:
                path.write_bytes(bytes(model))
        command = [sys.executable, Path(__file__).with_name("survive.py"), str(corruptions), *paths]
        variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=True)
        outcomes = result.stdout.splitlines()
        assert not [line for line in outcomes if line.startswith("DIED")], f"in {tmp_path}\n{result.stderr[-5000:]}"
        assert len(outcomes) == (corruptions or len(models))
        return outcomes

    return run
