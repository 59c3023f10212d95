"""Painting a laid-out map."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from gistmap.core.progress import report_again
from gistmap.drawing import pictures
from gistmap.drawing.labels import Label, label
from gistmap.drawing.layout import Layout
from gistmap.drawing.layouts.arrangement import BADGE_RADIUS, Shape
from gistmap.drawing.pictures import ICON_GAP, icon_step, marks_of
from gistmap.drawing.routing import Route, routes
from gistmap.drawing.style import CAPTION, CONCEPT, NUMBER, TIERS, Theme, blend, fill_and_ink, hue

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
Write = Callable[[QPainter, Label, QPointF], None]


def _write(painter: QPainter, words: Label, corner: QPointF) -> None:
    words.lines.draw(painter, corner)


def paint(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme, write: Write = _write) -> None:
    painter.setRenderHints(SMOOTH)
    paint_shapes(painter, list(layout.reaching(visible)), visible, theme, write)
    paint_links(painter, layout, visible, theme, write)


def paint_shapes(painter: QPainter, shapes: list[Shape], visible: QRectF, theme: Theme, write: Write = _write) -> None:
    for shape in shapes:
        if shape.subtree.children:
            report_again()
            _paint_stems(painter, shape, visible, theme)
    for shape in shapes:
        report_again()
        paint_node(painter, shape, theme, write)
        if shape.node.folded and not shape.subtree.children:
            paint_badge(painter, shape, theme)


def paint_links(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme, write: Write = _write) -> None:
    links = [route for route in routes(layout) if visible.intersects(route.path.controlPointRect() | route.caption)]
    faint = QColor(theme.faint)
    for route in links:  # Links lie over the nodes, as one that came out from under a node would seem to start there.
        colour = faint if route.link.label or route.link.typed else blend(faint, QColor(theme.paper), 0.55)
        line = Qt.PenStyle.SolidLine if route.is_solid else Qt.PenStyle.DashLine
        paint_arrow(painter, route, QPen(colour, 1.5, line))
    for route in {route.caption.getRect(): route for route in links}.values():  # A shared label is painted once.
        paint_caption(painter, route, theme, write)


def paint_node(painter: QPainter, shape: Shape, theme: Theme, write: Write = _write) -> None:
    subtree, rect, node, tier = shape.subtree, shape.rect, shape.subtree.node, shape.subtree.inherited.tier
    fill, ink = fill_and_ink(tier, subtree.inherited.colour, node.style, theme)
    if subtree.label.is_blank:
        fill, ink = QColor(theme.paper), QColor(theme.ink)
    colour, is_underlined = hue(subtree.inherited.colour, theme), tier.underlined and not subtree.label.is_blank
    if theme.is_plain and tier.tint and not subtree.label.is_blank:
        painter.setPen(QPen(ink, (2.5, 1.6, 0.8, 0.5)[subtree.inherited.level]))
    else:
        painter.setPen(QPen(colour, 2) if subtree.label.is_blank or tier is CONCEPT else Qt.PenStyle.NoPen)
    if not is_underlined or node.style.fill:
        painter.setBrush(fill)
        painter.drawRoundedRect(rect, tier.radius, tier.radius)
    if is_underlined:
        painter.fillRect(QRectF(rect.left(), rect.bottom() - tier.stem[1] / 2, rect.width(), tier.stem[1]), colour)
    x, y = shape.x - subtree.label.width / 2, shape.y + subtree.height / 2 - tier.padding[1] - subtree.label.height
    if node.picture:
        pixels, size = pictures.image(node.picture)
        painter.drawImage(QRectF(QPointF(shape.x - size.width() / 2, rect.top() + tier.padding[1]), size), pixels)
    if subtree.inherited.number:
        x += icon_step(tier) / 2
        _paint_number(painter, shape, fill, ink, write)
    if node.icons or node.note or node.url:
        x += (len(node.icons) - len(marks_of(node))) * icon_step(tier) / 2
        for name, place in icon_places(shape):
            pictures.icon(name).render(painter, place)
    painter.setPen(ink)
    write(painter, subtree.label, QPointF(x, y))


def icon_places(shape: Shape) -> list[tuple[str, QRectF]]:
    """A node's icons stand before the text, and the marks of a note and a web link after it."""
    text, step = shape.subtree.label, icon_step(shape.tier)
    icons, marks = shape.node.icons, marks_of(shape.node)
    left = shape.x - (text.width + (len(icons) + len(marks) - bool(shape.subtree.inherited.number)) * step) / 2
    top = shape.rect.bottom() - shape.tier.padding[1] - (text.height + step - ICON_GAP) / 2
    lefts = [left + n * step + (text.width + ICON_GAP) * (n >= len(icons)) for n in range(len(icons) + len(marks))]
    squares = (QRectF(x, top, step - ICON_GAP, step - ICON_GAP) for x in lefts)
    return list(zip([*icons, *marks], squares, strict=True))


def _paint_number(painter: QPainter, shape: Shape, fill: QColor, ink: QColor, write: Write) -> None:
    """A step's number, in a disc before its icons and text."""
    size, digits = icon_step(shape.tier) - ICON_GAP, label(str(shape.subtree.inherited.number), NUMBER)
    middle = QPointF(shape.rect.left() + shape.tier.padding[0] + size / 2 - 2, shape.y)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawEllipse(middle, size / 2, size / 2)
    painter.setPen(fill)
    write(painter, digits, middle - QPointF(digits.width - 1, digits.height) / 2)


def paint_badge(painter: QPainter, shape: Shape, theme: Theme) -> None:
    """The button that folds a node. It shows a minus, or the number of children that are folded away."""
    painter.setPen(QPen(hue(shape.subtree.inherited.colour, theme), 1.5))
    painter.setBrush(QColor(theme.paper))
    painter.drawEllipse(shape.badge, BADGE_RADIUS, BADGE_RADIUS)
    count, font = len(shape.node.children), QFont()
    font.setPixelSize(TIERS[-1].type_size)  # No smaller than any other type, for print.
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    text = ("+" if count > 9 else str(count)) if shape.node.folded else "−"
    painter.drawText(QRectF(shape.badge.x() - 20, shape.badge.y() - 20, 40, 40), Qt.AlignmentFlag.AlignCenter, text)


def paint_arrow(painter: QPainter, route: Route, pen: QPen) -> None:
    path = route.path
    painter.strokePath(path, pen)
    shaft = QLineF(path.currentPosition(), path.pointAtPercent(path.percentAtLength(max(0, path.length() - 9))))
    barbs = [shaft.p1() + QLineF.fromPolar(11, shaft.angle() + turn).p2() for turn in (-24, 24)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    painter.drawPolygon(QPolygonF([shaft.p1(), *barbs]))


def paint_caption(painter: QPainter, route: Route, theme: Theme, write: Write = _write) -> None:
    if route.link.label:
        painter.setPen(QPen(QColor(theme.faint), 1) if label(route.link.label, CAPTION).is_blank else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.paper))
        painter.drawRoundedRect(route.caption, CAPTION.radius, CAPTION.radius)
        painter.setPen(QColor(theme.ink))
        write(painter, label(route.link.label, CAPTION), route.caption.topLeft() + QPointF(*CAPTION.padding))


def _paint_stems(painter: QPainter, shape: Shape, visible: QRectF, theme: Theme) -> None:
    subtree, top, bottom = shape.subtree, visible.top() - shape.y, visible.bottom() - shape.y
    painter.translate(shape.x, shape.y)
    for index, (child, (_, y)) in enumerate(zip(subtree.children, subtree.offsets, strict=True)):
        if (min(0, y) - 20 < bottom and top < max(0, y) + 20) or child.node.sums:
            if index not in subtree.cache:
                start, end = shape.arrangement.stem_ends(subtree, index)
                subtree.cache[index] = shape.arrangement.stem(subtree, index, QPointF(*start), QPointF(*end))
            painter.fillPath(subtree.cache[index], hue(child.inherited.colour, theme))
    painter.translate(-shape.x, -shape.y)
