"""Runs examples/graph and the code in the manual, and judges what they save with LiteRT."""

import re
import shlex
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tensorflow_lite.graph import _layers, _ops
from tests.support import interfaces, litert
from tests.support.graphs import descriptions
from tests.support.pages import blocks
from tests.support.replay import run
from tools.configure.configuration import Session
from tools.starlark import ROOT


def example(name, *arguments):
    return subprocess.check_output(
        [sys.executable, ROOT / "examples" / "graph" / name, *map(str, arguments)], text=True
    )


@pytest.fixture(params=["shapes", "mobilenet_v2_224_int8", "mobilenet_v2_224_uint8", "mobilenet_v1_025_224_f32"])
def classifier(request):
    if request.param == "shapes":
        return interfaces.EXAMPLE
    return request.getfixturevalue("extra_models") / f"{request.param}.tflite"


def drawing(kind, size, channels, rng):
    picture = Image.new("L", (size, size), int(rng.integers(60)))
    centre, radius = rng.uniform(0.45, 0.55, 2) * size, rng.uniform(0.3, 0.4) * size
    corners = {"round": 48, "pointed": 3}[kind]
    ImageDraw.Draw(picture).regular_polygon(
        (*centre, radius), corners, rng.uniform(0, 360), int(rng.integers(190, 256))
    )
    return np.repeat(np.asarray(picture)[..., None], channels, 2)


def as_input(pixels, details):
    """Over the whole range of the input's type."""
    if details["dtype"] == np.float32:
        return (pixels / 127.5 - 1).astype(np.float32)
    return (pixels.astype(int) + np.iinfo(details["dtype"]).min).astype(details["dtype"])


def test_embedding(classifier, tmp_path, rng):
    assert "-> (embedding: float32[" in example("embedding.py", classifier, tmp_path / "cut.tflite")
    whole = litert(classifier.read_bytes(), experimental_preserve_all_tensors=True)
    (details,) = whole.get_input_details()
    image = as_input(drawing("round", *details["shape"][2:], rng), details)[None]
    run(whole, [[image]])
    head = [node for node in whole._get_ops_details() if node["op_name"] in ("FULLY_CONNECTED", "CONV_2D")][-1]
    scale, zero_point = next(d for d in whole.get_tensor_details() if d["index"] == head["inputs"][0])["quantization"]
    expected = (whole.get_tensor(head["inputs"][0]).astype(np.float32) - zero_point) * (scale or 1)
    saved = (tmp_path / "cut.tflite").read_bytes()
    np.testing.assert_allclose(run(litert(saved), [[image]])[0][0], expected.reshape(1, -1), rtol=1e-6, strict=True)
    if classifier != interfaces.EXAMPLE:
        assert descriptions(saved) == (*descriptions(classifier.read_bytes())[:2], ["embedding"])


def test_preprocess(classifier, tmp_path, rng):
    original = litert(classifier.read_bytes(), "AUTO")
    (details,) = original.get_input_details()
    scale, zero_point = details["quantization"]
    mean, std = (zero_point - np.iinfo(details["dtype"]).min, 1 / scale) if scale else (127.5, 127.5)
    example("preprocess.py", classifier, tmp_path / "any.tflite", mean, std)
    pixels = drawing("pointed", *details["shape"][2:], rng)
    expected = run(original, [[as_input(pixels, details)[None]]])[0][0].astype(float)
    # Resizing undoes these enlargements exactly.
    feeds = [[pixels.repeat(down, 0).repeat(across, 1)[None]] for down, across in [(1, 1), (3, 2)]]
    for (scores,) in run(litert((tmp_path / "any.tflite").read_bytes(), "AUTO"), feeds):
        np.testing.assert_allclose(scores, expected, atol=4 if scale else 1e-4)
    assert zipfile.ZipFile(tmp_path / "any.tflite").namelist() == zipfile.ZipFile(classifier).namelist()


def test_fine_tune(classifier, tmp_path, rng):
    (details,) = litert(classifier.read_bytes()).get_input_details()
    labels = ["round", "pointed"] * 16
    images = np.array([as_input(drawing(kind, *details["shape"][2:], rng), details) for kind in labels])
    np.savez(tmp_path / "pictures.npz", images=images[:20], labels=labels[:20])
    log = example("fine_tune.py", classifier, tmp_path / "pictures.npz", tmp_path / "tuned.tflite")
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", log)]
    assert (
        losses == sorted(losses, reverse=True) and losses[0] == pytest.approx(np.log(2), abs=1e-3) and losses[-1] < 0.02
    )
    names = zipfile.ZipFile(tmp_path / "tuned.tflite").read("labels.txt").decode().split()
    unseen = run(litert((tmp_path / "tuned.tflite").read_bytes(), "AUTO"), [[image[None]] for image in images[20:]])
    assert [names[scores.argmax()] for (scores,) in unseen] == labels[20:]


def test_the_manuals_code_runs(tmp_path):
    (tmp_path / "shapes.tflite").write_bytes(interfaces.EXAMPLE.read_bytes())
    examples = blocks("docs/graphs.md", "python")
    assert len(examples) > 4
    interfaces.python("".join(examples), cwd=tmp_path)


def test_the_manuals_configure_commands_are_accepted(tmp_path):
    (tmp_path / "m.tflite").write_bytes(interfaces.EXAMPLE.read_bytes())
    for line in "".join(blocks("docs/graphs.md", "sh")).splitlines():
        flags = ["--dry-run" if word == "--build" else word for word in shlex.split(line, comments=True)[1:]]
        assert "--dry-run" in flags
        assert "graph" in subprocess.check_output([ROOT / "configure", *flags], cwd=tmp_path, text=True)


def test_the_manual_lists_every_function():
    page = (ROOT / "docs" / "graphs.md").read_text("utf-8")
    listed = re.findall(r"^\| \w+ \| `([\w ]+)` \|$", page, re.MULTILINE)
    assert sorted(" ".join(listed).split()) == sorted([*_layers.__all__, *_ops.__all__])


def test_a_wheel_without_the_switch_has_none_of_it():
    bazel = Session.of_tests()
    sources = bazel.output("cquery", "deps(//:wheel) + deps(//:c_library)")
    assert "//tensorflow_lite/python:_core" in sources
    assert not re.search(r"tensorflow_lite/graph|model:(writer|extras|from_graph)", sources)
