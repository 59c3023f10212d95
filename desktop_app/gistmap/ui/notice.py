"""A strip above the map for what the person should know about how it was made."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton

from gistmap.drawing.style import INK


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(f"* {{ background: #fff4d6; color: {INK} }}")
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        close = QToolButton(autoRaise=True)
        close.setText("Dismiss")
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 4, 6, 4)
        row.addWidget(self.label, 1)
        row.addWidget(close)
        self.hide()

    def say(self, notices: Sequence[str]) -> None:
        self.label.setText("\n".join(notices))
        self.setVisible(bool(notices))
