"""The lines of a page's text layer. pdfium is asked about each word, as asking about each letter is too slow."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.readers.assembly import tidy
from gistmap.readers.passages import TYPEWRITER
from gistmap.readers.pdf.lines import BULLET, SOFT_HYPHEN, Line, Page

COLUMN_GAP = 1.4  # In type sizes. The loosest justified line has narrower spaces.
_WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # Either mark is pdfium's hyphen at a line's end.
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|\.B|-Bd|^(?:CM|SF|EC)(?:SS)?[BS]X", re.I)
_ITALIC = re.compile(r"ital|oblique|-(?:Bold)?It\b|\.B?I\b|^(?:CM|SF|EC)(?:TI|SL)", re.I)
_MATHS = re.compile(r"math|symbol|vect|^CM(?:MI|SY|EX)", re.I)
_NUMBERING = re.compile(r"(?:[A-Z]\.)?\d{1,2}(?:\.\d{1,2})*\.?|[IVX]+\.")
_FOOTNOTED = re.compile(r"(.*(?:[^\W\d]{3}|[.,;:)”’]))\*?\d{1,3}(?:[,–]\d{1,3})*([.,;:]?)")


class _Type(NamedTuple):
    size: float
    turns: int  # Quarter turns clockwise, or -1 on a slant, as a watermark is.
    bold: bool
    italic: bool
    code: bool
    maths: bool


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    type: _Type


def read_page(source: pdfium.PdfPage, number: int) -> Page:
    layer = source.get_textpage()
    words = list(_words(layer.raw, _characters(layer)))
    layer.close()
    turns = max(range(4), key=Counter(word.type.turns for word in words).__getitem__)
    left, bottom, right, top = source.get_bbox()
    corners = [_upright(left, bottom, turns), _upright(right, top, turns)]
    (x, far_x), (y, far_y) = map(sorted, zip(*corners, strict=True))
    page = Page(number, max(1, far_x - x), max(1, far_y - y), (turns + source.get_rotation() // 90) % 4)
    shown = [
        w for w in words if w.type.turns == turns and x <= w.right and w.left <= far_x and y <= w.baseline <= far_y
    ]
    page.lines = [line for run in _runs(shown) if (line := _line(run, page, x, y)).text]
    return page


def _characters(layer: pdfium.PdfTextPage) -> str:
    """One for each of pdfium's indices. Its text has other lengths where it skips a character or pairs surrogates."""
    text: str = layer.get_text_range(errors="surrogatepass")
    if len(text) != layer.count_chars():
        text = "".join(chr(min(raw.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(layer.count_chars()))
    return text


def _words(layer: Any, text: str) -> Iterator[_Word]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    types: dict[bytes, _Type] = {}
    faces: dict[bytes, tuple[bool, ...]] = {}
    for match in _WORD.finditer(text):
        word, first, last = match[0], match.start(), match.end() - 1
        piece = raw.FPDFText_GetTextObject(layer, first + (last > first and word[0] in "(“‘\"'"))
        if not piece:
            continue
        style = types.get(bytes(piece)) or types.setdefault(bytes(piece), _type(layer, first, piece, faces))
        raw.FPDFText_GetCharOrigin(layer, first, x, y)
        left, baseline = _upright(x.value, y.value, style.turns)
        raw.FPDFText_GetLooseCharBox(layer, last, box)
        right = (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if not word.isalpha():
            if footnoted := _FOOTNOTED.fullmatch(word[-40:]):
                raw.FPDFText_GetCharOrigin(layer, last - len(footnoted[2]), x, y)
                if _upright(x.value, y.value, style.turns)[1] < baseline - 0.2 * style.size:
                    word = word[:-40] + footnoted[1] + footnoted[2]
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        yield _Word(word, left, max(left, right), baseline, style)


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """From the PDF's axes to ones that run along the text and down its lines."""
    return ((x, -y), (-y, -x), (-x, y), (y, x))[turns]


def _type(layer: Any, index: int, piece: Any, faces: dict[bytes, tuple[bool, ...]]) -> _Type:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    angle = -math.degrees(math.atan2(matrix.b, matrix.a)) / 90
    font = raw.FPDFTextObj_GetFont(piece)
    face = faces.get(bytes(font)) or faces.setdefault(bytes(font), _face(font))
    return _Type(max(1, round(abs(size) * 2) / 2), round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1, *face)


def _face(font: Any) -> tuple[bool, ...]:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = re.sub(r"^[A-Z]{6}\+", "", buffer.value.decode("latin-1"))
    widths = set()
    for letter in "iltaem":  # A name says little: "F12" may be any face.
        width = ctypes.c_float()
        raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, width)
        widths.add(round(width.value, 3))
    fixed = len(widths) == 1 and 0.5 < min(widths) < 0.62
    is_text = not _MATHS.search(name)
    bold, italic = (is_text and bool(style.search(name)) for style in (_BOLD, _ITALIC))
    return bold, italic, bool(TYPEWRITER.search(name)) or (fixed and is_text), not is_text


def _runs(words: list[_Word]) -> Iterator[list[_Word]]:
    """Words that follow each other on a line, cut where a gap may be the space between columns."""
    run: list[_Word] = []
    main = None  # The word that sets the run's baseline: no subscript, and no part of a formula.
    for word in words:
        if main and not _follows(run, main, word):
            yield run
            run, main = [], None
        if main is None or (main.type.maths, word.type.size) > (word.type.maths, main.type.size):
            main = word
        is_raised = word.type.size < 0.85 * main.type.size and word.baseline < main.baseline - 0.2 * main.type.size
        if not (is_raised and run and _FOOTNOTED.fullmatch(run[-1].text[-4:] + word.text)):
            run.append(word)
    if run:
        yield run


def _follows(run: list[_Word], main: _Word, word: _Word) -> bool:
    size, last = max(main.type.size, word.type.size), run[-1]
    gap, drop = (word.left - last.right) / size, abs(word.baseline - main.baseline) / size
    if -1 < gap < COLUMN_GAP and drop < 0.6:
        return True
    if word.type.maths or last.type.maths:  # Accents, limits and fractions are drawn out of line.
        return -4 < gap < 2 and drop < 1.1
    is_label = len(run) == 1 and (_is_bullet(last, word) or bool(_NUMBERING.fullmatch(last.text)))
    return (is_label or (word.type.code and last.type.code)) and 0 < gap < 4 and drop < 0.6


def _is_bullet(word: _Word, following: _Word) -> bool:
    """A symbol font's bullet may be read as any character. "o" is Word's second one, and a Spanish word."""
    is_sign = len(word.text) == 1 and (word.text == "o" or unicodedata.category(word.text)[:2] in ("Cc", "Co", "So"))
    return bool(BULLET.fullmatch(word.text + " ")) or ((is_sign or word.text == "§") and word.type != following.type)


def _line(run: list[_Word], page: Page, x: float, y: float) -> Line:
    texts = [word.text for word in run]
    hang = 0.0
    if len(run) > 1 and _is_bullet(run[0], run[1]):
        hang, texts[0] = run[1].left - x, texts[0] if BULLET.match(texts[0] + " ") else "•"
    elif BULLET.match(texts[0]):
        hang = run[0].left + run[0].type.size - x
    words = run[1:] if hang and len(run) > 1 else run
    styles = [word.type for word in words]
    main = words[0]
    if len(set(styles)) > 1:
        commonest = max(Counter(styles).items(), key=lambda pair: (pair[1], pair[0].size))[0]
        main = words[styles.index(commonest)]
    text = tidy(" ".join(texts)) + SOFT_HYPHEN * texts[-1].endswith(("\ufffe", "\x02", SOFT_HYPHEN))
    line = Line(text, run[0].left - x, run[-1].right - x, main.baseline - y, main.type.size, page, hang=hang)
    line.code = all(style.code for style in styles)
    if any(style.bold or style.italic for style in styles):
        line.bold = all(w.type.bold or w.type.code or not w.text[:3].isalpha() for w in words) and not line.code
        line.bold &= any(style.bold for style in styles)
        stretches = groupby(words, lambda word: (word.type.bold or word.type.italic) and not word.type.code)
        line.marked = [" ".join(w.text for w in stretch).strip(" .,:;") for marked, stretch in stretches if marked]
    return line
