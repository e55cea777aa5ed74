import subprocess
import sys
from xml.etree import ElementTree

from tests.support.interfaces import EXAMPLE
from tools.starlark import ROOT


def test_a_table_and_a_chart_come_out_despite_a_bad_model(tmp_path):
    (bad := tmp_path / "bad.tflite").write_text("nothing")
    table, chart = tmp_path / "table.md", tmp_path / "chart.svg"
    options = ["--rounds=1", "--seconds=0", f"--markdown={table}", f"--chart={chart}"]
    command = [sys.executable, "-m", "tools.benchmark", bad, EXAMPLE.parent, *options]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1 and "bad failed" in result.stderr
    head, _, row = table.read_text().splitlines()[:3]
    name, *figures = (cell.strip(" x") for cell in row.strip("|").split("|"))
    assert name == "shapes" and row.count("|") == head.count("|") and min(map(float, figures)) > 0
    assert "shapes" in "".join(ElementTree.parse(chart).getroot().itertext())
