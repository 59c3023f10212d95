"""TextRank (Mihalcea and Tarau, 2004), the strongest baseline without a network in doc2graph's Table 1."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gistmap.language.words import stop_words

DAMPING = 0.85


def textrank(tokens: Sequence[str], count: int) -> tuple[list[str], np.ndarray]:
    """The `count` best words, repeated if there are fewer, and how often each pair stands side by side."""
    content = [word for word in map(str.lower, tokens) if word[0].isalpha() and word not in stop_words("en")]
    numbers = {word: n for n, word in enumerate(dict.fromkeys(content or tokens))}
    links = np.zeros((len(numbers), len(numbers)), np.float32)
    for one, other in pairwise(content):
        links[numbers[one], numbers[other]] += one != other
    links += links.T
    flow = links / links.sum(0).clip(1)
    ranks = np.linalg.solve(np.eye(len(links)) - DAMPING * flow, np.ones(len(links)))
    best, words = np.resize(np.argsort(-ranks, kind="stable"), count), list(numbers)
    return [words[n] for n in best], links[np.ix_(best, best)]
