"""Where two versions of a text differ, in time that grows with their length and not with its square."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, takewhile
from operator import eq
from typing import NamedTuple

_TOKENS = re.compile(r"[^\W\u2e80-\ud7ff]+|.", re.S)  # Words, but single characters in scripts that have no spaces.
_WINDOW = 200  # The most tokens that difflib is given at once.


class TextChange(NamedTuple):
    """The old text from `start` to `end` became `text`."""

    start: int
    end: int
    text: str


def changes(old: str, new: str) -> list[TextChange]:
    """In order, and none overlaps another."""
    whole = _trimmed(old, TextChange(0, len(old), new))
    if whole.start == whole.end or not whole.text:
        return [_aligned(old, whole)] if old != new else []
    before, after = _TOKENS.findall(old[whole.start : whole.end]), _TOKENS.findall(whole.text)
    places = list(accumulate(map(len, before), initial=whole.start))
    return [
        _trimmed(old, TextChange(places[i + i1], places[i + i2], "".join(after[j + j1 : j + j2])))
        for (i, j), (i_end, j_end) in pairwise(_cuts(before, after))
        if before[i:i_end] != after[j:j_end]
        for kind, i1, i2, j1, j2 in SequenceMatcher(None, before[i:i_end], after[j:j_end], False).get_opcodes()
        if kind != "equal"
    ]


def moved(places: Sequence[int], made: Sequence[TextChange]) -> list[int]:
    """Where each place in the old text is in the new one. Text that is put in at a place comes after it."""
    starts = [change.start for change in made]
    shifts = list(accumulate(len(text) - (end - start) for start, end, text in made))
    counts = (bisect_left(starts, place) for place in places)
    return [max(p, made[n - 1].end) + shifts[n - 1] if n else p for p, n in zip(places, counts, strict=True)]


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the start that they have in common."""
    return sum(takewhile(bool, map(eq, one, other)))


def _trimmed(old: str, change: TextChange) -> TextChange:
    gone, text = old[change.start : change.end], change.text
    head = _shared(gone, text)
    tail = _shared(gone[head:][::-1], text[head:][::-1])
    return TextChange(change.start + head, change.end - tail, text[head : len(text) - tail])


def _aligned(old: str, change: TextChange) -> TextChange:
    """Where an insertion or a deletion could be in several places, whole lines are likeliest, and then whole words."""
    start, end, text = change
    words = text or old[start:end]
    same = _shared(old[:start][::-1], words[::-1])
    for mark in "\n ":
        for back in range(same, -1, -1) if mark in words and len(words) > 1 else ():
            if old[start - back - 1 : start - back] in ("", mark) and words[(-back - 1) % len(words)] == mark:
                return TextChange(start - back, end - back, (old[start - back : start] + text)[: len(text)])
    return change


def _cuts(before: list[str], after: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of places that match: at anchors, and at even steps in a long gap between those."""
    anchors = _anchors(before, after) if max(len(before), len(after)) > _WINDOW else []
    for (i, j), (i_end, j_end) in pairwise([(0, 0), *anchors, (len(before), len(after))]):
        tail = _shared(before[i:i_end][::-1], after[j:j_end][::-1])  # difflib could match it too early.
        old, new = i_end - tail - i, j_end - tail - j
        steps = max(old, new) // _WINDOW + 1
        yield from ((i + old * n // steps, j + new * n // steps) for n in range(steps + 1))
    yield len(before), len(after)


def _anchors(before: list[str], after: list[str]) -> list[tuple[int, int]]:
    """Where both texts have a token equally often, its nth in one is paired with its nth in the other.

    The anchors are the longest series of those pairs that is in the same order in both, found by patience sorting.
    """
    counts, places = Counter(before), defaultdict(list)
    for j in reversed(range(len(after))):
        places[after[j]].append(j)
    unpaired = {token: own for token, own in places.items() if len(own) == counts[token]}
    piles: list[int] = []
    dealt = []
    for i, token in enumerate(before):
        if token in unpaired:
            pile = bisect_left(piles, j := unpaired[token].pop())
            piles[pile : pile + 1] = [j]
            dealt.append((pile, i, j))
    series: list[tuple[int, int]] = []
    for pile, i, j in reversed(dealt):
        if pile == len(piles) - 1 - len(series):
            series.append((i, j))
    return series[::-1]
