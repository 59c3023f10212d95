"""doc2graph: the tokens that a text is about, and how strongly each pair of them is linked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from gistmap.inference.cards import read_model
from gistmap.inference.devices import Device, OnnxSession
from gistmap.inference.tagging import TokenFeatures

WINDOWS_A_BATCH = 32


@dataclass(frozen=True)
class Graph:
    start: int  # The index of its window's first token.
    attention: np.ndarray  # A row for each concept, over the tokens of the window.
    links: np.ndarray


class Doc2Graph:
    def __init__(self, folder: Path, device: Device) -> None:
        card, files = read_model(folder, "graphing")
        self._window = int(card.settings["window"])
        self._features = TokenFeatures(files["vocabulary.txt"].decode().split("\n"))
        self._session = OnnxSession(files["doc2graph.onnx"], device)

    def __call__(self, tokens: Sequence[str]) -> Iterator[Graph]:
        """A graph for each window of the length that the model was trained on. The last overlaps the one before."""
        if not tokens:
            return
        starts = [*range(0, len(tokens) - self._window, self._window), max(0, len(tokens) - self._window)]
        for first in range(0, len(starts), WINDOWS_A_BATCH):
            batch = starts[first : first + WINDOWS_A_BATCH]
            features = self._features.batch([tokens[start : start + self._window] for start in batch])
            yield from map(Graph, batch, *self._session.run({"tokens": features}))


doc2graph = lru_cache(maxsize=2)(Doc2Graph)
