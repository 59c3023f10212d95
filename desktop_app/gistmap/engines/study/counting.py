"""Scores with no model, for languages other than English: from how words recur, and the small words before them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log

import numpy as np

from gistmap.engines.study.passage import Passage
from gistmap.engines.study.scoring import Scores, Term
from gistmap.language.identifying import UNSPACED
from gistmap.language.words import Word, words

LONGEST = 3
_ARTICLES = frozenset("le la les l' un une des du el los las una del al il i gli o a os as um uma het een".split())
_JOINERS = frozenset("de d' du des del di della do da".split())


def scores_of(passage: Passage) -> Scores:
    found: dict[str, list[tuple[int, str, bool, bool]]] = defaultdict(list)
    for index, text in enumerate(passage.texts):
        for key, *mention in _mentions(text, passage.language):
            found[key].append((index, *mention))  # type: ignore[arg-type]
    terms = []
    for key, mentions in found.items():
        uses, labels, nouns, wholes = map(list, zip(*mentions, strict=True))
        length = min(len(key), 6) / 3 if passage.language in UNSPACED else min(len(key), 16) / 10
        score = (
            log(len(uses)) / 1.5 + length + 2 * np.mean(nouns) + np.mean(wholes) + (" " in key and len(uses) > 1) - 7
        )
        terms.append(
            Term(key, Counter(labels).most_common(1)[0][0], float(score), uses[:8], uses, sum(wholes), any(nouns))
        )
    central = passage.cosines.mean(1)
    opens = np.array([0.4 * (placed.in_paragraph == 0) + 0.4 * (placed.in_section == 0) for placed in passage.placed])
    return Scores(terms, 0.5 * (central - central.mean()) / (central.std() + 1e-9) + opens, np.full(len(opens), -1.5))


def _mentions(text: str, language: str) -> Iterator[tuple[str, str, bool, bool]]:
    """The key and spelling of each run of content words, whether it looks like a noun, and whether it is all there."""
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
                yield key, text[first.start : found[end].end], is_noun, is_whole
            if not touching[end] or not (found[end].content or small[end] in _JOINERS):
                break


def _is_noun(text: str, word: Word, before: str, language: str) -> bool:
    if language == "de":
        return text[word.start].isupper()
    return language in UNSPACED or before in _ARTICLES or before in _JOINERS
