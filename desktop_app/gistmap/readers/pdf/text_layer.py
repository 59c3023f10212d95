"""The words of a page's text layer. pdfium is asked about each word, as asking about each letter is too slow."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.readers.passages import TYPEWRITER
from gistmap.readers.pdf.lines import Page
from gistmap.readers.pdf.words import FOOTNOTED, Type, Word, lines_of

WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # Either mark is pdfium's hyphen at a line's end.
_LEFTWARD = re.compile("[\u0590-\u06ff\ufb1d-\ufefc]")  # Hebrew and Arabic.
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|\.B|-Bd|^(?:CM|SF|EC)(?:SS)?[BS]X", re.I)
_ITALIC = re.compile(r"ital|oblique|-(?:Bold)?It\b|\.B?I\b|^(?:CM|SF|EC)(?:TI|SL)", re.I)
_MATHS = re.compile(r"math|symbol|vect|^CM(?:MI|SY|EX)", re.I)


def read_page(source: pdfium.PdfPage, number: int) -> Page:
    layer = source.get_textpage()
    words = list(_words(layer.raw, characters(layer)))
    layer.close()
    turns = max(range(4), key=Counter(word.type.turns for word in words).__getitem__)
    left, bottom, right, top = source.get_bbox()
    corners = [_upright(left, bottom, turns), _upright(right, top, turns)]
    (x, far_x), (y, far_y) = map(sorted, zip(*corners, strict=True))
    page = Page(number, max(1, far_x - x), max(1, far_y - y), (turns + source.get_rotation() // 90) % 4)
    shown = [
        w for w in words if w.type.turns == turns and x <= w.right and w.left <= far_x and y <= w.baseline <= far_y
    ]
    page.mirrored = 2 * sum(bool(_LEFTWARD.match(word.text)) for word in shown) > len(shown)
    if page.mirrored:
        shown = [word._replace(left=x + far_x - word.right, right=x + far_x - word.left) for word in shown]
    page.lines = lines_of(shown, page, x, y)
    return page


def characters(layer: pdfium.PdfTextPage) -> str:
    """One for each of pdfium's indices. Its text has other lengths where it skips a character or pairs surrogates."""
    text: str = layer.get_text_range(errors="surrogatepass")
    if len(text) != layer.count_chars():
        text = "".join(chr(min(raw.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(layer.count_chars()))
    return text


def _words(layer: Any, text: str) -> Iterator[Word]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    types: dict[bytes, Type] = {}
    faces: dict[bytes, tuple[bool, ...]] = {}
    for match in WORD.finditer(text):
        word, first, last = match[0], match.start(), match.end() - 1
        piece = raw.FPDFText_GetTextObject(layer, first + (last > first and word[0] in "(“‘\"'"))
        if not piece:
            continue
        style = types.get(bytes(piece)) or types.setdefault(bytes(piece), _type(layer, first, piece, faces))
        raw.FPDFText_GetCharOrigin(layer, first, x, y)
        left, baseline = _upright(x.value, y.value, style.turns)
        raw.FPDFText_GetLooseCharBox(layer, last, box)
        right = (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if right <= left + 0.1 and _LEFTWARD.match(word):  # Its first letter is its rightmost.
            far = (box.left, -box.top, -box.right, box.bottom)[style.turns]
            raw.FPDFText_GetLooseCharBox(layer, first, box)
            left, right = far, (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if not word.isalpha():
            if footnoted := FOOTNOTED.fullmatch(word[-40:]):
                raw.FPDFText_GetCharOrigin(layer, last - len(footnoted[2]), x, y)
                if _upright(x.value, y.value, style.turns)[1] < baseline - 0.2 * style.size:
                    word = word[:-40] + footnoted[1] + footnoted[2]
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if word and math.isfinite(left + right + baseline):
            yield Word(word, left, max(left, right), baseline, style)


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """From the PDF's axes to ones that run along the text and down its lines."""
    return ((x, -y), (-y, -x), (-x, y), (y, x))[turns]


def _type(layer: Any, index: int, piece: Any, faces: dict[bytes, tuple[bool, ...]]) -> Type:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    angle = -math.degrees(math.atan2(matrix.b, matrix.a)) / 90
    if not math.isfinite(size + angle):  # Past the range of pdfium's floats. It is left out, as slanted type is.
        size, angle = 0, 0.5
    font = raw.FPDFTextObj_GetFont(piece)
    face = faces.get(bytes(font)) or faces.setdefault(bytes(font), _face(font))
    return Type(max(1, round(abs(size) * 2) / 2), round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1, *face)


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
