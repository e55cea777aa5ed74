"""Features of sound and text."""

load("//tensorflow_lite/ops:defs.bzl", "op")

SIGNAL_OPS = [
    op("LSH_PROJECTION", lowerings = {"//tensorflow_lite/ops/signal:lsh_projection LowerLshProjection": ["float32"]}),
    op("RFFT2D", lowerings = {"//tensorflow_lite/ops/signal:fft LowerRfft2d": ["float32"]}),
    op("SKIP_GRAM", lowerings = {"//tensorflow_lite/ops/signal:skip_gram LowerSkipGram": ["string"]}),
]
