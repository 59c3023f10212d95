"""Quicker painting for a large map that is seen from far out."""

from collections import defaultdict
from itertools import count

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QPixmapCache

from gistmap.drawing import painting
from gistmap.drawing.layout import Layout
from gistmap.drawing.layouts.arrangement import Shape, Subtree
from gistmap.drawing.style import Theme, hue

PIXMAP_NODES, WIREFRAME_NODES = 30, 150  # The largest branch that is cached as one pixmap, and as one set of lines.
MARGIN = 24  # Around a pixmap, for outlines and the badge of a fold.
KEPT_KILOBYTES = 64_000
_serials = count()


def paint_cached(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme) -> None:
    """Each small branch is painted once, and its pixels are used again."""
    QPixmapCache.setCacheLimit(KEPT_KILOBYTES)
    painter.setRenderHints(painting.SMOOTH)
    shapes, to_view = list(layout.reaching(visible, larger_than=PIXMAP_NODES)), painter.transform()
    painting.paint_shapes(painter, [shape for shape in shapes if shape.subtree.size > PIXMAP_NODES], visible, theme)
    painter.resetTransform()
    for shape in (shape for shape in shapes if shape.subtree.size <= PIXMAP_NODES):
        area = shape.extent.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
        pixels = _pixels(shape, area, to_view.m11(), painter.device().devicePixelRatioF(), theme)
        painter.drawPixmap(to_view.map(area.topLeft()).toPoint(), pixels)
    painter.setTransform(to_view)
    painting.paint_links(painter, layout, visible, theme)


def _pixels(top: Shape, area: QRectF, zoom: float, density: float, theme: Theme) -> QPixmap:
    key, pixels = f"{top.subtree.cache.setdefault('serial', next(_serials))} {zoom} {density} {hash(theme)}", QPixmap()
    if not QPixmapCache.find(key, pixels):
        pixels = QPixmap((area.size() * zoom * density).toSize())
        pixels.setDevicePixelRatio(density)
        pixels.fill(Qt.GlobalColor.transparent)
        with QPainter(pixels) as painter:
            painter.setRenderHints(painting.SMOOTH)
            painter.scale(zoom, zoom)
            painter.translate(-area.topLeft())
            painting.paint_shapes(painter, list(top.walk()), area, theme)
        QPixmapCache.insert(key, pixels)
    return pixels


def paint_wireframe(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme) -> None:
    """Nodes are bars and stems are straight lines, for a zoom at which no text could be read."""
    base, colour = painter.transform(), ""
    for shape in layout.reaching(visible, larger_than=WIREFRAME_NODES):
        if "wireframe" not in (subtree := shape.subtree).cache:
            subtree.cache["wireframe"] = _lines(subtree, whole=subtree.size <= WIREFRAME_NODES)
        painter.translate(shape.x, shape.y)
        for own, lines in subtree.cache["wireframe"].items():
            if own != colour:
                painter.setPen(QPen(hue(colour := own, theme), 0))
            painter.drawLines(lines)
        painter.setTransform(base)


def _lines(top: Subtree, *, whole: bool) -> dict[str, list[QLineF]]:
    lines = defaultdict(list)  # By colour.
    pending = [(top, 0.0, 0.0)]
    for subtree, x, y in pending:
        lines[subtree.inherited.colour].append(QLineF(x - subtree.width / 2, y, x + subtree.width / 2, y))
        for index, (child, (across, down)) in enumerate(zip(subtree.children, subtree.offsets, strict=True)):
            (x1, y1), (x2, y2) = subtree.inherited.arrangement.stem_ends(subtree, index)
            lines[child.inherited.colour].append(QLineF(x + x1, y + y1, x + x2, y + y2))
            if whole:
                pending.append((child, x + across, y + down))
    return lines
