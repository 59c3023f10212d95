"""How a node looks at each depth, and in each theme."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from PySide6.QtGui import QColor, QFont

from gistmap.core.branches import CENTRE_COLOUR
from gistmap.core.concepts import CONCEPT_TYPE, LABEL_TYPE, LINE
from gistmap.core.mindmap import PLAIN, Role, Style

DARK_INK = "#1d2530"


@dataclass(frozen=True, eq=False)
class Theme:
    paper: str
    ink: str
    faint: str  # Cross links and guides.
    accent: str
    is_dark: bool = False
    is_plain: bool = False  # No colour, and no fills to use up toner.


LIGHT = Theme("#fcfcfa", DARK_INK, "#5d6878", "#1a6fe0")
DARK = Theme("#1b1f26", "#e9edf2", "#a3adbb", "#6cb2ff", is_dark=True)
PRINT = Theme("#ffffff", "#000000", "#444444", "#1a6fe0", is_plain=True)
WHITE = replace(LIGHT, paper="#ffffff")  # For paper and pictures.
THEMES = {"light": LIGHT, "dark": DARK, "print": PRINT}


@dataclass(frozen=True, eq=False)
class Tier:
    type_size: int
    weight: QFont.Weight
    padding: tuple[float, float]
    radius: float
    tint: float  # The share of the branch's colour in the fill.
    gap: float  # Between siblings.
    reach: float  # From the parent.
    stem: tuple[float, float]  # The width of the curve at the parent and at the node.
    line: tuple[float, float] = (16, 32)  # Where short and long text wraps, in multiples of the type size.
    centred: bool = False
    underlined: bool = False  # It is plain text on a line, with no box.


TIERS = (
    Tier(24, QFont.Weight.Bold, (22, 15), 16, 1, 0, 0, (0, 0), (11, 14), centred=True),
    Tier(17, QFont.Weight.Bold, (13, 7), 10, 1, 16, 56, (11, 3.5), (11, 32)),
    Tier(15, QFont.Weight.Normal, (10, 4), 8, 0.17, 6, 36, (4, 1.8)),
    Tier(13, QFont.Weight.Normal, (8, 3), 6, 0.08, 4, 28, (2.2, 1.2)),
)
OUTLINE_TIERS = (
    replace(TIERS[0], padding=(8, 8), radius=6, tint=0, line=(26, 26), centred=False),
    replace(TIERS[1], padding=(6, 3), radius=6, tint=0, gap=10, line=(36, 40)),
    replace(TIERS[2], padding=(6, 3), radius=6, tint=0, gap=2, line=(40, 40)),
    replace(TIERS[2], type_size=14, padding=(6, 3), radius=6, tint=0, gap=2, line=(40, 40)),
)
FACT = Tier(13, QFont.Weight.Normal, (5, 2), 3, 0, 3, 22, (1.6, 1.2), (19, 22), underlined=True)
NUMBER = replace(TIERS[-1], weight=QFont.Weight.Bold)  # Of a step.
TITLE = replace(OUTLINE_TIERS[0], type_size=26, line=(36, 36), centred=True)
CONCEPT = Tier(CONCEPT_TYPE, QFont.Weight.DemiBold, (12, 7), 10, 0.16, 0, 0, (0, 0), (LINE + 1, 24), centred=True)
CAPTION = Tier(LABEL_TYPE, QFont.Weight.Normal, (4, 1), 4, 0, 0, 0, (0, 0), (LINE, 16), centred=True)  # Of a link.
LONG_TEXT = 70  # Characters past which a node is a sentence, which large bold type would make hard to read.


@cache
def in_notes(tier: Tier, role: Role) -> Tier:
    """A tier as a notes map has it: facts are quiet, and topics are bold."""
    if role != "fact":
        return replace(tier, weight=max(tier.weight, QFont.Weight.DemiBold))
    return replace(OUTLINE_TIERS[-1], gap=tier.gap) if tier in OUTLINE_TIERS else FACT


def font(tier: Tier, text: str, style: Style = PLAIN) -> QFont:
    is_long = len(text) > LONG_TEXT
    weight = QFont.Weight.Normal if is_long and not tier.centred else tier.weight
    result = QFont()
    result.setPixelSize(min(tier.type_size, tier.type_size // 2 + 7) if is_long else tier.type_size)
    result.setWeight(QFont.Weight.Bold if style.bold else weight)
    result.setItalic(style.italic)
    result.setStrikeOut(style.struck)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # So that text scales with the zoom.
    result.setFeature(QFont.Tag("liga"), 0)  # A search of the PDF would not find a word with "ﬁ" in it.
    return result


@lru_cache(maxsize=1000)
def hue(colour: str, theme: Theme) -> QColor:
    """A branch's colour as the theme shows it."""
    if theme.is_plain:
        return QColor(theme.faint)
    if theme.is_dark and colour == CENTRE_COLOUR:
        return QColor(theme.ink)
    result = QColor(colour)
    return blend(result, QColor("white"), 0.6) if theme.is_dark and _luminance(result) < 0.1 else result


@lru_cache(maxsize=1000)
def fill_and_ink(tier: Tier, colour: str, style: Style, theme: Theme) -> tuple[QColor, QColor]:
    if theme.is_plain:
        return QColor("#e4e4e4" if style.fill else theme.paper), QColor(theme.ink)
    tint = min(1, tier.tint * 1.7) if theme.is_dark else tier.tint
    fill = QColor(style.fill) if style.fill else blend(hue(colour, theme), QColor(theme.paper), tint)
    darker, lighter = sorted((_luminance(QColor(style.ink)), _luminance(fill)))
    if style.ink and (lighter + 0.05) / (darker + 0.05) > 2.5:  # The ink is kept only if it contrasts with the fill.
        return fill, QColor(style.ink)
    return fill, QColor("white" if _luminance(fill) < 0.27 else DARK_INK)


def blend(colour: QColor, under: QColor, share: float) -> QColor:
    channels = (QColor.redF, QColor.greenF, QColor.blueF)
    red, green, blue = (share * channel(colour) + (1 - share) * channel(under) for channel in channels)
    return QColor.fromRgbF(red, green, blue)


def _luminance(colour: QColor) -> float:
    return float(0.2126 * colour.redF() ** 2.2 + 0.7152 * colour.greenF() ** 2.2 + 0.0722 * colour.blueF() ** 2.2)
