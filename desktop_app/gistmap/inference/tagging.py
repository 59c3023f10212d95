"""Parts of speech and word vectors for English, from one small network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gistmap.inference.cards import read_model, shipped_folder
from gistmap.inference.devices import Device, OnnxSession
from gistmap.language.wordpieces import WordPieces

# The Penn Treebank's tags, less those that make no difference to where a phrase ends.
TAGS = "X NN NNS NNP JJ JJR VB VBD VBG VBN VBZ MD RB IN DT PRP PRP$ CC CD TO WH PUNCT".split()
SHAPES = 6
FIRST_WORD = 1990  # Before it, the vocabulary has single characters.
SENTENCES_A_BATCH = 64


@dataclass(frozen=True)
class Tagged:
    tags: np.ndarray  # An index into TAGS for each token.
    vectors: np.ndarray  # A row for each token.


class TokenFeatures:
    """What the network sees of a token: its first, middle and last word piece, and its shape."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._pieces = WordPieces(vocabulary)
        self.token = lru_cache(maxsize=100_000)(self._token)

    def batch(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        batch = np.zeros((len(sentences), max(map(len, sentences)), 4), np.int64)
        for row, tokens in zip(batch, sentences, strict=True):
            row[: len(tokens)] = [self.token(token) for token in tokens]
        return batch

    def rarity(self, token: str) -> float:
        """About the log of the token's rank. The vocabulary lists words by frequency, and splits rarer ones."""
        first, middle, last, _ = self.token(token)
        if first == last:
            return math.log(max(1, first - FIRST_WORD))
        return 11 if middle == first else 12  # Two pieces or more: both rarer than the last whole word.

    def _token(self, token: str) -> tuple[int, int, int, int]:
        ids = self._pieces.encode(token, 20)
        tests = (token.islower(), token.istitle(), token.isupper(), token[0].isdigit(), token[0].isalpha(), True)
        return ids[0], ids[(len(ids) - 1) // 2], ids[-1], tests.index(True)


def batches_by_length(lengths: Sequence[int]) -> list[list[int]]:
    """The indices of sentences. Like lengths go together, which saves the work of padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + SENTENCES_A_BATCH] for start in range(0, len(order), SENTENCES_A_BATCH)]


class Tagger:
    def __init__(self, device: Device) -> None:
        _, files = read_model(shipped_folder("tagger"), "tagging")
        self._features = TokenFeatures(files["vocabulary.txt"].decode().split("\n"))
        self.rarity = self._features.rarity
        self._session = OnnxSession(files["tagger.onnx"], device)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]:
        """Each sentence is one token or more."""
        found = {}
        for rows in batches_by_length([len(tokens) for tokens in sentences]):
            logits, vectors = self._session.run({"tokens": self._features.batch([sentences[i] for i in rows])})
            for i, tags, table in zip(rows, logits.argmax(2), vectors, strict=True):
                found[i] = Tagged(tags[: len(sentences[i])], table[: len(sentences[i])])
        return [found[i] for i in range(len(sentences))]


tagger = lru_cache(maxsize=2)(Tagger)
