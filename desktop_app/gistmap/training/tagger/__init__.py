"""`gistmap train tagger`: a small part-of-speech tagger that learns from spaCy's large one."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from spacy.tokens import Span
from torch import Tensor, nn

from gistmap.inference.cards import Card
from gistmap.inference.tagging import SHAPES, TAGS, TokenFeatures
from gistmap.language.wordpieces import PADDING
from gistmap.training import teacher, word_vectors
from gistmap.training.exporting import ModelKind, graph, write_model
from gistmap.training.fitting import CHECKPOINT, fit
from gistmap.training.layers import BiLSTM, perceptron
from gistmap.training.teacher import IGNORED, TeacherSettings

KIND = ModelKind("tagger", "tagging", "Parts of speech and word vectors for English tokens.", word_vectors.LICENCE)
EMBEDDING = 96
WIDTH = 128
FRAGMENTS = 0.3
_MERGED = {"NNPS": "NNP", "JJS": "JJR", "VBP": "VB", "RBR": "RB", "RBS": "RB", "RP": "RB", "PDT": "DT", "EX": "PRP"}

Sample = tuple[list[str], list[int]]


class TaggerNetwork(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)
        self.shapes = nn.Embedding(SHAPES, 8)
        self.words = nn.Sequential(nn.Linear(2 * vectors.shape[1] + 8, WIDTH), nn.ReLU())
        self.context = BiLSTM(WIDTH, WIDTH)
        self.tags = perceptron(2 * WIDTH, WIDTH, len(TAGS))

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        pieces = nn.functional.embedding(tokens[:, :, :3], self.vectors).float()
        meaning = pieces.mean(2)
        words = self.words(torch.cat([meaning, pieces[:, :, 2], self.shapes(tokens[:, :, 3])], 2))
        context = self.context(words, (tokens[:, :, 0] != PADDING).float())
        return self.tags(torch.cat([words, context], 2)), meaning


def train(data: Path, out: Path, settings: TeacherSettings, command: str) -> Card:
    training, held_out = teacher.labelled(data, settings.teacher, "tagger", _sample)
    vocabulary, vectors = word_vectors.word_vectors(EMBEDDING)
    features = TokenFeatures(vocabulary)
    torch.manual_seed(settings.seed)
    network = TaggerNetwork(vectors)

    def predict(batch: Sequence[Sample]) -> tuple[Tensor, Tensor]:
        logits, _ = network(torch.from_numpy(features.batch([tokens for tokens, _ in batch])))
        tags = nn.utils.rnn.pad_sequence([torch.tensor(tags) for _, tags in batch], True, IGNORED)
        return logits[tags != IGNORED], tags[tags != IGNORED]

    def loss(batch: Sequence[Sample], chance: random.Random) -> Tensor:
        varied = [_fragment(sample, chance) if chance.random() < FRAGMENTS else sample for sample in batch]
        return nn.functional.cross_entropy(*predict(varied))

    @torch.no_grad()
    def evaluate() -> dict[str, float]:
        parts = [predict(held_out[i : i + 256]) for i in range(0, len(held_out), 256)]
        right = torch.cat([logits.argmax(1) == tags for logits, tags in parts])
        return {"tokens": len(right), "agreement_with_teacher": round(right.float().mean().item(), 3)}

    fit(network, training, loss, settings, validate=evaluate, checkpoint=out / CHECKPOINT)
    card = KIND.card(command, settings, teacher.credit(data, len(training), settings.teacher), {"held_out": evaluate()})
    return write_model(out, card, {"tagger.onnx": export(network), "vocabulary.txt": "\n".join(vocabulary).encode()})


def export(network: TaggerNetwork) -> bytes:
    axes = {0: "sentence", 1: "token"}
    return graph(network, (torch.ones(2, 3, 4, dtype=torch.long),), {"tokens": axes}, {"logits": axes, "vectors": axes})


def _fragment(sample: Sample, chance: random.Random) -> Sample:
    """A sentence fragment, which slides have and textbooks lack: "Check the backups", "Stored for years"."""
    tokens, tags = sample
    names = [TAGS[tag] for tag in tags]
    opens = [("VB", "TO"), ("VB", "MD"), ("VBN", "VBZ"), ("JJ", "DT"), ("NN", "DT"), ("NNS", "IN"), ("JJ", "IN")]
    starts = [i for i in range(1, len(names)) if (names[i], names[i - 1]) in opens]
    verbs = [i for i in starts if names[i] == "VB"]
    if not starts:
        return sample
    start = chance.choice(verbs if verbs and chance.random() < 0.7 else starts)
    end = next((i for i in range(start, len(names)) if names[i] == "PUNCT"), len(names)) + (chance.random() < 0.3)
    return [tokens[start][0].upper() + tokens[start][1:], *tokens[start + 1 : end]], tags[start:end]


def _sample(tokens: list[str], theirs: list[Span | None]) -> Sample:
    return tokens, [_tag(span) if span else 0 for span in theirs]


def _tag(tokens: Span) -> int:
    """One of our tokens may be several of spaCy's: "sense-data" takes the tag of its end, "Ohm's" of its start."""
    token = tokens[-1] if "-" in tokens.text else tokens[0]
    tag = "PUNCT" if token.is_punct else "WH" if token.tag_.startswith("W") else _MERGED.get(token.tag_, token.tag_)
    return TAGS.index(tag) if tag in TAGS else 0
