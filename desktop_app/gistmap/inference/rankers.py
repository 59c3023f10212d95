"""The small networks of the `study` engine, which score rows of features."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from gistmap.inference.cards import read_model
from gistmap.inference.devices import Device, OnnxSession

Features = dict[str, np.ndarray]


class Rankers:
    """A model's folder has one graph for each thing that it scores."""

    def __init__(self, folder: Path, task: str, device: Device) -> None:
        card, files = read_model(folder, task)
        self.settings = card.settings
        self.cues = files.pop("cues.txt", b"").decode().split("\n")
        self._sessions = {Path(name).stem: OnnxSession(graph, device) for name, graph in files.items()}

    def __call__(self, name: str, features: Features) -> list[np.ndarray]:
        # Rounded, so that the last digits of a device's arithmetic decide no tie.
        return [scores.round(3) for scores in self._sessions[name].run(features)]


rankers = lru_cache(maxsize=4)(Rankers)
