"""TensorRT's engines are built once for each model, version and GPU."""

import pytest
from tensorflow_lite.interpreter import load_delegate

from tests.gpu.stand_in import tensorrt
from tests.support import single
from tests.support.gpu import check_whole, delegated
from tests.support.gpu_cases import movements, residual_block, x


@pytest.fixture
def builds(stand_in, tmp_path):
    """How many engines it takes to plan a model."""

    def count(model, **options):
        tensorrt.builds.clear()
        delegated(model, "tensorrt", options).allocate_tensors()
        return len(tensorrt.builds)

    return count


def test_whatever_changes_an_engine_is_in_its_key(rng, builds, monkeypatch):
    model, retrained = (single("MUL", [x(4), x(4).filled(rng)]) for _ in range(2))
    assert [builds(model), builds(model), builds(retrained), builds(model, device=1)] == [1, 0, 1, 1]
    monkeypatch.setattr(tensorrt, "__version__", "10.4.0.1")
    assert [builds(model), builds(model)] == [1, 0]


def test_a_damaged_engine_is_built_again(rng, builds, tmp_path):
    model, folder = residual_block(rng), tmp_path / "my engines"
    assert builds(model, cache_dir=folder) == 1
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert [builds(model, cache_dir=folder), builds(model, cache_dir=folder)] == [1, 0]


def test_a_cache_that_cannot_be_written_only_costs_time(rng, builds, tmp_path):
    (tmp_path / "file").touch()
    assert [builds(residual_block(rng), cache_dir=tmp_path / "file") for _ in range(2)] == [1, 1]


def test_another_major_version_is_refused(stand_in, monkeypatch):
    monkeypatch.setattr(tensorrt, "__version__", "8.6.1")
    with pytest.raises(ValueError, match=r"built with TensorRT 10\.3\.0\.26, and 8\.6\.1 is installed"):
        load_delegate("tensorrt")


def test_a_failed_build_is_raised(stand_in, monkeypatch):
    monkeypatch.setattr(tensorrt.Builder, "build_serialized_network", lambda *_: None)
    with pytest.raises(RuntimeError, match="could not build an engine"):
        delegated(single("EXP", [x(4)]), "tensorrt").allocate_tensors()


def test_the_usual_copies_need_no_table_of_positions(rng, stand_in):
    for model in movements(rng):
        if model.nodes[0].op in ("CONCATENATION", "DEPTH_TO_SPACE", "MIRROR_PAD", "PAD", "SLICE", "TILE", "TRANSPOSE"):
            check_whole("tensorrt", model)
            assert "gather" not in tensorrt.builds[-1], model.nodes[0].op
