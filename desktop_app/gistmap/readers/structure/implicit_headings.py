"""Headings that their author made with bold, capitals or large type, and not with a style."""

import re
from collections import Counter
from dataclasses import replace

from gistmap.readers.passages import Passage

LONGEST = 100
_LABEL = re.compile(r"(?i:chapter|part|appendix|unit|chapitre|capítulo|kapitel) ?(?:\d+|[IVXLC]+|[A-Z])\.?")
_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*(?=\.?\s)")


def could_be_heading(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    is_words = letters >= 2 and letters * 2 >= len(text.replace(" ", "")) and "=" not in text
    return is_words and len(text) <= LONGEST and not text.rstrip("'\"’”").endswith((".", ",", ";", "!", "。"))


def in_capitals(text: str) -> bool:
    return text.isupper() and sum(map(str.isupper, text)) >= max(4, sum(map(str.isalpha, text)))


def number_depth(text: str) -> int:
    """2 for "3.1 Cells", and 0 with no number."""
    number = _NUMBER.match(text)
    return number[0].count(".") + 1 if number else 0


def body_size(passages: list[Passage]) -> float:
    sizes: Counter[float] = Counter()
    for passage in passages:
        sizes[passage.size] += len(passage.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def promote(passages: list[Passage]) -> None:
    """Make headings of the passages that look like them, below any real heading that they follow."""
    body = body_size(passages)
    looks = {}
    for i, passage in enumerate(passages[:-1]):
        text = passage.text.strip()
        look = (passage.size > body + 1.5 and passage.size, in_capitals(text), passage.bold)
        if not passage.level and (not passage.depth or look[0]) and any(look) and could_be_heading(text):
            looks[i] = (*look, -(number_depth(text) or 9))
    if len(looks) > max(3, len(passages) * 2 // 3):  # So many lines look like this that it is the body type.
        return
    ranks = {look: rank for rank, look in enumerate(sorted(set(looks.values()), reverse=True))}
    above = 0
    for i, passage in enumerate(passages):
        if i in looks:
            passage.level, passage.depth, passage.guessed = above + 1 + ranks[looks[i]], 0, True
        elif passage.level:
            above = passage.level


def without_empty(passages: list[Passage]) -> list[Passage]:
    """Drop guessed headings with no text under them, such as an author's name, and a "Chapter 3" above a title."""
    if 2 * sum(passage.guessed for passage in passages) > len(passages):
        return passages
    kept: list[Passage] = []
    for passage in reversed(passages):
        following = kept[-1].level if kept else 1
        if passage.level and following and kept and _LABEL.fullmatch(passage.text):
            kept[-1].level = min(following, passage.level)
        elif not (passage.guessed and 0 < following <= passage.level):
            kept.append(passage)
        elif passage.text.count(" ") >= 4 and passage.page is None:  # A point that its author stressed.
            kept.append(replace(passage, level=0, depth=1))
    return kept[::-1]
