"""Models by URL, from real servers on loopback."""

import functools
import http.server
import shutil
import sys
import threading

import numpy as np
import pytest
from tensorflow_lite._remote import replacing
from tensorflow_lite.cli.main import main
from tensorflow_lite.interpreter import Interpreter

from tests.support.interfaces import EXAMPLE, SAMPLE, allocated, call
from tests.support.pages import blocks
from tools.configure.parsers import parse_models
from tools.errors import UserError


class Handler(http.server.SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        self.server.downloads += 1
        target.write(source.read(self.server.limit))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "model.tflite")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as server:
        server.downloads, server.limit = 0, -1
        server.url = f"http://127.0.0.1:{server.server_port}/model.tflite"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def works(url, **storage_options):
    return call(allocated(Interpreter(url, storage_options=storage_options)), np.load(SAMPLE)).argmax() == 3


def test_http(server, capsys):
    assert works(server.url)
    assert main(["run", server.url, str(SAMPLE)]) == 0
    assert capsys.readouterr().out.startswith("triangle")


def test_the_manuals_cache_example(server, tmp_path):
    (block,) = blocks("docs/python.md", "text")
    example = block[block.index('Interpreter("filecache') :]
    example = example.replace("https://example.com/model.tflite", server.url).replace("/var/cache", str(tmp_path))
    assert server.url in example and eval(example).get_input_details() and any((tmp_path / "models").iterdir())


def test_a_failure_names_the_url_without_its_secrets(server):
    with pytest.raises(ValueError, match=r"Could not open.*other\.tflite") as error:
        works(server.url.replace("model", "other").replace("//", "//user:hunter2@") + "?signature=hunter2")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("kind", ["filecache", "simplecache"])
def test_the_cache_keeps_whole_files_only(server, tmp_path, kind):
    url, options = f"{kind}::{server.url}", {kind: {"cache_storage": str(tmp_path / "cache")}}
    server.limit = 5000
    with pytest.raises(ValueError, match="Could not open"):
        works(url, **options)
    assert not [file for file in (tmp_path / "cache").iterdir() if file.name != "cache"]
    server.limit = -1
    assert works(url, **options)
    downloads = server.downloads
    assert works(url, **options)
    assert server.downloads == downloads


@pytest.mark.slow
def test_configure_reads_a_url(server):
    answer = parse_models(f"{server.url} {EXAMPLE}", {})
    assert server.url in answer.text and len(answer.value) == 2
    assert all("CONV_2D:int8" in needs.pairs for needs in answer.value.values())
    server.limit = 5000
    with pytest.raises(UserError, match="could not download"):
        parse_models(server.url, {})
    assert all(file.read_bytes() == EXAMPLE.read_bytes() for file in answer.value)
    shutil.rmtree(next(file for file in answer.value if file != EXAMPLE).parent)


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "gcsfs", None)
    with pytest.raises(ImportError, match="pip install gcsfs"):
        Interpreter("gs://bucket/model.tflite")


@pytest.mark.slow
def test_s3(monkeypatch):
    import s3fs
    from moto.server import ThreadedMotoServer

    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    emulator = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    emulator.start()
    try:
        options = {"endpoint_url": "http://{}:{}".format(*emulator.get_host_and_port()), "key": "a", "secret": "b"}
        store = s3fs.S3FileSystem(**options, use_listings_cache=False)
        store.mkdir("models")
        with replacing("s3://models/shapes.tflite", options) as file:
            file.write(EXAMPLE.read_bytes())
        with pytest.raises(ZeroDivisionError), replacing("s3://models/shapes.tflite", options) as file:
            file.write(b"half")
            file.write(bytes(1 // 0))
        assert works("s3://models/shapes.tflite", **options)
    finally:
        emulator.stop()
