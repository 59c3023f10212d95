"""A PDF's title, and its headings: from its bookmarks first, then from its type."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gistmap.readers.passages import Passage
from gistmap.readers.pdf.lines import Line, TextPage, letters
from gistmap.readers.structure import implicit_headings, prose_filter

MOST_LINES = 5
_LABEL = re.compile(r"(?:[^\W\d]{4,9} (?:\d+|[A-Z]|[IVX]+)\b[.:]?|[A-Z]\.[\d.]*|[IVX]+\.)(?: |$)")  # "Chapter 3", "B.2"
_FILE_NAME = re.compile(r"\.\w{3,4}$|^Microsoft |^(?:untitled|slide|powerpoint|presentation)\b", re.I)


class Bookmark(NamedTuple):
    text: str
    level: int
    page: int


def mark(pages: Sequence[TextPage], bookmarks: Sequence[Bookmark]) -> None:
    """Give each bookmark's level to the lines that print it."""
    marked = {bookmark.page for bookmark in bookmarks}
    keyed = {page.number: [(n, _key(n.text)) for n in page.lines] for page in pages if page.number in marked}
    for bookmark in bookmarks:
        found = [lines for lines in _printings(_key(bookmark.text), keyed.get(bookmark.page, [])) if not lines[0].level]
        # The running header may say the same, in smaller type.
        for line in max(found, key=lambda lines: (lines[0].size, lines[0].bold, lines[0].baseline), default=()):
            line.level = bookmark.level


def _printings(wanted: str, keyed: Sequence[tuple[Line, str]]) -> Iterator[list[Line]]:
    for start, (_, opening) in enumerate(keyed):
        if opening and wanted.startswith(opening):
            stack = keyed[start : start + MOST_LINES]
            for count, key in enumerate(accumulate(key for _, key in stack), 1):
                if key == wanted:
                    yield [line for line, _ in stack[:count]]
                    break


def _key(text: str) -> str:
    label = _LABEL.match(text)
    return letters(unicodedata.normalize("NFKC", text[label.end() :] if label else text))


def complete(passages: list[Passage]) -> None:
    """What is set like a bookmarked heading is a heading too. Other large or bold lines go below those."""
    looks: dict[tuple[float, bool], Counter[int]] = defaultdict(Counter)
    for passage in passages:
        if passage.level:
            looks[passage.size, passage.bold][passage.level] += 1
    body = implicit_headings.body_size(passages)
    for passage in passages:
        levels = looks.get((passage.size, passage.bold)) if passage.size > body else None
        if levels and not passage.level and implicit_headings.could_be_heading(passage.text):
            passage.level = levels.most_common(1)[0][0]
    implicit_headings.promote(passages)
    sizes = Counter(passage.size for passage in passages if passage.level)
    for passage, following in pairwise(passages):
        # Small type is a diagram's label. Before scraps, body type heads a table and a size of its own is a byline.
        before_scraps = not (following.level or following.depth) and prose_filter.is_scrap(following.text)
        is_label = passage.size < 0.9 * body or (before_scraps and (passage.size <= body or sizes[passage.size] == 1))
        if passage.guessed and is_label:
            passage.level, passage.guessed = 0, False


def take_title(stated: str, pages: Sequence[TextPage], body: float) -> str:
    """The largest type of the first page. A stated title may be left from a template: it must be in print."""
    for page in [page for page in pages if page.number <= 3 and page.lines][:1]:
        worded = [line for line in page.lines if len(letters(line.text)) > 1 and line.baseline < 0.7 * page.height]
        largest = max(worded, key=lambda line: (line.size, -line.baseline), default=None)
        if largest and largest.size >= 1.15 * body:
            lines = _stacked_with(largest, [line for line in worded if line.size >= 0.85 * largest.size])
            rivals = (line for p in pages for line in p.lines if line.size == largest.size and line not in lines)
            if len(lines) <= MOST_LINES + 1 and (len(worded) < 12 or next(rivals, None) is None):
                page.lines = [line for line in page.lines if line not in lines and not _is_masthead(line, lines)]
                return " ".join(line.text for line in lines)
    printed = letters("".join(line.text for page in pages[:3] for line in page.lines))
    return stated if letters(stated) in printed and not _FILE_NAME.search(stated) else ""


def _stacked_with(largest: Line, lines: Sequence[Line]) -> list[Line]:
    stack: list[Line] = []
    for line in sorted(lines, key=lambda line: (line.baseline, line.left)):
        if stack and line.baseline - stack[-1].baseline > 1.8 * line.size:
            if largest in stack:
                break
            stack = []
        stack.append(line)
    return stack


def _is_masthead(line: Line, title: Sequence[Line]) -> bool:
    return line.baseline < title[0].top < 0.3 * line.page.height and line.left < max(n.right for n in title)
