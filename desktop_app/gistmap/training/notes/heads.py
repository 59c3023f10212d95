"""The small networks that score topics, pairs of topics, owners and facts, over the encoder's fixed vectors."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from gistmap.inference.notes import Rows
from gistmap.training.exporting import graph
from gistmap.training.fitting import Schedule, fit

NARROW, HIDDEN = 24, 96
DROPOUT_OF_VECTORS = 0.3
FREEDOM = 0.3  # The inverse of the L2 penalty on soundness, chosen by cross-validation.


@dataclass
class HeadExample:
    """The rows of one text."""

    states: np.ndarray
    rows: Rows
    labels: dict[str, Tensor]
    held_out: bool


Loss = Callable[[Tensor, dict[str, Tensor]], dict[str, Tensor]]  # The losses of an example's scores, by name.


class Head(nn.Module):
    def __init__(self, example: HeadExample, outputs: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(example.states.shape[1], NARROW)
        nn.init.normal_(self.narrow.weight, std=0.005)
        width = example.rows.values.shape[1] + NARROW * (example.rows.words.shape[1] + 1)
        self.layers = nn.Sequential(
            nn.Linear(width, HIDDEN),
            nn.GELU(),
            nn.Linear(HIDDEN, HIDDEN // 2),
            nn.GELU(),
            nn.Linear(HIDDEN // 2, outputs),
        )
        nn.init.constant_(self.layers[-1].bias, -3)  # type: ignore[arg-type]  # Most rows are wrong ones.

    def forward(self, states: Tensor, values: Tensor, words: Tensor) -> Tensor:
        vectors = functional.dropout(0.3 * self.narrow(states)[words], DROPOUT_OF_VECTORS, self.training)
        return self.layers(torch.cat([values, vectors.flatten(1), vectors[:, 0] * vectors[:, 1]], 1))

    def run(self, states: np.ndarray, rows: Rows) -> Tensor:
        used, words = np.unique(rows.words, return_inverse=True)
        tensors = states[used].astype(np.float32), rows.values.astype(np.float32), words.reshape(rows.words.shape)
        return self(*map(torch.from_numpy, tensors))

    @torch.no_grad()
    def scores(self, states: np.ndarray, rows: Rows) -> np.ndarray:
        return self.run(states, rows).numpy()


class WithSoundness(nn.Module):
    """Adds the log odds that a cut is sound to its worth. The judgements are too few for more than a linear model."""

    def __init__(self, head: Head, examples: Sequence[HeadExample]) -> None:
        super().__init__()
        values, sound = judged_rows(examples)
        self.head, self.soundness = head, nn.Linear(examples[0].rows.values.shape[1], 1)
        weights, bias = np.zeros((1, self.soundness.in_features)), np.array([3.0])
        if len(set(sound)) > 1:
            model = LogisticRegression(C=FREEDOM, max_iter=1000).fit(values, sound)
            weights, bias = model.coef_, model.intercept_
        self.soundness.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})

    def forward(self, states: Tensor, values: Tensor, words: Tensor) -> Tensor:
        return torch.cat([self.head(states, values, words), self.soundness(values)], 1)


def judged_rows(examples: Sequence[HeadExample]) -> tuple[np.ndarray, np.ndarray]:
    values = np.concatenate([example.rows.values for example in examples])
    sound = np.concatenate([example.labels["sound"] for example in examples])
    return values[sound >= 0].astype(np.float32), sound[sound >= 0]


def exported(head: nn.Module, example: HeadExample) -> bytes:
    inputs = example.states.astype(np.float32), example.rows.values.astype(np.float32), example.rows.words
    axes = {"states": {0: "words"}, "values": {0: "rows"}, "words": {0: "rows"}}
    return graph(head, tuple(map(torch.from_numpy, inputs)), axes, {"scores": {0: "rows"}})


def fit_head(
    examples: Sequence[HeadExample], outputs: int, loss: Loss, schedule: Schedule
) -> tuple[Head, dict[str, float]]:
    """The head, and its mean losses on the texts held out."""
    torch.manual_seed(schedule.seed)
    head = Head(examples[0], outputs)

    def losses(batch: Sequence[HeadExample]) -> dict[str, Tensor]:
        each = [loss(head.run(example.states, example.rows), example.labels) for example in batch]
        return {name: torch.stack([losses[name] for losses in each]).mean() for name in each[0]}

    def total(batch: Sequence[HeadExample], _: random.Random) -> Tensor:
        return torch.stack(list(losses(batch).values())).sum()

    @torch.no_grad()
    def validate() -> dict[str, float]:
        return {name: round(float(mean), 4) for name, mean in losses([e for e in examples if e.held_out]).items()}

    with TemporaryDirectory() as folder:  # A head trains in seconds, so it need not carry on from a checkpoint.
        training = [example for example in examples if not example.held_out]
        fit(head, training, total, schedule, validate=validate, checkpoint=Path(folder, "head.pt"))
    return head, validate()


def _pooled(scores: Tensor, groups: Tensor) -> Tensor:
    """The log of the sum of the odds in each group."""
    return (scores.new_zeros(int(groups.max()) + 1).index_add(0, groups, scores.clamp(-30, 30).exp()) + 1e-12).log()


def _choice_loss(scores: Tensor, groups: Tensor, right: Tensor) -> Tensor:
    """Of choosing a right row in each group that has one."""
    has_right = scores.new_zeros(int(groups.max()) + 1).index_add(0, groups, right.float()) > 0
    losses = _pooled(scores, groups) - _pooled(scores.masked_fill(~right, -30), groups)
    return losses[has_right].sum() / has_right.sum().clamp(min=1)


def _binary_loss(scores: Tensor, labels: Tensor, count: float) -> Tensor:
    return functional.binary_cross_entropy_with_logits(scores, labels.float(), reduction="sum") / count


def topic_loss(scores: Tensor, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        "topic": _binary_loss(_pooled(scores[:, 0], labels["topic"]), labels["in_map"], 25),
        "home": 0.5 * _choice_loss(scores[:, 1], labels["topic"], labels["home"]),
    }


def pair_loss(scores: Tensor, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    fellow = labels["fellow"]
    return {
        "parent": _choice_loss(scores[:, 0], labels["child"], labels["parent"]),
        "set": _binary_loss(scores[:, 1], fellow, 50),
        "sequence": _binary_loss(scores[fellow, 2], labels["ordered"][fellow], 100),
    }


def owner_loss(scores: Tensor, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    return {"owner": _choice_loss(scores[:, 0], labels["line"], labels["owner"])}


def fact_loss(scores: Tensor, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        "worth": _binary_loss(scores[:, 0], labels["worth"], 100),
        "cut": 0.3 * _choice_loss(scores[:, 0], labels["line"], labels["best"]),
    }
