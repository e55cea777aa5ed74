"""Forwards to tflite-tailor."""

from tensorflow_lite.interpreter import *  # noqa: F403
