import json

import pytest
from tensorflow_lite.cli.main import main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, checks its exit code, and gives its JSON. Models are written to a file."""
    monkeypatch.chdir(tmp_path)

    def run(command, model=None, *arguments, code=0, text=False):
        if hasattr(model, "nodes") or isinstance(model, bytes):
            (tmp_path / "model.tflite").write_bytes(bytes(model))
            model = "model.tflite"
        words = [command, *([model] if model else []), *arguments, *([] if text else ["--json"])]
        outcome = main([str(word) for word in words])
        printed = capsys.readouterr()
        assert outcome == code, printed.err
        return printed.out if text else json.loads(printed.out)

    return run
