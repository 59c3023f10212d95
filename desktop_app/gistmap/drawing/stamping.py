"""A large map with hundreds of nodes in view: each small branch is painted once, and its pixels are used again."""

from itertools import count

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QPixmapCache

from gistmap.drawing import painting
from gistmap.drawing.layout import Layout, Shape
from gistmap.drawing.style import Theme

SMALL_BRANCH = 30
MARGIN = 24  # For outlines and the badge of a fold.
KEPT_KILOBYTES = 64_000
_serials = count()


def stamp(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme) -> None:
    QPixmapCache.setCacheLimit(KEPT_KILOBYTES)
    painter.setRenderHints(painting.SMOOTH)
    shapes, to_view = list(layout.reaching(visible, larger_than=SMALL_BRANCH)), painter.transform()
    painting.paint_shapes(painter, [shape for shape in shapes if shape.block.size > SMALL_BRANCH], visible, theme)
    painter.resetTransform()
    for shape in (shape for shape in shapes if shape.block.size <= SMALL_BRANCH):
        area = shape.extent.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
        pixels = _pixels(shape, area, to_view.m11(), painter.device().devicePixelRatioF(), theme)
        painter.drawPixmap(to_view.map(area.topLeft()).toPoint(), pixels)
    painter.setTransform(to_view)
    painting.paint_links(painter, layout, visible, theme)


def _pixels(top: Shape, area: QRectF, zoom: float, density: float, theme: Theme) -> QPixmap:
    key, pixels = f"{top.block.drawn.setdefault('serial', next(_serials))} {zoom} {density} {hash(theme)}", QPixmap()
    if not QPixmapCache.find(key, pixels):
        pixels = QPixmap((area.size() * zoom * density).toSize())
        pixels.setDevicePixelRatio(density)
        pixels.fill(Qt.GlobalColor.transparent)
        shapes = [top]
        for shape in shapes:
            shapes += shape.children
        with QPainter(pixels) as painter:
            painter.setRenderHints(painting.SMOOTH)
            painter.scale(zoom, zoom)
            painter.translate(-area.topLeft())
            painting.paint_shapes(painter, shapes, area, theme)
        QPixmapCache.insert(key, pixels)
    return pixels
