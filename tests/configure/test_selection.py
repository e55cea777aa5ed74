"""From models and op names to (op, type) pairs."""

import numpy as np
import pytest

from tests.support import Model, T, single
from tests.support.checkout import EXAMPLE, write_model
from tools.configure.parsers import parse_models
from tools.errors import UserError
from tools.selection.pairs import needs_of, op_table, parse_ops, select


def needs(model, tmp_path):
    (tmp_path / "model.tflite").write_bytes(bytes(model))
    return needs_of(tmp_path / "model.tflite")


def test_files_folders_and_op_names_give_their_union(checkout, tmp_path):
    file = write_model(tmp_path / "add.tflite", "ADD")
    write_model(tmp_path / "more" / "deep" / "mul.TFLITE", "MUL", "int32")
    (tmp_path / "more" / "._mul.tflite").write_text("macOS leaves these behind")
    printed = checkout.configure("--models", file, tmp_path / "more", "--ops", "SUB:int32").stdout
    assert " ops ADD:float32, MUL:int32, SUB:int32 platform " in " ".join(printed.split())


def test_a_bare_op_name_selects_all_its_types():
    assert select([], ["ADD"]) == {f"ADD:{name}" for name in op_table()["ADD"].types}


@pytest.mark.parametrize(
    "text",
    [
        "CONV_2D:int8,ADD",
        "add; conv_2d:INT8",
        " ADD  Conv2D : int8 ,",
        "ADD\r\nconv-2d:int8\r\nADD",
        "['ADD', 'CONV_2D:int8']",
    ],
)
def test_op_lists_are_read_as_people_type_them(text):
    assert parse_ops(text) == ["ADD", "CONV_2D:int8"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("DEPTHWISE_CONV", "Did you mean DEPTHWISE_CONV_2D"), ("ADD:string", "It has .*float32"), ("CALL", "not impl")],
)
def test_a_wrong_op_name_gets_a_suggestion(text, message):
    with pytest.raises(UserError, match=message):
        parse_ops(text)


@pytest.mark.parametrize(
    "form", ["'{0}' {1}", "{0},{1}", "{0}, {1}", "{0}:{1}", "{1};{0}", "{0}\r{1}", "{0}\r\n{1}", '"{0}"  "{1}"']
)
def test_path_lists_are_read_as_people_type_them(tmp_path, form):
    models = [write_model(tmp_path / name, "ADD") for name in ["a b.tflite", "c.tflite"]]
    assert list(parse_models(form.format(*models), {}).value) == models


def test_a_broken_link_in_a_folder_is_not_passed_over(tmp_path):
    write_model(tmp_path / "add.tflite", "ADD")
    (tmp_path / "absent.tflite").symlink_to("nowhere")
    with pytest.raises(UserError, match=r"cannot read .*absent\.tflite"):
        parse_models(str(tmp_path), {})


def test_a_long_list_does_not_bury_the_cause(checkout, tmp_path):
    models = [write_model(tmp_path / f"{number}.tflite", "ADD") for number in range(100)]
    message = checkout.refuses("--models", *models, "absent.tflite")
    assert len(message) < 1100 and message.endswith("there is no file or folder absent.tflite\n")


def test_more_paths_than_bazel_can_take_are_refused_before_any_is_read(tmp_path):
    folder = tmp_path.joinpath(*["long" * 50] * 4)
    folder.mkdir(parents=True)
    for number in range(5000):
        (folder / f"{number}.tflite").touch()
    with pytest.raises(UserError, match="5,000 models are past the limit"):
        parse_models(str(tmp_path), {})


def test_every_subgraph_is_read(tmp_path):
    model = single("ADD", [T("float32", [2]), T("float32", [2])])
    model.others.append(single("MUL", [T("int32", [2]), T("int32", [2])]))
    assert needs(model, tmp_path).pairs == {"ADD:float32", "MUL:int32"}


@pytest.mark.parametrize(("weights", "pair"), [(np.float32, "float32"), (np.int8, "dynamic")])
def test_integer_weights_make_a_float_op_dynamic(tmp_path, weights, pair):
    model = single("FULLY_CONNECTED", [T("float32", [1, 4]), np.ones((2, 4), weights), None])
    assert needs(model, tmp_path).pairs == {f"FULLY_CONNECTED:{pair}"}


def test_all_that_no_build_could_run_is_named_at_once(tmp_path):
    model = Model()
    x = T("float32", [2])
    model.op("ADD", [x, x], version=99)
    model.op("FlexErf", [x], custom_options=b"")
    model.op("SOFTMAX", [T("string", [2])])
    with pytest.raises(UserError, match="not implemented: ADD version 99, FlexErf, SOFTMAX:string"):
        needs(model, tmp_path)


def test_a_users_own_op_is_a_warning(checkout, tmp_path):
    (tmp_path / "own.tflite").write_bytes(bytes(single("Atan", [T("float32", [2])], custom_options=b"")))
    assert "must register: Atan" in checkout.configure("--models", tmp_path / "own.tflite").stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"\n<!DOCTYPE html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"PK\x03\x04rest", "zip archive"),
        (b"\xff\xff\xff\x7fTFL3", "truncated or damaged"),
    ],
)
def test_a_file_that_is_no_model_is_described(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        needs(content, tmp_path)


def test_a_damaged_model_never_gives_a_traceback(tmp_path, rng):
    whole = np.frombuffer(bytes(single("ADD", [T("float32", [2]), T("float32", [2])])), np.uint8)
    refused = 0
    for _ in range(500):
        damaged = whole[: rng.choice([len(whole), rng.integers(9, len(whole))])].copy()
        damaged[rng.integers(8, len(damaged), 3)] = rng.integers(0, 256, 3)
        try:
            needs(damaged.tobytes(), tmp_path)
        except UserError:
            refused += 1
    assert refused > 100


def test_the_reader_finds_the_ops_that_litert_does():
    from ai_edge_litert.interpreter import Interpreter

    listed = {op["op_name"] for op in Interpreter(model_path=str(EXAMPLE))._get_ops_details()}
    assert {pair.partition(":")[0] for pair in needs_of(EXAMPLE).pairs} == listed
