"""A node's text, wrapped and measured."""

import math
import unicodedata
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QTextLayout, QTextOption

from gistmap.core.concepts import LONG_WORD
from gistmap.core.mindmap import PLAIN, Run, Style
from gistmap.core.progress import report_again
from gistmap.core.text.gaps import BLANK
from gistmap.drawing.style import CAPTION, TIERS, Tier, font
from gistmap.drawing.thread_cache import thread_cache

BLANK_SIZE, BLANK_CAPTION = (170, 30), (125, 34)  # The same for every answer.
_NUMBER = TIERS[2]
MOST_SHOWN = 5000  # Characters. A longer text is kept whole, and drawn up to here.


@dataclass(frozen=True)
class Label:
    lines: QTextLayout
    width: float
    height: float
    is_blank: bool = False


@thread_cache
def label(text: str, tier: Tier, style: Style = PLAIN, runs: tuple[Run, ...] = ()) -> Label:
    report_again()  # Measuring text is most of the work of a layout.
    if text.startswith(BLANK):
        number = label(text[1:], _NUMBER)
        return Label(number.lines, *(BLANK_CAPTION if tier is CAPTION else BLANK_SIZE), is_blank=True)
    text = text if len(text) <= MOST_SHOWN else text[:MOST_SHOWN] + "…"
    lines = QTextLayout(text.replace("\n", "\u2028") or " ", font(tier, text, style))
    lines.setCacheEnabled(True)
    if runs:
        lines.setFormats([_range(text, run) for run in runs])
    lines.setTextOption(_option(tier.centred, is_right_to_left(text)))
    # The longer the text the wider its lines, so that a sentence is a block and not a column.
    shortest, longest = tier.line
    ems = min(longest, max(shortest, 2.3 * math.sqrt(len(text)) - 6 * tier.centred))
    unbroken = max(map(QFontMetricsF(lines.font()).horizontalAdvance, LONG_WORD.findall(text)), default=0) + 2
    width, _ = _wrap(lines, max(unbroken, ems * lines.font().pixelSize()))
    if tier.centred and (count := lines.lineCount()) > 1 and " " in text:  # So that no small word is left by itself.
        longest_word = max(map(QFontMetricsF(lines.font()).horizontalAdvance, text.split()), default=0) + 2
        for share in (0.7, 0.8, 0.9):
            evened, _ = _wrap(lines, max(min(width, longest_word), share * width))
            if lines.lineCount() == count:
                width = evened
                break
    _, height = _wrap(lines, width + 1)  # Alignment is within the line's width, which is only now known.
    return Label(lines, width + 1, height)


def _range(text: str, run: Run) -> QTextLayout.FormatRange:
    found = QTextLayout.FormatRange()
    found.start, end = (len(text[:place].encode("utf-16-le", "surrogatepass")) // 2 for place in (run.start, run.end))
    found.length = end - found.start
    if run.style.bold:
        found.format.setFontWeight(QFont.Weight.Bold)
    if run.style.italic:
        found.format.setFontItalic(True)
    if run.style.struck:
        found.format.setFontStrikeOut(True)
    if run.style.ink and QColor(run.style.ink).saturation() > 60:  # Black and greys are left to the theme.
        found.format.setForeground(QColor(run.style.ink))
    return found


def caption_size(text: str) -> tuple[float, float]:
    words = label(text, CAPTION)
    return words.width + 2 * CAPTION.padding[0], words.height + 2 * CAPTION.padding[1]


def caption_room(text: str) -> float:
    """The length of stem that a link's label and its arrow take."""
    return caption_size(text)[0] + 18 if text else 0


@cache
def _option(centred: bool, leftward: bool) -> QTextOption:
    start = Qt.AlignmentFlag.AlignRight if leftward else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter if centred else start)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if leftward else Qt.LayoutDirection.LeftToRight)
    return option


def _wrap(lines: QTextLayout, limit: float) -> tuple[float, float]:
    width = height = 0.0
    lines.beginLayout()
    while (line := lines.createLine()).isValid():
        line.setLineWidth(limit)
        line.setPosition(QPointF(0, height))
        width, height = max(width, line.naturalTextWidth()), height + line.height()
    lines.endLayout()
    return width, height


def is_right_to_left(text: str) -> bool:
    return next((kind for c in text if (kind := unicodedata.bidirectional(c)) in ("L", "R", "AL")), "L") != "L"
