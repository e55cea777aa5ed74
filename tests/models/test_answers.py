"""Public models give the known answers on real pictures and sound, from the folder that TFLITE_TEST_SAMPLES names."""

import os
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import ours
from tests.support.replay import run


def existing(variable, name):
    path = Path(os.environ.get(variable, ""), name)
    if variable not in os.environ or not path.exists():
        pytest.skip(f"{variable} has no {name}")
    return path


def sample(name):
    return existing("TFLITE_TEST_SAMPLES", name)


def load(name):
    return ours(existing("TFLITE_TEST_MODELS", name + ".tflite").read_bytes())


def on_picture(model, name):
    interpreter = load(model)
    (details,) = interpreter.get_input_details()
    picture = Image.open(sample(name)).convert("RGB").resize(details["shape"][2:0:-1].tolist(), Image.BILINEAR)
    pixels = np.asarray(picture, np.float32)[None]
    stored = {"f": pixels / 127.5 - 1, "i": pixels - 128, "u": pixels}[np.dtype(details["dtype"]).kind]
    return run(interpreter, [[stored.astype(details["dtype"])]])[0]


@pytest.mark.parametrize(
    ("model", "picture", "label"),
    [
        ("mobilenet_v2_224_uint8", "cat.bmp", "Egyptian cat"),
        ("mobilenet_v2_224_int8", "cat.bmp", "Egyptian cat"),
        ("mobilenet_v1_025_224_f32", "burger-224.png", "cheeseburger"),
    ],
)
def test_classification(model, picture, label):
    (scores,) = on_picture(model, picture)
    assert label in sample("imagenet_labels.txt").read_text().splitlines()[scores.argmax()]


def test_detection():
    _, classes, *_ = on_picture("ssd_mobilenet_v1_coco_300_uint8", "cats_and_dogs.jpg")
    assert sorted(classes[0, :4]) == [16, 16, 16, 17]  # three cats and a dog


def test_segmentation():
    (scores,) = on_picture("deeplabv3_257_f32", "segmentation_input_rotation0.jpg")
    np.testing.assert_array_equal(scores[0].argmax(-1) * 10, Image.open(sample("segmentation_golden_rotation0.png")))


def test_sound():
    with wave.open(str(sample("speech.wav"))) as file:
        sound = np.frombuffer(file.readframes(15600), "<i2") / np.float32(32768)
    [[scores]] = run(load("yamnet_int8"), [[sound]])
    assert scores.argmax() == 0 and scores.max() > 0.9  # speech


def test_int16_keywords_are_exact():
    [[scores]] = run(load("kws_dscnn_small_int16x8"), [[np.load(sample("kws_dscnn_int16x8_input.npy"))]])
    np.testing.assert_array_equal(scores, np.load(sample("kws_dscnn_int16x8_expected.npy")))
