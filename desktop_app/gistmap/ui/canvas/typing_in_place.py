"""Adding and renaming on the canvas. The map makes room as the text grows, and it all is one undo step."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QTextCursor

from gistmap.core import concepts, content, edits
from gistmap.core.mindmap import MindMap, Point
from gistmap.drawing.routing import routes
from gistmap.drawing.style import CAPTION, font
from gistmap.ui.canvas.text_box import TextBox

if TYPE_CHECKING:
    from gistmap.ui.canvas.view import Canvas

PLACEHOLDER = "New idea"


@dataclass(frozen=True)
class _Pending:
    name: str
    mindmap: MindMap
    key: str  # Of the node that is typed in, or that stays still while a link's label is.
    link: str | None = None

    def saying(self, text: str) -> MindMap:
        return (
            content.relabel(self.mindmap, self.link, text) if self.link else edits.rename(self.mindmap, self.key, text)
        )


class Typing(QObject):
    typed = Signal()

    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self._pending: _Pending | None = None
        self.box = TextBox(canvas)
        self.box.textChanged.connect(self._preview)
        self.box.finished.connect(self.finish)
        canvas.moved.connect(self._place)

    @property
    def draft(self) -> MindMap | None:
        """The map as it would be if typing ended now."""
        return self._pending.saying(self.box.text()) if self._pending else None

    @property
    def active(self) -> bool:
        return self._pending is not None

    def compose(self, event: QInputMethodEvent) -> None:
        """Rename by an input method. The canvas keeps the focus, as moving it would drop the syllable under way."""
        if not self.active and (event.commitString() or event.preeditString()):
            self._begin(_Pending("Rename", self._session.map, self._session.selected, self._session.link), focus=False)
        if self.active:
            self.box.inputMethodEvent(event)

    def rename(self, first_letters: str = "") -> None:
        self.finish()
        self._begin(_Pending("Rename", self._session.map, self._session.selected, self._session.link))
        if first_letters:
            self.box.insertPlainText(first_letters)

    def add_child(self) -> None:
        key = self._new_key()
        self._begin(_Pending("Add", edits.add(self._session.map, key, PLACEHOLDER, self._session.selected), key))

    def add_sibling(self, *, before: bool = False) -> None:
        key, session = self._new_key(), self._session
        if session.map.is_concept:
            added = edits.add(session.map, key, PLACEHOLDER, session.selected)
            self._begin(_Pending("Add", replace(concepts.flattened(added), links=session.map.links), key))
        elif self._canvas.shapes[session.selected].parent is None:
            self.add_child()
        else:
            self._begin(
                _Pending("Add", edits.add_beside(session.map, key, PLACEHOLDER, session.selected, before=before), key)
            )

    def add_parent(self) -> None:
        key = self._new_key()
        self._begin(_Pending("Add", edits.add_above(self._session.map, key, PLACEHOLDER, self._session.selected), key))

    def add_floating(self, at: Point | None = None) -> None:
        key, mindmap, shapes = self._new_key(), self._session.map, self._canvas.shapes
        if not shapes.outline and not self._session.focus:
            added = edits.add(mindmap, key, PLACEHOLDER, mindmap.root)
            self._begin(_Pending("Add", edits.set_afloat(added, key, at or (0, shapes.bounds.bottom() + 50)), key))

    def add_link(self, start: str, end: str) -> None:
        link = next(content.unused_link_ids(self._session.map))
        self._begin(_Pending("Add link", content.join(self._session.map, link, start, end), end, link))

    def finish(self, keep: bool = True) -> None:
        if self._pending and self.box.textCursor().block().layout().preeditAreaText():
            QGuiApplication.inputMethod().commit()
        if (pending := self._pending) is None:
            return
        self._pending = None
        if self.box.hasFocus():
            self._canvas.setFocus()
        self.box.hide()
        if keep and ((text := self.box.text()) or pending.link):
            self._session.apply(pending.name, pending.saying(text), [pending.key])
        self._canvas.refresh()

    def _new_key(self) -> str:
        self.finish()
        return next(edits.unused_ids(self._session.map))

    def _begin(self, pending: _Pending, *, focus: bool = True) -> None:
        pending = replace(pending, mindmap=concepts.flattened(pending.mindmap))
        self._canvas.display(pending.mindmap, pending.key)
        self._pending = pending
        link = pending.mindmap.link(pending.link)
        self.box.dress(self._canvas.theme)
        self.box.setPlainText(link.label if link else pending.mindmap.nodes[pending.key].text)
        self.box.moveCursor(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self.box.show()
        if focus:
            self.box.setFocus()

    def _preview(self) -> None:
        if pending := self._pending:
            if not pending.link:  # A link could take another way with each letter.
                self._canvas.display(pending.saying(self.box.text()), pending.key)
            self._place()
            self._canvas.reveal(self._canvas.transform().inverted()[0].mapRect(QRectF(self.box.geometry())))
            self.typed.emit()

    def _place(self) -> None:
        if pending := self._pending:
            canvas = self._canvas
            shape = canvas.shapes[pending.key]
            area, face, direction = shape.rect, font(shape.look, shape.node.text, shape.node.style), shape.direction
            if route := next((route for route in routes(canvas.shapes) if route.link.id == pending.link), None):
                area, face, direction = route.caption, font(CAPTION, ""), 0
            self.box.cover(canvas.transform().mapRect(area), face, canvas.zoom, direction * (shape.parent is not None))
