"""The network of Yang et al. (2020), section 2.2, and the rivals of its Table 1."""

import numpy as np
import torch
from torch import Tensor, nn

from gistmap.language.wordpieces import PADDING
from gistmap.training.layers import BiLSTM, perceptron

_MASKED = -1e4


class TokenEncoder(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: np.ndarray, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)
        self.dropout = nn.Dropout(dropout)
        self.context = BiLSTM(vectors.shape[1], width)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(nn.functional.embedding(tokens[:, :, :3], self.vectors).float().mean(2))

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The state of each token, which tokens are there, and the text's mean state `h`."""
        mask = (tokens[:, :, 0] != PADDING).float()
        states = self.context(self.embed(tokens), mask) * mask.unsqueeze(2)
        return states, mask, states.sum(1) / mask.sum(1, keepdim=True)


class Pointer(nn.Module):
    """Equation 1, with the coverage of Tu et al. (2016) as a further input."""

    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.concepts = concepts
        self.decoder = nn.LSTMCell(width, width)
        self.of_token, self.of_state = nn.Linear(width, width, bias=False), nn.Linear(width, width)
        self.of_coverage = nn.Parameter(torch.zeros(width))
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        """For each concept, its attention over the tokens and its context vector."""
        keys, coverage, absent = self.of_token(states), torch.zeros_like(mask), (1 - mask) * _MASKED
        context, memory = text, (torch.zeros_like(text), torch.zeros_like(text))
        attentions, contexts = [], []
        for _ in range(self.concepts):
            memory = self.decoder(context, memory)
            hidden = keys + self.of_state(memory[0]).unsqueeze(1)
            hidden = torch.addcmul(hidden, coverage.unsqueeze(2), self.of_coverage)
            attention = (self.score(hidden.tanh()).squeeze(2) + absent).softmax(1)
            context, coverage = (attention.unsqueeze(1) @ states).squeeze(1), coverage + attention
            attentions.append(attention)
            contexts.append(context)
        return torch.stack(attentions, 1), torch.stack(contexts, 1)


def repetition(attention: Tensor) -> Tensor:
    """The coverage penalty: the share of attention that falls where earlier concepts have looked."""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(2).mean()


class Linker(nn.Module):
    """Equation 2."""

    spread: Tensor

    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.concepts = concepts
        rows, columns = torch.triu_indices(concepts, concepts, 1)
        self.strengths = perceptron(width, width, len(rows))
        spread = torch.zeros(len(rows), concepts, concepts)  # Puts each strength on both sides of the diagonal.
        spread[range(len(rows)), rows, columns] = spread[range(len(rows)), columns, rows] = 1
        self.register_buffer("spread", spread.flatten(1), persistent=False)

    def forward(self, text: Tensor) -> Tensor:
        return (self.strengths(text).sigmoid() @ self.spread).reshape(-1, self.concepts, self.concepts)


class GraphEncoder(nn.Module):
    """Equation 3 twice, and the mean of the nodes."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(features, width, bias=False), nn.Linear(width, width, bias=False)])

    def forward(self, nodes: Tensor, links: Tensor) -> Tensor:
        looped = links + torch.eye(links.shape[1], device=links.device)
        scale = looped.sum(2).rsqrt()
        normalised = scale.unsqueeze(2) * looped * scale.unsqueeze(1)
        for layer in self.layers:
            nodes = (normalised @ layer(nodes)).relu()
        return nodes.mean(1)


class Generator(nn.Module):
    """From a text to its graph. This part ships; the classifier serves only to train it."""

    def __init__(self, vectors: np.ndarray, width: int, concepts: int, dropout: float) -> None:
        super().__init__()
        self.encoder = TokenEncoder(vectors, width, dropout)
        self.pointer = Pointer(width, concepts)
        self.linker = Linker(width, concepts)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        states, mask, text = self.encoder(tokens)
        return self.pointer(states, mask, text)[0], self.linker(text)


class Classifier(nn.Module):
    def __init__(self, generator: Generator, variant: str, width: int, classes: int) -> None:
        super().__init__()
        self.generator, self.variant = generator, variant
        self.graph = GraphEncoder(generator.encoder.vectors.shape[1] if variant == "textrank" else width, width)
        self.classes = perceptron(width, width, classes)

    def forward(self, tokens: Tensor, links: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The logits and the coverage penalty. TextRank gives its words as `tokens`, and their `links`."""
        generator, penalty = self.generator, torch.zeros(())
        if links is not None:
            return self.classes(self.graph(generator.encoder.embed(tokens), links)), penalty
        states, mask, text = generator.encoder(tokens)
        if self.variant == "base":
            return self.classes(text), penalty
        if self.variant == "link-only":
            nodes = torch.randn(len(text), generator.linker.concepts, text.shape[1], device=text.device)
        else:
            attention, nodes = generator.pointer(states, mask, text)
            penalty = repetition(attention)
        summary = nodes.mean(1) if self.variant == "concept-only" else self.graph(nodes, generator.linker(text))
        return self.classes(summary), penalty
