"""`gistmap train mrd`: fit the network, with checkpoints, and write a model folder."""

import io
import math
import random
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError
from gistmap.inference.cards import CARD, Card, checksum
from gistmap.language.wordpieces import WordPieces, padded
from gistmap.training import word_vectors
from gistmap.training.corpus import read_records
from gistmap.training.mrd_export import export
from gistmap.training.mrd_network import Network, Sizes
from gistmap.training.mrd_pairs import PAIRINGS, Story, match_stories

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_STEPS = 100


@dataclass(frozen=True)
class Settings:
    variant: str
    pairs: str
    embedding: int
    width: int
    hops: int
    gate: int
    dropout: float
    max_pieces: int
    epochs: int
    batch: int
    rate: float
    seed: int


def train(data: Path, out: Path, settings: Settings, command: str) -> Card:
    """Carries on from the checkpoint in `out` if there is one."""
    records = read_records(data, ("id", "paragraphs", "highlights"))
    vocabulary, vectors = word_vectors.word_vectors(settings.embedding)
    stories = match_stories(records, WordPieces(vocabulary), settings.max_pieces)
    splits = {name: [s for s in stories if s.split == name] for name in ("train", "validation", "test")}
    if not all(splits.values()):
        raise GistmapError(f"{data}: too few stories to hold some out. Give a hundred or more.")
    torch.manual_seed(settings.seed)
    network = Network(vectors, Sizes(settings.width, settings.hops, settings.gate, settings.dropout), settings.variant)
    _fit(network, splits, settings, out / CHECKPOINT)
    files = export(network) | {"vocabulary.txt": "\n".join(vocabulary).encode()}
    card = Card(
        name=settings.variant,
        task="governing",
        description="The probability that one English sentence is the parent idea of another (Wei et al., 2019).",
        data=f"{data.name}: {len(splits['train'])} stories for training, {len(splits['validation'])} for validation "
        f"and {len(splits['test'])} for testing. Pairs are labelled by TF-IDF matching, not by people.",
        licence=f"MIT. The word vectors and vocabulary derive from {word_vectors.SOURCE} (Apache-2.0).",
        command=command,
        settings=asdict(settings),
        scores={"held_out_pairs": _evaluate(network, splits["test"], settings)},
        sha256={name: checksum(content) for name, content in files.items()},
    )
    write_files({out / name: content for name, content in (files | {CARD: card.to_bytes()}).items()})
    return card


def _fit(network: Network, splits: dict[str, list[Story]], settings: Settings, checkpoint: Path) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), settings.rate)
    per_epoch = math.ceil(len(splits["train"]) / settings.batch)
    steps = per_epoch * settings.epochs
    run = asdict(settings) | {"stories": len(splits["train"])}
    done = _resume(checkpoint, run, network, optimizer)
    for step in tqdm(range(done, steps), "Training", total=steps, initial=done, disable=None):
        # All chance follows from the step, so a resumed run ends where an unbroken one would.
        epoch, place = divmod(step, per_epoch)
        if place == 0 or step == done:
            order = random.Random(f"{settings.seed} {epoch}").sample(splits["train"], len(splits["train"]))
        chance = random.Random(f"{settings.seed} step {step}")
        torch.manual_seed(chance.getrandbits(32))
        *inputs, labels = _batch(order[place * settings.batch : (place + 1) * settings.batch], settings, chance)
        optimizer.param_groups[0]["lr"] = settings.rate * (1 - step / steps)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(network.train()(*inputs), labels).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        if place + 1 == per_epoch:
            accuracy = _evaluate(network, splits["validation"], settings)["accuracy"]
            tqdm.write(f"Epoch {epoch + 1} of {settings.epochs}: validation accuracy {accuracy}", file=sys.stderr)
        if place + 1 == per_epoch or (step + 1) % CHECKPOINT_STEPS == 0:
            state = {"run": run, "done": step + 1, "network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state, file := io.BytesIO())
            write_files({checkpoint: file.getvalue()})


def _resume(checkpoint: Path, run: dict[str, Any], network: Network, optimizer: torch.optim.Optimizer) -> int:
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, weights_only=True)
    if state["run"] != run:
        raise GistmapError(f"{checkpoint}: this run had other options or data. Delete it, or choose another folder.")
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])


def _batch(stories: Sequence[Story], settings: Settings, chance: random.Random) -> tuple[Tensor, ...]:
    """Ids of the sentences in use, then each pair's governor, governed sentence and label."""
    rows: dict[tuple[int, int], int] = {}
    pairs = [
        (rows.setdefault((s, i), len(rows)), rows.setdefault((s, j), len(rows)), label)
        for s, story in enumerate(stories)
        for i, j, label in PAIRINGS[settings.pairs](story, chance)
    ]
    return torch.from_numpy(padded([stories[s].pieces[i] for s, i in rows])), *torch.tensor(pairs).T


@torch.no_grad()
def _evaluate(network: Network, stories: Sequence[Story], settings: Settings) -> dict[str, float]:
    chance = random.Random(0)
    right = positive = count = 0
    for start in range(0, len(stories), settings.batch):
        *inputs, labels = _batch(stories[start : start + settings.batch], settings, chance)
        right += int((network.eval()(*inputs).argmax(1) == labels).sum())
        positive += int(labels.sum())
        count += len(labels)
    majority = max(positive, count - positive)
    return {"pairs": count, "accuracy": round(right / count, 3), "majority_class": round(majority / count, 3)}
