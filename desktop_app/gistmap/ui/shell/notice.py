"""The strips above the map: what the person should know about how it was made, and which branch is in focus."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton

from gistmap.drawing.style import DARK_INK
from gistmap.ui.commands.opening import Offer
from gistmap.ui.session import Session


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(f"* {{ background: #fff4d6; color: {DARK_INK} }}")
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.offer = QToolButton()
        self.offer.clicked.connect(lambda: self._offered and self._offered[1]())
        self._offered: Offer = None
        close = QToolButton(autoRaise=True)
        close.setText("Dismiss")
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 4, 6, 4)
        row.addWidget(self.label, 1)
        row.addWidget(self.offer)
        row.addWidget(close)
        self.hide()

    def say(self, notices: Sequence[str], offer: Offer = None) -> None:
        self._offered = offer
        self.offer.setText(offer[0] if offer else "")
        self.offer.setVisible(offer is not None)
        self.label.setText("\n".join(notices))
        self.setVisible(bool(notices))


class FocusBar(QFrame):
    def __init__(self, session: Session, leave: QAction) -> None:
        super().__init__()
        self._session = session
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        button = QToolButton()
        button.setDefaultAction(leave)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 4, 6, 4)
        row.addWidget(self.label, 1)
        row.addWidget(button)

    def refresh(self) -> None:
        session = self._session
        self.setVisible(session.focus is not None)
        path = session.map.lineage(session.top)[:5]
        self.label.setText(" › ".join(" ".join(session.map.nodes[key].text[:40].split()) for key in reversed(path)))
