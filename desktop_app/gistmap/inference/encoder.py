"""A small transformer that gives each word a vector, read in the context of the sentences around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from gistmap.inference.devices import Device, OnnxSession
from gistmap.language.wordpieces import WordPieces, padded

WINDOW = 128  # In word pieces. One long sentence may pass it.
PIECES_A_WORD = 3  # Of a longer word, the first pieces and the last are read.


@dataclass
class ContextWindow:
    """Whole lines that the encoder reads together."""

    pieces: list[int]
    ends: list[tuple[int, int]] = field(default_factory=list)  # The first and last piece of each word.


class Windowing:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._pieces = WordPieces(vocabulary)
        self._start, self._separator = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
        self._word = lru_cache(maxsize=100_000)(self._spelling)

    def __call__(self, lines: Sequence[Sequence[str]], is_heading: Sequence[bool]) -> Iterator[ContextWindow]:
        """A line is the words of a sentence or a heading. A heading starts a new window."""
        window = ContextWindow([self._start])
        for words, heading in zip(lines, is_heading, strict=True):
            spellings = [self._word(word) for word in words]
            if window.ends and (heading or len(window.pieces) + sum(map(len, spellings)) >= WINDOW):
                yield window
                window = ContextWindow([self._start])
            for pieces in spellings:
                window.ends.append((len(window.pieces), len(window.pieces) + len(pieces) - 1))
                window.pieces += pieces
            if heading or not words or words[-1] not in ".?!":
                window.pieces.append(self._separator)
        if window.ends:
            yield window

    def _spelling(self, word: str) -> list[int]:
        pieces = self._pieces.encode(word, 20)
        return pieces if len(pieces) <= PIECES_A_WORD else [*pieces[: PIECES_A_WORD - 1], pieces[-1]]


class Encoder:
    def __init__(self, graph: bytes, vocabulary: Sequence[str], device: Device) -> None:
        self._windowing = Windowing(vocabulary)
        self._session = OnnxSession(graph, device)

    def __call__(self, lines: Sequence[Sequence[str]], is_heading: Sequence[bool]) -> np.ndarray:
        """A row for each word of all the lines, of which there must be one or more."""
        rows = []
        # One window a run: 8-bit arithmetic scales by the whole batch, so a batch would let windows sway each other.
        for window in self._windowing(lines, is_heading):
            (states,) = self._session.run({"pieces": padded([window.pieces])})
            rows.append(states[0][np.array(window.ends)].mean(1))
        return np.concatenate(rows)
