"""The `notes` model: an encoder that labels words, and small heads that score rows of features beside its vectors."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from gistmap.inference.cards import read_model
from gistmap.inference.devices import Device, OnnxSession
from gistmap.inference.encoder import Encoder

WORD_LABELS = (
    "topic_start", "topic_end", "topic", "home", "in_set", "in_sequence", "has_topics",
    "line_has_fact", "kept", "fact_start", "fact_end", "owns_fact",
)  # fmt: skip
HEADS = ("topics", "pairs", "owners", "facts")

WordLabels = dict[str, np.ndarray]  # By label, the log odds of each word.


class Rows(NamedTuple):
    """What a head scores."""

    values: np.ndarray  # The features of each row.
    words: np.ndarray  # The words whose vectors it reads.


class Heads(Protocol):
    def __call__(self, name: str, states: np.ndarray, rows: Rows, /) -> np.ndarray: ...


def word_labels(states: np.ndarray) -> WordLabels:
    """The encoder puts them after each word's vector."""
    return dict(zip(WORD_LABELS, states[:, -len(WORD_LABELS) :].T, strict=True))


class NotesModel:
    def __init__(self, folder: Path, device: Device) -> None:
        _, files = read_model(folder, "notes")
        self._encoder = Encoder(files["encoder.onnx"], files["vocabulary.txt"].decode().split("\n"), device)
        self._heads = {name: OnnxSession(files[f"{name}.onnx"], device) for name in HEADS}

    def encode(self, lines: Sequence[Sequence[str]], is_heading: Sequence[bool]) -> np.ndarray:
        return self._encoder(lines, is_heading)

    def score(self, name: str, states: np.ndarray, rows: Rows) -> np.ndarray:
        # Rounded, so that the last digits of a device's arithmetic decide no tie.
        return self._heads[name].run({"states": states, **rows._asdict()})[0].round(3)


notes_model = lru_cache(maxsize=2)(NotesModel)
