"""Which word of an English sentence depends on which, from a small network that reads the tagger's output."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gistmap.inference.cards import read_model, shipped_folder
from gistmap.inference.devices import Device, OnnxSession
from gistmap.inference.tagging import Tagged, batches_by_length

# The roles of spaCy's English pipelines. The first stands for any other.
ROLES = (
    "dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass cc ccomp compound conj csubj dative det dobj "
    "expl mark neg nmod npadvmod nsubj nsubjpass nummod oprd pcomp pobj poss preconj predet prep prt punct quantmod "
    "relcl xcomp"
).split()


def inputs_of(sentences: Sequence[Tagged]) -> dict[str, np.ndarray]:
    """Tags count from 1 here, as 0 is padding."""
    shape = len(sentences), max(len(sentence.tags) for sentence in sentences)
    tags, vectors = np.zeros(shape, np.int64), np.zeros((*shape, sentences[0].vectors.shape[1]), np.float32)
    for row, sentence in enumerate(sentences):
        tags[row, : len(sentence.tags)], vectors[row, : len(sentence.tags)] = sentence.tags + 1, sentence.vectors
    return {"tags": tags, "vectors": vectors}


class Parser:
    def __init__(self, device: Device) -> None:
        self._session = OnnxSession(read_model(shipped_folder("parser"), "parsing")[1]["parser.onnx"], device)

    def __call__(self, sentences: Sequence[Tagged]) -> list[tuple[list[int], list[str], list[float]]]:
        """For each token of each sentence: its head (a root heads itself), its role, and how sure both are."""
        found = {}
        for rows in batches_by_length([len(sentence.tags) for sentence in sentences]):
            outputs = self._session.run(inputs_of([sentences[i] for i in rows]))
            for i, *columns in zip(rows, *outputs, strict=True):
                heads, roles, sureness = (column[: len(sentences[i].tags)].tolist() for column in columns)
                found[i] = heads, [ROLES[role] for role in roles], sureness
        return [found[i] for i in range(len(sentences))]


parser = lru_cache(maxsize=2)(Parser)
