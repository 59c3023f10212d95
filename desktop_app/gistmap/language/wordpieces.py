"""Text as the ids of a WordPiece vocabulary, which is what the networks read."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

PADDING = 0
_WORDS = re.compile(r"[^\W_]+|\S")
_LONGEST_WORD = 40
PLAIN_PUNCTUATION = str.maketrans("“”‘’", "\"\"''")
# "LONDON (Agency) -- " marks the first sentence of a news story, and so would tell a network its position.
DATELINE = re.compile(r"^[\w ,.']{0,50}\([\w .]{2,30}\) ?(?:--|—) ?")


class WordPieces:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {piece: i for i, piece in enumerate(vocabulary)}
        self._unknown = self._ids["[UNK]"]
        self._word = lru_cache(maxsize=100_000)(self._split)

    def encode(self, sentence: str, limit: int) -> list[int]:
        """Between one and `limit` ids."""
        words = _WORDS.findall(DATELINE.sub("", sentence).translate(PLAIN_PUNCTUATION).lower())
        return [piece for word in words[:limit] for piece in self._word(word)][:limit] or [self._unknown]

    def _split(self, word: str) -> tuple[int, ...]:
        rest = "".join(c for c in unicodedata.normalize("NFD", word[:_LONGEST_WORD]) if not unicodedata.combining(c))
        pieces: list[int] = []
        while rest:
            prefix = "##" if pieces else ""
            end = next((end for end in range(len(rest), 0, -1) if prefix + rest[:end] in self._ids), 0)
            if not end:
                return (self._unknown,)
            pieces.append(self._ids[prefix + rest[:end]])
            rest = rest[end:]
        return tuple(pieces)


def padded(sentences: Sequence[Sequence[int]]) -> np.ndarray:
    batch = np.full((len(sentences), max(map(len, sentences))), PADDING, dtype=np.int64)
    for row, ids in zip(batch, sentences, strict=True):
        row[: len(ids)] = ids
    return batch
