"""What `gistmap doctor` says."""

import platform
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version

from gistmap.inference import devices
from gistmap.inference.cards import read_card, read_model, shipped_folders


def report(device: str) -> Iterator[str]:
    yield f"gistmap {version('gistmap')} on Python {platform.python_version()}, {platform.system()}"
    yield f"ONNX Runtime {devices.onnxruntime.__version__}"
    for name, package in (("Qt", "PySide6-Essentials"), ("spaCy", "spacy"), ("torch (training only)", "torch")):
        try:
            yield f"{name} {version(package)}"
        except PackageNotFoundError:
            yield f"{name} is not installed"
    chosen = devices.choose(device)
    yield f"Device: {chosen.name} ({chosen.reason})"
    for folder in shipped_folders():
        card, files = read_model(folder, read_card(folder).task)
        yield f"Model {card.name}: {sum(map(len, files.values())) / 1e6:.1f} MB, checksums match"
