"""Runs one published program on a made-up sound, and prints its results as JSON: drive.py CLIENT [C_LIBRARY]."""

import contextlib
import json
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np


def sound(rate, seconds=3):
    """An A, a warble and a little noise."""
    time = np.arange(rate * seconds) / rate
    warble = np.sin(2 * np.pi * 3000 * time + 60 * np.sin(2 * np.pi * 9 * time)) * (time % 0.5 < 0.2)
    noise = np.random.default_rng(0).normal(0, 0.003, len(time))
    return ((0.4 * np.sin(2 * np.pi * 440 * time) + 0.2 * warble + noise) * 32767).astype(np.int16)


def wav(rate):
    with wave.open("sound.wav", "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(sound(rate).tobytes())
    return "sound.wav"


def birdnetlib():
    from birdnetlib import Recording
    from birdnetlib.analyzer import Analyzer

    recording = Recording(Analyzer(), wav(48000), min_conf=0.01)
    recording.analyze()
    recording.extract_embeddings()
    return {
        "species": [found["scientific_name"] for found in recording.detections],
        "confidences": [found["confidence"] for found in recording.detections],
        "embeddings": recording.embeddings[0]["embeddings"],
    }


def basic_pitch():
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import predict

    outputs, _, notes = predict(wav(22050), build_icassp_2022_model_path(FilenameSuffix.tflite))
    return {"pitches": sorted(int(note[2]) for note in notes), "activations": outputs["note"].tolist()}


def openwakeword():
    import pyopen_wakeword
    from openwakeword.model import Model

    def path(name):
        return str(next(Path(pyopen_wakeword.__file__).parent.rglob(f"{name}*.tflite")))

    np.random.seed(0)  # it starts from noise
    model = Model(
        [path("hey_jarvis")], melspec_model_path=path("melspectrogram"), embedding_model_path=path("embedding")
    )
    scores = [float(*model.predict(chunk).values()) for chunk in sound(16000, 4).reshape(-1, 1280)]
    return {"scores": scores, "embeddings": model.preprocessor.get_features().tolist()}


def pyopen_wakeword(**library):
    from pyopen_wakeword import Model, OpenWakeWord, OpenWakeWordFeatures

    features, detector = (
        OpenWakeWordFeatures.from_builtin(**library),
        OpenWakeWord.from_builtin(Model.HEY_JARVIS, **library),
    )
    chunks = sound(16000, 4).reshape(-1, 1280)
    embeddings = [np.array(each) for chunk in chunks for each in features.process_streaming(chunk.tobytes())]
    scores = [float(score) for each in embeddings for score in detector.process_streaming(each)]
    return {"scores": scores, "embeddings": [each.tolist() for each in embeddings]}


def pymicro_wakeword(**library):
    from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

    features, detector = MicroWakeWordFeatures(), MicroWakeWord.from_builtin(Model.OKAY_NABU, **library)
    frames = [frame for chunk in sound(16000).reshape(-1, 160) for frame in features.process_streaming(chunk.tobytes())]
    return {"scores": [float(detector.process_streaming_prob(frame) or 0) for frame in frames]}


if __name__ == "__main__":
    options = {"libtensorflowlite_c_path": sys.argv[2]} if sys.argv[2:] else {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
        results = globals()[sys.argv[1]](**options)
    maps = Path("/proc/self/maps").read_text()
    print(json.dumps({"results": results, "ours": "tensorflow_lite/_core" in maps or "c_library/lib" in maps}))
