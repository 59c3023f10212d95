import shutil

import pytest

from gistmap import GistmapError
from gistmap.inference import devices
from gistmap.inference.cards import read_card, read_model, shipped_folder, shipped_folders

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


@pytest.fixture
def gpu(monkeypatch):
    """A machine with a driver, whose sessions behave as the test says."""

    class Session:
        providers = (CUDA, CPU)
        failure = None

        def __init__(self, *args, **kwargs):
            pass

        def get_providers(self):
            return self.providers

        def run(self, *args):
            if self.failure:
                raise self.failure

    monkeypatch.setattr(devices, "Session", Session)
    monkeypatch.setattr(devices, "_has_driver", lambda: True)
    monkeypatch.setattr(devices.onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(devices.onnxruntime, "preload_dlls", lambda: None)
    devices._cuda_obstacle.cache_clear()
    yield Session
    devices._cuda_obstacle.cache_clear()


def test_auto_takes_cuda_where_it_runs(gpu):
    assert [devices.choose(wanted).name for wanted in ("auto", "cuda", "cpu")] == ["CUDA", "CUDA", "CPU"]


@pytest.mark.parametrize(
    ("fault", "value", "reason"),
    [("providers", (CPU,), "did not load"), ("failure", RuntimeError("out of\nmemory"), "out of memory")],
)
def test_cuda_that_does_not_really_run_is_not_taken(gpu, fault, value, reason):
    setattr(gpu, fault, value)
    chosen = devices.choose("auto")
    assert chosen.name == "CPU"
    assert reason in chosen.reason
    with pytest.raises(GistmapError, match=reason):
        devices.choose("cuda")


def test_shipped_models_match_their_cards_and_are_small():
    sizes = {}
    for folder in shipped_folders():
        card, files = read_model(folder, read_card(folder).task)
        assert card.command.startswith("gistmap train ")
        assert card.scores
        sizes[folder.name] = sum(map(len, files.values()))
    assert sizes["mrd"] < 15e6
    assert sum(sizes.values()) < 50e6


def test_a_damaged_model_is_named(tmp_path):
    folder = shutil.copytree(shipped_folder("mrd"), tmp_path / "mrd")
    (folder / "scorer.onnx").write_bytes(b"cut short")
    with pytest.raises(GistmapError, match=r"scorer\.onnx.*damaged"):
        read_model(folder, "governing")
