"""Runs the chosen models on a new wheel, where this machine can."""

import tempfile
import zipfile
from pathlib import Path

from tools.configure import cache
from tools.configure.parsers import headers_version
from tools.configure.programs import ask, report
from tools.configure.setting import Answers
from tools.errors import UserError
from tools.platforms import host_instruction_sets, host_platform

_SECONDS = 300

# A model may refuse zeros as its input, which says nothing against the wheel.
_RUN_MODEL = """
import sys
import numpy
from tensorflow_lite.interpreter import Interpreter
interpreter = Interpreter(model_path=sys.argv[1])
interpreter.allocate_tensors()
try:
    for tensor in interpreter.get_input_details():
        interpreter.set_tensor(tensor["index"], numpy.zeros(tensor["shape"], tensor["dtype"]))
    interpreter.invoke()
    print("runs")
except (ValueError, RuntimeError) as error:
    print(f"loads, but refuses an input of zeros: {error}")
"""


def try_models(wheel: Path, answers: Answers) -> None:
    models = [model for model, needs in answers["models"].value.items() if not needs.own_ops]
    if not models:
        return
    if obstacle := _obstacle(answers):
        report(f"The models were not run here: {obstacle}.")
        return
    python = answers["python"].value
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
        # A private NumPy, so that the user's Python need not have one and gains none.
        search_path = f"{folder}:{cache.wheel_folder('numpy', '--python-version', python.version)}"
        for model in models:
            try:
                result = ask([python.path, "-S", "-c", _RUN_MODEL, model], _SECONDS, PYTHONPATH=search_path)
            except UserError as error:
                raise UserError(f"the new wheel cannot run {model}: {error}") from None
            report(f"{model.name} {result.strip()}")


def _obstacle(answers: Answers) -> str | None:
    if answers["platform"].text != host_platform():
        return f"this machine is not {answers['platform'].text}"
    if answers["python_version"].value != headers_version(answers["python"].value.version):
        return f"{answers['python'].text} is not Python {answers['python_version'].text}"
    if answers["isa"].text != "all" and not set(answers["isa"].value) & set(host_instruction_sets()):
        return f"this processor lacks {answers['isa'].summary}"
    return None
