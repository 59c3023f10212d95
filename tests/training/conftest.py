import numpy as np
import pytest

from gistmap.inference.cards import shipped_folder


@pytest.fixture(autouse=True)
def small_vectors(monkeypatch):
    """Random word vectors, so that no test downloads anything."""
    from gistmap.training import word_vectors

    vocabulary = (shipped_folder("mrd") / "vocabulary.txt").read_text(encoding="utf-8").split("\n")

    def made_up(size):
        return vocabulary, np.random.default_rng(0).normal(size=(len(vocabulary), size)).astype(np.float16)

    monkeypatch.setattr(word_vectors, "word_vectors", made_up)
