"""The lines of a scanned page, from the [ocr] extra."""

from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from gistmap.readers.assembly import tidy
from gistmap.readers.pdf.lines import Line, TextPage
from gistmap.readers.structure import bullets

LONGER_SIDE = 2000  # In pixels: about 170 dots an inch on A4, and the most that RapidOCR keeps.
SAME_TYPE = 1.3  # The height of a line's box wavers this much with its letters and the page's slant.
HOW_TO_ADD = "Add OCR with: pip install 'gistmap[ocr]'"


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read_page(source: pdfium.PdfPage, number: int) -> TextPage:
    page = TextPage(number, source.get_width(), source.get_height(), scanned=True)
    scale = LONGER_SIDE / max(page.width, page.height)
    result = _engine()(source.render(scale=scale).to_numpy())
    for corners, found in zip(result.boxes if result.txts else (), result.txts or (), strict=True):
        points = corners / scale
        size = float(np.linalg.norm(points[3] - points[0]))
        if text := tidy(found):
            line = Line(text, float(points[0, 0]), float(points[1, 0]), float(points[:, 1].mean()), size, page)
            line.hang = line.left + size if bullets.PRINTED.match(text) else 0
            page.lines.append(line)
    usual = round(median(line.size for line in page.lines)) if page.lines else 0
    for line in page.lines:
        line.size = 0.8 * (usual if line.size < SAME_TYPE * usual else round(line.size))
        line.baseline += 0.3 * line.size
        line.bold = _is_headline(line.text)  # OCR does not see weight.
    return page


def _is_headline(text: str) -> bool:
    words = text.split()
    return len(words) <= 6 and text[-1].isalpha() and all(word[0].isupper() for word in (words[0], words[-1]))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})
