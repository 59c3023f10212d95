"""`gistmap train parser`: a small biaffine dependency parser (Dozat and Manning, 2017) that learns from spaCy's."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from spacy.tokens import Span
from torch import Tensor, nn

from gistmap.inference import devices
from gistmap.inference.cards import Card
from gistmap.inference.parsing import ROLES, inputs_of
from gistmap.inference.tagging import TAGS, tagger
from gistmap.training import teacher
from gistmap.training.exporting import ModelKind, graph, write_model
from gistmap.training.fitting import CHECKPOINT, batched, fit
from gistmap.training.layers import BiLSTM, perceptron
from gistmap.training.teacher import IGNORED, TeacherSettings

KIND = ModelKind("parser", "parsing", "The head and the role of each token of an English sentence.")
WIDTH, ARC = 224, 96
REACH = 20  # Heads further off than this share one bias.

Sample = tuple[list[str], list[tuple[int, int]]]  # The tokens, and the head and role of each.


class ParserNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.tags = nn.Embedding(len(TAGS) + 1, 32)
        self.layers = nn.ModuleList([BiLSTM(features + 32, WIDTH), BiLSTM(WIDTH, WIDTH)])
        self.dropout = nn.Dropout(0.1)
        self.sides = nn.Sequential(nn.Linear(WIDTH, 4 * ARC), nn.LeakyReLU(0.1))
        self.bilinear = nn.Linear(ARC, ARC)
        self.distances = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.roles = perceptron(2 * ARC, ARC, len(ROLES))

    def _logits(self, tags: Tensor, vectors: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The logits of each token's head, and of its role under `heads` or else under the likeliest."""
        mask, states = (tags > 0).float(), torch.cat([vectors, self.tags(tags)], 2)
        for layer in self.layers:
            states = layer(self.dropout(states), mask)
        below, above, role_below, role_above = self.sides(states).split(ARC, 2)
        places = torch.ones_like(tags[0]).cumsum(0)
        arcs = self.bilinear(below) @ above.transpose(1, 2) + (mask.unsqueeze(1) - 1) * 1e4
        arcs = arcs + self.distances[(places.unsqueeze(0) - places.unsqueeze(1)).clamp(-REACH, REACH) + REACH]
        chosen = (arcs.argmax(2) if heads is None else heads.clamp(min=0)).unsqueeze(2).expand_as(role_above)
        return arcs, self.roles(torch.cat([role_below, role_above.gather(1, chosen)], 2))

    def forward(self, tags: Tensor, vectors: Tensor, heads: Tensor | None = None) -> tuple[Tensor, ...]:
        """The likeliest head and role of each token, and how sure both are. Given the true `heads`, the logits."""
        if heads is not None:
            return self._logits(tags, vectors, heads)
        arcs, roles = (logits.softmax(2).max(2) for logits in self._logits(tags, vectors))
        return arcs.indices, roles.indices, arcs.values * roles.values


def train(data: Path, out: Path, settings: TeacherSettings, command: str) -> Card:
    training, held_out = teacher.labelled(data, settings.teacher, "parser", _sample)
    batches, checks = _batches(training, settings), _batches(held_out, settings)
    torch.manual_seed(settings.seed)
    network = ParserNetwork(batches[0][1].shape[2])

    def loss(one: Sequence[tuple[Tensor, ...]], chance: random.Random) -> Tensor:
        tags, vectors, heads, roles = one[0]
        of_heads, of_roles = (logits.transpose(1, 2) for logits in network(tags, vectors, heads))
        return nn.functional.cross_entropy(of_heads, heads) + nn.functional.cross_entropy(of_roles, roles)

    @torch.no_grad()
    def evaluate() -> dict[str, float]:
        marks = []
        for tags, vectors, heads, roles in checks:
            found = network(tags, vectors)
            scored = (heads != IGNORED) & (roles != ROLES.index("punct"))
            marks.append(torch.stack([found[0] == heads, (found[0] == heads) & (found[1] == roles)], 2)[scored])
        right = torch.cat(marks).float()
        same_head, same_role = (round(share, 3) for share in right.mean(0).tolist())
        return {"words": len(right), "teachers_head": same_head, "teachers_head_and_role": same_role}

    fit(network, batches, loss, replace(settings, batch=1), validate=evaluate, checkpoint=out / CHECKPOINT)
    card = KIND.card(command, settings, teacher.credit(data, len(training), settings.teacher), {"held_out": evaluate()})
    return write_model(out, card, {"parser.onnx": export(network, batches[0][1].shape[2])})


def export(network: ParserNetwork, features: int) -> bytes:
    axes, example = {0: "sentence", 1: "token"}, (torch.ones(2, 3, dtype=torch.long), torch.zeros(2, 3, features))
    return graph(network, example, {"tags": axes, "vectors": axes}, dict.fromkeys(("heads", "roles", "sureness"), axes))


def _sample(tokens: list[str], theirs: list[Span | None]) -> Sample:
    ours = {token.i: index for index, span in enumerate(theirs) for token in span or ()}
    arcs = []
    for span in theirs:
        head = ours.get(span.root.head.i) if span else None
        if span and head is not None:
            arcs.append((head, ROLES.index(span.root.dep_) if span.root.dep_ in ROLES else 0))
        else:
            arcs.append((IGNORED, IGNORED))
    return tokens, arcs


def _batches(samples: list[Sample], settings: TeacherSettings) -> list[tuple[Tensor, ...]]:
    """Tags, vectors, heads and roles."""
    usable = [sample for sample in samples if any(head != IGNORED for head, _ in sample[1])]
    batches = []
    for batch in batched(usable, lambda sample: len(sample[0]) // 4, settings):
        tokens, arcs = zip(*batch, strict=True)
        inputs = inputs_of(tagger(devices.choose("cpu"))(tokens)).values()
        targets = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in arcs], True, IGNORED)
        batches.append((*map(torch.from_numpy, inputs), *targets.unbind(2)))
    return batches
