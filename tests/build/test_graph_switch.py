import zipfile

import pytest

from tests.support.checkout import write_model
from tests.support.interfaces import python

DIFFERENTIATE = """
    import sys
    from tensorflow_lite import graph as tg
    model = tg.Graph.load(sys.argv[1])
    print(model.extract(outputs=tg.gradients(model.outputs, model.inputs))([0, 0, 0, 0]).numpy().round(5), end=" ")
    try:
        tg.softmax(model.inputs[0])
    except ValueError as error:
        print("SOFTMAX:float32: left out" in str(error), tg.__file__)
"""


@pytest.mark.slow
def test_the_switch_adds_the_part_and_the_ops_that_gradients_need(checkout, tmp_path):
    model = write_model(tmp_path / "sine.tflite", "SIN")
    checkout.configure("--models", model, "--isa", "native", "--graph")
    site = tmp_path / "site"
    zipfile.ZipFile(checkout.build_wheel()).extractall(site)
    assert python(DIFFERENTIATE, model, cwd=site) == f"[1. 1. 1. 1.] True {site}/tensorflow_lite/graph/__init__.py"

    checkout.configure("--no-graph")
    plain = zipfile.ZipFile(checkout.build_wheel())
    assert not any("graph" in name for name in plain.namelist())
    assert b"COS" not in plain.read("tensorflow_lite/_build_info.py")
    assert not any(b"PyInit__native" in plain.read(name) for name in plain.namelist())
