"""From placed words to printed lines."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from gistmap.readers.assembly import tidy
from gistmap.readers.pdf import scripts
from gistmap.readers.pdf.lines import SOFT_HYPHEN, Line, PdfWord, TextPage
from gistmap.readers.structure import bullets

# In type sizes. A gap between the first two is a gutter if it lines up with others, and above them if nothing spans it.
NARROWEST_GUTTER, USUAL_GUTTER, WIDEST_SPACE = 0.75, 1.4, 6
_NUMBERING = re.compile(r"(?:[A-Z]\.)?\d{1,2}(?:\.\d{1,2})*\.?|[IVX]+\.")


def lines_of(words: list[PdfWord], page: TextPage, x: float, y: float) -> list[Line]:
    """`x` and `y` are the page's corner."""
    runs = _mended([scripts.joined(run) for run in _runs(words)])
    return [line for run in runs if (line := _line(run, page, x, y)).text]


def _mended(runs: list[list[PdfWord]]) -> list[list[PdfWord]]:
    """With the pieces of each loosely justified line together again."""
    edges = sorted((run[0].baseline, run[0].left, run[-1].right) for run in runs)
    mended = runs[:1]
    for run in runs[1:]:
        last, word, size = mended[-1][-1], run[0], run[0].type.size
        if abs(last.baseline - word.baseline) < 0.6 * size and 0 < word.left - last.right < WIDEST_SPACE * size:
            near = edges[
                bisect_left(edges, (word.baseline - 4 * size,)) : bisect_left(edges, (word.baseline + 4 * size,))
            ]
            others = [(abs(row - word.baseline) / size, left, right) for row, left, right in near[:100]]
            lined_up = sum(away > 0.6 and abs(left - word.left) < 0.7 for away, left, _ in others)
            spanned = any(0.6 < away < 1.6 and left < last.right and word.left < right for away, left, right in others)
            is_close = word.left - last.right < USUAL_GUTTER * size
            if (is_close and (spanned or lined_up < 2)) or (spanned and not lined_up and last.type == word.type):
                mended[-1] += run
                continue
        mended.append(run)
    return mended


def _runs(words: list[PdfWord]) -> Iterator[list[PdfWord]]:
    """Words that follow each other on a line, cut where a gap may be the space between columns."""
    run: list[PdfWord] = []
    main = None  # The word that sets the run's baseline: no subscript, and no part of a formula.
    for word in words:
        if main and not _follows(run, main, word):
            yield run
            run, main = [], None
        if main is None or (main.type.maths, word.type.size) > (word.type.maths, main.type.size):
            main = word
        run.append(word)
    if run:
        yield run


def _follows(run: list[PdfWord], main: PdfWord, word: PdfWord) -> bool:
    size, last = max(main.type.size, word.type.size), run[-1]
    gap, drop = (word.left - last.right) / size, abs(word.baseline - main.baseline) / size
    if -1 < gap < NARROWEST_GUTTER and drop < 0.6:
        return True
    if (
        drop < 0.6 and -1 < (last.left - word.right) / size < NARROWEST_GUTTER
    ):  # Words in a script that runs the other way.
        return True
    if word.type.maths or last.type.maths:  # Accents, limits and fractions are drawn out of line.
        return -4 < gap < 2 and drop < 1.1
    is_label = len(run) == 1 and (_is_bullet(last, word) or bool(_NUMBERING.fullmatch(last.text)))
    return (is_label or (word.type.code and last.type.code)) and 0 < gap < 4 and drop < 0.6


def _is_bullet(word: PdfWord, following: PdfWord) -> bool:
    """A symbol font's bullet may be read as any character. "o" is Word's second one, and a Spanish word."""
    is_sign = len(word.text) == 1 and (word.text == "o" or unicodedata.category(word.text)[:2] in ("Cc", "Co", "So"))
    return bool(bullets.PRINTED.fullmatch(word.text + " ")) or (
        (is_sign or word.text == "§") and word.type != following.type
    )


def _is_bare_number(word: PdfWord, following: PdfWord) -> bool:
    """A step's number with no stop, set off by a tab."""
    is_set_off = following.left - word.right > 0.7 * word.type.size and following.text[0].isupper()
    return len(word.text) <= 2 and word.text.isdecimal() and is_set_off and not following.type.bold


def _line(run: list[PdfWord], page: TextPage, x: float, y: float) -> Line:
    texts = [word.text for word in run]
    hang = 0.0
    if len(run) > 1 and _is_bullet(run[0], run[1]):
        hang, texts[0] = run[1].left - x, texts[0] if bullets.PRINTED.match(texts[0] + " ") else "•"
    elif len(run) > 1 and _is_bare_number(*run[:2]):
        hang, texts[0] = run[1].left - x, texts[0] + "."
    elif bullets.PRINTED.match(texts[0]):
        hang = run[0].left + run[0].type.size - x
    words = run[1:] if hang and len(run) > 1 else run
    styles = [word.type for word in words]
    main = words[0]
    if len(set(styles)) > 1:
        commonest = max(Counter(styles).items(), key=lambda pair: (pair[1], pair[0].size))[0]
        main = words[styles.index(commonest)]
    text = tidy(" ".join(texts)) + SOFT_HYPHEN * texts[-1].endswith(("\ufffe", "\x02", SOFT_HYPHEN))
    line = Line(
        text,
        min(run[0].left, run[-1].left) - x,
        max(run[0].right, run[-1].right) - x,
        main.baseline - y,
        main.type.size,
        page,
        hang=hang,
    )
    line.code = all(style.code for style in styles)
    if any(style.bold or style.italic for style in styles):
        line.bold = all(w.type.bold or w.type.code or not w.text[:3].isalpha() for w in words) and not line.code
        line.bold &= any(style.bold for style in styles)
        stretches = groupby(words, lambda word: (word.type.bold or word.type.italic) and not word.type.code)
        line.marked = [" ".join(w.text for w in stretch).strip(" .,:;") for marked, stretch in stretches if marked]
    return line
