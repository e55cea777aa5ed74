"""`run`. Most models here give back their input, so the saved output shows what they were fed."""

import io
import struct
import sys
import wave
import zipfile
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from PIL import Image
from tensorflow_lite.cli.labels import parse_labels

from tests.support import Model, T, single
from tests.support.interfaces import EXAMPLE, SAMPLE, accumulator, chain, countdown, python, two_signatures


def mirror(dtype, shape, quant=None, described=None):
    tensor = T(dtype, shape, quant)
    return Model([tensor], [tensor], metadata=described and {"TFLITE_METADATA": described})


def metadata(mean=None, rate=None, labels=None):
    """TensorFlow Lite's metadata format, by field position."""
    builder = flatbuffers.Builder()

    def table(references, numbers=None):
        builder.StartObject(8)
        for slot, reference in references.items():
            builder.PrependUOffsetTRelativeSlot(slot, reference, 0)
        for slot, number in (numbers or {}).items():
            (builder.PrependUint8Slot if number < 256 else builder.PrependUint32Slot)(slot, number, 0)
        return builder.EndObject()

    def only(element):
        builder.StartVector(4, 1, 4)
        builder.PrependUOffsetTRelative(element)
        return builder.EndVector()

    source, result = {}, {}
    if mean:
        numbers = builder.CreateNumpyVector(np.float32([mean]))
        source[4] = only(table({1: table({0: numbers, 1: numbers})}, {0: 1}))
    if rate:
        source[3] = table({1: table({}, {0: rate})}, {0: 4})
    if labels:
        result[6] = only(table({0: builder.CreateString(labels)}, {2: 2}))
    builder.Finish(table({3: only(table({2: only(table(source)), 3: only(table(result))}))}), b"M001")
    return bytes(builder.Output())


@pytest.fixture
def fed(cli):
    def run(model, *arguments):
        cli("run", model, *arguments, "--output=out.npy")
        return np.load("out.npy")

    return run


@pytest.fixture
def pixels(rng, cli):
    Image.fromarray(array := rng.integers(0, 256, (6, 8, 3), np.uint8)).save("image.png")
    return array


def test_quantized_images(fed, pixels):
    assert np.array_equal(fed(mirror("uint8", [1, 6, 8, 3]), "image.png")[0], pixels)
    assert np.array_equal(fed(mirror("int8", [1, 3, 6, 8]), "image.png")[0], pixels.transpose(2, 0, 1) - np.int16(128))
    scaled = fed(mirror("int8", [1, 6, 8, 3], (1 / 64, 3)), "image.png", "--std=255")[0]
    assert np.array_equal(scaled, np.rint(pixels / 255 * 64) + 3)
    resized = Image.fromarray(pixels).convert("L").resize((5, 7), Image.Resampling.BILINEAR)
    assert np.array_equal(fed(mirror("uint8", [1, 7, 5, 1]), "image.png")[0, ..., 0], resized)


def test_float_scaling_is_never_guessed(cli, fed, pixels):
    plain, described = (mirror("float32", [1, 6, 8, 3], described=each) for each in (None, metadata(mean=127.5)))
    assert "--mean" in cli("run", plain, "image.png", code=2)["error"]
    np.testing.assert_allclose(fed(described, "image.png")[0], pixels / 127.5 - 1, atol=1e-6)
    got = fed(described, "image.png", "--mean=1, 2, 3", "--std=2")[0]
    np.testing.assert_allclose(got, (pixels - np.array([1, 2, 3])) / 2)
    assert "zero" in cli("run", plain, "image.png", "--std=0", code=2)["error"]


def test_photos_are_turned_as_their_exif_says(fed, pixels):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(pixels)).save("turned.png", exif=exif)
    assert np.array_equal(fed(mirror("uint8", [1, 6, 8, 3]), "turned.png")[0], pixels)


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "LA", "I;16", "CMYK"])
def test_image_modes(fed, pixels, mode):
    grey = pixels[..., 0]
    image = Image.fromarray(grey * np.uint16(257)) if mode == "I;16" else Image.fromarray(grey).convert(mode)
    image.save("IMAGE.TIFF")
    assert np.array_equal(fed(mirror("uint8", [1, 6, 8, 3]), "IMAGE.TIFF")[0], np.stack([grey] * 3, -1))


def test_transparent_pixels_are_white(fed):
    Image.new("RGBA", (8, 8), (9, 9, 9, 0)).save("clear.png")
    assert (fed(mirror("uint8", [1, 8, 8, 3]), "clear.png") == 255).all()


def tone(rate, seconds=1):
    return 0.5 * np.sin(2 * np.pi * 100 * np.arange(rate * seconds) / rate)


@pytest.mark.parametrize(("rate", "width", "channels"), [(8000, 2, 1), (44100, 3, 2), (4000, 1, 1), (8000, 4, 2)])
def test_sound_is_mixed_resampled_and_cut_into_windows(cli, fed, rate, width, channels):
    stored = np.rint(np.repeat(tone(rate, 2), channels) * 2 ** (8 * width - 1) + 128 * (width == 1)).astype("<i4")
    with wave.open("sound.wav", "wb") as file:
        file.setparams((channels, width, rate, 0, "NONE", ""))
        file.writeframes(stored.view(np.uint8).reshape(-1, 4)[:, :width].tobytes())
    assert "--sample-rate" in cli("run", mirror("float32", [8000]), "sound.wav", code=2)["error"]
    got = fed(mirror("float32", [8000], described=metadata(rate=8000)), "sound.wav")
    np.testing.assert_allclose(got, tone(8000, 2).reshape(2, -1), atol=0.01)


def test_float_sound(fed):
    data = tone(8000).astype("<f4").tobytes()
    body = b"WAVEfmt " + struct.pack("<IHHIIHH4sI", 16, 3, 1, 8000, 32000, 4, 32, b"data", len(data)) + data
    Path("sound.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    got = fed(mirror("int16", [1, 8000]), "sound.wav", "--sample-rate=8000")
    np.testing.assert_allclose(got[0], tone(8000) * 32768, atol=1)


def test_arrays_are_quantized_but_never_wrapped(cli, fed):
    model = mirror("int8", [1, 3], (0.5, 1))
    np.save("real.npy", [1.0, -2.0, 999.0])
    assert fed(model, "real.npy").tolist() == [[3, -3, 127]]
    np.save("wide.npy", [1, 2, 999])
    assert "do not fit" in cli("run", model, "wide.npy", code=1)[0]["error"]


def test_several_inputs_by_name_or_by_position(cli):
    np.savez("both.npz", a=[1, 2, 3], b=[10, 20, 30])
    np.save("a.npy", [1, 2, 3])
    np.save("b.npy", [10, 20, 30])
    for files in (["both.npz"], ["b.npy", "a.npy"], ["a.npy", "b.npy", "--signature=mix"]):
        cli("run", two_signatures(), *files, "--output=out.npz")
        assert np.load("out.npz")["difference"].tolist() == [9, 18, 27]


LABELS = {
    "plain": "café\nthé vert\n5 euros\n",
    "mark and CRLF": "\ufeffcafé\r\nthé vert\r\n5 euros\r\n\r\n",
    "numbered": "0 café\n1  thé vert\n2\t5 euros",
    "from one": "1. café\n2. thé vert\n3. 5 euros\n",
    "shuffled": "2:5 euros\n0: café\n\n1:thé vert \n",
    "with a background class": "background\ncafé\nthé vert\n5 euros",
    "table": 'index,id,name\n0,/m/1,café\n1,"/m/2,3",thé vert\n2,/m/4,"5 euros"',
    "table in another order": "name;index;notes\ncafé;0;hot\nthé vert;1;\n5 euros;2;cash",
    "table from a spreadsheet": 'id,text,\r\n0,café,\r\n,,\r\n1,"thé\nvert",\r\n2,5 euros,\r\n',
    "decomposed": "cafe\u0301\nthe\u0301 vert\n5 euros",
}


@pytest.mark.parametrize("form", LABELS)
def test_labels_as_people_save_them(cli, form):
    Path("labels.txt").write_bytes(LABELS[form].encode())
    np.save("scores.npy", [0.25, 0.5, 0.125])
    printed = cli("run", mirror("float32", [1, 3]), "scores.npy", "--labels=labels.txt", text=True)
    assert printed.splitlines() == ["thé vert  0.5", "café  0.25", "5 euros  0.125"]


def test_labels_that_only_look_numbered():
    assert parse_labels(b"1 star\n2 stars\n3 stars\n4 stars", 4)[1] == "2 stars"


@pytest.mark.parametrize(("content", "cause"), [(b"a\nb", "2 labels"), ("a\nb\nc".encode("utf-16"), "UTF-8")])
def test_labels_that_do_not_fit(cli, content, cause):
    Path("labels.txt").write_bytes(content)
    assert cause in cli("run", chain(), SAMPLE, "--labels=labels.txt", code=2)["error"]


def test_labels_that_the_metadata_names(cli):
    packed = io.BytesIO(bytes(mirror("float32", [1, 2], described=metadata(labels="names"))))
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("other_labels.txt", "a\nb")
        archive.writestr("names", "no\nyes")
    np.save("scores.npy", [0, 1])
    assert cli("run", packed.getvalue(), "scores.npy", "--top=1", text=True) == "yes  1.0\n"


def test_a_detector_shows_its_objects(cli):
    options = {"num_classes": 2, "max_detections": 3, "max_classes_per_detection": 1, "nms_iou_threshold": 0.5}
    options |= {"y_scale": 1.0, "x_scale": 1.0, "h_scale": 1.0, "w_scale": 1.0, "nms_score_threshold": 0.2}
    anchors = np.float32([[0.25, 0.25, 0.5, 0.25], [0.75, 0.75, 0.25, 0.25]])
    inputs, outputs = (
        [np.zeros((1, 2, 4), np.float32), T("float32", [1, 2, 2]), anchors],
        [T("float32") for _ in range(4)],
    )
    model = single("TFLite_Detection_PostProcess", inputs, outputs, custom_options=options)
    np.save("scores.npy", [[0.5, 0], [0, 0.75]])
    Path("labels.txt").write_text("cat\ndog\n")
    assert cli("run", model, "scores.npy", "--labels=labels.txt", text=True).splitlines() == [
        "dog  0.75  top 0.625, left 0.625, bottom 0.875, right 0.875",
        "cat  0.5  top 0.000, left 0.125, bottom 0.500, right 0.375",
    ]


def test_a_real_photo_and_real_speech(cli, extra_models):
    samples = extra_models.parent / "samples"
    if not samples.is_dir():
        pytest.skip("there is no samples folder beside the models")
    photo = [samples / "cat.bmp", "--labels", samples / "imagenet_labels.txt"]
    assert cli("run", extra_models / "mobilenet_v2_224_int8.tflite", *photo, text=True).startswith("Egyptian cat")
    assert cli("run", extra_models / "yamnet_int8.tflite", samples / "speech.wav", text=True).startswith("Speech")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_folder_keeps_its_order_and_survives_bad_files(cli, tmp_path, threads):
    (folder := tmp_path / "in" / "deeper").mkdir(parents=True)
    for i in range(40):
        np.save(folder / f"{i:02}.npy", np.full(3, i))
    for name in ("17.npy", "photo.txt", ".hidden.npy"):
        (folder / name).write_text("rubbish")
    (folder / "sound.png").write_text("of the wrong kind")
    results = cli("run", chain(), "in", "--output=out.npz", f"--threads={threads}", code=1)
    assert ["error" in result for result in results] == [i in (17, 40) for i in range(41)]
    saved = {key: array.tolist() for key, array in np.load("out.npz").items()}
    assert saved == {f"in/deeper/{i:02}.npy": [[-2 * (i + 1)] * 3] for i in range(40) if i != 17}


@pytest.mark.parametrize("alike", [0, 8])
def test_files_never_mix_in_a_model_that_works_along_its_free_axis(cli, alike):
    x = T("float32", [1, 2], signature=[-1, 2])
    values = [[0, 0]] * alike + [[i, 1] for i in range(20)]
    for i, value in enumerate(values):
        np.save(f"{i:02}.npy", value)
    cli("run", single("CUMSUM", [x, 0], T("float32", [1, 2], signature=[-1, 2])), ".", "--threads=1", "--output=o.npz")
    assert [array.tolist() for array in np.load("o.npz").values()] == [[value] for value in values]


def test_complex_numbers_keep_their_imaginary_part_or_are_refused(cli):
    np.save("complex.npy", [1j, 2, 3])
    assert "complex" in cli("run", chain(), "complex.npy", code=1)[0]["error"]


def test_no_file_sees_the_state_of_another(cli):
    np.save("one.npy", [1])
    results = cli("run", accumulator(), "one.npy", "one.npy", "--threads=1")
    assert [result["outputs"][0]["values"] for result in results] == [[101], [101]]


def test_a_failed_run_leaves_the_earlier_output(cli, tmp_path):
    Path("out.npz").write_text("earlier")
    Path("broken.png").write_text("rubbish")
    cli("run", EXAMPLE, "broken.png", "--output=out.npz", code=1)
    np.save("first.npy", np.zeros(8))
    cli("run", mirror("float32", [8]), "first.npy", "needs_a_rate.wav", "--output=out.npz", code=2, text=True)
    assert Path("out.npz").read_text() == "earlier" and len(list(tmp_path.iterdir())) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_control_c_ends_a_run_of_an_endless_loop(tmp_path):
    (tmp_path / "model.tflite").write_bytes(bytes(countdown()))
    np.save(tmp_path / "endless.npy", [np.inf])
    code = """
        import os, signal, threading
        from tensorflow_lite.cli import main, run
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        print(main.main(["run", "model.tflite", *["endless.npy"] * 50]))
    """
    assert python(code, cwd=tmp_path) == "130"


def test_a_missing_extra_names_its_command(cli, pixels, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    assert "pip install pillow" in cli("run", EXAMPLE, "image.png", code=2)["error"]
