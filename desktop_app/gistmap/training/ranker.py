"""`gistmap train ranker`: key terms, key sentences and topic breaks, from what the authors of textbooks chose."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from tqdm import tqdm

from gistmap.core.errors import GistmapError
from gistmap.core.progress import silent
from gistmap.engines.study.passage import Passage, key_of, passages_of, tag
from gistmap.engines.study.sentence_features import break_features, sentence_features
from gistmap.engines.study.term_features import cue_word, first_mentions, term_features
from gistmap.inference import devices
from gistmap.inference.cards import Card
from gistmap.inference.rankers import Features
from gistmap.inference.tagging import tagger
from gistmap.language.tfidf import content_keys
from gistmap.readers.assembly import assemble, titled
from gistmap.readers.passages import Extract
from gistmap.readers.passages import Passage as Block
from gistmap.training.corpus import read_records
from gistmap.training.exporting import write_model
from gistmap.training.fitting import CHECKPOINT, Schedule, fit
from gistmap.training.ranker_networks import RowNetwork, TermNetwork, export, tensors

CUES = 400
MARKED_ONLY = 0.3  # The label of a term that its author set in bold and left out of the glossary.

Record = dict[str, Any]


@dataclass(frozen=True)
class Settings(Schedule):
    width: int
    dropout: float
    hold_out: str


@dataclass
class Example:
    features: Features
    wanted: Tensor
    held_out: bool
    chosen: Tensor | None = None  # For terms, the mention that defines each or -1. For breaks, the rows that count.


def train(data: Path, out: Path, settings: Settings, command: str) -> Card:
    records = read_records(data, ("book", "body", "key_terms", "definitions", "marked_terms", "summary"))
    if len({record["book"] == settings.hold_out for record in records}) < 2:
        raise GistmapError(f"{data}: --hold-out must name one of its books, and not the only one.")
    tags = tagger(devices.choose("cpu"))
    sections = [(r, tag(p, tags)) for r in tqdm(records, "Tagging", disable=None) for p in _passages(r)]
    sections = [(record, passage) for record, passage in sections if passage.mentions]
    cues = common_words([passage for _, passage in sections])
    held = [record["book"] == settings.hold_out for record, _ in sections]
    files, scores = {"cues.txt": "\n".join(cues).encode()}, {}

    def learn(name: str, kind: type[RowNetwork | TermNetwork], examples: list[Example], loss: Any, score: Any) -> Any:
        training = [example for example in examples if not example.held_out]
        torch.manual_seed(settings.seed)
        dropout = settings.dropout * (2 if name == "breaks" else 1)  # It has the fewest examples to learn from.
        network = kind([example.features for example in training], len(cues), settings.width, dropout)

        def batch_loss(batch: Sequence[Example], chance: random.Random) -> Tensor:
            return torch.stack([loss(network(*tensors(example.features)), example) for example in batch]).mean()

        @torch.no_grad()
        def evaluate() -> float:
            return round(mean(score(network(*tensors(e.features)), e) for e in examples if e.held_out), 3)

        fit(network, training, batch_loss, settings, validate=evaluate, checkpoint=out / f"{name}-{CHECKPOINT}")
        files[f"{name}.onnx"], scores[_SCORES[name]] = export(network, training[0].features), evaluate()
        return network

    terms = [
        _term_example(r, p, term_features(p, cues, tags.rarity), h) for (r, p), h in zip(sections, held, strict=True)
    ]
    network = learn("terms", TermNetwork, [e for e in terms if e.wanted.max() == 1], _term_loss, _term_score)
    sentences, breaks = [], []
    for (record, passage), example in zip(sections, terms, strict=True):
        found = _terms_found(network, passage, example)
        if record["summary"]:
            wanted = _summary_overlap(record, passage)
            sentences.append(Example(sentence_features(passage, cues, *found), wanted, example.held_out))
        breaks.append(_break_example(passage, break_features(passage, cues, *found), example.held_out))
    learn("sentences", RowNetwork, sentences, _sentence_loss, _sentence_score)
    learn("breaks", RowNetwork, [e for e in breaks if e.wanted.sum()], _break_loss, _break_score)
    books = ", ".join(sorted({record["book"] for record in records} - {settings.hold_out}))
    card = Card(
        name="ranker",
        task="ranking",
        description="Scores English terms, sentences and topic breaks for the study engine.",
        data=f"{data.name}: {held.count(False)} sections of {books}. "
        "The glossaries, summaries and headings are those of the books' authors.",
        licence="MIT",
        command=command,
        settings=asdict(settings),
        scores={f"held_out: {settings.hold_out}": scores},
    )
    return write_model(out, card, files)


def common_words(passages: Sequence[Passage], count: int = CUES) -> list[str]:
    """Words of grammar and of explaining. A noun would tie the networks to a subject, so few are let in."""
    used: Counter[str] = Counter()
    for passage in passages:
        pairs = (
            pair
            for tokens, letters in zip(passage.tokens, passage.letters, strict=True)
            for pair in zip(tokens, letters, strict=True)
        )
        used.update(
            {cue_word(token) for token, letter in pairs if letter not in "NP" or token in ("term", "type", "process")}
        )
    return sorted(used, key=lambda word: (-used[word], word))[:count]


def _passages(record: Record) -> Iterator[Passage]:
    def blocks(body: Record, level: int) -> Iterator[Block]:
        yield from map(Block, body["paragraphs"])
        for child in body["children"]:
            yield Block(child["title"], level)
            yield from blocks(child, level + 1)

    extract = titled(Extract(list(blocks(record["body"], 1)), record["body"]["title"]))
    return passages_of(replace(assemble(extract, "", silent), language="en")) if extract.passages else iter(())


def _term_example(record: Record, passage: Passage, features: Features, held_out: bool) -> Example:
    def key(term: str) -> str:
        return key_of(re.sub(r"\(.*?\)", "", term))

    labels = dict.fromkeys(map(key, record["marked_terms"]), MARKED_ONLY) | dict.fromkeys(
        map(key, record["key_terms"]), 1.0
    )
    definitions = {key(term): set(content_keys(text, "en")) for term, text in record["definitions"].items()}
    mentions = first_mentions(passage)
    chosen = []
    for term, rows in zip(passage.mentions, features["mentions"], strict=True):
        words = definitions.get(term, set()) - set(content_keys(term, "en")) if term in definitions else set()
        shared = [len(words.intersection(passage.keys[mentions[row].sentence])) for row in rows] if words else [0]
        chosen.append(shared.index(max(shared)) if max(shared) > 1 else -1)
    return Example(
        features, torch.tensor([labels.get(term, 0.0) for term in passage.mentions]), held_out, torch.tensor(chosen)
    )


def _term_loss(output: tuple[Tensor, Tensor], example: Example) -> Tensor:
    terms, definitions = output
    repeats = torch.from_numpy(np.diff(example.features["mentions"], prepend=-1) == 0)
    assert example.chosen is not None
    homes = nn.functional.cross_entropy(
        definitions.masked_fill(repeats, -1e4), example.chosen, ignore_index=-1, reduction="sum"
    )
    return (cross_entropy(terms, example.wanted, reduction="sum") + 0.5 * homes) / (5 + example.wanted.sum())


def _term_score(output: tuple[Tensor, Tensor], example: Example) -> float:
    wanted = example.wanted == 1
    return float(wanted[output[0].argsort(descending=True)[:20]].sum() / wanted.sum())


@torch.no_grad()
def _terms_found(network: nn.Module, passage: Passage, example: Example) -> tuple[np.ndarray, np.ndarray]:
    """Each term's chance, and the sentence that defines it."""
    scores, definitions = network(*tensors(example.features))
    turns = definitions.argmax(1).tolist()
    return scores.sigmoid().numpy(), np.array(
        [m[i].sentence for m, i in zip(passage.mentions.values(), turns, strict=True)]
    )


def _summary_overlap(record: Record, passage: Passage) -> Tensor:
    """A sentence is wanted as far as the summary repeats its pairs of words, and its words."""
    summary = key_of(" ".join(record["summary"])).split()
    words, pairs = set(summary), set(pairwise(summary))
    wanted = []
    for text in passage.texts:
        own = key_of(text).split()
        wanted.append((2 * len(pairs.intersection(pairwise(own))) + len(words.intersection(own))) / (3 * len(own) + 12))
    return torch.tensor(wanted)


def _sentence_loss(scores: Tensor, example: Example) -> Tensor:
    wanted = (example.wanted - example.wanted.mean()) / (example.wanted.std(correction=0) + 0.01)
    return (scores - scores.mean() - wanted).square().mean() + 0.1 * scores.mean().square()


def _sentence_score(scores: Tensor, example: Example) -> float:
    best = example.wanted.sort(descending=True).values[:10].sum()
    return float(example.wanted[scores.argsort(descending=True)[:10]].sum() / (best + 1e-9))


def _break_example(passage: Passage, features: Features, held_out: bool) -> Example:
    """A paragraph that the author put under a new heading starts a topic, and less surely so under a subheading."""
    wanted = [
        1 / p.heading.level if i and p.heading and not p.in_section else 0.0 for i, p in enumerate(passage.placed)
    ]
    counted = [i > 0 and placed.in_paragraph == 0 for i, placed in enumerate(passage.placed)]
    return Example(features, torch.tensor(wanted), held_out, torch.tensor(counted))


def _break_loss(scores: Tensor, example: Example) -> Tensor:
    return cross_entropy(scores[example.chosen], example.wanted[example.chosen])


def _break_score(scores: Tensor, example: Example) -> float:
    wanted = example.wanted[example.chosen] > 0
    return float(wanted[scores[example.chosen].argsort(descending=True)[: int(wanted.sum())]].float().mean())


_SCORES = {
    "terms": "glossary_terms_in_the_best_20",
    "sentences": "summary_overlap_of_the_best_10_over_the_most_possible",
    "breaks": "headings_among_as_many_best_breaks",
}
