"""The lower layers of a pretrained BERT, fine-tuned to tag the words of topics and facts."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn import functional

from gistmap.core.errors import GistmapError
from gistmap.inference.encoder import ContextWindow, Windowing
from gistmap.inference.notes import WORD_LABELS
from gistmap.language.wordpieces import PADDING, padded
from gistmap.training.exporting import graph
from gistmap.training.fitting import Schedule, batched, fit
from gistmap.training.notes.references import FACT, SEQUENCE, SET, Reference

_OF_FACTS = slice(WORD_LABELS.index("kept"), None)  # These are learned only in sentences that have a fact.
LAYER_WEIGHTS = {
    "query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
    "mix": "attention.output.dense", "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense", "narrow": "output.dense", "norm": "output.LayerNorm",
}  # fmt: skip


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.mix_norm, self.norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            part(states).reshape(states.shape[0], -1, self.heads, self.size).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(attended))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class Transformer(nn.Module):
    def __init__(self, pretrained: str, layers: int) -> None:
        super().__init__()
        config = json.loads(pretrained_file(pretrained, "config.json").read_bytes())
        weights = load_file(pretrained_file(pretrained, "model.safetensors"))
        width = self.width = config["hidden_size"]
        # The table stays fixed, so that words that the maps lack keep their place among those that they have.
        self.pieces = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        self.positions = nn.Embedding.from_pretrained(
            weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = nn.LayerNorm(width, 1e-12)
        self.norm.load_state_dict({part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        self.layers = nn.ModuleList(
            Layer(width, config["intermediate_size"], config["num_attention_heads"]) for _ in range(layers)
        )
        self.layers.load_state_dict(
            {
                f"{i}.{ours}.{part}": weights[f"encoder.layer.{i}.{theirs}.{part}"]
                for i in range(layers)
                for ours, theirs in LAYER_WEIGHTS.items()
                for part in ("weight", "bias")
            }
        )

    def forward(self, pieces: Tensor) -> Tensor:
        states = self.norm(self.pieces(pieces) + self.positions(torch.arange(pieces.shape[1], device=pieces.device)))
        states = functional.dropout(states, 0.1, self.training)
        mask = (pieces == PADDING)[:, None, None] * -1e4
        for layer in self.layers:
            states = layer(states, mask)
        return states


class WordTagger(nn.Module):
    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer, self.labels = transformer, nn.Linear(transformer.width, len(WORD_LABELS))
        nn.init.zeros_(self.labels.weight)
        nn.init.constant_(self.labels.bias, -1)

    def forward(self, pieces: Tensor, ends: Tensor) -> Tensor:
        # The factor lets the new layer learn faster than the pretrained ones under one learning rate.
        return 3 * self.labels(self.transformer(pieces).flatten(0, 1)[ends].mean(1))


class _StatesAndLabels(nn.Module):
    def __init__(self, tagger: WordTagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, pieces: Tensor) -> Tensor:
        states = self.tagger.transformer(pieces)
        return torch.cat([states, 3 * self.tagger.labels(states)], 2)


def exported(tagger: WordTagger) -> bytes:
    """With its weights in 8 bits. Their range is reduced, as processors without VNNI overflow on the full one."""
    axes = {0: "windows", 1: "pieces"}
    whole = graph(_StatesAndLabels(tagger), (torch.ones(1, 5, dtype=torch.int64),), {"pieces": axes}, {"states": axes})
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "whole.onnx"), Path(folder, "small.onnx")
        source.write_bytes(whole)
        quantize_dynamic(source, target, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
        return target.read_bytes()


@dataclass
class TaggedWindow:
    window: ContextWindow
    labels: np.ndarray


def pretrained_file(pretrained: str, name: str) -> Path:
    """`pretrained` is a folder, or the name of a model on the Hugging Face hub."""
    try:
        return Path(pretrained, name) if Path(pretrained).is_dir() else Path(hf_hub_download(pretrained, name))
    except OSError as error:
        raise GistmapError(f"{pretrained}: cannot download this encoder. Connect to the internet once.") from error


def word_labels(reference: Reference) -> np.ndarray:
    starts = np.cumsum([0, *map(len, reference.lines)])
    labels = np.zeros((starts[-1], len(WORD_LABELS)), np.float32)
    column = dict(zip(WORD_LABELS, labels.T, strict=True))
    parents = {node.parent for node in reference.nodes if node.mark != FACT}
    for index, node in enumerate(reference.nodes):
        if node.line is None:
            continue
        first, kept = starts[node.line], starts[node.line] + np.array(node.kept, int)
        if node.mark == FACT:
            column["line_has_fact"][first : starts[node.line + 1]] = column["kept"][kept] = 1
            column["fact_start"][kept[0]] = column["fact_end"][kept[-1]] = 1
            for line, start, end in reference.nodes[node.parent or 0].mentions:
                if line == node.line:
                    column["owns_fact"][first + start : first + end] = 1
            continue
        column["home"][kept] = 1
        for line, start, end in node.mentions:
            words = slice(starts[line] + start, starts[line] + end)
            column["topic_start"][words.start] = column["topic_end"][words.stop - 1] = column["topic"][words] = 1
            for name, holds in (("in_set", node.mark == SET), ("in_sequence", node.mark == SEQUENCE)):
                column[name][words] = np.maximum(column[name][words], holds)
            column["has_topics"][words] = np.maximum(column["has_topics"][words], index in parents)
    return labels


def word_loss(logits: Tensor, labels: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    has_fact = labels[:, WORD_LABELS.index("line_has_fact")]
    weights = torch.ones_like(losses)
    weights[:, _OF_FACTS], weights[:, WORD_LABELS.index("line_has_fact")] = 2 * has_fact[:, None], 0.4
    return (losses * weights).sum(1).mean()


def word_scores(logits: Tensor, labels: Tensor) -> dict[str, float]:
    """The average precision of each label."""
    has_fact = labels[:, WORD_LABELS.index("line_has_fact")] > 0
    return {
        name: round(float(average_precision_score(labels[rows, i], logits[rows, i])), 3)
        for i, name in enumerate(WORD_LABELS)
        if labels[rows := has_fact if i >= _OF_FACTS.start else slice(None), i].any()
    }


def fine_tune(
    tagger: WordTagger, references: Sequence[Reference], windowing: Windowing, schedule: Schedule, checkpoint: Path
) -> None:
    training, held_out = (
        [
            example
            for reference in references
            if reference.held_out == held
            for example in _windows(reference, windowing)
        ]
        for held in (False, True)
    )

    def run(batch: Sequence[TaggedWindow]) -> tuple[Tensor, Tensor]:
        pieces = padded([example.window.pieces for example in batch])
        ends = np.concatenate([np.array(e.window.ends) + row * pieces.shape[1] for row, e in enumerate(batch)])
        labels = np.concatenate([example.labels for example in batch])
        return tagger(torch.from_numpy(pieces), torch.from_numpy(ends)), torch.from_numpy(labels)

    @torch.no_grad()
    def validate() -> dict[str, float]:
        return word_scores(*map(torch.cat, zip(*map(run, batched(held_out, _length, schedule)), strict=True)))

    def loss(batches: Sequence[Sequence[TaggedWindow]], _: random.Random) -> Tensor:
        return word_loss(*run(batches[0]))

    batches = batched(training, _length, schedule)
    one_a_step = Schedule(schedule.epochs, 1, schedule.rate, schedule.seed, device=schedule.device)
    fit(tagger, batches, loss, one_a_step, validate=validate, checkpoint=checkpoint)


def _windows(reference: Reference, windowing: Windowing) -> Iterator[TaggedWindow]:
    labels, done = word_labels(reference), 0
    for window in windowing(reference.lines, reference.is_heading):
        yield TaggedWindow(window, labels[done : (done := done + len(window.ends))])


def _length(example: TaggedWindow) -> int:
    return len(example.window.pieces)
