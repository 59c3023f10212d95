"""Scores with no model, for languages other than English: from how words recur, and the small words before them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from gistmap.engines.study.features.chunks import Chunk
from gistmap.engines.study.features.scoring import Scores, Term
from gistmap.language.identifying import UNSPACED
from gistmap.language.words import WordSpan, words

LONGEST = 3
_ARTICLES = frozenset("le la les l' un une des du el los las una del al il i gli o a os as um uma het een".split())
_JOINERS = frozenset("de d' du des del di della do da".split())


class _Mention(NamedTuple):
    key: str
    spelling: str
    is_noun: bool  # By the look of it.
    is_whole: bool  # No content word touches either end.


def scores_of(chunk: Chunk) -> Scores:
    uses: dict[str, list[int]] = defaultdict(list)
    found: dict[str, list[_Mention]] = defaultdict(list)
    for index, text in enumerate(chunk.texts):
        for mention in _mentions(text, chunk.language):
            uses[mention.key].append(index)
            found[mention.key].append(mention)
    terms = [_term(key, mentions, uses[key], chunk.language) for key, mentions in found.items()]
    central = chunk.cosines.mean(1)
    opens = np.array([0.4 * (placed.in_paragraph == 0) + 0.4 * (placed.in_section == 0) for placed in chunk.placed])
    return Scores(terms, 0.5 * (central - central.mean()) / (central.std() + 1e-9) + opens, np.full(len(opens), -1.5))


def _term(key: str, mentions: list[_Mention], uses: list[int], language: str) -> Term:
    nouns, wholes = sum(m.is_noun for m in mentions), sum(m.is_whole for m in mentions)
    length = min(len(key), 6) / 3 if language in UNSPACED else min(len(key), 16) / 10
    recurring_phrase = 1 if " " in key and len(uses) > 1 else 0
    score = log(len(uses)) / 1.5 + length + 2 * nouns / len(uses) + wholes / len(uses) + recurring_phrase - 7
    label = Counter(m.spelling for m in mentions).most_common(1)[0][0]
    return Term(key, label, score, uses[:8], uses, wholes, nouns > 0)


def _mentions(text: str, language: str) -> Iterator[_Mention]:
    """Each run of content words."""
    found = words(text, language)
    small = [text[word.start : word.end].lower().replace("’", "'") for word in found]
    touching = [not text[a.end : b.start].strip() for a, b in pairwise(found)] + [False]
    for start, first in enumerate(found):
        if not first.content:
            continue
        follows = start > 0 and touching[start - 1]
        is_noun = _is_noun(text, first, small[start - 1] if follows else "", language)
        for end in range(start, min(start + (1 if language == "de" else LONGEST), len(found))):
            if found[end].content:
                is_whole = not (follows and found[start - 1].content) and not (touching[end] and found[end + 1].content)
                key = " ".join(word.key for word in found[start : end + 1])
                yield _Mention(key, text[first.start : found[end].end], is_noun, is_whole)
            if not touching[end] or not (found[end].content or small[end] in _JOINERS):
                break


def _is_noun(text: str, word: WordSpan, before: str, language: str) -> bool:
    if language == "de":
        return text[word.start].isupper()
    return language in UNSPACED or before in _ARTICLES or before in _JOINERS
