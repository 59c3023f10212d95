"""Where models run. ONNX Runtime falls back to the CPU without a word, so CUDA counts only once it has really run."""

import contextlib
import ctypes
import io
import os
import sys
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from gistmap.core.errors import GistmapError
from gistmap.inference.cards import shipped_folder

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import.

import onnxruntime

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_FATAL_ONLY = 4  # Failures reach us as exceptions; the log would only repeat them on stderr.
onnxruntime.set_default_logger_severity(_FATAL_ONLY)

Session: TypeAlias = onnxruntime.InferenceSession


@dataclass(frozen=True)
class Device:
    name: str  # "CPU" or "CUDA"
    reason: str


def choose(wanted: str) -> Device:
    if wanted not in ("auto", "cpu", "cuda"):
        raise GistmapError(f"There is no device {wanted!r}. Choose auto, cpu or cuda.")
    if wanted == "cpu":
        return Device("CPU", "as asked")
    obstacle = _cuda_obstacle()
    if obstacle is None:
        return Device("CUDA", "a model loaded and ran on it")
    if wanted == "cuda":
        raise GistmapError(f"Cannot use CUDA: {obstacle}. Use --device cpu.")
    return Device("CPU", obstacle)


def open_session(graph: bytes, device: Device) -> Session:
    session = _session(graph, cuda=device.name == "CUDA")
    if device.name == "CUDA" and _CUDA not in session.get_providers():
        raise GistmapError("Cannot use CUDA: the model did not load on the GPU. Use --device cpu.")
    return session


def _session(graph: bytes, *, cuda: bool) -> Session:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    # Idle threads that spin take the processor from the Python between calls.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # TF32 rounds products to ten bits, which would give another map than the CPU's.
    providers = [(_CUDA, {"use_tf32": "0"}), _CPU] if cuda else [_CPU]
    return Session(graph, options, providers=providers, enable_fallback=0)


@cache
def _cuda_obstacle() -> str | None:
    if _CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA support"
    if not _has_driver():
        return "no NVIDIA driver was found"
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # It prints each library that it misses.
            onnxruntime.preload_dlls()
        session = _session((shipped_folder("mrd") / "encoder.onnx").read_bytes(), cuda=True)
        if _CUDA not in session.get_providers():
            return "the CUDA and cuDNN libraries did not load (gistmap's [gpu] extra installs them)"
        session.run(None, {"ids": np.ones((1, 2), np.int64)})
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        return f"CUDA failed to start ({' '.join(str(error).split())[:200]})"
    return None


def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
