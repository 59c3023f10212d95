"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from gistmap.language.sentences import ends_sentence
from gistmap.readers.pdf.lines import Line, TextPage, letters

MARGIN = 0.2  # A share of the page's height. LaTeX sets its running heads this far in.
EDGE = 0.1
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]{1,6}\.? )?[-–—]? ?(?:\d{1,4}|[ivxl]{1,6})(?: ?(?:/|[^\W\d]{2,3}) ?\d+)? ?[-–—]?")
_COPYRIGHT = re.compile(r"(?:Copyright )?©|Copyright \d|ISBN\b")
IMPRINT = re.compile(r"©|https?://|www\.|\bdoi\b|\w@\w|(?i:copyright|rights reserved|licen[cs]ed under)")


def remove(pages: Sequence[TextPage], body: float) -> None:
    """Remove lines that recur at one height, and changing headers at a height where most lines recur."""
    heights: dict[int, list[Line]] = defaultdict(list)
    for page in pages:
        for line in _outermost(page):
            heights[round(line.baseline)].append(line)
    gone: set[Line] = set()
    for height, lines in heights.items():
        near = [line for step in (-1, 0, 1) for line in heights.get(height + step, ())]
        printed: dict[str, set[TextPage]] = defaultdict(set)
        for line in near:
            printed[letters(line.text)].add(line.page)
        repeated = {line for line in near if _repeats(line, len(printed[letters(line.text)]), len(pages), body)}
        is_band = len({line.page for line in repeated}) >= max(2, 0.6 * len({line.page for line in near}))
        gone.update(line for line in lines if line in repeated or (is_band and line.size <= 1.1 * body))
        gone.update(line for line in lines if _is_stamp(line, body))
    for page in pages:
        page.lines = [line for line in page.lines if line not in gone]


def remove_front_matter(pages: Sequence[TextPage]) -> None:
    """A book's title pages, up to and with its copyright page."""
    opening = list(takewhile(lambda page: page.number <= 8 and not any(line.level for line in page.lines), pages))
    for end, page in enumerate(opening if pages[-1].number > 40 else ()):
        if end and any(_COPYRIGHT.match(line.text) for line in page.lines):
            for before in opening[: end + 1]:
                before.lines = []
            return


def _outermost(page: TextPage) -> list[Line]:
    """The lines of the first and last three rows that lie in the margins."""
    rows = sorted({round(line.baseline) for line in page.lines})
    outer = {row for row in rows[:3] if row < MARGIN * page.height}
    outer |= {row for row in rows[-3:] if row > (1 - MARGIN) * page.height}
    return [line for line in page.lines if round(line.baseline) in outer and not line.level]


def _repeats(line: Line, count: int, pages: int, body: float) -> bool:
    if line.text[0].islower() and ends_sentence(line.text):  # The end of a paragraph, at the top of a column.
        return False
    if count >= max(2 if line.size <= 1.1 * body else 3, 0.6 * pages) and not line.hang:
        return True
    # Large type that comes back now and then is a heading, such as the title of a slide and of its sequel.
    return count >= max(2, min(3, pages / 2)) and line.size <= 1.1 * body and not line.code and _stands_apart(line)


def _stands_apart(line: Line) -> bool:
    """Whether the body of the page is more than a line away."""
    inwards = 1 if line.baseline < line.page.height / 2 else -1
    return (
        not any(
            0.5 * line.size < (other.baseline - line.baseline) * inwards < 1.5 * line.size and other.size == line.size
            for other in line.page.lines
        )
        or not EDGE < line.baseline / line.page.height < 1 - EDGE
    )


def _is_stamp(line: Line, body: float) -> bool:
    """Whether the line is a page number or an imprint, which needs no second page to tell."""
    at_edge = not EDGE < line.baseline / line.page.height < 1 - EDGE
    if at_edge and line.size <= 1.1 * body and _PAGE_NUMBER.fullmatch(line.text):
        return True
    return line.size < body and at_edge and bool(IMPRINT.search(line.text))
