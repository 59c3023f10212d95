"""Clicking and dragging on the map."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from gistmap.core import edits
from gistmap.drawing import pictures
from gistmap.drawing.layout import Shape
from gistmap.drawing.painting import icon_places
from gistmap.ui import arranging
from gistmap.ui.canvas import hit_testing

if TYPE_CHECKING:
    from gistmap.ui.canvas.view import Canvas

EDGE = 24  # A drag this near the edge of the view scrolls it.
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@dataclass
class Drag:
    kind: Literal["paper", "band", "nodes"]
    start: QPointF  # On the plane.
    shape: Shape | None = None  # That was pressed.
    begun: bool = False
    carried: set[str] = field(default_factory=set)


class Mouse(QObject):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self.drag: Drag | None = None
        self.landing: hit_testing.Landing | None = None
        self.hovered: str | None = None
        self._position = QPointF()
        self._scrolling = QTimer(self, interval=30)
        self._scrolling.timeout.connect(self._scroll)

    @property
    def point(self) -> QPointF:
        return self._canvas.to_plane(self._position)

    def cancel(self) -> None:
        self.drag = self.landing = None
        self._scrolling.stop()
        self._canvas.update()

    def press(self, event: QMouseEvent) -> None:
        self._position = event.position()
        canvas, session, point = self._canvas, self._session, self.point
        shape, is_left = hit_testing.node_at(canvas.shapes, point), event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton:
            self.drag = Drag("paper", point)
        elif canvas.linking_from:
            canvas.finish_link(shape.node.id if shape and is_left else None)
        elif is_left and (folding := hit_testing.badge_at(canvas.shapes, point)):
            session.select(folding.node.id)
            arranging.toggle_fold(session)
        elif shape:
            self._press_node(shape, is_left, adding=bool(event.modifiers() & _ADDING))
        elif route := hit_testing.link_at(canvas.shapes, point):
            session.select_link(route.link.id)
        elif is_left:
            self.drag = Drag("band" if event.modifiers() & _ADDING else "paper", point)

    def _press_node(self, shape: Shape, is_left: bool, *, adding: bool) -> None:
        session, key = self._session, shape.node.id
        others = [other for other in session.selection if other != key]
        if adding:
            session.select(*others, *[key] * (key not in session.selection))
            return
        session.select(*(others if key in session.selection else ()), key)  # The others may be about to be dragged.
        if is_left:
            self.drag = Drag("paper" if key == session.top else "nodes", self.point, shape)

    def move(self, event: QMouseEvent) -> None:
        before, self._position = self._position, event.position()
        if (drag := self.drag) is None:
            shapes = self._canvas.shapes
            shape = hit_testing.node_at(shapes, self.point) or hit_testing.badge_at(shapes, self.point)
            if self.hovered != (hovered := shape.node.id if shape else None) or self._canvas.linking_from:
                self.hovered = hovered
                self._canvas.update()
            return
        distance = (self.point - drag.start).manhattanLength() * self._canvas.zoom
        if not drag.begun and distance >= QApplication.startDragDistance():
            self._begin(drag)
        if drag.begun and drag.kind == "paper":
            self._canvas.pan(self._position - before)
        self._aim()

    def _begin(self, drag: Drag) -> None:
        drag.begun, mindmap = True, self._session.map
        if drag.kind == "nodes":
            tops = mindmap.tops(key for key in self._session.selection if key != self._session.top)
            drag.carried = {node.id for top in tops for node, _ in mindmap.walk(top)}
        if drag.kind != "paper":
            self._scrolling.start()

    def _aim(self) -> None:
        if (drag := self.drag) and drag.carried and drag.shape:
            is_home = self._session.map.is_concept or (drag.shape.parent and drag.shape.rect.contains(self.point))
            self.landing = None if is_home else hit_testing.landing(self._canvas.shapes, drag.carried, self.point)
            # A floating topic is being moved about, unless it is dropped right on another node.
            if not drag.shape.parent and self.landing and not self.landing.parent.rect.contains(self.point):
                self.landing = None
        self._canvas.update()

    def _scroll(self) -> None:
        inner, at = QRectF(self._canvas.rect()).adjusted(EDGE, EDGE, -EDGE, -EDGE), self._position
        across = max(0, inner.left() - at.x()) + min(0, inner.right() - at.x())
        down = max(0, inner.top() - at.y()) + min(0, inner.bottom() - at.y())
        if across or down:
            self._canvas.pan(QPointF(across, down))
            self._aim()

    @property
    def would_float(self) -> bool:
        drag, shapes = self.drag, self._canvas.shapes
        if not drag or not drag.shape or not drag.carried or self.landing or shapes.outline or self._session.focus:
            return False
        return not (drag.shape.parent and drag.shape.rect.contains(self.point))

    def release(self) -> None:
        drag, to, floats, session = self.drag, self.landing, self.would_float, self._session
        self.cancel()
        if drag is None:
            return
        if not drag.begun:
            session.select(session.selected)
            if drag.shape:
                self._click_icon(drag.shape)
        elif drag.kind == "band":
            session.select(
                *(s.node.id for s in self._canvas.shapes.within(QRectF(drag.start, self.point).normalized()))
            )
        elif to:
            session.apply("Move", edits.move(session.map, drag.carried, to.parent.node.id, to.index, to.side))
        elif floats:
            mindmap = session.map
            for shape in filter(None, map(self._canvas.shapes.get, mindmap.tops(drag.carried))):
                at = shape.rect.center() + self.point - drag.start
                mindmap = edits.set_afloat(mindmap, shape.node.id, (at.x(), at.y()))
            session.apply("Move", mindmap)

    def _click_icon(self, shape: Shape) -> None:
        name = next((name for name, place in icon_places(shape) if place.contains(self.point)), None)
        if name in (pictures.NOTE, pictures.URL):
            self._canvas.mark_clicked.emit(name)

    def double_click(self, event: QMouseEvent) -> None:
        canvas, self._position = self._canvas, event.position()
        if event.button() != Qt.MouseButton.LeftButton or hit_testing.badge_at(canvas.shapes, self.point):
            self.press(event)
        elif hit_testing.node_at(canvas.shapes, self.point) or hit_testing.link_at(canvas.shapes, self.point):
            canvas.typing.rename()
        else:
            canvas.typing.add_floating((self.point.x(), self.point.y()))
