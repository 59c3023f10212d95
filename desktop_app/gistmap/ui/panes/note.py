"""The selected node's note."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from gistmap.core import content
from gistmap.ui.session import Session


class Note(QPlainTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Your note on the selected node")
        self.setAccessibleName("Note")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._session = session
        self._shown = session.selected, ""
        session.selection_changed.connect(self._show)
        self.textChanged.connect(self._keep)

    def _show(self) -> None:
        if (shown := (self._session.selected, self._session.node.note)) != self._shown:
            self._shown = shown
            self.blockSignals(True)
            self.setPlainText(shown[1])
            self.blockSignals(False)

    def _keep(self) -> None:
        key, note = self._shown = self._session.selected, self.document().toRawText().replace("\u2029", "\n")
        self._session.apply("Note", content.amend(self._session.map, [key], note=note), run=("note", key))
