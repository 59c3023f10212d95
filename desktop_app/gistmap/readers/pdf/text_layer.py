"""The words of a page's text layer. pdfium is asked about each word, as asking about each letter is too slow."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.readers import symbol_fonts
from gistmap.readers.passages import TYPEWRITER
from gistmap.readers.pdf import scripts, strikes
from gistmap.readers.pdf.lines import Page
from gistmap.readers.pdf.words import Type, Word, lines_of

WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # Either mark is pdfium's hyphen at a line's end.
_LEFTWARD = re.compile("[\u0590-\u06ff\ufb1d-\ufefc]")  # Hebrew and Arabic.
_NUMERIC = re.compile(r"[\d+−*†]|[-–]\W*$")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|\.B|-Bd|^(?:CM|SF|EC)(?:SS)?[BS]X", re.I)
_ITALIC = re.compile(r"ital|oblique|-(?:Bold)?It\b|\.B?I\b|^(?:CM|SF|EC)(?:TI|SL)", re.I)
_MATHS = re.compile(r"math|symbol|vect|^CM(?:MI|SY|EX)", re.I)

_Face = tuple[bool, bool, bool, bool, str]  # The last fields of a `Type`.


def read_page(source: pdfium.PdfPage, number: int) -> Page:
    layer = source.get_textpage()
    text = characters(layer)
    words = list(_words(layer.raw, text))
    if (standing := strikes.blanked(source.raw, layer.raw, text, words)) != text:
        words = list(_words(layer.raw, standing))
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
    page.struck = standing.count(strikes.BLANK) - text.count(strikes.BLANK)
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
    faces: dict[bytes, _Face] = {}

    def type_at(index: int) -> Type | None:
        if not (piece := raw.FPDFText_GetTextObject(layer, index)):
            return None
        return types.get(bytes(piece)) or types.setdefault(bytes(piece), _type(layer, index, piece, faces))

    def placed(first: int, last: int) -> Word | None:
        word = text[first : last + 1]
        if (style := type_at(first + (last > first and word[0] in "(“‘\"'"))) is None:
            return None
        raw.FPDFText_GetCharOrigin(layer, first, x, y)
        left, baseline = _upright(x.value, y.value, style.turns)
        raw.FPDFText_GetLooseCharBox(layer, last, box)
        right = (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if right <= left + 0.1 and _LEFTWARD.match(word):  # Its first letter is its rightmost.
            far = (box.left, -box.top, -box.right, box.bottom)[style.turns]
            raw.FPDFText_GetLooseCharBox(layer, first, box)
            left, right = far, (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if not word.isalpha():
            word = _PRIVATE.sub(lambda sign: decoded(sign[0], first + sign.start()), word)
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        is_sound = word and math.isfinite(left + right + baseline)
        return Word(word, left, max(left, right), baseline, style, first) if is_sound else None

    def decoded(sign: str, index: int) -> str:
        style = type_at(index)
        return symbol_fonts.decoded(sign, style.symbols if style else "")

    def may_step(word: Word, last: int) -> bool:
        """Few words can hold an exponent or an index: those with a digit or a sign, or that end in smaller type."""
        if word.text.isalpha():
            return bool(box.top - box.bottom < 0.85 * word.type.size) and not _LEFTWARD.match(word.text)
        if _NUMERIC.search(word.text):
            return not _LEFTWARD.match(word.text)
        ending = type_at(max(word.start, last - len(word.text) + len(word.text.rstrip(".,;:)]"))))
        return ending is not None and ending.size < word.type.size

    def steps(first: int, last: int, style: Type) -> Iterator[int]:
        """Where in a word the baseline moves."""
        level = None
        for index in range(first, last + 1):
            raw.FPDFText_GetCharOrigin(layer, index, x, y)
            baseline = _upright(x.value, y.value, style.turns)[1]
            if level is not None and abs(baseline - level) > scripts.LEAST_DROP * style.size:
                yield index
            level = baseline

    for match in WORD.finditer(text):
        first, last = match.start(), match.end() - 1
        if (word := placed(first, last)) is None:
            continue
        if may_step(word, last) and (cuts := list(steps(first, last, word.type))):
            parts = (placed(start, end - 1) for start, end in pairwise([first, *cuts, last + 1]))
            yield from (part._replace(continues=part.start > first) for part in parts if part)
        else:
            yield word


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """From the PDF's axes to ones that run along the text and down its lines."""
    return ((x, -y), (-y, -x), (-x, y), (y, x))[turns]


def _type(layer: Any, index: int, piece: Any, faces: dict[bytes, _Face]) -> Type:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    angle = -math.degrees(math.atan2(matrix.b, matrix.a)) / 90
    if not math.isfinite(size + angle):  # Past the range of pdfium's floats. It is left out, as slanted type is.
        size, angle = 0, 0.5
    font = raw.FPDFTextObj_GetFont(piece)
    face = faces.get(bytes(font)) or faces.setdefault(bytes(font), _face(font))
    return Type(max(1, round(abs(size) * 2) / 2), round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1, *face)


def _face(font: Any) -> _Face:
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
    return (
        bold,
        italic,
        bool(TYPEWRITER.search(name)) or (fixed and is_text),
        not is_text,
        name * symbol_fonts.is_one(name),
    )
