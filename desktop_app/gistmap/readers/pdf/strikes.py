"""Struck-out text. A PDF draws a line over it, or carries a reviewer's strike-out annotation."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdfium2 import raw

from gistmap.readers.pdf.lines import PdfWord

BLANK = "\u200b"  # Holds a struck letter's place in its line, and is dropped with other invisible characters.
THICKEST = 4  # In points, as pdfium bounds a stroke.
LOWEST, HIGHEST = 0.15, 0.5  # Above the baseline, in type sizes. An underline is lower, and an overline higher.


class _Rule(NamedTuple):
    y: float  # Downwards, as a word's baseline is.
    left: float
    right: float


def blanked(page: Any, layer: Any, paths: list[Any], text: str, words: list[PdfWord]) -> str:
    """The page's characters, with a blank for each that is struck out."""
    rules = list(_rules(page, paths))
    if not rules:
        return text
    upright = sorted((word for word in words if not word.type.turns), key=lambda word: word.baseline)
    baselines = [word.baseline for word in upright]
    characters, box = list(text), raw.FS_RECTF()
    for rule in rules:
        near = upright[bisect_left(baselines, rule.y) : bisect_left(baselines, rule.y + 20)]
        crossed = [word for word in near[:500] if _crosses(rule, word)]
        if not crossed or not _fits(rule, crossed):
            continue
        for word in crossed:
            for index in range(word.start, min(word.start + len(word.text), len(text))):
                raw.FPDFText_GetLooseCharBox(layer, index, box)
                if rule.left < (box.left + box.right) / 2 < rule.right:
                    characters[index] = BLANK
    return "".join(characters)


def _crosses(rule: _Rule, word: PdfWord) -> bool:
    is_level = LOWEST < (word.baseline - rule.y) / word.type.size < HIGHEST
    return is_level and word.left < rule.right - 1 and rule.left + 1 < word.right and not word.type.maths


def _fits(rule: _Rule, words: list[PdfWord]) -> bool:
    """A strike covers its words and no more. A table's rule or a chart's grid runs on past them."""
    covered = sum(min(word.right, rule.right) - max(word.left, rule.left) for word in words)
    slack = 0.6 * words[0].type.size
    ends_fit = min(w.left for w in words) - slack < rule.left and rule.right < max(w.right for w in words) + slack
    return ends_fit and covered > 0.5 * (rule.right - rule.left)


def _rules(page: Any, paths: list[Any]) -> Iterator[_Rule]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for path in paths:
        raw.FPDFPageObj_GetBounds(path, left, bottom, right, top)
        if top.value - bottom.value < min(THICKEST, (right.value - left.value) / 2):
            yield _Rule(-(top.value + bottom.value) / 2, left.value, right.value)
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                yield _Rule(-(0.55 * min(ys) + 0.45 * max(ys)), min(xs), max(xs))
        raw.FPDFPage_CloseAnnot(annotation)
