"""MRD (Wei et al., 2019, section 4), and the two simpler networks that the paper compares it with.

Each network is two modules, so that a sentence is encoded once however many pairs it is in:

    encoder(ids) -> states, mask, perspectives
    scorer(perspectives of each governor, states, mask, index of each governed sentence) -> two logits a pair
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from gistmap.language.wordpieces import PADDING
from gistmap.training.layers import BiLSTM, perceptron


@dataclass(frozen=True)
class Sizes:
    width: int  # Of a BiLSTM's state, both directions together.
    hops: int
    gate: int  # Hidden units of the attention and of the gate.
    dropout: float


class Perspectives(nn.Module):
    """Multi-hop self-attention (equations 3 and 4): a few weighted means of a sentence's states."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.w1 = nn.Linear(sizes.width, sizes.gate, bias=False)
        self.w2 = nn.Linear(sizes.gate, sizes.hops, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        scores = self.w2(torch.tanh(self.w1(states))) + (mask.unsqueeze(2) - 1) * 1e4
        return scores.softmax(1).transpose(1, 2) @ states


class LastStates(nn.Module):
    """DLMG's single view of a sentence: where each direction of the BiLSTM ends."""

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        ahead, back = states.chunk(2, 2)
        is_last = mask * (mask.cumsum(1) == mask.sum(1, keepdim=True))
        return torch.cat([is_last.unsqueeze(1) @ ahead, back[:, :1]], 2)


class SentenceEncoder(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: np.ndarray, sizes: Sizes, variant: str) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)
        self.dropout = nn.Dropout(sizes.dropout)
        self.governor = BiLSTM(vectors.shape[1], sizes.width)
        self.governed = BiLSTM(vectors.shape[1], sizes.width)
        views = LastStates if variant == "dlmg" else partial(Perspectives, sizes)
        self.governor_views = views()
        self.governed_views = None if variant == "mrd" else views()

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        mask = (ids != PADDING).float()
        words = self.dropout(nn.functional.embedding(ids, self.vectors).float())
        states = self.governed(words, mask)
        if self.governed_views is not None:
            states = self.governed_views(states, mask)
        return states, mask, self.governor_views(self.governor(words, mask), mask)


class GatedRecurrence(nn.Module):
    """Equations 5 to 8: read the governed sentence once for each perspective of the governor.

    W3 is held in three parts, so that the terms of z that do not change from step to step are computed once.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.w3_word = nn.Linear(width, sizes.gate)
        self.w3_view = nn.Linear(width, sizes.gate, bias=False)
        self.w3_rest = nn.Linear(5 * width + 2, sizes.gate, bias=False)
        self.w4 = nn.Linear(sizes.gate, 1)
        self.w5 = nn.Linear(width, width, bias=False)
        self.lstm_word = nn.Linear(width, 4 * width)
        self.lstm_memory = nn.Linear(width, 4 * width, bias=False)

    def forward(self, views: Tensor, states: Tensor, mask: Tensor, governed: Tensor) -> Tensor:
        """`states` and `mask` have the word first, then the sentence."""
        from_views = self.w3_view(views)
        f, cell = torch.zeros_like(views), torch.zeros_like(views)
        for k in range(states.size(0)):
            word = states[k].unsqueeze(1)
            h, hw5 = word.index_select(0, governed), self.w5(word).index_select(0, governed)
            bilinear = [(hw5 * f).sum(2, keepdim=True), (hw5 * views).sum(2, keepdim=True)]
            z = torch.cat([f, h * f, h * views, (h - f).abs(), (h - views).abs(), bilinear[0], bilinear[1]], 2)
            hidden = self.w3_rest(z) + from_views + self.w3_word(word).index_select(0, governed)
            gate = torch.sigmoid(self.w4(torch.tanh(hidden))) * mask[k].index_select(0, governed).view(-1, 1, 1)
            lstm = self.lstm_memory(f) + self.lstm_word(word).index_select(0, governed)
            enter, keep, candidate, leave = lstm.chunk(4, 2)
            next_cell = torch.sigmoid(keep) * cell + torch.sigmoid(enter) * torch.tanh(candidate)
            f = f + gate * (torch.sigmoid(leave) * torch.tanh(next_cell) - f)
            cell = cell + gate * (next_cell - cell)
        return f


class RecurrentScorer(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.ahead = GatedRecurrence(sizes)
        self.back = GatedRecurrence(sizes)
        self.classes = nn.Linear(2 * sizes.hops * sizes.width, 2)

    def forward(self, views: Tensor, states: Tensor, mask: Tensor, governed: Tensor) -> Tensor:
        states, mask = states.transpose(0, 1), mask.transpose(0, 1)
        ahead = self.ahead(views, states, mask, governed)
        back = self.back(views, states.flip(0), mask.flip(0), governed)
        return self.classes(torch.cat([ahead, back], 2).flatten(1))


class ProductScorer(nn.Module):
    """The interaction of DLMG and MAMG (section 6.1): project each view, and multiply the two sides."""

    def __init__(self, sizes: Sizes, views: int) -> None:
        super().__init__()
        self.governor = nn.Parameter(torch.randn(views, sizes.width, sizes.width) / sizes.width**0.5)
        self.governed = nn.Parameter(torch.randn(views, sizes.width, sizes.width) / sizes.width**0.5)
        self.classes = perceptron(views * sizes.width, sizes.width, 2)

    def forward(self, views: Tensor, states: Tensor, mask: Tensor, governed: Tensor) -> Tensor:
        left = views.transpose(0, 1) @ self.governor
        right = (states.transpose(0, 1) @ self.governed).index_select(1, governed)
        return self.classes((left * right).transpose(0, 1).flatten(1))


class MrdNetwork(nn.Module):
    def __init__(self, vectors: np.ndarray, sizes: Sizes, variant: str = "mrd") -> None:
        super().__init__()
        self.encoder = SentenceEncoder(vectors, sizes, variant)
        views = 1 if variant == "dlmg" else sizes.hops
        self.scorer = RecurrentScorer(sizes) if variant == "mrd" else ProductScorer(sizes, views)

    def forward(self, ids: Tensor, governors: Tensor, governed: Tensor) -> Tensor:
        states, mask, views = self.encoder(ids)
        return self.scorer(views[governors], states, mask, governed)
