"""Textbook sentences as a large spaCy pipeline reads them, for our small networks to learn from.

spaCy's trained pipelines are not on PyPI, so an install cannot depend on one.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.tokens import Span
from tqdm import tqdm

from gistmap.core.errors import GistmapError
from gistmap.language.sentences import sentence_spans
from gistmap.language.words import token_spans
from gistmap.training.corpus import read_records
from gistmap.training.fitting import Schedule

LONGEST = 60
IGNORED = -100  # The label that torch's cross entropy passes over.

T = TypeVar("T")


@dataclass(frozen=True)
class TeacherSettings(Schedule):
    teacher: str


def labelled(
    data: Path, teacher: str, component: str, sample: Callable[[list[str], list[Span | None]], T]
) -> tuple[list[T], list[T]]:
    """Samples to train on and to hold out. `sample` gets our tokens, and the teacher's tokens within each."""
    records = read_records(data, ("id", "body"))
    is_held_out = [zlib.crc32(str(record["id"]).encode()) % 20 == 0 for record in records]
    if all(is_held_out) or not any(is_held_out):
        raise GistmapError(f"{data}: too few texts to hold some out. Give a hundred or more.")
    try:
        nlp = spacy.load(teacher, enable=["tok2vec", component])
    except OSError as error:
        raise GistmapError(f"{teacher}: spaCy cannot load this pipeline. Install it, or give --teacher.") from error
    splits: tuple[list[T], list[T]] = [], []
    for record, held in zip(tqdm(records, "Labelling", disable=None), is_held_out, strict=True):
        for parsed in nlp.pipe(_paragraphs(record["body"])):
            text = parsed.text
            for start, end in sentence_spans(text):
                spans = [(start + a, start + b) for a, b in token_spans(text[start:end])][:LONGEST]
                theirs = [parsed.char_span(a, b, alignment_mode="expand") for a, b in spans]
                splits[held].append(sample([text[a:b] for a, b in spans], theirs))
    return splits


def credit(data: Path, sentences: int, teacher: str) -> str:
    return f"{data.name}: {sentences} sentences, model-labelled by spaCy's {Path(teacher).name} (MIT)."


def _paragraphs(body: dict[str, Any]) -> Iterator[str]:
    yield from (" ".join(paragraph.split()) for paragraph in body["paragraphs"])
    for child in body["children"]:
        yield from _paragraphs(child)
