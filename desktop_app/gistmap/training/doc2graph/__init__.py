"""`gistmap train doc2graph`: learn concepts and links from nothing but the subject of each text."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gistmap.inference.cards import Card
from gistmap.inference.tagging import TokenFeatures
from gistmap.training import word_vectors
from gistmap.training.doc2graph.network import Classifier, Generator
from gistmap.training.doc2graph.subjects import Excerpt, read_subjects
from gistmap.training.doc2graph.textrank import textrank
from gistmap.training.exporting import ModelKind, graph, write_model
from gistmap.training.fitting import CHECKPOINT, Schedule, batched, fit

DESCRIPTION = "The concepts of an English text and the strengths of their links (Yang et al., 2020)."
EMBEDDING = 96


@dataclass(frozen=True)
class Doc2GraphSettings(Schedule):
    variant: str
    width: int
    concepts: int
    window: int
    dropout: float
    coverage: float


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]
    subjects: Tensor


def train(data: Path, out: Path, settings: Doc2GraphSettings, command: str) -> Card:
    splits = read_subjects(data, settings.window)
    subjects = sorted({window.subject for windows in splits.values() for window in windows})
    vocabulary, vectors = word_vectors.word_vectors(EMBEDDING)
    features = TokenFeatures(vocabulary)
    batches = {name: _batches(windows, subjects, features, settings) for name, windows in splits.items()}
    torch.manual_seed(settings.seed)
    generator = Generator(vectors, settings.width, settings.concepts, settings.dropout)
    network = Classifier(generator, settings.variant, settings.width, len(subjects))

    def loss(one: Sequence[Batch], chance: random.Random) -> Tensor:
        logits, repetition = network(*one[0].inputs)
        return nn.functional.cross_entropy(logits, one[0].subjects) + settings.coverage * repetition

    validate = partial(_evaluate, network, batches["dev"])
    schedule = replace(settings, batch=1)  # Each example is a batch already.
    fit(network, batches["train"], loss, schedule, validate=validate, checkpoint=out / CHECKPOINT, best_by="accuracy")
    task, description, files = "comparison", "A rival of doc2graph, trained only for its scores.", {}
    if settings.variant == "doc2graph":
        task, description = "graphing", DESCRIPTION
        files = {"doc2graph.onnx": export(generator), "vocabulary.txt": "\n".join(vocabulary).encode()}
    kind = ModelKind(settings.variant, task, description, word_vectors.LICENCE)
    credit = f"{data.name}: {len(splits['train'])} windows of text on {len(subjects)} subjects."
    scores = {name: _evaluate(network, batches[name]) for name in batches}
    return write_model(out, kind.card(command, settings, credit, scores), files)


def export(generator: Generator) -> bytes:
    outputs = {"attention": {0: "window", 2: "token"}, "links": {0: "window"}}
    return graph(generator, (torch.ones(2, 3, 4, dtype=torch.long),), {"tokens": {0: "window", 1: "token"}}, outputs)


def _batches(
    windows: list[Excerpt], subjects: list[str], features: TokenFeatures, settings: Doc2GraphSettings
) -> list[Batch]:
    batches = []
    for batch in batched(windows, lambda window: len(window.tokens) // 20, settings):
        texts, labels = zip(*batch, strict=True)
        if settings.variant == "textrank":
            words, links = zip(*(textrank(tokens, settings.concepts) for tokens in texts), strict=True)
            inputs = [features.batch(words), np.stack(links)]
        else:
            inputs = [features.batch(texts)]
        batches.append(Batch(tuple(map(torch.from_numpy, inputs)), torch.tensor(list(map(subjects.index, labels)))))
    return batches


@torch.no_grad()
def _evaluate(network: Classifier, batches: Sequence[Batch]) -> dict[str, float]:
    logits = torch.cat([network(*batch.inputs)[0] for batch in batches])
    subjects = torch.cat([batch.subjects for batch in batches])
    return {
        "texts": len(subjects),
        "accuracy": round((logits.argmax(1) == subjects).float().mean().item(), 3),
        "loss": round(nn.functional.cross_entropy(logits, subjects).item(), 3),
    }
