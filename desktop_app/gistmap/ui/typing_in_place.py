"""Adding and renaming nodes on the canvas. The map makes room as the text grows, and it all is one undo step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from gistmap.core import edits
from gistmap.core.mindmap import MindMap
from gistmap.drawing.style import font
from gistmap.ui.editor import Editor
from gistmap.ui.text_box import TextBox

if TYPE_CHECKING:
    from gistmap.ui.canvas import Canvas

PLACEHOLDER = "New idea"


@dataclass(frozen=True)
class _Pending:
    name: str
    mindmap: MindMap
    key: str


class Typing(QObject):
    def __init__(self, canvas: "Canvas", editor: Editor) -> None:
        super().__init__(canvas)
        self._canvas, self._editor = canvas, editor
        self._pending: _Pending | None = None
        self.box = TextBox(canvas)
        self.box.textChanged.connect(self._preview)
        self.box.finished.connect(self.finish)
        self.box.tabbed.connect(self.add_child)
        canvas.moved.connect(self._place)

    @property
    def active(self) -> bool:
        return self._pending is not None

    def rename(self, first_letters: str = "") -> None:
        self.finish()
        self._begin(_Pending("Rename", self._editor.map, self._editor.selected))
        if first_letters:
            self.box.insertPlainText(first_letters)

    def add_child(self) -> None:
        self.finish()
        key = edits.unused_id(self._editor.map)
        self._begin(_Pending("Add", edits.add(self._editor.map, key, PLACEHOLDER, self._editor.selected), key))

    def add_sibling(self) -> None:
        self.finish()
        mindmap, selected = self._editor.map, self._editor.selected
        if selected == mindmap.root:
            self.add_child()
        else:
            key = edits.unused_id(mindmap)
            self._begin(_Pending("Add", edits.add_after(mindmap, key, PLACEHOLDER, selected), key))

    def finish(self, keep: bool = True) -> None:
        if (pending := self._pending) is None:
            return
        self._pending = None
        self._canvas.setFocus()
        self.box.hide()
        if keep and (text := self.box.text()):
            self._editor.apply(pending.name, edits.rename(pending.mindmap, pending.key, text), pending.key)
        self._canvas.refresh()

    def _begin(self, pending: _Pending) -> None:
        self._canvas.display(pending.mindmap, self._editor.selected)
        self._pending = pending
        self.box.setPlainText(pending.mindmap.nodes[pending.key].text)
        self.box.moveCursor(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self.box.show()
        self.box.setFocus()

    def _preview(self) -> None:
        if pending := self._pending:
            self._canvas.display(edits.rename(pending.mindmap, pending.key, self.box.text()), pending.key)
            self._place()

    def _place(self) -> None:
        if self._pending:
            shape = self._canvas.shapes[self._pending.key]
            area = self._canvas.transform().mapRect(shape.rect)
            self.box.cover(area, font(shape.look, shape.node.text), self._canvas.zoom, shape.direction)
