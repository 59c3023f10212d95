"""Pairs of sentences for MRD, labelled by matching a news story's highlights to its text."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from tqdm import tqdm

from gistmap.language.sentences import sentence_spans
from gistmap.language.wordpieces import WordPieces

Pair = tuple[int, int, int]  # Governor, governed, and 1 if it does govern.

MATCH = 0.2  # Below this cosine a highlight has no passage of its own.
RELATED = 0.12  # The cosine of two sentences that share about one uncommon word.
SHORTEST_STORY = 6


@dataclass(frozen=True)
class Story:
    split: str
    pieces: list[list[int]]  # The body's sentences, then the highlights.
    body: int
    matches: list[tuple[int, int, list[int]]]  # A highlight, its best sentence, and the sentences of its paragraph.
    related: np.ndarray  # Whether two of the body's sentences match.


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
            related = (vectors[: len(placed)] @ vectors[: len(placed)].T).toarray() >= RELATED
            stories.append(Story(split_of(str(record["id"])), encoded, len(placed), matches, related))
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

    The sentence that a highlight matches stands in for it, and governs the rest of its paragraph. The lead governs
    every sentence, and any other governs the later ones that match it by TF-IDF. All other pairs are negatives.
    """
    heads = {0, *(best for _, best, _ in story.matches)}
    drawn = sorted(heads | set(chance.sample(range(story.body), SHORTEST_STORY)))
    matched = {(best, i) for _, best, members in story.matches for i in members}
    pairs = permutations(drawn, 2)
    return [(i, j, int(i == 0 or (i, j) in matched or (i < j and story.related[i, j]))) for i, j in pairs]


PAIRINGS = {"sentences": sentence_pairs, "highlights": highlight_pairs}
