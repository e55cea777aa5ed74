"""On a wheel without CUDA these tests run on the stand-in. On one with it, as under `tools/test --gpu`, on the GPU."""

import gc
import sys

import pytest
from tensorflow_lite._devices import has_cuda, list_devices
from tensorflow_lite.interpreter import load_delegate

from tests.gpu import stand_in as host
from tools.configure.cache import cache_root


@pytest.fixture(autouse=True)
def private_engine_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TAILOR_CACHE", str(cache_root()))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def stand_in(monkeypatch):
    """Its settings and counters. Whatever the test allocates on it must be gone afterwards."""
    if has_cuda() or sys.platform != "linux":
        pytest.skip("the stand-in serves Linux wheels without CUDA")
    controls = host.install(monkeypatch)
    before = controls.objects
    yield controls
    if controls.objects != before:
        gc.collect()
    assert controls.objects <= before


@pytest.fixture(params=["cuda", "tensorrt"])
def kind(request):
    """The name of a delegate that loads."""
    if not has_cuda():
        request.getfixturevalue("stand_in")
    try:
        load_delegate(request.param)
    except ValueError as error:
        if "built without" in str(error) or len(list_devices()) == 1:
            pytest.skip(str(error).replace("\n", ": "))
        raise
    return request.param
