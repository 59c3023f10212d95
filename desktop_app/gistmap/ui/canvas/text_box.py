"""The box in which a node's text is typed."""

import math

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFont, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTextEdit, QWidget

from gistmap.drawing.style import Theme

SMALLEST_TYPE = 13
NARROWEST = 130


class TextBox(QTextEdit):
    finished = Signal(bool)  # Whether to keep the text.
    passed_on = Signal(str)  # The name of an action whose key means nothing in the box.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Node text")
        self.setAcceptRichText(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def set_theme(self, theme: Theme) -> None:
        colours = f"background: {theme.paper}; color: {theme.ink}; border: 2px solid {theme.accent}"
        if (sheet := f"QTextEdit {{ {colours}; border-radius: 6px }}") != self.styleSheet():
            self.setStyleSheet(sheet)

    def text(self) -> str:
        """Unlike `toPlainText`, this keeps no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n").strip()

    def cover(self, node: QRectF, font: QFont, zoom: float, direction: int) -> None:
        """Cover the node, with type that is legible at any zoom. The box grows left (-1), right (1) or both ways."""
        size = max(SMALLEST_TYPE, round(font.pixelSize() * zoom))
        width = max(NARROWEST, math.ceil(node.width() * size / (font.pixelSize() * zoom)) + 8)
        font.setPixelSize(size)
        self.setFont(font)
        self.document().setTextWidth(width - 4)
        height = max(node.height(), self.document().size().height() + 4)
        left = node.center().x() + (direction * (width - node.width()) - width) / 2
        self.setGeometry(QRectF(left, node.center().y() - height / 2, width, height).toAlignedRect())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == Qt.Key.Key_Escape or (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not shifted):
            self.finished.emit(event.key() != Qt.Key.Key_Escape)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.finished.emit(True)
            self.passed_on.emit("promote" if shifted else "child")
        elif event.matches(QKeySequence.StandardKey.Paste) and not self.canPaste():
            self.finished.emit(True)
            self.passed_on.emit("paste")
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finish_on_leaving(event)

    def finish_on_leaving(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finished.emit(True)
