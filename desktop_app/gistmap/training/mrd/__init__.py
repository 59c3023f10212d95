"""`gistmap train mrd`: fit the network and write a model folder."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from gistmap.core.errors import GistmapError
from gistmap.inference.cards import Card
from gistmap.language.wordpieces import WordPieces, padded
from gistmap.training import word_vectors
from gistmap.training.corpus import read_records
from gistmap.training.exporting import ModelKind, write_model
from gistmap.training.fitting import CHECKPOINT, Schedule, fit
from gistmap.training.mrd.graphs import export
from gistmap.training.mrd.network import MrdNetwork, Sizes
from gistmap.training.mrd.pairs import PAIRINGS, Story, match_stories

DESCRIPTION = "The probability that one English sentence is the parent idea of another (Wei et al., 2019)."


@dataclass(frozen=True)
class MrdSettings(Schedule):
    variant: str
    pairs: str
    embedding: int
    width: int
    hops: int
    gate: int
    dropout: float
    max_pieces: int
    story_pairs: int
    warm_up: int


def train(data: Path, out: Path, settings: MrdSettings, command: str) -> Card:
    records = read_records(data, ("id", "paragraphs", "highlights"))
    vocabulary, vectors = word_vectors.word_vectors(settings.embedding)
    stories = match_stories(records, WordPieces(vocabulary), settings.max_pieces)
    splits = {name: [s for s in stories if s.split == name] for name in ("train", "validation", "test")}
    if not all(splits.values()):
        raise GistmapError(f"{data}: too few stories to hold some out. Give a hundred or more.")
    torch.manual_seed(settings.seed)
    sizes = Sizes(settings.width, settings.hops, settings.gate, settings.dropout)
    network = MrdNetwork(vectors, sizes, settings.variant)
    if settings.warm_up:
        # The gated loop costs far more for each pair than a product does, so the encoders learn on that first.
        cheap = MrdNetwork(vectors, sizes, "mamg") if settings.variant == "mrd" else network
        _fit(cheap, splits, replace(settings, epochs=settings.warm_up, story_pairs=1000), out / f"warm-up-{CHECKPOINT}")
        network.encoder.load_state_dict(cheap.encoder.state_dict(), strict=False)
    _fit(network, splits, settings, out / CHECKPOINT)
    counts = "{} stories for training, {} for validation and {} for testing".format(*map(len, splits.values()))
    credit = f"{data.name}: {counts}. Pairs are labelled by TF-IDF matching, not by people."
    kind = ModelKind(settings.variant, "governing", DESCRIPTION, word_vectors.LICENCE)
    card = kind.card(command, settings, credit, {"held_out_pairs": _evaluate(network, splits["test"], settings)})
    return write_model(out, card, export(network) | {"vocabulary.txt": "\n".join(vocabulary).encode()})


def _fit(network: MrdNetwork, splits: dict[str, list[Story]], settings: MrdSettings, checkpoint: Path) -> None:
    def loss(batch: Sequence[Story], chance: random.Random) -> Tensor:
        *inputs, labels = _batch(batch, settings, chance)
        return torch.nn.functional.cross_entropy(network(*inputs), labels)

    validate = partial(_evaluate, network, splits["validation"], settings)
    fit(network, splits["train"], loss, settings, validate=validate, checkpoint=checkpoint)


def _batch(stories: Sequence[Story], settings: MrdSettings, chance: random.Random) -> tuple[Tensor, ...]:
    """Ids of the sentences in use, then each pair's governor, governed sentence and label."""
    rows: dict[tuple[int, int], int] = {}
    offered = [PAIRINGS[settings.pairs](story, chance) for story in stories]
    pairs = [
        (rows.setdefault((s, i), len(rows)), rows.setdefault((s, j), len(rows)), label)
        for s, choice in enumerate(offered)
        for i, j, label in chance.sample(choice, min(len(choice), settings.story_pairs))
    ]
    return torch.from_numpy(padded([stories[s].pieces[i] for s, i in rows])), *torch.tensor(pairs).T


@torch.no_grad()
def _evaluate(network: MrdNetwork, stories: Sequence[Story], settings: MrdSettings) -> dict[str, float]:
    chance, size = random.Random(0), settings.batch
    batches = (_batch(stories[i : i + size], settings, chance) for i in range(0, len(stories), size))
    scored = [(network(*inputs).softmax(1)[:, 1], labels) for *inputs, labels in batches]
    found, labels = (torch.cat(parts).numpy() for parts in zip(*scored, strict=True))
    return {
        "pairs": len(labels),
        "accuracy": round(float(((found > 0.5) == labels).mean()), 3),
        "majority_class": round(float(max(labels.mean(), 1 - labels.mean())), 3),
        "auc": round(float(roc_auc_score(labels, found)), 3),
    }
