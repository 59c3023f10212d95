"""A chunk's terms, sentences and topic breaks as the trained rankers score them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import numpy as np

from gistmap.engines.study.features.blandness import blandness
from gistmap.engines.study.features.chunks import Chunk, Mention, tag
from gistmap.engines.study.features.sentence_features import sentence_features
from gistmap.engines.study.features.term_features import is_complete, term_features
from gistmap.engines.study.genre import is_report
from gistmap.inference.odds import chances_of
from gistmap.inference.rankers import Rankers
from gistmap.inference.tagging import Tagger

UNSURE = 0.0  # In log odds.
# How much less a place in a summary counts than one in a glossary, which no report has. Set on a held-out book.
GIST, GIST_OF_A_REPORT = 3.0, 1.5


@dataclass(eq=False)
class Term:
    key: str
    label: str
    score: float  # The log odds that a glossary would have it.
    homes: list[int]  # Sentences that could be its note, the likeliest definition first.
    uses: list[int]  # The sentence of each mention.
    alone: int  # How many of its mentions are not part of a longer phrase.
    is_noun: bool = True

    @cached_property
    def sentences(self) -> frozenset[int]:
        """Those that use it. Not to be read until the glossary is whole, as `uses` grows till then."""
        return frozenset(self.uses)


@dataclass
class Scores:
    terms: list[Term]
    salience: np.ndarray
    breaks: np.ndarray
    features: np.ndarray | None = None  # Of each sentence, which the story model reads too.


def scores_of(chunk: Chunk, tagger: Tagger, rankers: Rankers) -> Scores:
    tag(chunk, tagger)
    terms, chances, homes = [], np.zeros(0), np.zeros(0, int)
    if chunk.mentions:
        listed, gist, defining = rankers("terms", term_features(chunk, rankers.cues, tagger.rarity))
        turns = np.argsort(-defining, kind="stable").tolist()
        discount = GIST_OF_A_REPORT if is_report(chunk.placed) else GIST
        scores = np.logaddexp(listed, gist.clip(None, 1) - discount)
        rows = zip(chunk.mentions, listed.tolist(), scores.tolist(), turns, strict=True)
        terms = [_term(chunk, tagger.rarity, *row) for row in rows]
        chances, homes = chances_of(listed), np.array([term.homes[0] for term in terms])
    features, break_features = sentence_features(chunk, rankers.cues, chances, homes)
    (salience,), (breaks,) = rankers("sentences", features), rankers("breaks", break_features)
    return Scores(terms, salience, breaks, features["values"])


def _term(
    chunk: Chunk, rarity: Callable[[str], float], key: str, listed: float, score: float, turns: list[int]
) -> Term:
    mentions = chunk.mentions[key]
    best = [mentions[turn] for turn in turns if turn < len(mentions)]
    alone = sum(all(is_complete(chunk, mention)) for mention in mentions)
    is_noun = any(chunk.letters[s][end - 1] in "NP" for s, _, end in best)
    homes, uses = [m.sentence for m in best], [m.sentence for m in mentions]
    if listed < UNSURE:
        score -= min(1, (UNSURE - listed) / 2.5) * blandness(chunk, mentions, alone, rarity)
    return Term(key, _label(chunk, best[0], mentions), score, homes, uses, alone, is_noun)


def _label(chunk: Chunk, defined: Mention, mentions: list[Mention]) -> str:
    """As it is spelt where it is defined, with the capitals that it mostly has inside a sentence."""
    inside = [chunk.wording(mention) for mention in (defined, *mentions) if mention.start]
    return mode(text for text in inside if text.lower() == inside[0].lower()) if inside else chunk.wording(defined)
