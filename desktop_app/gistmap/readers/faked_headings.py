"""Headings that their author made with bold, capitals or large type, and not with a style."""

import re
from collections import Counter

from gistmap.readers.passages import Passage

LONGEST = 100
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


def promote(passages: list[Passage]) -> None:
    """Make headings of the passages that look like them, below any real heading that they follow."""
    sizes: Counter[float] = Counter()
    for passage in passages:
        sizes[passage.size] += len(passage.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    looks = {}
    for i, passage in enumerate(passages[:-1]):
        text = passage.text.strip()
        look = (passage.size > body + 1.5 and passage.size, in_capitals(text), passage.bold)
        if not passage.level and not passage.depth and any(look) and could_be_heading(text):
            looks[i] = (*look, -number_depth(text))
    if len(looks) > max(3, len(passages) * 2 // 3):  # It is the document's ordinary type.
        return
    ranks = sorted(set(looks.values()), reverse=True)
    above = 0
    for i, passage in enumerate(passages):
        if i in looks:
            passage.level = above + 1 + ranks.index(looks[i])
        elif passage.level:
            above = passage.level
