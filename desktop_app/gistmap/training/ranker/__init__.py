"""`gistmap train ranker`: key terms, key sentences and topic breaks, from what the authors of textbooks chose."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

import gistmap.training.ranker.examples as labelling
from gistmap.core.errors import GistmapError
from gistmap.engines.study.features.chunks import Chunk
from gistmap.engines.study.features.sentence_features import sentence_features
from gistmap.engines.study.features.term_features import term_features
from gistmap.inference import devices, tagging
from gistmap.inference.cards import Card
from gistmap.training.corpus import read_records
from gistmap.training.exporting import ModelKind, write_model
from gistmap.training.fitting import CHECKPOINT, Schedule, fit
from gistmap.training.ranker.examples import RankerExample
from gistmap.training.ranker.networks import RowNetwork, TermNetwork, export, tensors

KIND = ModelKind("ranker", "ranking", "Scores English terms, sentences and topic breaks for the study engine.")


@dataclass(frozen=True)
class RankerSettings(Schedule):
    width: int
    dropout: float
    hold_out: str
    news: str
    stories: int


@dataclass(frozen=True)
class Task:
    network: type[RowNetwork | TermNetwork]
    loss: Callable[[Any, RankerExample], Tensor]
    measure: str
    score: Callable[[Any, RankerExample], Tensor]
    dropout: float = 1  # A multiple of --dropout.


def train(data: Path, out: Path, settings: RankerSettings, command: str) -> Card:
    records = read_records(data, ("book", "body", "key_terms", "definitions", "marked_terms", "summary"))
    books = {record["book"] for record in records}
    if settings.hold_out not in books or len(books) < 2:
        raise GistmapError(f"{data}: --hold-out must name one of its books, and not the only one.")
    stories = []
    if settings.news:
        stories = read_records(data.parent / settings.news, ("paragraphs", "highlights"))[: settings.stories]
    tagger = tagging.tagger(devices.choose("cpu"))
    every = tqdm([*records, *map(labelling.as_section, stories)], "Tagging", disable=None)
    sections = [(record, chunk) for record in every for chunk in labelling.tagged(record["body"], tagger)]
    cues = labelling.cue_words([chunk for _, chunk in sections])
    files, scores = {"cues.txt": "\n".join(cues).encode()}, {}

    def learn(name: str, examples: list[RankerExample]) -> nn.Module:
        task = TASKS[name]
        network, scores[task.measure] = _fitted(task, examples, len(cues), settings, out / f"{name}-{CHECKPOINT}")
        files[f"{name}.onnx"] = export(network, examples[0].features)
        return network

    terms, sentences, breaks = [], [], []
    for record, chunk in sections:
        features = term_features(chunk, cues, tagger.rarity)
        labels = labelling.term_labels(record, chunk, features, tagger)
        terms.append(RankerExample(features, labels, held_out=record["book"] == settings.hold_out))
    network = learn("terms", [e for e in terms if e.labels["glossary"].max() == 1 or not e.held_out])
    for (record, chunk), example in zip(sections, terms, strict=True):
        if record["book"]:
            of_salience, of_breaks = sentence_features(chunk, cues, *_terms_found(network, chunk, example))
            sentences.append(RankerExample(of_salience, labelling.sentence_labels(record, chunk), example.held_out))
            breaks.append(RankerExample(of_breaks, labelling.break_labels(chunk), example.held_out))
    learn("sentences", [example for example in sentences if example.labels["overlap"].any()])
    learn("breaks", [example for example in breaks if example.labels["starts"].any()])
    taught = ", ".join(sorted(books - {settings.hold_out}))
    sources = f"{data.name}: {taught}, with their authors' glossaries, summaries and headings."
    if stories:
        sources += f" {settings.news}: {len(stories)} stories, with their editors' highlights."
    card = KIND.card(command, settings, sources, {f"held_out: {settings.hold_out}": scores})
    return write_model(out, card, files)


def _fitted(
    task: Task, examples: list[RankerExample], cues: int, settings: RankerSettings, checkpoint: Path
) -> tuple[nn.Module, float]:
    training, held_out = ([example for example in examples if example.held_out == held] for held in (False, True))
    if not training or not held_out:
        raise GistmapError(
            "The books need glossaries, summaries and subheadings, the held-out one too. Check the data."
        )
    torch.manual_seed(settings.seed)
    dropout = min(0.9, task.dropout * settings.dropout)
    network = task.network([example.features for example in training], cues, settings.width, dropout)

    def loss(batch: Sequence[RankerExample], chance: random.Random) -> Tensor:
        return torch.stack([task.loss(network(*tensors(example.features)), example) for example in batch]).mean()

    @torch.no_grad()
    def evaluate() -> float:
        return round(mean(float(task.score(network(*tensors(e.features)), e)) for e in held_out), 3)

    fit(network, training, loss, settings, validate=evaluate, checkpoint=checkpoint)
    return network, evaluate()


@torch.no_grad()
def _terms_found(network: nn.Module, chunk: Chunk, example: RankerExample) -> tuple[np.ndarray, np.ndarray]:
    """Each term's chance to be in a glossary, and the sentence that defines it."""
    glossary, _, defining = network(*tensors(example.features))
    turns = zip(chunk.mentions.values(), defining.argmax(1).tolist(), strict=True)
    return glossary.sigmoid().numpy(), np.array([mentions[turn].sentence for mentions, turn in turns])


def _term_loss(output: tuple[Tensor, Tensor, Tensor], example: RankerExample) -> Tensor:
    glossary, gist, defining = output
    listed, summed_up = example.labels["glossary"], example.labels["gist"]
    defining = defining.masked_fill(torch.from_numpy(np.diff(example.features["mentions"], prepend=-1) == 0), -1e4)
    of_definitions = nn.functional.cross_entropy(defining, example.labels["defining"], ignore_index=-1, reduction="sum")
    # A text with no glossary, or with no summary, adds nothing to that loss.
    of_glossary = (
        (log_loss(glossary, listed, reduction="sum") + of_definitions / 2) / (5 + listed.sum()) * (listed.max() == 1)
    )
    return of_glossary + log_loss(gist, summed_up, reduction="sum") / (10 + 2 * summed_up.sum()) * summed_up.max()


def _term_score(output: tuple[Tensor, Tensor, Tensor], example: RankerExample) -> Tensor:
    listed = example.labels["glossary"] == 1
    return listed[output[0].argsort(descending=True)[:20]].sum() / listed.sum()


def _sentence_loss(scores: Tensor, example: RankerExample) -> Tensor:
    overlap = example.labels["overlap"]
    wanted = (overlap - overlap.mean()) / (overlap.std(correction=0) + 0.01)
    return (scores - scores.mean() - wanted).square().mean() + 0.1 * scores.mean().square()


def _sentence_score(scores: Tensor, example: RankerExample) -> Tensor:
    overlap = example.labels["overlap"]
    return overlap[scores.argsort(descending=True)[:10]].sum() / overlap.sort(descending=True).values[:10].sum()


def _break_loss(scores: Tensor, example: RankerExample) -> Tensor:
    return log_loss(scores[example.labels["rows"]], example.labels["starts"])


def _break_score(scores: Tensor, example: RankerExample) -> Tensor:
    starts = example.labels["starts"] > 0
    return starts[scores[example.labels["rows"]].argsort(descending=True)[: int(starts.sum())]].float().mean()


TASKS = {
    "terms": Task(TermNetwork, _term_loss, "glossary_terms_in_the_best_20", _term_score),
    "sentences": Task(
        RowNetwork, _sentence_loss, "summary_overlap_of_the_best_10_over_the_most_possible", _sentence_score
    ),
    # Topic breaks have the fewest examples to learn from, and so the most dropout.
    "breaks": Task(RowNetwork, _break_loss, "headings_among_as_many_best_breaks", _break_score, dropout=2),
}
