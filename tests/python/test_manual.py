"""The examples in the pages on the interfaces run as written."""

import re
import shlex

from tensorflow_lite.cli.main import main

from tests.support.interfaces import python
from tools.starlark import ROOT


def test_python_page():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    assert "CONV_2D" in python("\n".join(blocks), cwd=ROOT)


def test_command_line_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    commands = re.findall(r"^tflite-tailor (.*)", (ROOT / "docs" / "command-line.md").read_text("utf-8"), re.MULTILINE)
    assert [main(shlex.split(command)) for command in commands] == [0] * 5
