"""What the rankers learn from: an author's glossary, summary and headings, as labels on a chunk."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import torch
from torch import Tensor

from gistmap.engines.study.features.chunks import Chunk, chunks_of, key_of, tag
from gistmap.engines.study.features.term_features import cue_word, first_mentions, is_complete
from gistmap.inference.rankers import Features
from gistmap.inference.tagging import Tagger
from gistmap.language.tfidf import content_keys
from gistmap.training.corpus import document_of

CUES = 400
MARKED_ONLY = 0.3  # The label of a term that its author set in bold and left out of the glossary.

Record = dict[str, Any]


@dataclass
class RankerExample:
    features: Features
    labels: dict[str, Tensor]
    held_out: bool


def as_section(story: Record) -> Record:
    """A news story has a summary, its highlights, and no glossary."""
    body = {"title": "", "paragraphs": story["paragraphs"], "children": []}
    glossary: Record = {"key_terms": [], "marked_terms": [], "definitions": {}}
    return {"book": None, "body": body, "summary": story["highlights"], **glossary}


def tagged(body: Record, tagger: Tagger) -> list[Chunk]:
    found = chunks_of(document_of(body)) if body["paragraphs"] or body["children"] else ()
    return [chunk for chunk in found if tag(chunk, tagger).mentions]


def cue_words(chunks: Sequence[Chunk]) -> list[str]:
    """The commonest words that are not nouns. A noun would tie the networks to a subject, so few are let in."""
    used: Counter[str] = Counter()
    for chunk in chunks:
        pairs = zip(chain(*chunk.tokens), "".join(chunk.letters), strict=True)
        used.update({cue_word(t) for t, letter in pairs if letter not in "NP" or t in ("term", "type", "process")})
    return sorted(used, key=lambda word: (-used[word], word))[:CUES]


def term_labels(record: Record, chunk: Chunk, features: Features, tagger: Tagger) -> dict[str, Tensor]:
    """Whether each term is in the glossary, and whole in the summary, and which mention defines it (or -1)."""
    listed = {_key(term): MARKED_ONLY for term in record["marked_terms"]} | {_key(t): 1.0 for t in record["key_terms"]}
    summary = tagged({"title": "", "paragraphs": record["summary"], "children": []}, tagger)
    summed_up = {key for p in summary for key, ms in p.mentions.items() if any(all(is_complete(p, m)) for m in ms)}
    definitions = {_key(term): set(content_keys(text, "en")) for term, text in record["definitions"].items()}
    mentions = first_mentions(chunk)
    defining = []
    for term, rows in zip(chunk.mentions, features["mentions"], strict=True):
        words = definitions[term] - set(content_keys(term, "en")) if term in definitions else set()
        shared = [len(words.intersection(chunk.keys[mentions[row].sentence])) for row in rows] if words else [0]
        defining.append(shared.index(max(shared)) if max(shared) > 1 else -1)
    return {
        "glossary": torch.tensor([listed.get(term, 0.0) for term in chunk.mentions]),
        "gist": torch.tensor([float(term in summed_up) for term in chunk.mentions]),
        "defining": torch.tensor(defining),
    }


def _key(term: str) -> str:
    return key_of(re.sub(r"\(.*?\)", "", term))


def sentence_labels(record: Record, chunk: Chunk) -> dict[str, Tensor]:
    """A sentence's label is the share of its bigrams and words that the summary repeats."""
    summary = key_of(" ".join(record["summary"])).split()
    words, pairs = set(summary), set(pairwise(summary))
    overlaps = [
        (2 * len(pairs.intersection(pairwise(own))) + len(words.intersection(own))) / (3 * len(own) + 12)
        for own in (key_of(text).split() for text in chunk.texts)
    ]
    return {"overlap": torch.tensor(overlaps)}


def break_labels(chunk: Chunk) -> dict[str, Tensor]:
    """A paragraph that the author put under a new heading starts a topic, and less surely so under a subheading."""
    rows = [i for i, placed in enumerate(chunk.placed) if i and not placed.in_paragraph]
    starts = [1 / p.heading.level if p.heading and not p.in_section else 0.0 for p in (chunk.placed[i] for i in rows)]
    return {"rows": torch.tensor(rows, dtype=torch.long), "starts": torch.tensor(starts)}
