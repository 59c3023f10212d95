"""A page as printed words and lines, whether they come from its text layer or from OCR."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gistmap.core.document import Box

SOFT_HYPHEN = "\xad"  # Ends a line that breaks inside a word.


class TypeStyle(NamedTuple):
    size: float
    turns: int  # Quarter turns clockwise, or -1 on a slant, as a watermark is.
    bold: bool
    italic: bool
    code: bool
    maths: bool


class PdfWord(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    type: TypeStyle
    start: int = 0  # Of its characters in the page's text layer.
    continues: bool = False  # No space comes before it: it is a part of a word, on a baseline of its own.


@dataclass(eq=False, slots=True)
class Line:
    """Places are in points from the top left corner of the page, turned so that its text is upright."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    page: "TextPage"
    bold: bool = False
    code: bool = False  # All of it is in a typewriter face.
    marked: list[str] = field(default_factory=list)
    hang: float = 0  # Where the words after a bullet start; 0 with no bullet.
    level: int = 0  # Of the heading that it is part of.

    @property
    def top(self) -> float:
        return self.baseline - 0.8 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.2 * self.size

    def box(self) -> Box:
        page = self.page
        left, right = self.left / page.width, self.right / page.width
        top, bottom = self.top / page.height, self.bottom / page.height
        left, right = (1 - right, 1 - left) if page.mirrored else (left, right)
        for _ in range(page.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return Box(page.number, *(round(min(1, max(0, edge)), 4) for edge in (left, top, right, bottom)))


@dataclass(eq=False)
class TextPage:
    number: int
    width: float
    height: float
    turns: int = 0  # Quarter turns clockwise from upright text to the page as a viewer shows it.
    lines: list[Line] = field(default_factory=list)
    scanned: bool = False
    frame: tuple[float, float] | None = None  # The top and bottom of what may be a slide above its notes.
    struck: int = 0  # How many of its characters are struck out.
    mirrored: bool = False  # Its script runs from right to left, so its places are measured from the right.


def body_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += 0 if line.code else len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def letters(text: str) -> str:
    """For comparing two printings of the same words."""
    return "".join(filter(str.isalpha, text)).casefold()
