"""The open map, its selection and its history. Nothing else changes them."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node

_BLANK = MindMap({"centre": Node("centre", "")}, "centre")


class Editor(QObject):
    changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.map = _BLANK
        self.selected = _BLANK.root

    def start(self, mindmap: MindMap) -> None:
        self.history.clear()
        self.show(mindmap, mindmap.root)

    def apply(self, name: str, mindmap: MindMap, selected: str | None = None) -> None:
        if mindmap != self.map:
            self.history.push(_Change(self, name, mindmap, selected or self.selected))

    def show(self, mindmap: MindMap, selected: str) -> None:
        self.map = mindmap
        path = mindmap.lineage(selected if selected in mindmap.nodes else mindmap.root)
        self.selected = next((key for key in reversed(path) if mindmap.nodes[key].folded), path[0])
        self.changed.emit()
        self.selection_changed.emit()

    def select(self, key: str) -> None:
        if key != self.selected:
            self.selected = key
            self.selection_changed.emit()

    def toggle_fold(self) -> None:
        folding = not self.map.nodes[self.selected].folded
        self.apply("Fold" if folding else "Unfold", edits.fold(self.map, self.selected, folding))

    def delete(self) -> None:
        if parent := self.map.parents.get(self.selected):
            family = self.map.nodes[parent].children
            place = family.index(self.selected)
            nearest = (*family[place + 1 :], *reversed(family[:place]), parent)[0]
            self.apply("Delete", edits.delete(self.map, self.selected), nearest)

    def make_centre(self) -> None:
        self.apply("Make centre", edits.reroot(self.map, self.selected))


class _Change(QUndoCommand):
    """Maps are values, so any change is the map before it and the map after."""

    def __init__(self, editor: Editor, name: str, after: MindMap, selected: str) -> None:
        super().__init__(name)
        self._editor = editor
        self._before = editor.map, editor.selected
        self._after = after, selected

    def redo(self) -> None:
        self._editor.show(*self._after)

    def undo(self) -> None:
        self._editor.show(*self._before)
