"""Pages of maps and text, for a PDF or a printer. Lengths are in points."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import LAYOUTS, MindMap
from gistmap.core.progress import report, reported
from gistmap.core.text.gaps import BLANK
from gistmap.drawing import headless, painting, routing
from gistmap.drawing.labels import label
from gistmap.drawing.layout import Layout
from gistmap.drawing.portions import portions, within
from gistmap.drawing.style import CAPTION, PRINT, TIERS, WHITE, Tier

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
SMALLEST_TYPE = 8.05
LARGEST_SCALE = 1.0
MARGIN = 26
HEAD, FOOT = 26, 14
PAGE_REFERENCE = 70  # Room on the map for "→ p. 12", which is added once the pages are numbered.
FEW_PAGES = 4  # A map that needs no more is packed into them, and has no overview.
SMALL_BRANCH = 3  # A branch of so few nodes is shown in the overview, and has no page.
OVERLAP = 20  # How far a poster's tiles overlap.


@dataclass(frozen=True)
class Setup:
    paper: str = "a4"
    colour: bool = True
    poster: bool = False  # A map too large for a page is tiled, and not split by its branches.


@dataclass
class BookletPage:
    size: QSizeF
    texts: list[tuple[QPointF, str, Tier]] = field(default_factory=list)
    view: tuple[MindMap, QRectF, QRectF] | None = None  # A map, the part of it, and where that goes.
    filled: float = MARGIN

    @property
    def room(self) -> QRectF:
        return QRectF(QPointF(), self.size).adjusted(MARGIN, self.filled, -MARGIN, -MARGIN - FOOT)


class Booklet:
    """It keeps texts and maps, and none of Qt's text layouts, so one thread may print what another has made."""

    def __init__(self, title: str, setup: Setup) -> None:
        headless.application()
        self.title, self.setup = title, setup
        self.pages: list[BookletPage] = []
        self._upright = QPageSize(PAPERS[setup.paper]).size(QPageSize.Unit.Point)
        self._head = ("", "")

    def begin(self, left: str, right: str = "") -> None:
        """What follows starts on a new page, and each of its pages has these words at the top."""
        self._head = left, right
        if self.pages:
            self.pages[-1].filled = math.inf

    def write(self, text: str, *, size: int = 11, bold: bool = False, before: float = 4) -> None:
        for is_last_try in (False, True):
            if not self.pages or is_last_try or self.pages[-1].filled == math.inf:
                self._add_page(self._upright)
            page = self.pages[-1]
            words = label(text := text[:2500], look := _text_tier(size, bold, page.room.width()))
            if page.filled + before + words.height + 30 * bold <= page.room.bottom() or is_last_try:
                page.texts.append((QPointF(MARGIN, page.filled + before), text, look))
                page.filled += before + words.height
                return

    def draw(self, mindmap: MindMap, *, overview: bool = True) -> None:
        """Adds the map on one page if its type can be large enough there, and otherwise on several."""
        report("Laying out the map", 0)
        for variant in _variants(mindmap, may_rearrange=not self.setup.poster):
            if self._on_one_page(Layout(variant)):
                return
        if self.setup.poster:
            self._tile(Layout(mindmap))
            return
        scale = SMALLEST_TYPE / TIERS[-1].type_size
        rooms = (self._room(size) / scale for size in (self._upright, self._upright.transposed()))
        fits = within(*((room.width() - PAGE_REFERENCE, room.height() - 4) for room in rooms))
        parts, numbers = portions(mindmap, fits, overview=False), dict[str, int]()
        if overview and len(parts) > FEW_PAGES:
            parts = portions(mindmap, fits, overview=True, small_branch=SMALL_BRANCH)
        first = len(self.pages) + 1
        for number, part in enumerate(parts, first):
            numbers.setdefault(part.map.root, number)
        for part in reported("Laying out the pages", parts):
            onward = (replace(n := part.map.nodes[key], text=f"{n.text} → p. {numbers[key]}") for key in part.continued)
            if not self._on_one_page(layout := Layout(part.map.changed(*onward)), " › ".join(part.trail)):
                self._tile(layout)
        shown = {link.id for part in parts for link in part.map.links}
        if parted := [link for link in mindmap.shown_links if link.id not in shown and (link.label or link.typed)]:
            self.write("Links between pages", bold=True, before=12)
            for link in parted:
                start, end = mindmap.nodes[link.start].text, mindmap.nodes[link.end].text
                self.write(_with_visible_gaps(f"{start}  — {link.label} →  {end}"))

    def _room(self, size: QSizeF) -> QSizeF:
        return BookletPage(size, filled=MARGIN + HEAD).room.size()

    def _on_one_page(self, layout: Layout, trail: str = "") -> bool:
        area = routing.bounds(layout).adjusted(-2, -2, 2, 2)

        def scale_on(size: QSizeF) -> float:
            room = self._room(size)
            return min(LARGEST_SCALE, room.width() / area.width(), room.height() / area.height())

        size = max(self._upright.transposed(), self._upright, key=scale_on)
        if (scale := scale_on(size)) < _least_scale(layout):
            return False
        page = self._add_page(size, trail)
        place = QRectF(QPointF(), area.size() * scale)
        place.moveTo((size.width() - place.width()) / 2, page.filled + min(24, page.room.height() - place.height()))
        page.view, page.filled = (layout.map, area, place), place.bottom()
        return True

    def _tile(self, layout: Layout) -> None:
        area, scale = routing.bounds(layout).adjusted(-2, -2, 2, 2), _least_scale(layout)

        def grid(size: QSizeF) -> tuple[int, int]:
            step = self._room(size) - QSizeF(OVERLAP, OVERLAP)
            return math.ceil(area.height() * scale / step.height()), math.ceil(area.width() * scale / step.width())

        size = min(self._upright, self._upright.transposed(), key=lambda size: math.prod(grid(size)))
        (rows, columns), room = grid(size), self._room(size)
        for row, column in product(range(rows), range(columns)):
            corner = QPointF(column * (room.width() - OVERLAP), row * (room.height() - OVERLAP)) / scale
            page = self._add_page(size, f"row {row + 1} of {rows}, column {column + 1} of {columns}")
            page.view, page.filled = (layout.map, QRectF(area.topLeft() + corner, room / scale), page.room), math.inf

    def _add_page(self, size: QSizeF, trail: str = "") -> BookletPage:
        self.pages.append(page := BookletPage(size, filled=MARGIN + HEAD))
        head, title, foot = (_text_tier(*type_, size.width()) for type_ in ((11, False), (13, True), (9, False)))
        right = label(self._head[1], head).width
        number = _shortened(" · ".join(filter(None, (str(len(self.pages)), _with_visible_gaps(trail)))), 90)
        page.texts += [
            (QPointF(MARGIN, MARGIN), _shortened(self._head[0], (page.room.width() - right) / 8.5), title),
            (QPointF(page.room.right() - right, MARGIN + 2), self._head[1], head),
            (QPointF((size.width() - label(number, foot).width) / 2, page.room.bottom() + 3), number, foot),
        ]
        return page

    def print_on(self, device: QPagedPaintDevice, numbers: range | None = None) -> None:
        painter = QPainter()
        try:
            self._print([p for n, p in enumerate(self.pages, 1) if numbers is None or n in numbers], painter, device)
        finally:  # Qt would crash if the device were freed first.
            if painter.isActive():
                painter.end()

    def _print(self, pages: list[BookletPage], painter: QPainter, device: QPagedPaintDevice) -> None:
        theme, layout = WHITE if self.setup.colour else PRINT, None
        for page in reported("Drawing the pages", pages):
            if isinstance(device, QPdfWriter) or not painter.isActive():  # A printer cannot turn its paper in a job.
                device.setPageLayout(self._sheet(paper := page.size))
            if not (device.newPage() if painter.isActive() else painter.begin(device)):
                raise GistmapError("The printer or its file did not take the pages. Check it, or save them as a PDF.")
            painter.resetTransform()
            painter.scale(device.logicalDpiX() / 72, device.logicalDpiY() / 72)
            if page.size != paper:
                painter.translate(0, paper.height())
                painter.rotate(-90)
            painter.setPen(QColor(theme.ink))
            for corner, text, look in page.texts:
                label(text, look).lines.draw(painter, corner)
            if page.view:
                mindmap, area, place = page.view
                layout = layout if layout and layout.map is mindmap else Layout(mindmap)  # A poster's tiles share one.
                painter.setClipRect(place)
                painter.translate(place.topLeft())
                painter.scale(place.width() / area.width(), place.width() / area.width())
                painter.translate(-area.topLeft())
                painting.paint(painter, layout, area, theme)
                painter.setClipping(False)

    def _sheet(self, size: QSizeF) -> QPageLayout:
        way = QPageLayout.Orientation.Portrait if size == self._upright else QPageLayout.Orientation.Landscape
        sheet = QPageLayout(QPageSize(PAPERS[self.setup.paper]), way, QMarginsF())
        sheet.setMode(QPageLayout.Mode.FullPageMode)
        return sheet

    def pdf(self) -> bytes:
        file = QBuffer()
        file.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(file)
        writer.setTitle(self.title)
        writer.setCreator("gistmap")
        self.print_on(writer)
        return bytes(file.data().data())


def printed(mindmap: MindMap, setup: Setup) -> Booklet:
    booklet = Booklet(title := mindmap.nodes[mindmap.root].text, setup)
    booklet.begin("" if mindmap.is_graph else title)
    booklet.draw(mindmap)
    return booklet


def write(mindmap: MindMap, path: Path) -> bytes:
    return printed(mindmap, Setup()).pdf()


def _variants(mindmap: MindMap, *, may_rearrange: bool) -> Iterator[MindMap]:
    """The map as it is, and then in shapes that may suit a page better."""
    yield mindmap
    if may_rearrange and len(mindmap.nodes) < 300:
        for layout in () if mindmap.is_graph else LAYOUTS:
            yield replace(mindmap, layout=layout)
        for share in (0.92, 0.84) if mindmap.is_graph else ():
            yield mindmap.changed(*(replace(n, at=(n.at[0] * share, n.at[1])) for n in mindmap.nodes.values() if n.at))


def _least_scale(layout: Layout) -> float:
    is_large = layout.map.is_graph and all(len(node.text) < 70 for node in layout.map.nodes.values())
    return SMALLEST_TYPE / (CAPTION if is_large else TIERS[-1]).type_size


@cache
def _text_tier(size: int, bold: bool, width: float) -> Tier:
    weight = QFont.Weight.Bold if bold else QFont.Weight.Normal
    return replace(TIERS[-1], type_size=size, weight=weight, line=(width / size, width / size))


def _shortened(text: str, length: float) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: int(length)] + "…"


def _with_visible_gaps(text: str) -> str:
    return re.sub(f"{BLANK}(\\d*)", r"(\1) ______", text)
