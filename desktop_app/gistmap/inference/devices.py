"""Where models run. ONNX Runtime falls back to the CPU without a word, so CUDA counts only once it has really run."""

import contextlib
import ctypes
import io
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gistmap.core.errors import DeviceFailed, GistmapError
from gistmap.inference.cards import shipped_folder

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import.

import onnxruntime

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_LONGEST_CAUSE = 600  # CUDA's own errors end with the failed call, which may take 300 characters.
_FATAL_ONLY = 4  # Failures reach us as exceptions; the log would only repeat them on stderr.
onnxruntime.set_default_logger_severity(_FATAL_ONLY)

_failures: list[str] = []  # CUDA's failures in the middle of a job.


@dataclass(frozen=True)
class Device:
    name: str  # "CPU" or "CUDA"
    reason: str


def choose(wanted: str) -> Device:
    if wanted not in ("auto", "cpu", "cuda"):
        raise GistmapError(f"There is no device {wanted!r}. Choose auto, cpu or cuda.")
    if wanted == "cpu":
        return Device("CPU", "as asked")
    if _failures:
        return Device("CPU", _failures[0])
    obstacle = _cuda_obstacle()
    if obstacle is None:
        return Device("CUDA", "a model loaded and ran on it")
    if wanted == "cuda":
        raise GistmapError(f"Cannot use CUDA: {obstacle}. Use --device cpu.")
    return Device("CPU", obstacle)


class OnnxSession:
    def __init__(self, graph: bytes, device: Device, *, threads: int = 0) -> None:
        """With no count of `threads`, ONNX Runtime takes one for each core."""
        self._is_cuda = device.name == "CUDA"
        with self._watched():
            self._session = _session(graph, cuda=self._is_cuda, threads=threads)
            if self._is_cuda and _CUDA not in self._session.get_providers():
                raise RuntimeError("a model did not load on the GPU")
        self.inputs = [argument.name for argument in self._session.get_inputs()]

    def run(self, feed: Mapping[str, Any]) -> list[np.ndarray]:
        with self._watched():
            return list(self._session.run(None, feed))

    def run_and_keep(self, feed: Mapping[str, np.ndarray]) -> dict[str, Any]:
        """The outputs stay on the device, to be fed to another session."""
        with self._watched():
            binding, names = self._session.io_binding(), [output.name for output in self._session.get_outputs()]
            for name, value in feed.items():
                binding.bind_cpu_input(name, value)
            binding.synchronize_inputs()  # Binding may only queue the copy to the GPU.
            for name in names:
                binding.bind_output(name, "cuda" if self._is_cuda else "cpu")
            self._session.run_with_iobinding(binding)
            return dict(zip(names, binding.get_outputs(), strict=True))

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            if not self._is_cuda:
                raise
            _failures.append(f"CUDA failed ({_briefly(error)})")
            raise DeviceFailed(f"{_failures[-1]}, so the CPU took over.") from error


@cache
def gpu_memory() -> int:
    """The first GPU's memory in bytes, or 0 if the driver does not say."""
    driver, handle, total = _driver(), ctypes.c_int(), ctypes.c_size_t()
    if driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(handle), 0):  # Each call gives 0 for success.
        return 0
    return 0 if driver.cuDeviceTotalMem_v2(ctypes.byref(total), handle) else total.value


def _session(graph: bytes, *, cuda: bool, threads: int = 0) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    # Idle threads that spin take the processor from the Python between calls.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # TF32 rounds products to ten bits, which would give another map than the CPU's.
    providers = [(_CUDA, {"use_tf32": "0"}), _CPU] if cuda else [_CPU]
    session = onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=0)
    session.disable_fallback()  # Older releases ignore the keyword, and would move to the CPU in mid-run unseen.
    return session


@cache
def _cuda_obstacle() -> str | None:
    if _CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA support"
    if not _has_driver():
        return "no NVIDIA driver was found"
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # It prints each library that it misses, and each fallback.
            onnxruntime.preload_dlls()
            session = _session((shipped_folder("mrd") / "encoder.onnx").read_bytes(), cuda=True)
        if _CUDA not in session.get_providers():
            return "the CUDA and cuDNN libraries did not load (gistmap's [gpu] extra installs them)"
        session.run(None, {"ids": np.ones((1, 2), np.int64)})
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        return f"CUDA failed to start ({_briefly(error)})"
    return None


def _has_driver() -> bool:
    try:
        _driver()
    except OSError:
        return False
    return True


def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


def _briefly(error: Exception) -> str:
    """ONNX Runtime begins with the place in its own source, and puts the cause last."""
    message = " ".join(str(error).split())
    return message if len(message) <= _LONGEST_CAUSE else f"…{message[-_LONGEST_CAUSE:]}"
