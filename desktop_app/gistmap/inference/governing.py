"""MRD in ONNX Runtime: how likely one sentence is to be the parent idea of another."""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np

from gistmap.inference.cards import read_model, shipped_folder
from gistmap.inference.devices import Device, OnnxSession, gpu_memory
from gistmap.inference.odds import chances_of
from gistmap.language.wordpieces import PADDING, WordPieces, padded

CPU_PAIRS = 128  # Few enough for the loop's state to stay in a core's own cache.
LEAST_ROW = 8  # A sentence's own matrices take as much memory as this many of its pairs.
CORES = min(8, os.cpu_count() or 1)
COPIES = 40  # How many copies of a pair's state one step of the loop holds in memory.


class GoverningModel:
    def __init__(self, folder: Path, device: Device) -> None:
        card, files = read_model(folder, "governing")
        self._limit: int = card.settings["max_pieces"]
        self._pieces = WordPieces(files["vocabulary.txt"].decode().split("\n"))
        self._encoder = OnnxSession(files["encoder.onnx"], device)
        # A step is too small to share among cores, so each core takes whole batches.
        self._scorer = OnnxSession(files["scorer.onnx"], device, threads=1)
        self._batch, self._workers = CPU_PAIRS, CORES
        if device.name == "CUDA":  # A batch takes an eighth of the GPU's memory, which other programs share.
            pair = 4 * COPIES * card.settings["hops"] * card.settings["width"]
            self._batch, self._workers = max(1024, gpu_memory() // 8 // pair), 1

    def matrix(self, sentences: Sequence[str]) -> np.ndarray:
        """`G[i, j]` for every pair, with zeros on the diagonal."""
        matrix = np.zeros((len(sentences), len(sentences)), np.float32)
        governors, governed = np.nonzero(~np.eye(len(sentences), dtype=bool))
        matrix[governors, governed] = self.probabilities(sentences, governors, governed)
        return matrix

    def probabilities(self, sentences: Sequence[str], governors: np.ndarray, governed: np.ndarray) -> np.ndarray:
        """One value for each pair of indices. A sentence is encoded once, however many pairs it is in."""
        result = np.zeros(len(governed), np.float32)
        if not len(result):
            return result
        ids = padded([self._pieces.encode(sentence, self._limit) for sentence in sentences])
        encoded, lengths = self._encoder.run_and_keep({"ids": ids}), (ids != PADDING).sum(1)

        def score(rows: list[np.ndarray]) -> None:
            width = max(map(len, rows))
            pairs = np.array([np.resize(row, width) for row in rows])  # A short row repeats its pairs.
            own = governed[pairs[:, 0]]
            picks = {"governors": governors[pairs], "governed": own, "steps": np.arange(lengths[own].max())}
            feed = encoded | {name: indices.astype(np.int64) for name, indices in picks.items()}
            (logits,) = self._scorer.run({name: feed[name] for name in self._scorer.inputs})
            result[pairs] = chances_of(logits[..., 1] - logits[..., 0])

        with ThreadPoolExecutor(self._workers) as workers:
            list(workers.map(score, _batches(governed, lengths, self._batch)))
        return result


def _batches(governed: np.ndarray, lengths: np.ndarray, size: int) -> Iterator[list[np.ndarray]]:
    """Rows of pairs, each row of one governed sentence. The loop runs to the longest, so like lengths go together."""
    order = np.lexsort((governed, lengths[governed]))
    batch: list[np.ndarray] = []
    width = 0
    for pairs in np.split(order, np.flatnonzero(np.diff(governed[order])) + 1):
        for row in np.array_split(pairs, math.ceil(len(pairs) / size)):
            if (len(batch) + 1) * max(width, len(row), LEAST_ROW) > size and batch:
                yield batch
                batch, width = [], 0
            batch.append(row)
            width = max(width, len(row))
    yield batch


@lru_cache(maxsize=4)
def governing_model(folder: Path | None, device: Device) -> GoverningModel:
    return GoverningModel(folder or shipped_folder("mrd"), device)
