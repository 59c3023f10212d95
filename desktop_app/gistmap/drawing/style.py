"""How a node looks at each depth."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont

from gistmap.core.mindmap import CENTRE_COLOUR

PAPER = "#fcfcfa"
INK = "#1d2530"
ACCENT = "#1a6fe0"


@dataclass(frozen=True)
class Tier:
    type_size: int
    weight: QFont.Weight
    padding: tuple[float, float]
    radius: float
    tint: float  # The share of the branch's colour in the fill.
    gap: float  # Between siblings.
    reach: float  # From the parent.
    stem: tuple[float, float]  # The width of the curve at the parent and at the node.


TIERS = (
    Tier(24, QFont.Weight.Bold, (22, 15), 16, 1, 0, 0, (0, 0)),
    Tier(17, QFont.Weight.Bold, (13, 7), 10, 1, 16, 64, (11, 3.5)),
    Tier(15, QFont.Weight.Normal, (10, 4), 8, 0.17, 6, 40, (4, 1.8)),
    Tier(13, QFont.Weight.Normal, (8, 3), 6, 0.08, 4, 30, (2.2, 1.2)),
)
LONG_TEXT = 70  # Characters past which a node is a sentence, which large bold type would make hard to read.


def tier(depth: int) -> Tier:
    return TIERS[min(depth, len(TIERS) - 1)]


def font(look: Tier, text: str) -> QFont:
    is_long = len(text) > LONG_TEXT
    result = QFont()
    result.setPixelSize(min(look.type_size, look.type_size // 2 + 7) if is_long else look.type_size)
    result.setWeight(QFont.Weight.Normal if is_long and look is not TIERS[0] else look.weight)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # So that text scales with the zoom.
    return result


@cache
def fill_and_ink(look: Tier, colour: str = CENTRE_COLOUR) -> tuple[QColor, QColor]:
    branch, paper = QColor(colour), QColor(PAPER)
    red, green, blue = (
        look.tint * channel(branch) + (1 - look.tint) * channel(paper)
        for channel in (QColor.redF, QColor.greenF, QColor.blueF)
    )
    luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
    return QColor.fromRgbF(red, green, blue), QColor("white" if luminance < 0.27 else INK)
