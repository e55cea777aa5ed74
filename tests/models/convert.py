"""Usage: convert.py FOLDER. Saves small networks as TensorFlow's converter writes them, in each kind of quantization.

It is a program of its own because TensorFlow and LiteRT cannot share a process.
"""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers


def attention(length=12):
    tokens = keras.Input([length], 1, "int32")
    x = layers.Embedding(50, 48)(tokens)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 16)(x, x, use_causal_mask=length is not None))
    x = layers.LayerNormalization()(x + layers.Dense(48)(layers.Dense(96, keras.activations.gelu)(x)))
    return keras.Model(tokens, layers.Dense(30)(x))


def attention_of_any_length():
    return attention(None)


def video():
    frames = keras.Input([6, 10, 10, 3], 1)
    x = layers.Conv3D(8, 3, padding="same", activation="relu")(frames)
    x = layers.Conv3DTranspose(5, 2, 2)(layers.Conv3D(12, 3, strides=2)(x))
    return keras.Model(frames, layers.GlobalAveragePooling3D()(x))


def image():
    pixels = keras.Input([24, 24, 3], 1)
    x = layers.Conv2D(32, 3, 2, "same", activation="hard_silu")(pixels)
    y = layers.BatchNormalization()(
        layers.SeparableConv2D(32, 5, padding="same", dilation_rate=2, activation="silu")(x)
    )
    x = x + y * layers.Dense(32, "sigmoid")(layers.GlobalAveragePooling2D(keepdims=True)(y))
    x = layers.Concatenate()(
        [layers.UpSampling2D(interpolation="bilinear")(x), layers.Conv2DTranspose(8, 3, 2, "same")(x)]
    )
    return keras.Model(pixels, layers.Conv2D(4, 1, activation="softmax")(layers.GroupNormalization(4)(x)))


def recurrent():
    frames = keras.Input([9, 20], 1)
    x = layers.Bidirectional(layers.LSTM(40, return_sequences=True))(layers.Conv1D(32, 3, padding="causal")(frames))
    return keras.Model(frames, layers.Dense(10)(layers.GRU(24)(x)))


KINDS = {
    attention: ["float32", "float16", "dynamic", "int8"],
    attention_of_any_length: ["float32", "dynamic"],
    video: ["float32"],
    image: ["float32", "float16", "dynamic", "int8", "int16"],
    recurrent: ["float32", "dynamic"],
}


def convert(network, kind):
    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    if kind != "float32":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if kind == "float16":
        converter.target_spec.supported_types = [tf.float16]
    if kind in ("int8", "int16"):
        rng, given = np.random.default_rng(0), network.input
        limit = 50 if given.dtype == "int32" else 1
        converter.representative_dataset = lambda: (
            [rng.uniform(0, limit, given.shape).astype(given.dtype)] for _ in range(8)
        )
    if kind == "int16":
        wide = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        converter.target_spec.supported_ops = [wide, tf.lite.OpsSet.TFLITE_BUILTINS]
    return converter.convert()


if __name__ == "__main__":
    keras.utils.set_random_seed(0)
    for make, kinds in KINDS.items():
        network = make()
        for kind in kinds:
            Path(sys.argv[1], f"{make.__name__}_{kind}.tflite").write_bytes(convert(network, kind))
