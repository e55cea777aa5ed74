"""The examples in the pages on the interfaces run as written."""

import shlex
import subprocess
import sys

from tensorflow_lite.cli.main import main

from tests.support.interfaces import python
from tests.support.pages import blocks
from tools.starlark import ROOT


def test_python_page():
    assert "CONV_2D" in python("\n".join(blocks("docs/python.md", "python")), cwd=ROOT)


def test_command_line_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    commands, comparison = blocks("docs/command-line.md", "sh")
    assert [main(shlex.split(command)[1:]) for command in commands.splitlines()] == [0] * 5
    for command in comparison.splitlines():
        words = [sys.executable, *shlex.split(command)[1:], "--rounds=1", "--seconds=0"]
        assert "| shapes |" in subprocess.check_output(words, text=True)
