"""Turns the user's files into what a model takes."""

import functools
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite._extras import require
from tensorflow_lite.cli.audio import read_wav
from tensorflow_lite.cli.common import Arrays, Details
from tensorflow_lite.cli.metadata import Metadata

IMAGE_SUFFIXES = (".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp", ".avif")
SUFFIXES = (".npy", ".npz", ".wav", *IMAGE_SUFFIXES)
_MODES = {1: "L", 3: "RGB", 4: "RGBA"}


class MissingSettingError(ValueError):
    """It would be the same for every file, so the run stops."""


class Decoder:
    def __init__(self, inputs: dict[str, Details], metadata: Metadata, scaling_given: bool) -> None:
        self._inputs, self._metadata, self._scaling_given = inputs, metadata, scaling_given

    def feeds(self, paths: tuple[str, ...]) -> list[Arrays]:
        """The inputs of each invocation, from one .npz file or a file for each input. Only sound makes several."""
        if paths[0].lower().endswith(".npz"):
            return [self._archive(paths[0])]
        if len(paths) != len(self._inputs):
            raise ValueError(f"give a file for each of the inputs {list(self._inputs)}, or .npz files")
        columns = [self._file(path, details) for path, details in zip(paths, self._inputs.values(), strict=True)]
        if len(set(map(len, columns))) > 1:
            raise ValueError("the files do not fill the same number of the model's windows")
        return [dict(zip(self._inputs, row, strict=True)) for row in zip(*columns, strict=True)]

    def _archive(self, path: str) -> Arrays:
        with np.load(path) as archive:
            keys = archive.files if len(archive.files) == len(self._inputs) == 1 else list(self._inputs)
            if missing := sorted(set(keys) - set(archive.files)):
                raise ValueError(f"it lacks the arrays {missing}; it has {archive.files}")
            pairs = zip(self._inputs.items(), keys, strict=True)
            return {name: _fit(archive[key], details) for (name, details), key in pairs}

    def _file(self, path: str, details: Details) -> list[NDArray[Any]]:
        suffix = Path(path).suffix.lower()
        if suffix == ".npy":
            return [_fit(np.load(path), details)]
        return self._sound(path, details) if suffix == ".wav" else [self._image(path, details)]

    def _sound(self, path: str, details: Details) -> list[NDArray[Any]]:
        shape = details["shape"].tolist()
        if not shape or max(shape) != math.prod(shape):
            raise ValueError(f"the model's input {shape} is not a waveform")
        if not self._metadata.sample_rate:
            raise MissingSettingError("the model does not state its sample rate; give --sample-rate")
        samples = read_wav(path, self._metadata.sample_rate)
        if details["dtype"] is np.int16 and not details["quantization"][0]:
            details = details | {"quantization": (2**-15, 0)}
        if (length := max(shape)) == 1 and -1 in details["shape_signature"]:  # any length will do
            shape[np.flatnonzero(details["shape_signature"] == -1)[-1]] = length = len(samples)
        # A last window that would be mostly silence is dropped.
        windows = np.zeros(max(1, round(len(samples) / length)) * length, np.float32)
        windows[: len(samples)] = samples[: len(windows)]
        return [_convert(window.reshape(shape), details) for window in windows.reshape(-1, length)]

    def _image(self, path: str, details: Details) -> NDArray[Any]:
        shape = details["shape"].tolist()
        height, width, channels, channels_first = _image_layout(shape)
        table = _pixel_table(details["dtype"], details["quantization"], channels, *self._scaling(details))
        pixels = _read_image(path, width, height, _MODES[channels]).reshape(height, width, channels)
        if table is not None:
            positions: NDArray[Any] = pixels if len(table) == 256 else pixels + np.arange(0, len(table), 256)
            pixels = table.take(positions)
        return (pixels.transpose(2, 0, 1) if channels_first else pixels).reshape(shape)

    def _scaling(self, details: Details) -> tuple[tuple[float, ...], tuple[float, ...]]:
        # By the metadata's convention, a uint8 input takes pixels as they are.
        if details["dtype"] is np.uint8 and not self._scaling_given:
            return (), ()
        return tuple(self._metadata.mean or ()), tuple(self._metadata.std or ())


def _image_layout(shape: list[int]) -> tuple[int, int, int, bool]:
    """Height, width, channels, and whether they come first."""
    lengths = shape[1:] if len(shape) > 2 and shape[0] == 1 else shape
    if len(lengths) == 2:
        lengths = [*lengths, 1]
    if len(lengths) == 3 and lengths[2] in _MODES and min(lengths[:2]) > 1:
        return lengths[0], lengths[1], lengths[2], False
    if len(lengths) == 3 and lengths[0] in _MODES and min(lengths[1:]) > 1:
        return lengths[1], lengths[2], lengths[0], True
    raise ValueError(f"the model's input {shape} is not one image; if its size is free, give --shape")


@functools.cache
def _pixel_table(
    dtype: type, quantization: tuple[float, int], channels: int, mean: tuple[float, ...], std: tuple[float, ...]
) -> NDArray[Any] | None:
    """What each pixel value becomes, for all channels or for each in turn. None if it stays as it is."""
    pixels = np.arange(256)
    if not mean and not std:
        if dtype is np.int8:
            return (pixels - 128).astype(np.int8)
        if dtype is np.uint8:
            return None
        if np.dtype(dtype).kind == "f" or quantization[0]:
            raise MissingSettingError(
                "the model does not say how to scale pixels: give --mean 127.5 --std 127.5 for [-1, 1], "
                "--std 255 for [0, 1], or --std 1 for [0, 255]"
            )
    if {len(mean), len(std)} - {0, 1, channels} or 0 in std:
        raise MissingSettingError(f"--mean and --std take one number or {channels}, and no std may be zero")
    real = (pixels - np.array(mean or [0])[:, None]) / np.array(std or [1])[:, None]
    return _convert(real.ravel(), {"dtype": dtype, "quantization": quantization if quantization[0] else (1, 0)})


def _read_image(path: str, width: int, height: int, mode: str) -> NDArray[np.uint8]:
    pillow, operations = (require(f"PIL.{module}", "pillow", "reading images") for module in ("Image", "ImageOps"))
    with pillow.open(path) as image:
        # A JPEG decodes much faster at a fraction of its size; twice the target leaves the filter enough to work on.
        image.draft(None, (2 * max(width, height),) * 2)
        operations.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # 16 bits, which `convert` would clip
            image = pillow.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
        if image.has_transparency_data and mode != "RGBA":  # as a viewer shows it
            image = pillow.alpha_composite(pillow.new("RGBA", image.size, "white"), image.convert("RGBA"))
        if image.mode != mode:
            image = image.convert(mode)
        return np.asarray(image.resize((width, height), pillow.Resampling.BILINEAR))


def _fit(array: NDArray[Any], details: Details) -> NDArray[Any]:
    """Adds a missing batch axis, and converts the type."""
    expected = details["shape_signature"].tolist()
    if array.ndim == len(expected) - 1:
        array = array[None]
    fits = array.ndim == len(expected) and all(n in (-1, m) for n, m in zip(expected, array.shape, strict=True))
    if not fits and list(array.shape) != details["shape"].tolist():
        raise ValueError(f"the array is {list(array.shape)}, but the input {details['name']} is {expected}")
    return _convert(array, details)


def _convert(array: NDArray[Any], details: Details) -> NDArray[Any]:
    """Floats are real values, and are quantized if the input is. Integers are stored values."""
    dtype, (scale, zero_point) = np.dtype(details["dtype"]), details["quantization"]
    if dtype.kind == "S":
        return array
    if array.dtype.kind == "c" and dtype.kind != "c":
        raise ValueError(f"the array is complex, but the input is {dtype}")
    if scale and dtype.kind in "iu" and array.dtype.kind == "f":
        if np.isnan(array).any():
            raise ValueError("the array holds NaN, which cannot be quantized")
        array = np.rint(array / scale + zero_point).clip(np.iinfo(dtype.name).min, np.iinfo(dtype.name).max)
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype, copy=False)
    if dtype.kind in "iub" and not np.array_equal(converted, array):
        raise ValueError(f"the {array.dtype} values do not fit the input's {dtype}")
    return converted
