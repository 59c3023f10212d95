"""MRD in ONNX Runtime: how likely one sentence is to be the parent idea of another."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from gistmap.inference.cards import read_model, shipped_folder
from gistmap.inference.devices import Device, open_session
from gistmap.language.wordpieces import WordPieces, padded

SENTENCES_A_BATCH = 256
PAIRS_A_BATCH = {"CPU": 256, "CUDA": 8192}  # On a CPU, few enough for the loop's state to stay in cache.


class GoverningModel:
    def __init__(self, folder: Path, device: Device) -> None:
        card, files = read_model(folder, "governing")
        self._limit: int = card.settings["max_pieces"]
        self._reads_words = card.settings["variant"] == "mrd"
        self._pieces = WordPieces(files["vocabulary.txt"].decode().split("\n"))
        self._encoder = open_session(files["encoder.onnx"], device)
        self._scorer = open_session(files["scorer.onnx"], device)
        self._batch = PAIRS_A_BATCH[device.name]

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
        batches = [
            self._encoder.run(None, {"ids": ids[i : i + SENTENCES_A_BATCH]})
            for i in range(0, len(ids), SENTENCES_A_BATCH)
        ]
        states, mask, views = map(np.concatenate, zip(*batches, strict=True))
        lengths = mask.sum(1).astype(int)
        # The loop runs to the longest governed sentence of a batch, so like lengths go together.
        order = np.lexsort((governed, lengths[governed]))
        for start in range(0, len(order), self._batch):
            pairs = order[start : start + self._batch]
            rows, places = np.unique(governed[pairs], return_inverse=True)
            feed = {"views": views[governors[pairs]], "states": states[rows], "governed": places.astype(np.int64)}
            if self._reads_words:
                longest = lengths[rows].max()
                feed |= {"states": states[rows, :longest], "mask": mask[rows, :longest]}
            (logits,) = self._scorer.run(None, feed)
            result[pairs] = 0.5 + 0.5 * np.tanh((logits[:, 1] - logits[:, 0]) / 2)
        return result


@lru_cache(maxsize=4)
def governing_model(folder: Path | None, device: Device) -> GoverningModel:
    return GoverningModel(folder or shipped_folder("mrd"), device)
