"""A part of a document: some pages, or some chapters. Its sentences keep their places in the whole text."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from gistmap.core.document import Document, Heading, Paragraph, Sentence
from gistmap.core.errors import GistmapError

Pages = Sequence[range]

LONG = 80_000  # In characters: about 30 pages, and more than most chapters.
DEEPEST = 2  # The lowest level of heading that can be chosen as a chapter.
_LAST = 10**9


@dataclass(frozen=True)
class Chapter:
    heading: Heading
    end: int  # In `Document.text`, after its last subsection.


def parse_pages(text: str) -> Pages:
    """From "12-40", "7", "30-" or several of these with commas between."""
    spans = []
    for part in text.replace(" ", "").split(","):
        match = re.fullmatch(r"(\d{1,9})(?:([-–])(\d{0,9}))?", part)
        span = range(int(match[1]), int(match[3] or (_LAST if match[2] else match[1])) + 1) if match else None
        if not span or not span.start:
            raise GistmapError(f"{text!r} is not a choice of pages. Write it as 12-40, or as 3,7-9.")
        spans.append(span)
    return spans


def chapters(document: Document) -> list[Chapter]:
    found: list[Chapter] = []
    ends = [len(document.text)] * (DEEPEST + 1)
    for block in reversed(document.blocks):
        if isinstance(block, Heading) and block.level <= DEEPEST:
            found.append(Chapter(block, ends[block.level]))
            ends[block.level :] = [block.start] * (DEEPEST + 1 - block.level)
    return found[::-1]


def on_pages(document: Document, pages: Pages) -> Document:
    return _excerpt(document, lambda part: any((part.page or 0) in span for span in pages))


def in_chapters(document: Document, chosen: Collection[Chapter]) -> Document:
    return _excerpt(document, lambda part: any(c.heading.start <= part.start < c.end for c in chosen))


def _excerpt(document: Document, keeps: Callable[[Heading | Sentence], bool]) -> Document:
    """What is kept, under the headings that it had. A heading over all of it becomes its title."""
    blocks: list[Heading | Paragraph] = []
    waiting: list[Heading] = []
    for block in document.blocks:
        if isinstance(block, Heading):
            waiting = [*(heading for heading in waiting if heading.level < block.level), block]
        elif sentences := tuple(filter(keeps, block.sentences)):
            blocks += [*waiting, replace(block, sentences=sentences)]
            waiting = []
    if not blocks:
        raise GistmapError("that part has no text to map. Choose another.")
    title, raised = document.title, 0
    while isinstance(first := blocks[0], Heading):
        if any(isinstance(b, Heading) and b.level <= first.level for b in blocks[1:]):
            break
        title, raised = first.text, first.level
        del blocks[0]
    blocks = [replace(block, level=block.level - raised) if isinstance(block, Heading) else block for block in blocks]
    return replace(document, title=title, blocks=tuple(blocks))


def has_parts(document: Document) -> bool:
    return len(chapters(document)) > 1 or any(sentence.page for sentence in document.sentences[:1])


def is_long(document: Document) -> bool:
    return len(document.text) > LONG and has_parts(document)
