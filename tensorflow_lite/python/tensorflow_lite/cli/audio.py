"""WAV files as mono samples in [-1, 1]."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_INTEGERS, _FLOATS, _EXTENSIBLE = 1, 3, 0xFFFE
_LOWEST_RATE = 1000


def read_wav(path: str, rate: int) -> NDArray[Any]:
    """The standard library's reader lacks floats, and before Python 3.12 the header that 24-bit files have."""
    chunks = _chunks(memoryview(Path(path).read_bytes()))
    layout, data = chunks.get(b"fmt ", b""), chunks.get(b"data")
    if len(layout) < 16 or data is None:
        raise ValueError("not a WAV file")
    encoding, channels, stored_rate, _, _, bits = struct.unpack_from("<HHIIHH", layout)
    if encoding == _EXTENSIBLE:
        encoding = int.from_bytes(layout[24:26], "little")
    if bits not in {_INTEGERS: (8, 16, 24, 32), _FLOATS: (32, 64)}.get(encoding, ()):
        raise ValueError("the WAV file is compressed; save it as PCM")
    width = bits // 8
    if not channels or stored_rate < _LOWEST_RATE or len(data) < width * channels:
        raise ValueError("the WAV file holds no sound")
    raw = np.frombuffer(data, np.uint8, len(data) - len(data) % (width * channels))
    samples: NDArray[Any]
    if encoding == _FLOATS:
        samples = raw.view(f"<f{width}")
    elif width == 1:
        samples = raw / np.float32(128) - 1
    else:
        wide = np.zeros((raw.size // width, 4), np.uint8)
        wide[:, 4 - width :] = raw.reshape(-1, width)
        samples = wide.view("<i4").astype(np.float32) / 2**31
    return _resample(samples.reshape(-1, channels).mean(axis=1), stored_rate, rate)


def _chunks(content: memoryview) -> dict[bytes, memoryview]:
    chunks: dict[bytes, memoryview] = {}
    position = 12 if bytes(content[:4]) + content[8:12] == b"RIFFWAVE" else len(content)
    while position + 8 <= len(content):
        name, size = struct.unpack_from("<4sI", content, position)
        chunks.setdefault(name, content[position + 8 : position + 8 + size])
        position += 8 + size + size % 2
    return chunks


def _resample(samples: NDArray[Any], stored_rate: int, rate: int) -> NDArray[Any]:
    """Cuts or pads the spectrum, so nothing aliases."""
    if stored_rate == rate:
        return samples
    count = max(1, round(len(samples) * rate / stored_rate))
    return np.fft.irfft(np.fft.rfft(samples), count) * (count / len(samples))
