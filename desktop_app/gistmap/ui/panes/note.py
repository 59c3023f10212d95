"""The selected node's note."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from gistmap.core import content
from gistmap.ui.editor import Editor


class Note(QPlainTextEdit):
    def __init__(self, editor: Editor) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Your note on the selected node")
        self.setAccessibleName("Note")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._editor = editor
        self._shown = editor.selected, ""
        editor.selection_changed.connect(self._show)
        self.textChanged.connect(self._keep)

    def _show(self) -> None:
        if (shown := (self._editor.selected, self._editor.node.note)) != self._shown:
            self._shown = shown
            self.blockSignals(True)
            self.setPlainText(shown[1])
            self.blockSignals(False)

    def _keep(self) -> None:
        key, note = self._shown = self._editor.selected, self.document().toRawText().replace("\u2029", "\n")
        self._editor.apply("Note", content.amend(self._editor.map, [key], note=note), run=("note", key))
