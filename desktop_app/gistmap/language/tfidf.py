"""TF-IDF vectors of a document's own passages."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from gistmap.language.words import words


def content_keys(text: str, language: str) -> list[str]:
    return [word.key for word in words(text, language) if word.content]


def tfidf(passages: Sequence[Iterable[str]]) -> sparse.csr_array:
    """A row for each passage, of length one unless it has no words. scikit-learn's takes two seconds to import."""
    columns: dict[str, int] = {}
    cells = [(row, columns.setdefault(key, len(columns))) for row, keys in enumerate(passages) for key in keys]
    places = tuple(np.array(cells, dtype=int).reshape(-1, 2).T)
    counts = sparse.csr_array((np.ones(len(cells)), places), shape=(len(passages), max(1, len(columns))))
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    counts.data = (1 + np.log(counts.data)) * (1 + np.log((1 + len(passages)) / (1 + holding)))[counts.indices]
    counts.data /= np.repeat(np.sqrt((counts * counts).sum(axis=1)), np.diff(counts.indptr))
    return counts
