"""Converts well-known networks with seeded random weights, as benchmark models. Needs TensorFlow.

python -m tools.benchmark.networks FOLDER NETWORK... [--batch 1 8]
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers


def _application(name: str, batch: int) -> Any:
    return getattr(keras.applications, name)(weights=None, input_tensor=keras.Input((224, 224, 3), batch))


def _unet(batch: int) -> Any:
    def block(x: Any, channels: int) -> Any:
        for _ in range(2):
            x = layers.Conv2D(channels, 3, padding="same", activation="relu")(x)
        return x

    x = image = keras.Input((128, 128, 3), batch)
    skips = []
    for channels in (32, 64, 128, 256):
        skips.append(block(x, channels))
        x = layers.MaxPool2D()(skips[-1])
    x = block(x, 512)
    for skip in reversed(skips):
        x = layers.Conv2DTranspose(skip.shape[-1], 2, 2)(x)
        x = block(layers.Concatenate()([x, skip]), skip.shape[-1])
    return keras.Model(image, layers.Conv2D(2, 1)(x))


def _encoder(depth: int, width: int, batch: int) -> Any:
    x = tokens = keras.Input((128, width), batch)
    for _ in range(depth):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(width // 64, 64)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(width)(layers.Dense(4 * width, "gelu")(x)))
    return keras.Model(tokens, x)


NETWORKS: dict[str, Callable[[int], Any]] = {
    "unet": _unet,
    "bert": partial(_encoder, 12, 768),
    "bert_mini": partial(_encoder, 4, 256),
    **{
        name.lower(): partial(_application, name)
        for name in [
            *["ResNet50", "MobileNetV2", "MobileNetV3Large", "EfficientNetB0"],
            *["DenseNet121", "InceptionV3", "EfficientNetV2B0", "MobileNetV3Small", "NASNetMobile", "Xception"],
        ]
    },
}


def _convert(model: Any, quantized: bool) -> bytes:
    def samples() -> Iterator[list[Any]]:
        yield [np.random.default_rng(0).random(model.input_shape, np.float32)]

    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    if quantized:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = samples
    return bytes(converter.convert())


def _settle(model: Any) -> None:
    """Gives batch normalisation real statistics, without which an untrained network's activations fade to zero."""
    norms = [layer for layer in model.layers if isinstance(layer, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
    if norms:
        model(np.random.default_rng(0).random(model.input_shape, np.float32), training=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("networks", nargs="+", choices=NETWORKS)
    parser.add_argument("--batch", type=int, nargs="+", default=[1, 8])
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.networks:
        for batch in options.batch:
            keras.utils.set_random_seed(0)
            model = NETWORKS[name](batch)
            _settle(model)
            for kind in ("f32", "int8"):
                (options.folder / f"{name}_b{batch}_{kind}.tflite").write_bytes(_convert(model, kind == "int8"))


if __name__ == "__main__":
    main()
