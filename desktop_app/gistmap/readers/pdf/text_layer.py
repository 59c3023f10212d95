"""The words of a page's text layer. pdfium is asked about each word, as asking about each letter is too slow."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.readers.notation import symbol_fonts
from gistmap.readers.passages import TYPEWRITER
from gistmap.readers.pdf import scripts, strikes
from gistmap.readers.pdf.lines import PdfWord, TextPage, TypeStyle
from gistmap.readers.pdf.words import lines_of

WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # Either mark is pdfium's hyphen at a line's end.
_LEFTWARD = re.compile("[\u0590-\u06ff\ufb1d-\ufefc]")  # Hebrew and Arabic.
_PLAIN = re.compile(r"[(“‘\"]?[^\W\d]{3,}(?:[-’'][^\W\d]+)*[)”’\".,;:?!\ufffe\x02]*")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_PRIVATE_OR_LATIN = re.compile("[\uf020-\uf0ffA-Za-z]")
_DIGITS = re.compile(r"\d[-−]?\d")
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|\.B|-Bd|^(?:CM|SF|EC)(?:SS)?[BS]X", re.I)
_ITALIC = re.compile(r"ital|oblique|-(?:Bold)?It\b|\.B?I\b|^(?:CM|SF|EC)(?:TI|SL)", re.I)
_MATHS = re.compile(r"math|symbol|vect|^CM(?:MI|SY|EX)", re.I)


def read_page(source: pdfium.PdfPage, number: int) -> TextPage:
    layer = source.get_textpage()
    objects = _objects(source.raw)
    text = _with_symbols(layer.raw, characters(layer), objects[raw.FPDF_PAGEOBJ_TEXT])
    words = list(_words(layer.raw, text))
    if (standing := strikes.blanked(source.raw, layer.raw, objects[raw.FPDF_PAGEOBJ_PATH], text, words)) != text:
        words = list(_words(layer.raw, standing))
    layer.close()
    turns = max(range(4), key=Counter(word.type.turns for word in words).__getitem__)
    left, bottom, right, top = source.get_bbox()
    corners = [_upright(left, bottom, turns), _upright(right, top, turns)]
    (x, far_x), (y, far_y) = map(sorted, zip(*corners, strict=True))
    page = TextPage(number, max(1, far_x - x), max(1, far_y - y), (turns + source.get_rotation() // 90) % 4)
    shown = [
        w for w in words if w.type.turns == turns and x <= w.right and w.left <= far_x and y <= w.baseline <= far_y
    ]
    if _LEFTWARD.search(text):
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


def _objects(page: Any) -> dict[int, list[Any]]:
    """What the page draws, by kind."""
    found = defaultdict(list)
    for index in range(raw.FPDFPage_CountObjects(page)):
        piece = raw.FPDFPage_GetObject(page, index)
        found[raw.FPDFPageObj_GetType(piece)].append(piece)
    return found


def _with_symbols(layer: Any, text: str, pieces: list[Any]) -> str:
    """Many PDFs give a symbol font's code in place of its sign: a private character, or in Symbol a Latin letter."""
    fonts = {bytes(font): font for font in map(raw.FPDFTextObj_GetFont, pieces)}
    symbol = {key for key, font in fonts.items() if symbol_fonts.is_symbol(_name(font))}
    buffer = (ctypes.c_ushort * 200)()

    def has_letters(piece: Any) -> bool:
        if bytes(raw.FPDFTextObj_GetFont(piece)) not in symbol:
            return False
        size = raw.FPDFTextObj_GetText(piece, layer, buffer, ctypes.sizeof(buffer))
        return any(code < 128 and chr(code).isalpha() for code in buffer[: size // 2])

    def decoded(match: re.Match[str]) -> str:
        piece = raw.FPDFText_GetTextObject(layer, match.start())
        font = _name(raw.FPDFTextObj_GetFont(piece)) if piece else ""
        return symbol_fonts.decoded(match[0], font, private_only=not symbol_fonts.is_symbol(font))

    return (_PRIVATE_OR_LATIN if symbol and any(map(has_letters, pieces)) else _PRIVATE).sub(decoded, text)


def _words(layer: Any, text: str) -> Iterator[PdfWord]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    types: dict[bytes, TypeStyle] = {}
    faces: dict[bytes, tuple[bool, ...]] = {}
    # Spans, the next at the end. A whole word has None, and a part of one says whether it continues another.
    pending: list[tuple[int, int, bool | None]] = [(m.start(), m.end() - 1, None) for m in WORD.finditer(text)]
    pending.reverse()
    while pending:
        first, last, continues = pending.pop()
        word = text[first : last + 1]
        piece = raw.FPDFText_GetTextObject(layer, first + (last > first and word[0] in "(“‘\"'"))
        if not piece:
            continue
        style = types.get(bytes(piece)) or types.setdefault(bytes(piece), _type(layer, first, piece, faces))
        raw.FPDFText_GetCharOrigin(layer, first, x, y)
        raw.FPDFText_GetLooseCharBox(layer, last, box)
        left, baseline, right = x.value, -y.value, box.right
        if style.turns:
            left, baseline = _upright(x.value, y.value, style.turns)
            right = (box.right, -box.bottom, -box.left, box.top)[style.turns]
        # Few words can hold an exponent or an index: those that end in smaller type, or are not plain words.
        is_letters = word.isalpha()
        may_step = box.top - box.bottom < 0.85 * style.size if is_letters else _may_step(word, style)
        if may_step and continues is None and not _LEFTWARD.match(word) and (cuts := _steps(layer, first, last, style)):
            pending += [(start, end - 1, start > first) for start, end in pairwise([first, *cuts, last + 1])][::-1]
            continue
        if right <= left + 0.1 and _LEFTWARD.match(word):  # Its first letter is its rightmost.
            far = (box.left, -box.top, -box.right, box.bottom)[style.turns]
            raw.FPDFText_GetLooseCharBox(layer, first, box)
            left, right = far, (box.right, -box.bottom, -box.left, box.top)[style.turns]
        if not is_letters:
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if word and math.isfinite(left + right + baseline):
            yield PdfWord(word, left, max(left, right), baseline, style, first, bool(continues))


def _may_step(word: str, style: TypeStyle) -> bool:
    if style.code:
        return bool(_DIGITS.search(word))
    return len(word) > 1 and (style.maths or style.italic or not _PLAIN.fullmatch(word))


def _steps(layer: Any, first: int, last: int, style: TypeStyle) -> list[int]:
    """Where in a word the baseline moves."""
    x, y = ctypes.c_double(), ctypes.c_double()
    across, levels = x if style.turns % 2 else y, []
    for index in range(first, last + 1):
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        levels.append(across.value)
    least = scripts.LEAST_DROP * style.size
    return [index for index, (a, b) in enumerate(pairwise(levels), first + 1) if abs(a - b) > least]


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """From the PDF's axes to ones that run along the text and down its lines."""
    return ((x, -y), (-y, -x), (-x, y), (y, x))[turns]


def _type(layer: Any, index: int, piece: Any, faces: dict[bytes, tuple[bool, ...]]) -> TypeStyle:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    angle = -math.degrees(math.atan2(matrix.b, matrix.a)) / 90
    if not math.isfinite(size + angle):  # Past the range of pdfium's floats. It is left out, as slanted type is.
        size, angle = 0, 0.5
    font = raw.FPDFTextObj_GetFont(piece)
    face = faces.get(bytes(font)) or faces.setdefault(bytes(font), _face(font))
    turns = round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1
    return TypeStyle(max(1, round(abs(size) * 2) / 2), turns, *face)


def _name(font: Any) -> str:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    return re.sub(r"^[A-Z]{6}\+", "", buffer.value.decode("latin-1"))


def _face(font: Any) -> tuple[bool, ...]:
    name = _name(font)
    widths = set()
    for letter in "iltaem":  # A name says little: "F12" may be any face.
        width = ctypes.c_float()
        raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, width)
        widths.add(round(width.value, 3))
    fixed = len(widths) == 1 and 0.5 < min(widths) < 0.62
    is_text = not _MATHS.search(name)
    bold, italic = (is_text and bool(style.search(name)) for style in (_BOLD, _ITALIC))
    return bold, italic, bool(TYPEWRITER.search(name)) or (fixed and is_text), not is_text
