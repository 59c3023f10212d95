"""`gistmap train doc2graph`: learn concepts and links from nothing but the subject of each text."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gistmap.inference.cards import Card
from gistmap.inference.tagging import Spelling
from gistmap.training import word_vectors
from gistmap.training.doc2graph_network import Classifier, Generator
from gistmap.training.exporting import graph, write_model
from gistmap.training.fitting import CHECKPOINT, Schedule, fit
from gistmap.training.subjects import Window, read_subjects
from gistmap.training.textrank import textrank

EMBEDDING = 96


@dataclass(frozen=True)
class Settings(Schedule):
    variant: str
    width: int
    concepts: int
    window: int
    dropout: float
    coverage: float


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]
    subjects: Tensor


def train(data: Path, out: Path, settings: Settings, command: str) -> Card:
    splits = read_subjects(data, settings.window)
    subjects = sorted({window.subject for windows in splits.values() for window in windows})
    vocabulary, vectors = word_vectors.word_vectors(EMBEDDING)
    spelling = Spelling(vocabulary)
    batches = {name: _batches(windows, subjects, spelling, settings) for name, windows in splits.items()}
    torch.manual_seed(settings.seed)
    generator = Generator(vectors, settings.width, settings.concepts, settings.dropout)
    network = Classifier(generator, settings.variant, settings.width, len(subjects))

    def loss(one: Sequence[Batch], chance: random.Random) -> Tensor:
        logits, repetition = network(*one[0].inputs)
        return nn.functional.cross_entropy(logits, one[0].subjects) + settings.coverage * repetition

    def validate() -> object:
        return _evaluate(network, batches["dev"])

    schedule = replace(settings, batch=1)  # Each example is a batch already.
    fit(network, batches["train"], loss, schedule, validate=validate, checkpoint=out / CHECKPOINT, best_by="accuracy")
    is_whole = settings.variant == "doc2graph"
    card = Card(
        name=settings.variant,
        task="graphing" if is_whole else "comparison",
        description="The concepts of an English text and the strengths of their links (Yang et al., 2020)."
        if is_whole
        else "A rival of doc2graph, trained only for its scores.",
        data=f"{data.name}: {len(splits['train'])} windows of text on {len(subjects)} subjects.",
        licence=word_vectors.LICENCE,
        command=command,
        settings=asdict(settings),
        scores={name: _evaluate(network, batches[name]) for name in batches},
    )
    files = {"doc2graph.onnx": export(generator), "vocabulary.txt": "\n".join(vocabulary).encode()} if is_whole else {}
    return write_model(out, card, files)


def export(generator: Generator) -> bytes:
    outputs = {"attention": {0: "window", 2: "token"}, "links": {0: "window"}}
    return graph(generator, (torch.ones(2, 3, 4, dtype=torch.long),), {"tokens": {0: "window", 1: "token"}}, outputs)


def _batches(windows: list[Window], subjects: list[str], spelling: Spelling, settings: Settings) -> list[Batch]:
    """Windows of like length go together, which saves the work of padding."""
    windows = sorted(random.Random(settings.seed).sample(windows, len(windows)), key=lambda w: len(w.tokens) // 20)
    batches = []
    for start in range(0, len(windows), settings.batch):
        texts, labels = zip(*windows[start : start + settings.batch], strict=True)
        if settings.variant == "textrank":
            words, links = zip(*(textrank(tokens, settings.concepts) for tokens in texts), strict=True)
            inputs = [spelling.batch(words), np.stack(links)]
        else:
            inputs = [spelling.batch(texts)]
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
