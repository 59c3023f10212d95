"""A view of the session's map, which keeps the selection still and in sight as the map changes."""

from collections.abc import Iterable
from functools import reduce

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from gistmap.core.mindmap import MindMap
from gistmap.drawing import routing
from gistmap.drawing.layout import Layout
from gistmap.drawing.layouts.arrangement import Shape
from gistmap.drawing.style import LIGHT, Theme
from gistmap.ui.canvas.viewport import Viewport
from gistmap.ui.session import Session

LEGIBLE_ZOOM = 0.3  # No text can be read further out than this.


class MapView(Viewport):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Map")
        self.session, self.theme, self.shapes = session, LIGHT, Layout(session.map)
        self._sheet = session.workbook.current
        session.changed.connect(self.refresh)
        session.proposed.connect(self.reveal_nodes)
        session.selection_changed.connect(self._announce)

    def refresh(self) -> None:
        top, old, new = self.shapes.top, self.shapes.map, self.session.map
        self.display(new, self.session.selected)
        sheet, self._sheet = self._sheet, self.session.workbook.current
        if (top, old.kind, old.layout, sheet) != (self.session.top, new.kind, new.layout, self._sheet):
            self.frame()

    def display(self, mindmap: MindMap, key: str, *, outline: bool | None = None) -> None:
        """Show a map with a node in view. The node stays still on screen or, if it was moved, its parent does."""
        before, outline = self.shapes, self.shapes.outline if outline is None else outline
        outline = outline and not mindmap.is_graph
        self.shapes = Layout(mindmap, top=self.session.focus, outline=outline, earlier=before)
        self.page = self.shapes.bounds if outline else None
        shape = still = self.shapes[key]
        while not _is_unmoved(still, was := before.get(still.node.id)) and still.parent:
            still = still.parent
        is_steady = was is not None and still.parent is not None and self.seen().intersects(was.rect)
        self.pan((_anchor(was) - _anchor(still)) * self.zoom if was and is_steady else QPointF())
        self.reveal(shape.rect)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.update()

    def set_outline(self, outline: bool) -> None:
        self.display(self.session.map, self.session.selected, outline=outline)
        self.frame()

    def fit(self) -> None:
        self.fit_to(routing.bounds(self.shapes))

    def frame(self) -> None:
        """Show the whole map if its text would be legible, and otherwise the selection."""
        self.fit()
        if self.shapes.outline:
            self.look_at(self.shapes.bounds.topLeft(), 1)
            self.reveal(self.shapes[self.session.selected].rect)
        elif self.zoom < LEGIBLE_ZOOM:
            self.look_at(self.shapes[self.session.selected].rect.center(), 0.8)

    def reveal_nodes(self, keys: Iterable[str]) -> None:
        """Bring new nodes into view. If all the rest was in view, or there are none, frame the whole map."""
        area = reduce(QRectF.united, (shape.rect for key in keys if (shape := self.shapes.get(key))), QRectF())
        fits = area.isValid() and area.width() * self.zoom < self.width() and area.height() * self.zoom < self.height()
        if fits and not self.seen().united(area).contains(self.shapes.bounds):
            self.reveal(area)
        else:
            self.frame()

    def selected_area(self) -> QRect:
        shape = self.shapes.get(self.session.selected) or self.shapes.tops[0]
        return self.transform().mapRect(shape.rect).toRect()

    def _announce(self) -> None:
        self.update()
        node, link = self.session.node, self.session.map.link(self.session.link)
        if link:
            start, end = (self.session.map.nodes[key].text for key in (link.start, link.end))
            words = f"Link from {start} to {end}: {link.label}"
        else:
            self.reveal(self.shapes[node.id].rect)
            level = len(self.session.map.lineage(node.id)) - 1
            words = f"{node.text}, level {level}, {len(node.children)} below" + ", folded" * node.folded
            words = node.text if self.session.map.is_graph else words
        if words != self.accessibleDescription():
            self.setAccessibleDescription(words)
            if QAccessible.isActive():
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))


def _is_unmoved(now: Shape, was: Shape | None) -> bool:
    if not (was and was.parent and now.parent and was.parent.node.id == now.parent.node.id):
        return False
    old, new = was.parent.node.children, now.parent.node.children
    return was.arrangement is now.arrangement and (len(old) != len(new) or old == new)


def _anchor(shape: Shape) -> QPointF:
    """The point where a node's text starts, which stays still while the text is typed."""
    return QPointF(shape.x - shape.arrangement.direction * shape.subtree.width / 2, shape.y)
