"""Slides that were saved as a PDF."""

from collections.abc import Sequence
from statistics import median

from gistmap.readers.pdf.lines import Line, TextPage
from gistmap.readers.structure import implicit_headings

SMALLEST_TYPE = 0.026  # As a share of the page's height. A printed page has about 0.015.


def are_slides(pages: Sequence[TextPage], body: float) -> bool:
    wide = sum(page.width > page.height and body > SMALLEST_TYPE * page.height for page in pages)
    return 2 * wide > len(pages) > 1


def mark_titles(pages: Sequence[TextPage]) -> None:
    """A title is the largest type near the top, if it stands out or is about as large as on other slides."""
    titles = [title for page in pages if (title := _title(page))]
    usual = median(lines[0].size for lines in titles) if titles else 0
    for lines in titles:
        first = lines[0]
        opens_section = _is_sparse(first.page) and first.top > 0.25 * first.page.height
        stands_out = all(line in lines or first.size > 1.3 * line.size for line in first.page.lines)
        for line in lines if first.size >= 0.75 * usual or stands_out else ():
            line.level = 1 if opens_section else 2


def _title(page: TextPage) -> list[Line]:
    worded = [line for line in page.lines if implicit_headings.could_be_heading(line.text.rstrip(".!"))]
    high = [
        line for line in worded if not (line.code or line.hang) and (_is_sparse(page) or line.top < 0.3 * page.height)
    ]
    first = max(high, key=lambda line: (line.size, -line.baseline), default=None)
    if first is None:
        return []
    alike = [line for line in page.lines if line.size == first.size]
    return [
        first,
        *(line for line in alike if len(alike) <= 3 and 0 < line.baseline - first.baseline < 1.5 * line.size),
    ]


def _is_sparse(page: TextPage) -> bool:
    return len(page.lines) <= 3


def is_listing(lines: Sequence[Line]) -> bool:
    """A stack of very short lines, such as a program's output."""
    is_short = sum(len(line.text.split()) for line in lines) <= 4 * len(lines)
    return len(lines) > 1 and is_short and not (lines[0].hang or lines[0].level or lines[-1].text.endswith("."))
