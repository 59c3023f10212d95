"""The networks of the `study` engine."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from gistmap.inference.rankers import Features
from gistmap.inference.tagging import TAGS
from gistmap.training.exporting import graph

CUE_SIZE = 12


class Standardise(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, examples: Sequence[Features], name: str) -> None:
        super().__init__()
        values = np.concatenate([example[name] for example in examples])
        self.size = values.shape[1]
        self.register_buffer("mean", torch.from_numpy(values.mean(0)))
        self.register_buffer("spread", torch.from_numpy(values.std(0) + 0.01))

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.spread).clamp(-5, 5)


class Cues(nn.Module):
    def __init__(self, examples: Sequence[Features], count: int, dropout: float) -> None:
        super().__init__()
        self.size = examples[0]["contexts"].shape[1] * CUE_SIZE
        self.table = nn.Embedding(1 + len(TAGS) + count, CUE_SIZE)
        nn.init.normal_(self.table.weight, std=0.05)
        self.dropout = nn.Dropout1d(dropout)  # Of whole words.

    def forward(self, contexts: Tensor) -> Tensor:
        return self.dropout(self.table(contexts)).flatten(1)


def _layer(inputs: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(dropout))


class RowNetwork(nn.Module):
    """A score for each row of cue words and values."""

    def __init__(self, examples: Sequence[Features], cues: int, width: int, dropout: float) -> None:
        super().__init__()
        self.cues, self.values = Cues(examples, cues, dropout), Standardise(examples, "values")
        self.hidden = _layer(self.cues.size + self.values.size, width, dropout)
        self.score = nn.Linear(width, 1)

    def forward(self, contexts: Tensor, values: Tensor) -> Tensor:
        return self.score(self.hidden(torch.cat([self.cues(contexts), self.values(values)], 1)))[:, 0]


class TermNetwork(nn.Module):
    """Whether a glossary would have each term, whether a summary would, and which mention is its definition."""

    def __init__(self, examples: Sequence[Features], cues: int, width: int, dropout: float) -> None:
        super().__init__()
        self.cues = Cues(examples, cues, dropout / 2)
        self.places, self.uses = Standardise(examples, "places"), Standardise(examples, "uses")
        # The meaning of a term is kept narrow and noisy, or the network would learn the subjects of its books.
        self.meaning = nn.Sequential(
            Standardise(examples, "vectors"), nn.Dropout(0.3), _layer(examples[0]["vectors"].shape[1], 16, 0.3)
        )
        self.mention = _layer(self.cues.size + self.places.size, width, dropout)
        self.defines = nn.Linear(width, 1)
        self.term = nn.Sequential(_layer(2 * width + self.uses.size + 16, width, dropout), nn.Linear(width, 2))

    def forward(
        self, contexts: Tensor, places: Tensor, mentions: Tensor, uses: Tensor, vectors: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        states = self.mention(torch.cat([self.cues(contexts), self.places(places)], 1))
        own = nn.functional.embedding(mentions, states)
        term = torch.cat([own.amax(1), own[:, 0], self.uses(uses), self.meaning(vectors)], 1)
        scores = self.term(term)
        return scores[:, 0], scores[:, 1], self.defines(states)[:, 0][mentions]


def tensors(features: Features) -> tuple[Tensor, ...]:
    return tuple(map(torch.from_numpy, features.values()))


def export(network: nn.Module, example: Features) -> bytes:
    outputs = ["glossary", "gist", "defining"] if isinstance(network, TermNetwork) else ["scores"]
    inputs = {name: {0: f"{name}_rows"} for name in example}
    return graph(network, tensors(example), inputs, {name: {0: "rows"} for name in outputs})
