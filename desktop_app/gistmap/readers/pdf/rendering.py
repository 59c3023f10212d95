"""A PDF's pages as pictures, with the place of each word of its document on them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_int
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.core.document import Box, Heading, Original, Sentence
from gistmap.core.files import registry
from gistmap.readers import limits
from gistmap.readers.pdf import PDFIUM, text_layer

_GRAIN = 100_000  # pdfium places points only in whole pixels, so they are placed on a page this large.
_SURE = 4  # Letters in a row that cannot match by chance.


class WordBox(NamedTuple):
    start: int  # In `Document.text`.
    end: int
    box: Box


class Pixels(NamedTuple):
    rgb: bytes
    width: int
    height: int
    stride: int


class PdfRenderer:
    def __init__(self, data: bytes, password: str | None) -> None:
        self._data, self._password = data, password
        with PDFIUM, closing(pdfium.PdfDocument(data, password=password)) as source:
            self.sizes: list[tuple[float, float]] = [source.get_page_size(index) for index in range(len(source))]

    def page(self, number: int, width: int, passages: Sequence[Heading | Sentence]) -> tuple[Pixels, list[WordBox]]:
        with PDFIUM, closing(pdfium.PdfDocument(self._data, password=self._password)) as source:
            page = source[number - 1]
            bitmap = page.render(
                scale=width / page.get_width(), rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR
            )
            pixels = Pixels(bytes(bitmap.buffer), bitmap.width, bitmap.height, bitmap.stride)
            bitmap.close()
            printed = list(_printed_words(page, number))
        prose = [word for p in passages if isinstance(p, Sentence) for word in _found(p, printed, number)]
        taken = {word.box for word in prose}
        rest = [word for word in printed if word[1] not in taken]
        return pixels, prose + [word for p in passages if isinstance(p, Heading) for word in _found(p, rest, number)]


def find(original: Original, folder: Path | None) -> PdfRenderer | None:
    """The same file, where it was or in this folder."""
    places = Path(original.path), registry.recall("originals", original.sha256), folder and folder / original.name
    for path in filter(None, places):
        try:
            data = path.read_bytes() if path.is_file() and path.stat().st_size <= limits.FILE_BYTES else b""
            if hashlib.sha256(data).hexdigest() == original.sha256:
                return PdfRenderer(data, original.password)
        except (OSError, ValueError, pdfium.PdfiumError):
            continue
    return None


def _printed_words(page: pdfium.PdfPage, number: int) -> Iterator[tuple[str, Box]]:
    def share(x: float, y: float) -> tuple[float, float]:
        across, down = c_int(), c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _GRAIN, _GRAIN, 0, x, y, across, down)
        return across.value / _GRAIN, down.value / _GRAIN

    with closing(page.get_textpage()) as layer:
        for match in text_layer.WORD.finditer(text_layer.characters(layer)):
            ends = [layer.get_charbox(index, loose=True) for index in (match.start(), match.end() - 1)]
            xs, ys = zip(*(share(*corner) for box in ends for corner in (box[:2], box[2:])), strict=True)
            yield match[0], Box(number, min(xs), min(ys), max(xs), max(ys))


def _found(passage: Heading | Sentence, printed: list[tuple[str, Box]], number: int) -> list[WordBox]:
    """Where the words of a passage are printed. A sentence is sought in its lines, and a heading in its page."""
    own = [(letter, passage.start + i) for i, character in enumerate(passage.text) for letter in _letters(character)]
    lines = [box for box in passage.boxes if box.page == number] if isinstance(passage, Sentence) else None
    words = printed if lines is None else [word for line in lines for word in printed if _holds(line, word[1])]
    theirs = [(letter, box) for text, box in words for letter in _letters(text)]
    wanted, there = ("".join(letter for letter, _ in side) for side in (own, theirs))
    if lines is None:  # A running head may say the same in smaller type.
        places = [match.start() for match in re.finditer(re.escape(wanted), there)] if wanted else []
        tallest = sorted(places, key=lambda place: theirs[place][1].top - theirs[place][1].bottom)
        runs = [(0, place, len(wanted)) for place in tallest[:1]]
    else:
        blocks = SequenceMatcher(None, wanted, there, autojunk=False).get_matching_blocks()
        runs = [(a, b, size) for a, b, size in blocks if size >= min(_SURE, len(wanted))]
    offsets: dict[Box, list[int]] = {}
    for a, b, size in runs:
        for step in range(size):
            offsets.setdefault(theirs[b + step][1], []).append(own[a + step][1])
    found = [WordBox(places[0], places[-1] + 1, box) for box, places in offsets.items()]
    return found or [WordBox(passage.start, passage.end, line) for line in lines or ()]  # A scan has only its lines.


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _holds(line: Box, word: Box) -> bool:
    return line.top <= (word.top + word.bottom) / 2 <= line.bottom and word.right > line.left and word.left < line.right
