"""What the networks see of a sentence: how much it matters, and whether a topic starts with it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gistmap.engines.study.features.chunks import Chunk, unit
from gistmap.engines.study.features.term_features import cue_ids
from gistmap.inference.rankers import Features
from gistmap.inference.tagging import TAGS
from gistmap.language.tfidf import content_keys

REPORTING = re.compile(r"\b(?:said|says|told|according to)\b")
_SIGNS = [
    REPORTING,
    *map(
        re.compile,
        (
            r"\b(?:[Ff]or (?:example|instance)|such as|e\.g\.)",
            r"\b(?:called|known as|termed|refers? to|defined)\b",
            r"\b(?:[Yy]our?|[Ww]e|[Ll]et|I)\b",
            r"\b(?:Figure|Table|chapter|section|earlier|later|below|above)\b",
            r"\b(?:is|are) (?:an?|the)\b",
            r"[\"“”]",
            r"\(",
            r"\?",
            r"[=×]",
        ),
    ),
]
_WINDOWS = (1, 3, 6, 12, 25)


def sentence_features(
    chunk: Chunk, cues: Sequence[str], terms: np.ndarray, homes: np.ndarray
) -> tuple[Features, Features]:
    """For salience, and for topic breaks.

    `terms` is the chance that each candidate is a key term, and `homes` the sentence that defines it.
    """
    openings = np.array([[*ids, 0, 0][:3] + ids[-1:] for ids in cue_ids(chunk, cues)], np.int64)
    contexts = np.hstack([openings, np.roll(openings[:, ::3], 1, 0)])
    wording, novelty = np.array(list(map(_wording, chunk.texts, chunk.tags))).T, _recurrence(chunk)
    salience = [*_standing_out(chunk, terms, homes), *wording, *novelty, *_setting(chunk)]
    # Breaks know nothing of headings, which they stand in for.
    lengths = np.log([[len(p.paragraph.sentences), len(p.sentence.text)] for p in chunk.placed])
    breaks = [*_cohesion(chunk), *wording, *lengths.T, *np.roll(lengths, 1, 0).T, *novelty, *np.roll(novelty, -1, 1)]
    breaks += _turnover(chunk, terms, homes)
    return _rows(contexts, salience), _rows(contexts, breaks)


def _standing_out(chunk: Chunk, terms: np.ndarray, homes: np.ndarray) -> list[np.ndarray]:
    size, cosines = len(chunk.placed), chunk.cosines
    lengths = np.array([len(tokens) for tokens in chunk.tokens])
    named = np.zeros((2, size))
    for chance, mentions in zip(terms.tolist(), chunk.mentions.values(), strict=True):
        for index in {mention.sentence for mention in mentions}:
            named[:, index] = named[0, index] + chance, max(named[1, index], chance)
    sections = np.cumsum([placed.in_section == 0 for placed in chunk.placed])
    together = sections[:, None] == sections
    central, earlier = cosines.mean(1), np.tril(cosines, -1)
    return [
        np.arange(size) / size,
        np.log1p(np.arange(size)),
        np.log1p(np.arange(size))[::-1],
        np.full(size, np.log(size)),
        np.log(lengths),
        np.log(together.sum(1)),
        central / (central.mean() + 1e-9),
        central.argsort(kind="stable").argsort() / size,
        (cosines * together).sum(1) / together.sum(1),
        earlier.max(1),
        np.triu(cosines, 1).max(1),
        np.triu(cosines, 1).sum(1) - earlier.sum(1),
        np.r_[0, cosines.diagonal(1)],
        np.r_[cosines.diagonal(1), 0],
        (chunk.meanings @ chunk.meanings.T).clip(0).mean(1),
        *named,
        named[0] / lengths,
        np.bincount(homes, terms, size),
    ]


def _cohesion(chunk: Chunk) -> list[np.ndarray]:
    """How alike the text is on either side of each sentence."""
    size = len(chunk.placed)
    columns = [np.log1p(np.arange(size)), np.log1p(np.arange(size))[::-1], np.full(size, np.log(size))]
    for cosines in (chunk.cosines, chunk.meanings @ chunk.meanings.T):
        sums = np.pad(cosines.cumsum(0).cumsum(1), (1, 0))
        here = np.arange(size)
        for window in _WINDOWS:
            before, after = (np.maximum(0, here - window), here), (here, np.minimum(size, here + window))
            within = np.sqrt(np.abs(_block(sums, before, before) * _block(sums, after, after))) + 1e-6
            across = _block(sums, before, after) / within
            columns += [across, across - across.mean()]
            for first in ((here, here + 1), (np.maximum(0, here - 1), here)):  # Which way it and the one before lean.
                columns += [_block(sums, first, side) / window for side in (before, after)]
    return columns


def _turnover(chunk: Chunk, terms: np.ndarray, homes: np.ndarray) -> list[np.ndarray]:
    """Around each sentence: the terms that come, go or start a burst of use, and those that run on across it."""
    size = len(chunk.placed)
    first, last, bursts, bridges = np.zeros((4, size))
    for chance, mentions in zip(terms.tolist(), chunk.mentions.values(), strict=True):
        uses = sorted({mention.sentence for mention in mentions})
        first[uses[0]] += chance
        last[uses[-1]] += chance
        for turn, (before, use) in enumerate(pairwise([-99, *uses]) if len(uses) > 1 else ()):
            if use - before <= 6:
                bridges[before + 1 : use + 1] += len(uses) ** -0.5
            elif use - before > 8:
                bursts[use] += np.log(bisect_right(uses, use + 15) - turn) * chance**0.25
    nearby = np.convolve(np.pad(bridges, 4, "edge"), np.full(9, 1 / 9), "valid")
    events = [
        np.roll(row, shift) for row in (first, last, bursts, np.bincount(homes, terms, size)) for shift in range(-2, 3)
    ]
    return [*events, bridges, bridges - bridges.mean(), bridges / (nearby + 0.1)]


def _rows(contexts: np.ndarray, columns: Sequence[np.ndarray]) -> Features:
    return {"contexts": contexts, "values": np.array(columns, np.float32).T.copy()}


def _block(sums: np.ndarray, rows: tuple[np.ndarray, np.ndarray], columns: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    (top, bottom), (left, right) = rows, columns
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def _wording(text: str, tags: np.ndarray) -> list[float]:
    return [*(np.bincount(tags, minlength=len(TAGS)) / len(tags)), *(bool(sign.search(text)) for sign in _SIGNS)]


def _recurrence(chunk: Chunk) -> np.ndarray:
    """How common a sentence's words and pairs of words are in the chunk, and how many it brings in for later use."""
    words = Counter(key for keys in chunk.keys for key in set(keys))
    pairs = Counter(pair for keys in chunk.keys for pair in set(pairwise(keys)))
    last: dict[str, int] = {}
    rows = []
    for index, keys in enumerate(chunk.keys):
        count = max(1, len(keys))
        fresh = sum(np.log(words[key]) for key in dict.fromkeys(keys) if key not in last)
        away = sum(index - last.get(key, -99) > 8 for key in keys)
        common = [sum(np.log(words[key]) for key in keys), sum(np.log(pairs[pair]) for pair in pairwise(keys))]
        rows.append([fresh, *(value / count for value in (fresh, away, *common, sum(words[key] == 1 for key in keys)))])
        last |= dict.fromkeys(keys, index)
    return np.array(rows).T


def _setting(chunk: Chunk) -> np.ndarray:
    title = set(content_keys(chunk.title, chunk.language))
    paragraphs = np.cumsum([placed.in_paragraph == 0 for placed in chunk.placed])
    rows = []
    for index, (placed, keys) in enumerate(zip(chunk.placed, chunk.keys, strict=True)):
        heading = set(content_keys(placed.heading.text, chunk.language)) if placed.heading else set()
        shared = [len(words.intersection(keys)) / max(1, len(words)) for words in (title, heading)]
        others = chunk.meanings[paragraphs == paragraphs[index]]
        count = len(placed.paragraph.sentences)
        place = [placed.in_paragraph == 0, placed.in_paragraph == count - 1, placed.heading is None]
        sizes = np.log1p([placed.in_paragraph, placed.in_section, count, placed.heading.level if placed.heading else 0])
        rows.append([*shared, *place, *sizes, chunk.meanings[index] @ unit(others.sum(0))])
    return np.array(rows).T
