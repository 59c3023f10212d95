"""What `gistmap doctor` says."""

import platform
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, entry_points, version

from gistmap.core import plugins
from gistmap.core.errors import GistmapError
from gistmap.engines import Engine
from gistmap.formats.format import Format
from gistmap.inference import devices
from gistmap.inference.cards import read_card, read_model, shipped_folders

_KINDS: dict[str, type] = {plugins.READERS: Callable, plugins.ENGINES: Engine, plugins.FORMATS: Format}  # type: ignore[dict-item]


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
    for group in plugins.GROUPS:
        yield from _plugins(group)


def _plugins(group: str) -> Iterator[str]:
    kind, working, faults = _KINDS[group], [], []
    for name, point in plugins.registered(group).items():
        try:
            plugins.load(group, name, kind)
            working.append(
                name if plugins.is_ours(point) else f"{name} ({point.dist.name if point.dist else point.module})"
            )
        except GistmapError as error:
            faults.append(f"Broken: {error}")
    taken = (point for point in entry_points(group=group) if plugins.registered(group)[point.name.lower()] != point)
    yield f"{group.partition('.')[2].title()}: {', '.join(working)}"
    yield from faults
    yield from (f"Not used: the plugin {point.name} ({point.value}) has a name that is taken." for point in taken)
