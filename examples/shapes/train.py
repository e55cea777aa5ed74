"""Trains shapes.tflite on pictures that it draws, and writes it and sample.npy beside this file.

pip install tensorflow-cpu pillow && python examples/shapes/train.py
"""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from PIL import Image, ImageDraw

HERE = Path(__file__).parent
SIDE = 32
# The radius at each corner, going round.
SHAPES = {"circle": [1.0] * 48, "square": [1.0] * 4, "star": [1.0, 0.45] * 5, "triangle": [1.0] * 3}


def draw(shape: str, rng: np.random.Generator) -> NDArray[np.uint8]:
    """A grey picture of the shape, light on dark or dark on light, at any angle."""
    large = 4 * SIDE
    radii = np.array(SHAPES[shape]) * rng.uniform(0.28, 0.44) * large
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False) + rng.uniform(0, 2 * np.pi)
    corners = np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1) + rng.uniform(0.42, 0.58, 2) * large
    paper, ink = rng.permutation([rng.integers(0, 90), rng.integers(166, 256)]).tolist()
    picture = Image.new("L", (large, large), paper)
    ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), fill=ink)
    noisy = np.asarray(picture.reduce(4)) + rng.normal(0, rng.uniform(0, 12), (SIDE, SIDE))
    return np.asarray(noisy.clip(0, 255)[..., None], np.uint8)


def pictures(count: int, rng: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    labels = rng.integers(len(SHAPES), size=count)
    return np.array([draw(list(SHAPES)[label], rng) for label in labels], np.float32) / np.float32(255), labels


def network() -> Any:
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            layers.Input((SIDE, SIDE, 1), name="picture"),
            layers.Conv2D(16, 3, strides=2, activation="relu"),
            layers.Conv2D(24, 3, strides=2, activation="relu"),
            layers.Conv2D(32, 3, activation="relu"),
            layers.GlobalAveragePooling2D(),
            layers.Dense(len(SHAPES), activation="softmax"),
        ]
    )


def main() -> None:
    tf.keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    images, labels = pictures(8000, rng)
    model = network()
    rate = tf.keras.optimizers.schedules.CosineDecay(0.01, 12 * len(images) // 32)
    model.compile(tf.keras.optimizers.Adam(rate), "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.fit(images, labels, epochs=12, validation_data=pictures(1000, rng), verbose=2)

    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([image[None]] for image in images[:300])
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    (HERE / "shapes.tflite").write_bytes(converter.convert())
    with zipfile.ZipFile(HERE / "shapes.tflite", "a") as packed:
        packed.writestr(zipfile.ZipInfo("labels.txt"), "\n".join(SHAPES))
    np.save(HERE / "sample.npy", (draw("triangle", rng)[None].astype(np.int16) - 128).astype(np.int8))


if __name__ == "__main__":
    main()
