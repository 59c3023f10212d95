"""`gistmap train notes`: the encoder first, and then each head on the scores of those before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from gistmap.core.errors import GistmapError
from gistmap.engines.notes.features import scoring
from gistmap.engines.notes.features.candidates import candidate_topics
from gistmap.engines.notes.features.fact_features import candidate_facts, fact_rows, owner_rows
from gistmap.engines.notes.features.lines import read_lines, stretches
from gistmap.engines.notes.features.topic_features import mention_rows, pair_rows
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.models import Models
from gistmap.inference import devices
from gistmap.inference.cards import Card
from gistmap.inference.encoder import Encoder, Windowing
from gistmap.inference.notes import word_labels
from gistmap.training.corpus import read_records
from gistmap.training.exporting import ModelKind, write_model
from gistmap.training.fitting import Schedule
from gistmap.training.notes import encoder, examples, heads
from gistmap.training.notes.examples import MappedText
from gistmap.training.notes.references import Reference, read_references

JUDGED = Path(__file__).with_name("judged_facts.jsonl")


@dataclass(frozen=True)
class NotesSettings(Schedule):
    texts: str
    hold_out: str
    encoder: str
    layers: int
    head_epochs: int


def train(data: Path, out: Path, settings: NotesSettings, command: str) -> Card:
    references = read_references(data, [data.with_name(name) for name in settings.texts.split(",")], settings.hold_out)
    if len({reference.held_out for reference in references}) < 2:
        raise GistmapError(f"{data}: no maps to hold out, or none to train on. Give another --hold-out.")
    torch.manual_seed(settings.seed)
    vocabulary = encoder.pretrained_file(settings.encoder, "vocab.txt").read_text("utf-8").split("\n")[:-1]
    tagger = encoder.WordTagger(encoder.Transformer(settings.encoder, settings.layers))
    encoder.fine_tune(tagger, references, Windowing(vocabulary), settings, out / "checkpoint.pt")
    graph = encoder.exported(tagger)
    # The heads learn from the 8-bit encoder, since that is what they will read.
    texts = read_texts(references, Encoder(graph, vocabulary, devices.choose("cpu")))
    judged = {(r["id"], r["fact"]): r["sound"] for r in read_records(JUDGED, ("id", "fact", "sound"))}
    graphs, losses = fit_heads(texts, judged, Schedule(settings.head_epochs, 4, 0.004, settings.seed))
    held_out = [text for text in texts if text.reference.held_out]
    logits = np.concatenate([np.column_stack(list(word_labels(text.states).values())) for text in held_out])
    labels = np.concatenate([encoder.word_labels(text.reference)[: len(text.states)] for text in held_out])
    kind = ModelKind(
        "notes",
        "notes",
        "An encoder of English words in context, with heads for topics, parents, sets and facts.",
        f"MIT. The encoder and vocabulary derive from {Path(settings.encoder).name} (Apache-2.0).",
    )
    credit = (
        f"{data.name}: {len(texts) - len(held_out)} model-labelled maps of OpenStax's textbooks (CC BY 4.0) and "
        f"Wikipedia articles (GFDL), and {len(judged)} model-labelled judgements of facts cut from those texts."
    )
    precision = encoder.word_scores(torch.from_numpy(logits).float(), torch.from_numpy(labels))
    scores = {"held_out": {"maps": len(held_out), "average_precision": precision, "losses": losses}}
    card = kind.card(command, settings, credit, scores)
    return write_model(out, card, {"encoder.onnx": graph, "vocabulary.txt": "\n".join(vocabulary).encode(), **graphs})


def read_texts(references: Sequence[Reference], encode: Encoder) -> list[MappedText]:
    models, texts = Models(devices.choose("cpu")), []
    for reference in tqdm(references, "Reading", disable=None):
        document = reference.document
        lines = read_lines(document, next(stretches(document)), models.tagger, models.parser)
        states = encode([line.parse.tokens for line in lines], [line.is_heading for line in lines])
        texts.append(MappedText(reference, lines, states.astype(np.float16), analyse(document, models).glossary))
    return texts


def fit_heads(
    texts: Sequence[MappedText], judged: Mapping[tuple[str, str], bool], schedule: Schedule
) -> tuple[dict[str, bytes], dict[str, float]]:
    graphs, losses = {}, {}

    def fitted(name: str, found: Sequence[heads.HeadExample], outputs: int, loss: heads.Loss) -> heads.Head:
        found = [example for example in found if len(example.rows.words)]
        head, held_out = heads.fit_head(found, outputs, loss, schedule)
        graphs[f"{name}.onnx"] = heads.exported(head, found[0])
        losses.update(held_out)
        return head

    mentions = []
    for text in texts:
        states = text.states.astype(np.float32)
        text.topics, text.nodes = candidate_topics(text.lines, word_labels(states), text.glossary), {}
        examples.match_topics(text)
        mentions.append(examples.topic_example(text, mention_rows(text.lines, states, text.topics, text.glossary)))
    head = fitted("topics", mentions, 2, heads.topic_loss)

    pairs, owners = [], []
    for text, example in zip(texts, mentions, strict=True):
        states = text.states.astype(np.float32)
        text.topics = scoring.likeliest_topics(text.lines, text.topics, head.scores(states, example.rows))
        pairs.append(examples.pair_example(text, pair_rows(text.lines, states, text.topics)))
        owners.append(owner_rows(text.lines, states, text.topics))
    fitted("pairs", pairs, 3, heads.pair_loss)
    found = [examples.owner_example(text, *own) for text, own in zip(texts, owners, strict=True)]
    head = fitted("owners", found, 1, heads.owner_loss)

    cuts = []
    for text, (places, rows) in zip(texts, owners, strict=True):
        states = text.states.astype(np.float32)
        if facts := candidate_facts(text.lines, text.topics, scoring.owners_of(places, head.scores(states, rows))):
            cuts.append(examples.fact_example(text, facts, fact_rows(text.lines, states, text.topics, facts), judged))
    head = fitted("facts", cuts, 1, heads.fact_loss)
    graphs["facts.onnx"] = heads.exported(heads.WithSoundness(head, cuts), cuts[0])
    return graphs, losses
