import io
import os
import pickle
import zipfile

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from tensorflow_lite import graph as tg
from tests.support import Model, T, interfaces, litert, single
from tests.support.builder import serialize
from tests.support.graphs import descriptions, with_descriptions
from tests.support.models import MODELS


def plain(value):
    """Schema objects as dicts. What is absent, empty or zero is all one to a reader."""
    if isinstance(value, np.ndarray):
        return value.tobytes() or None
    if isinstance(value, list):
        return [plain(item) for item in value] or None
    if hasattr(value, "__dict__"):
        return {name: field for name, item in vars(value).items() if (field := plain(item))} or None
    return value


def content_of(file):
    """Every field of a file by LiteRT's own reader, with buffers and op codes in place of their numbers."""
    model = schema.ModelT.InitFromPackedBuf(file)
    buffers = [file[each.offset : each.offset + each.size] if each.offset > 1 else each.data for each in model.buffers]
    for code in model.operatorCodes or []:
        code.builtinCode, code.deprecatedBuiltinCode = max(code.builtinCode, code.deprecatedBuiltinCode), 0
    for subgraph in model.subgraphs:
        for tensor in subgraph.tensors:
            tensor.buffer = None if tensor.isVariable else plain(buffers[tensor.buffer])
            if np.array_equal(tensor.shapeSignature, tensor.shape):
                tensor.shapeSignature = None
            if tensor.quantization and not plain(tensor.quantization.scale):
                tensor.quantization.zeroPoint = None
        for node in subgraph.operators or []:
            node.opcodeIndex = model.operatorCodes[node.opcodeIndex]
    for entry in model.metadata or []:
        entry.buffer = buffers[entry.buffer]
    model.metadataBuffer = [buffers[index] for index in ([] if model.metadataBuffer is None else model.metadataBuffer)]
    model.buffers = model.operatorCodes = None
    return plain(model)


def files_of(file):
    if not zipfile.is_zipfile(io.BytesIO(file)):
        return {}
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        # Simple readers take the directory's offsets as they are.
        end = file.rindex(b"PK\5\6")
        assert file.startswith(b"PK\1\2", int.from_bytes(file[end + 16 : end + 20], "little")) or not archive.namelist()
        return {name: archive.read(name) for name in archive.namelist()}


def results_of(file):
    """Of two calls to each signature, or to the model. An input that has no room for its free size gets 1280."""
    interpreter, rng, results = litert(file, "AUTO"), np.random.default_rng(0), []

    def sample(details, shape):
        kind = np.dtype(details["dtype"])
        return np.asarray(rng.random(shape) * (1 if kind.kind == "f" else 100 if kind.itemsize <= 2 else 3), kind)

    if len(interpreter.get_signature_list()) > 1:
        for key in [*interpreter.get_signature_list()] * 2:
            runner = interpreter.get_signature_runner(key)
            results += runner(
                **{name: sample(d, d["shape"]) for name, d in runner.get_input_details().items()}
            ).values()
        return results
    for details in interpreter.get_input_details():
        if details["shape_signature"].tolist() == [-1, -1]:
            interpreter.resize_tensor_input(details["index"], [1, 1280])
    interpreter.allocate_tensors()
    for _ in range(2):
        for details in interpreter.get_input_details():
            is_shape = details["dtype"] == np.int32 and details["shape"].tolist() == [4]
            value = interpreter.get_output_details()[0]["shape"] if is_shape else sample(details, details["shape"])
            interpreter.set_tensor(details["index"], value)
        interpreter.invoke()
        results += [interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()]
    return results


def assert_same_results(file, other):
    for first, second in zip(results_of(file), results_of(other), strict=True):
        np.testing.assert_array_equal(first, second, strict=True)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_model_that_is_loaded_and_saved_is_the_same(path, tmp_path):
    original = path.read_bytes()
    tg.Graph.load(path).save(tmp_path / "saved.tflite")
    saved = (tmp_path / "saved.tflite").read_bytes()
    assert content_of(saved) == content_of(original)
    assert files_of(saved) == files_of(original)
    assert bytes(tg.Graph.load(saved)) == saved
    assert_same_results(saved, original)


@pytest.mark.slow
@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_model_that_is_rebuilt_gives_the_same_results(path):
    model = tg.Graph.load(path)
    for rebuilt in (model.extract(), model.replace({})):
        assert rebuilt.signatures.keys() == model.signatures.keys()
        assert_same_results(bytes(rebuilt), path.read_bytes())


@pytest.mark.parametrize(
    "make", [interfaces.two_signatures, interfaces.accumulator, interfaces.recurrent, interfaces.countdown]
)
def test_subgraphs_and_state_are_kept(make):
    assert content_of(bytes(tg.Graph.load(bytes(make())))) == content_of(bytes(make()))


def test_ops_that_the_build_lacks_are_carried():
    original = bytes(interfaces.custom("Mine", custom_options=b"\1\2\3"))
    model = tg.Graph.load(original)
    assert content_of(bytes(model)) == content_of(original)
    x = tg.placeholder([5, 3])
    assert [node.op for node in tg.Graph.load(bytes(tg.Graph(x, model(-x)))).operations] == ["NEG", "Mine"]


@pytest.mark.parametrize("tail", [b"signed by me", b"\0\0\0\0\1", b"x" * 100_000])
def test_any_appended_bytes_are_kept(tail):
    model = tg.Graph.load(bytes(interfaces.chain()) + tail)
    assert bytes(model.extract()).endswith(tail)
    with pytest.raises(ValueError, match="not a zip archive"):
        model.files = {}


def test_files_and_metadata_can_be_changed():
    model = tg.Graph.load(interfaces.EXAMPLE)
    model.files = {**model.files, "notes/é.txt": b"more"}
    model.metadata["author"] = b"\0me"
    copy = pickle.loads(pickle.dumps(model))
    assert files_of(bytes(copy)) == {"labels.txt": b"circle\nsquare\nstar\ntriangle", "notes/é.txt": b"more"}
    assert copy.metadata["author"] == b"\0me"


def test_descriptions_follow_their_tensors():
    model = tg.Graph.load(bytes(interfaces.two_signatures()))
    model.metadata["TFLITE_METADATA"] = with_descriptions(["b!", "a!"], ["sum!", "difference!", "product!"])
    model = tg.Graph.load(bytes(model))
    cut = model.extract(["a", "b"], {"product": "product", "half": model.tensor("sum") / 2})
    assert descriptions(bytes(cut)) == ("the model", ["a!", "b!"], ["product!", "half"])
    again = cut.replace({"a": tg.placeholder([2], name="new") + 1})
    assert descriptions(bytes(again)) == ("the model", ["new", "b!"], ["product!", "half"])
    assert again.signatures["mix"] == {"inputs": ["new", "b"], "outputs": ["product", "half"]}
    with pytest.raises(ValueError, match="no longer the first"):
        bytes(model.signature("flip"))


@pytest.mark.parametrize(
    ("key", "reason"), [("OfflineMemoryAllocation", "by their index"), ("TFLITE_METADATA", "M001")]
)
def test_metadata_that_would_be_wrong_is_refused(key, reason):
    model = interfaces.chain()
    model.metadata[key] = b"12345678"
    cut = tg.Graph.load(bytes(model)).extract(outputs=2)
    with pytest.raises(ValueError, match=f"{key}.*{reason}"):
        bytes(cut)
    del cut.metadata[key]
    assert len(litert(bytes(cut)).get_tensor_details()) == 3


def custom_quantization(file):
    file.subgraphs[0].tensors[-1].quantization = quantization = schema.QuantizationParametersT()
    quantization.detailsType, quantization.details = 1, schema.CustomQuantizationT()


def variant(file):
    file.subgraphs[0].tensors[-1].variantTensors = [schema.VariantSubTypeT()]


def unknown_options(file):
    node = file.subgraphs[0].operators[-1]
    node.builtinOptionsType, node.builtinOptions = 0, None
    node.builtinOptions2Type, node.builtinOptions2 = (
        schema.BuiltinOptions2.StablehloIotaOptions,
        schema.StablehloIotaOptionsT(),
    )
    node.builtinOptions2.iotaDimension = 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (custom_quantization, "'y' has custom quantization"),
        (variant, "variant"),
        (unknown_options, "MUL node has options"),
    ],
)
def test_what_cannot_be_kept_is_refused_unless_it_is_cut_away(change, cause, tmp_path):
    file = interfaces.chain().to_schema()
    change(file)
    model = tg.Graph.load(serialize(file))
    (tmp_path / "model.tflite").write_bytes(b"earlier")
    with pytest.raises(ValueError, match=cause):
        model.save(tmp_path / "model.tflite")
    assert (tmp_path / "model.tflite").read_bytes() == b"earlier"
    assert bytes(model.extract(outputs=2))


def test_a_field_from_the_future_is_refused(monkeypatch):
    monkeypatch.setattr(schema, "ModelStart", lambda builder: builder.StartObject(12))
    monkeypatch.setattr(
        schema, "ModelEnd", lambda builder: (builder.PrependInt32Slot(11, 7, 0), builder.EndObject())[1]
    )
    with pytest.raises(ValueError, match="newer than this library"):
        bytes(tg.Graph.load(bytes(single("NEG", [T("float32", [1])]))))


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    code = """
        import resource, signal, sys
        from tensorflow_lite.graph import Graph
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        try:
            Graph.load(sys.argv[1]).save(sys.argv[2])
        except OSError as error:
            print(error.strerror)
    """
    (tmp_path / "model.tflite").write_bytes(b"earlier")
    assert interfaces.python(code, interfaces.EXAMPLE, tmp_path / "model.tflite") == "File too large"
    assert os.listdir(tmp_path) == ["model.tflite"] and (tmp_path / "model.tflite").read_bytes() == b"earlier"


def test_bad_files_are_refused_by_name(tmp_path):
    (tmp_path / "page.tflite").write_text("<html>")
    with pytest.raises(ValueError, match=r"page\.tflite.*HTML"):
        tg.Graph.load(tmp_path / "page.tflite")
    x, y, z = (T("float32", [1]) for _ in range(3))
    backwards = Model([x], [z])
    backwards.op("NEG", [y], z)
    backwards.op("NEG", [x], y)
    with pytest.raises(ValueError, match="read before node 1 writes it"):
        tg.Graph.load(bytes(backwards))


@pytest.mark.parametrize(
    "make", [interfaces.accumulator, interfaces.countdown, interfaces.two_signatures, interfaces.EXAMPLE.read_bytes]
)
def test_damaged_files_are_refused_or_saved(make, rng):
    original, saved = np.frombuffer(bytes(make()), np.uint8), 0
    for _ in range(400):
        damaged = original.copy()
        damaged[rng.integers(len(damaged), size=2)] = rng.choice([0, 1, 2, 4, 127, 128, 255], 2)
        try:
            model = tg.Graph.load(damaged.tobytes())
            content = bytes(model)
            bytes(model.replace({}))
        except ValueError:
            continue
        assert tg.Graph.load(content).tensor_names == model.tensor_names
        saved += 1
    assert saved > 20


def test_a_long_chain_is_built_differentiated_saved_and_freed():
    x = y = tg.placeholder([2])
    for _ in range(30_000):
        y = -y
    graph = tg.Graph(x, [y, tg.gradients(y, x)])
    assert [each.numpy().tolist() for each in tg.Graph.load(bytes(graph))([1, 2])] == [[1, 2], [1, 1]]
