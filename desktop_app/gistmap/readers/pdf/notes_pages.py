"""Speaker notes that were printed with their slides, by Beamer or as PowerPoint's and Impress's notes pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.readers.pdf.lines import Line, TextPage, letters

SLIDE_SHAPES = (4 / 3, 16 / 10, 16 / 9)
_SECOND_SCREEN = 2.6  # A page at least this much wider than high is a slide with its notes beside it.
_MINIATURE = 0.25  # The scale at which Beamer repeats a slide in the corner of its notes.
_FIRST_OBJECTS = 300
_SLIDE_PROGRAM = re.compile(r"\b(?:PowerPoint|Impress|Keynote)\b")


def slide_frame(source: pdfium.PdfPage) -> tuple[float, float] | None:
    """The top and bottom of a slide in the upper part of an upright page, in points from the page's top."""
    width, height = source.get_size()
    if source.get_rotation():
        return None
    frames = set()
    for piece in islice(source.get_objects(max_depth=1), _FIRST_OBJECTS):
        if piece.type != raw.FPDF_PAGEOBJ_TEXT:
            left, bottom, right, top = piece.get_bounds()
            is_centred = right - left > 0.5 * width and abs(left + right - width) < 0.02 * width
            if is_centred and any(abs((top - bottom) * shape / (right - left) - 1) < 0.015 for shape in SLIDE_SHAPES):
                frames.add((height - top, height - bottom))
    if not frames or any(top > 0.2 * height or bottom > 0.55 * height for top, bottom in frames):
        return None  # A handout has further slides below the first.
    return min(frames)


def take_notes(pages: Sequence[TextPage], maker: str) -> list[TextPage]:
    """Take the notes out of the pages, and give them as pages of their own with the same numbers.

    Only the file's `maker` tells a single notes page, or slides that are pictures, from text under an illustration.
    """
    upright = [page for page in pages if page.width < page.height]
    is_framed = upright and all(page.frame for page in upright)
    if is_framed and (_SLIDE_PROGRAM.search(maker) or (len(upright) > 1 and _are_slides(upright))):
        found = list(_below_frames(upright))
        for page in upright if len(pages) >= 2 * len(upright) else ():  # Impress prints the slides first as well.
            page.lines = []
    else:
        found = list(_of_beamer(pages))
    notes = [TextPage(page.number, page.width, page.height, page.turns, lines) for page, lines in found]
    return [page for page in notes if page.lines]


def _are_slides(pages: Sequence[TextPage]) -> bool:
    """A picture book has pictures above its text too, but no words in them."""
    framed = sum(any(page.frame and page.frame[0] < n.baseline < page.frame[1] for n in page.lines) for page in pages)
    return 2 * framed > len(pages) and len({round(edge / 4) for page in pages for edge in page.frame or ()}) <= 4


def _below_frames(pages: Sequence[TextPage]) -> Iterator[tuple[TextPage, list[Line]]]:
    for page in pages:
        top, bottom = page.frame or (0, page.height)
        yield page, [line for line in page.lines if bottom < line.baseline < 0.94 * page.height]
        page.lines = [line for line in page.lines if top < line.baseline < bottom]


def _of_beamer(pages: Sequence[TextPage]) -> Iterator[tuple[TextPage, list[Line]]]:
    slide: list[Line] = []
    for page in pages:
        if page.width <= page.height:
            continue
        edge = page.width / 2 if page.width > _SECOND_SCREEN * page.height else 0
        own = [line for line in page.lines if line.left >= edge]
        if edge:
            slide = [line for line in page.lines if line.left < edge]
        corner = edge + (1 - _MINIATURE) * (page.width - edge)
        if _repeats([n for n in own if n.left >= corner and n.baseline < _MINIATURE * page.height], slide):
            yield page, [line for line in own if line.baseline > _MINIATURE * page.height]
            page.lines = slide if edge else []
        elif not edge:
            slide = own


def _repeats(miniature: Sequence[Line], slide: Sequence[Line]) -> bool:
    sizes = {letters(line.text): line.size for line in slide}
    return any(line.size < 0.4 * sizes.get(key, 0) for line in miniature if (key := letters(line.text)))
