import shutil
from types import SimpleNamespace

import pytest

from gistmap import GistmapError, generate
from gistmap.cli import main
from gistmap.inference import devices, governing
from gistmap.inference.cards import read_card, read_model, shipped_folder, shipped_folders

onnxruntime = devices.onnxruntime
CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
Gpu = SimpleNamespace()  # One for all tests, as loaded models outlive each.


@pytest.fixture
def gpu(monkeypatch):
    """A machine with a driver. Its sessions compute on the CPU, and say and fail as the test has them."""

    Gpu.providers, Gpu.failure, Gpu.drift = (CUDA, CPU), None, 0

    class OnnxSession(onnxruntime.InferenceSession):
        def __init__(self, graph, options, providers, **others):
            super().__init__(graph, options, providers=[CPU])
            self.is_cuda = len(providers) > 1

        def get_providers(self):
            return Gpu.providers

        def run(self, *args):
            if Gpu.failure and self.is_cuda:
                raise Gpu.failure
            return [-o if self.is_cuda and Gpu.drift and o.ndim == 1 else o for o in super().run(*args)]

    bind = onnxruntime.IOBinding.bind_output
    monkeypatch.setattr(onnxruntime.IOBinding, "bind_output", lambda self, name, device: bind(self, name, "cpu"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", OnnxSession)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(devices, "_has_driver", lambda: True)
    monkeypatch.setattr(devices, "_failures", [])
    monkeypatch.setattr(governing, "gpu_memory", lambda: 8 * 2**30)
    devices._cuda_obstacle.cache_clear()
    yield Gpu
    devices._cuda_obstacle.cache_clear()


def test_the_cpu_takes_over_from_cuda_in_mid_run_and_says_so(gpu, sample):
    assert devices.choose("cuda").name == "CUDA"
    gpu.failure = RuntimeError("CUDA failure 700")
    mindmap = generate(sample, device="cuda")
    assert mindmap.notices == ("CUDA failed (CUDA failure 700), so the CPU took over.",)
    assert (mindmap.nodes, devices.choose("auto").name) == (generate(sample, device="cpu").nodes, "CPU")


@pytest.mark.parametrize("drift", [0, 1])
def test_doctor_compares_the_devices(gpu, sample, capsys, drift):
    gpu.drift = drift
    assert main(["doctor", "--compare", str(sample)]) == drift
    assert ("other maps" in capsys.readouterr().out) == bool(drift)


def test_a_release_that_ignores_the_keyword_does_not_fall_back_either(gpu):
    session = devices.OnnxSession((shipped_folder("mrd") / "encoder.onnx").read_bytes(), devices.choose("cuda"))
    assert not session._session._enable_fallback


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
    assert sum(sizes.values()) < 90e6


def test_a_damaged_model_is_named(tmp_path):
    folder = shutil.copytree(shipped_folder("mrd"), tmp_path / "mrd")
    (folder / "scorer.onnx").write_bytes(b"cut short")
    with pytest.raises(GistmapError, match=r"scorer\.onnx.*damaged"):
        read_model(folder, "governing")


def test_a_long_error_keeps_its_cause_which_comes_last():
    error = RuntimeError(f"[ONNXRuntimeError] : 1 : FAIL : {'/onnxruntime_src/core ' * 60} libcudnn.so.9: not found")
    assert devices._briefly(error).endswith("libcudnn.so.9: not found")
