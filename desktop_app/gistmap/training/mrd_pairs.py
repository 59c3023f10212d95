"""Pairs of sentences for MRD, labelled by matching a news story's highlights to its text."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from tqdm import tqdm

from gistmap.language.sentences import sentence_spans
from gistmap.language.wordpieces import WordPieces

Pair = tuple[int, int, int]  # Governor, governed, and 1 if it does govern.

MATCH = 0.2  # Below this cosine a highlight has no passage of its own. Set by reading matches.
RUN = 4  # Sentences after a matched one that are taken to elaborate it.
SHORTEST_STORY = 6


@dataclass(frozen=True)
class Story:
    split: str
    pieces: list[list[int]]  # The body's sentences, then the highlights.
    body: int
    matches: list[tuple[int, int, list[int]]]  # A highlight, its best sentence, and the sentences of its paragraph.


def split_of(story_id: str) -> str:
    """80/10/10 by story, so that no held-out sentence has a neighbour in training."""
    return {0: "test", 1: "validation"}.get(zlib.crc32(story_id.encode()) % 10, "train")


def match_stories(records: Sequence[dict[str, Any]], pieces: WordPieces, limit: int) -> list[Story]:
    """Section 4.3: each highlight goes with the paragraph nearest to it by TF-IDF."""
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(" ".join(r["paragraphs"]) for r in records)
    stories = []
    for record in tqdm(records, "Matching highlights", disable=None):
        paragraphs = [" ".join(text.split()) for text in record["paragraphs"] if text.strip()]
        placed = [(p, text[a:b]) for p, text in enumerate(paragraphs) for a, b in sentence_spans(text)]
        if len(placed) < SHORTEST_STORY or not record["highlights"]:
            continue
        texts = [text for _, text in placed] + record["highlights"]
        vectors = tfidf.transform(texts + paragraphs)
        cosines = (vectors[len(placed) : len(texts)] @ vectors.T).toarray()
        matches = []
        for highlight, row in enumerate(cosines, len(placed)):
            paragraph = int(np.argmax(row[len(texts) :]))
            if row[len(texts) + paragraph] >= MATCH:
                members = [i for i, (p, _) in enumerate(placed) if p == paragraph]
                matches.append((highlight, max(members, key=row.__getitem__), members))
        if matches:
            encoded = [pieces.encode(text, limit) for text in texts]
            stories.append(Story(split_of(str(record["id"])), encoded, len(placed), matches))
    return stories


def highlight_pairs(story: Story, chance: random.Random) -> list[Pair]:
    """The paper's pairs: a highlight governs its paragraph, and not sentences drawn from elsewhere."""
    pairs = []
    for highlight, _, members in story.matches:
        others = [i for i in range(story.body) if i not in members]
        pairs += [(highlight, i, 1) for i in members]
        pairs += [(highlight, i, 0) for i in chance.sample(others, min(len(others), len(members)))]
    return pairs


def sentence_pairs(story: Story, chance: random.Random) -> list[Pair]:
    """Pairs among the story's own sentences, which is all that the network meets in use.

    The sentence that a highlight matches stands in for it, and governs the run that follows. The lead governs all.
    """
    heads = sorted({0, *(best for _, best, _ in story.matches)})
    details = [i for i in range(story.body) if i not in heads]
    if not details:
        return []
    governs = [(0, i) for i in {*heads[1:], *chance.sample(details, min(3, len(details)))}]
    unrelated = []
    for head, end in zip(heads[1:], [*heads[2:], story.body], strict=False):
        run = range(head + 1, min(end, head + 1 + RUN))
        governs += [(head, i) for i in chance.sample(run, min(2, len(run)))]
    drawn = sorted({j for _, j in governs} | set(chance.sample(details, min(2, len(details)))))
    for i in drawn:
        far = [j for j in drawn if not 0 <= j - i <= RUN]
        unrelated += [(i, j) for j in chance.sample(far, min(1, len(far)))]
    reversed_pairs = [(j, i) for i, j in chance.sample(governs, (len(governs) + 1) // 2)]
    return [(i, j, 1) for i, j in governs] + [(i, j, 0) for i, j in reversed_pairs + unrelated]


PAIRINGS = {"sentences": sentence_pairs, "highlights": highlight_pairs}
