"""Clicking, dragging and drawing a link on the map."""

from dataclasses import dataclass, field
from typing import Literal

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from gistmap.core import edits
from gistmap.drawing import pictures
from gistmap.drawing.layouts.arrangement import DropTarget, Shape
from gistmap.drawing.painting import icon_places
from gistmap.ui.canvas import hit_testing
from gistmap.ui.canvas.map_view import MapView
from gistmap.ui.canvas.typing_in_place import Typing
from gistmap.ui.commands import structure
from gistmap.ui.session import Session

EDGE = 24  # A drag this near the edge of the view scrolls it.
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@dataclass
class Drag:
    kind: Literal["paper", "band", "nodes"]
    start: QPointF  # On the plane.
    shape: Shape | None = None  # The node that was pressed.
    begun: bool = False
    dragged: set[str] = field(default_factory=set)


class Mouse(QObject):
    mark_clicked = Signal(str)  # The name of the icon: a note's or a web link's.
    hinted = Signal(str)

    def __init__(self, view: MapView, session: Session, typing: Typing) -> None:
        super().__init__(view)
        self._view, self._session, self._typing = view, session, typing
        self.linking_from: str | None = None
        self.drag: Drag | None = None
        self.target: DropTarget | None = None
        self.hovered: str | None = None
        self._position = QPointF()
        self._scrolling = QTimer(self, interval=30)
        self._scrolling.timeout.connect(self._scroll)

    @property
    def point(self) -> QPointF:
        return self._view.to_plane(self._position)

    def cancel(self) -> None:
        self.drag = self.target = None
        self._scrolling.stop()
        self._view.update()

    def finish_link(self, end: str | None) -> None:
        if start := self.linking_from:
            self.linking_from, mindmap = None, self._session.map
            self.hinted.emit("")
            self._view.update()
            if end and end != start and not (mindmap.is_graph and mindmap.root in (start, end)):
                self._typing.add_link(start, end)

    def press(self, event: QMouseEvent) -> None:
        self._typing.finish()
        self._position = event.position()
        view, session, point = self._view, self._session, self.point
        shape, is_left = hit_testing.node_at(view.shapes, point), event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton:
            self.drag = Drag("paper", point)
        elif self.linking_from:
            self.finish_link(shape.node.id if shape and is_left else None)
        elif is_left and (folding := hit_testing.badge_at(view.shapes, point)):
            session.select(folding.node.id)
            structure.toggle_fold(session)
        elif shape:
            self._press_node(shape, is_left, adding=bool(event.modifiers() & _ADDING))
        elif route := hit_testing.link_at(view.shapes, point):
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
            shapes = self._view.shapes
            shape = hit_testing.node_at(shapes, self.point) or hit_testing.badge_at(shapes, self.point)
            if self.hovered != (hovered := shape.node.id if shape else None) or self.linking_from:
                self.hovered = hovered
                self._view.update()
            return
        distance = (self.point - drag.start).manhattanLength() * self._view.zoom
        if not drag.begun and distance >= QApplication.startDragDistance():
            drag.begun = True
            if drag.kind != "paper":
                self._scrolling.start()
            if drag.kind == "nodes":
                tops = self._session.map.tops(key for key in self._session.selection if key != self._session.top)
                drag.dragged = {node.id for top in tops for node, _ in self._session.map.walk(top)}
        if drag.begun and drag.kind == "paper":
            self._view.pan(self._position - before)
        self._aim()

    def _aim(self) -> None:
        if (drag := self.drag) and drag.dragged and drag.shape:
            is_home = self._session.map.is_graph or (drag.shape.parent and drag.shape.rect.contains(self.point))
            self.target = None if is_home else hit_testing.drop_target(self._view.shapes, drag.dragged, self.point)
            # A floating topic is being moved about, unless it is dropped right on another node.
            if not drag.shape.parent and self.target and not self.target.parent.rect.contains(self.point):
                self.target = None
        self._view.update()

    def _scroll(self) -> None:
        inner = QRectF(self._view.rect()).adjusted(EDGE, EDGE, -EDGE, -EDGE)
        if not inner.contains(self._position):
            self._view.pan(hit_testing.clamped(self._position, inner) - self._position)
            self._aim()

    @property
    def would_float(self) -> bool:
        drag, shapes = self.drag, self._view.shapes
        if not drag or not drag.shape or not drag.dragged or self.target or shapes.outline or self._session.focus:
            return False
        return not (drag.shape.parent and drag.shape.rect.contains(self.point))

    def release(self) -> None:
        drag, to, floats, session = self.drag, self.target, self.would_float, self._session
        self.cancel()
        if drag is None:
            return
        if not drag.begun:
            session.select(session.selected)
            for name, place in icon_places(drag.shape) if drag.shape else ():
                if name in (pictures.NOTE, pictures.URL) and place.contains(self.point):
                    self.mark_clicked.emit(name)
        elif drag.kind == "band":
            session.select(*(s.node.id for s in self._view.shapes.within(QRectF(drag.start, self.point).normalized())))
        elif to:
            index = to.position(drag.dragged)
            session.apply("Move", edits.move(session.map, drag.dragged, to.parent.node.id, index, to.side))
        elif floats:
            mindmap = session.map
            for shape in filter(None, map(self._view.shapes.get, mindmap.tops(drag.dragged))):
                at = shape.rect.center() + self.point - drag.start
                mindmap = edits.set_afloat(mindmap, shape.node.id, at.toTuple())
            session.apply("Move", mindmap)

    def double_click(self, event: QMouseEvent) -> None:
        self._typing.finish()
        view, self._position = self._view, event.position()
        if event.button() != Qt.MouseButton.LeftButton or hit_testing.badge_at(view.shapes, self.point):
            self.press(event)
        elif hit_testing.node_at(view.shapes, self.point) or hit_testing.link_at(view.shapes, self.point):
            self._typing.rename()
        else:
            self._typing.add_floating(self.point.toTuple())
