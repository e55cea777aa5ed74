"""inspect, benchmark, check and info."""

import json
import subprocess
import sys

import pytest
from tensorflow_lite.interpreter import Interpreter

import tensorflow_lite
from tests.support import T, single
from tests.support.interfaces import EXAMPLE, SAMPLE, accumulator, chain, two_signatures


def test_module_runs_the_example():
    printed = subprocess.check_output([sys.executable, "-m", "tensorflow_lite", "run", EXAMPLE, SAMPLE], text=True)
    assert printed.startswith("triangle  0.99")


def test_inspect(cli):
    report = cli("inspect", EXAMPLE)
    assert report["can_run"] and report["ops"]["CONV_2D"] == 3 and report["arena_bytes"] > 0
    assert report["weight_bytes"]["int8"] == 9 * (16 + 16 * 24 + 24 * 32) + 32 * 4
    assert (report["inputs"][0]["type"], report["inputs"][0]["shape"]) == ("int8", [-1, 32, 32, 1])
    assert cli("inspect", EXAMPLE, "--shape", "2x32x32x1")["multiplies"] == 2 * report["multiplies"] > 0
    assert "Signature: flip(x) -> y" in cli("inspect", two_signatures(), "--signature=flip", text=True)


def test_inspect_describes_a_model_that_cannot_run(cli):
    report = cli("inspect", single("STABLEHLO_IOTA", [T("float32", [2])]), code=3)
    assert not report["can_run"] and report["ops"] == {"STABLEHLO_IOTA": 1} and "not implemented" in report["problem"]


@pytest.mark.parametrize("command", ["inspect", "benchmark", "check"])
def test_bad_models(cli, command):
    assert "HTML" in cli(command, b"<html>" + bytes(99), code=2)["error"]
    assert "missing.tflite" in cli(command, "missing.tflite", code=2)["error"]
    assert "no input 'z'" in cli(command, chain(), "--shape=z=1,3", code=2)["error"]


def test_benchmark(cli, tmp_path):
    report = cli("benchmark", EXAMPLE, "--runs=7", "--trace=trace.json")
    latency = list(report["latency_seconds"].values())
    assert report["runs"] == 7 and latency == sorted(latency) and report["first_result_seconds"] > 0
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert len(events) == len(report["steps"]) and "CONV_2D" in events[0]["name"]
    assert "p99" in cli("benchmark", two_signatures(), "--runs=2", "--signature=flip", text=True)


def test_check_passes(cli):
    assert cli("check", EXAMPLE)["matches"] and cli("check", accumulator())["matches"]
    assert "match" in cli("check", two_signatures(), "--signature=flip", text=True)


def test_check_names_the_first_tensor_that_departs(cli, monkeypatch):
    class Faulty(Interpreter):
        """Runs a model whose last constant is another."""

        def __init__(self, model_content, **options):
            super().__init__(model_content=bytes(changed), **options)

    changed = chain()
    changed.nodes[-1].inputs[1].data[0] = 3
    monkeypatch.setattr("tensorflow_lite.cli.check.Interpreter", Faulty)
    departure = cli("check", chain(), code=1)["first_departure"]
    assert (departure["name"], departure["op"]) == ("y", "MUL")


def test_info(cli):
    report = cli("info")
    assert report["version"] == tensorflow_lite.__version__ and "int8" in report["ops"]["CONV_2D"]
    assert report["devices"][0]["instruction_set"] in report["instruction_sets"]
    assert "CONV_2D" in cli("info", text=True)
