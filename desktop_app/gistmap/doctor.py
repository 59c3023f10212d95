"""What `gistmap doctor` says."""

import platform
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, entry_points, version
from pathlib import Path

from gistmap import readers
from gistmap.core import plugins
from gistmap.core.errors import GistmapError
from gistmap.core.kinds import KINDS
from gistmap.engines import Engine, Options, propose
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


def comparison(path: Path) -> Iterator[str]:
    """Each kind of map on the CPU and on CUDA, timed after a run that loads the models."""
    devices.choose("cuda")
    document, differing = readers.read_file(path), []
    for engine, kind in (*(("study", kind) for kind in KINDS), ("mrd", "ssm"), ("doc2graph", "concept")):
        found = []
        for device in ("cpu", "cuda"):
            options = Options(kind, engine=engine, device=device)
            propose([document], options)
            start = time.perf_counter()  # A copy of the document has no analysis kept for it.
            found.append((propose([replace(document)], options), time.perf_counter() - start))
        (on_cpu, cpu), (on_cuda, cuda) = found
        if (used := devices.choose("cuda")).name != "CUDA":
            raise GistmapError(f"{used.reason}. Use --device cpu.")
        differing += [f"{engine} {kind}"] * (on_cpu != on_cuda)
        verdict = "the same map" if on_cpu == on_cuda else "other maps"
        yield f"{engine} {kind}: CPU {cpu:.2f} s, CUDA {cuda:.2f} s, {verdict}"
    if differing:
        raise GistmapError(f"The CPU and CUDA give other maps for {', '.join(differing)}. Use --device cpu.")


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
