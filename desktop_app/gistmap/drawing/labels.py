"""A node's text, wrapped and measured."""

import math
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextLayout, QTextOption

from gistmap.drawing.style import TIERS, Tier, font

SHORTEST_LINE, LONGEST_LINE = 14, 32  # Where text wraps, in multiples of its type size.


@dataclass(frozen=True)
class Label:
    lines: QTextLayout
    width: float
    height: float


@lru_cache(maxsize=20_000)
def label(text: str, look: Tier) -> Label:
    lines = QTextLayout(text.replace("\n", "\u2028") or " ", font(look, text))
    lines.setCacheEnabled(True)
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter if look is TIERS[0] else Qt.AlignmentFlag.AlignLeading)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTextDirection(_direction(text))
    lines.setTextOption(option)
    # The longer the text the wider its lines, so that a sentence is a block and not a column.
    ems = SHORTEST_LINE if look is TIERS[0] else max(SHORTEST_LINE + 2, 2.3 * math.sqrt(len(text)))
    width, _ = _wrap(lines, min(ems, LONGEST_LINE) * lines.font().pixelSize())
    _, height = _wrap(lines, width + 1)  # Alignment is within the line's width, which is only now known.
    return Label(lines, width + 1, height)


def _wrap(lines: QTextLayout, limit: float) -> tuple[float, float]:
    width = height = 0.0
    lines.beginLayout()
    while (line := lines.createLine()).isValid():
        line.setLineWidth(limit)
        line.setPosition(QPointF(0, height))
        width, height = max(width, line.naturalTextWidth()), height + line.height()
    lines.endLayout()
    return width, height


def _direction(text: str) -> Qt.LayoutDirection:
    first = next((kind for c in text if (kind := unicodedata.bidirectional(c)) in ("L", "R", "AL")), "L")
    return Qt.LayoutDirection.LeftToRight if first == "L" else Qt.LayoutDirection.RightToLeft
