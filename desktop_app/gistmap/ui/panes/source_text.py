"""The document as flowing text."""

import re
from bisect import bisect_right

from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from gistmap.core import fragments
from gistmap.core.document import Document, Heading, Paragraph
from gistmap.drawing.style import Theme, blend, hue
from gistmap.ui.commands import clipboard
from gistmap.ui.panes.tints import Tints

Span = tuple[int, int]  # In `Document.text`.


class SourceText(QPlainTextEdit):
    clicked = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Source text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(10)
        self.theme = theme
        self._document = Document("", "", ())
        self._tints: Tints | None = None
        self._current: Span | None = None
        # Tinting can lay text out, which scrolls, and Qt crashes if it is asked to tint while it is tinting.
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._tint)
        self.verticalScrollBar().valueChanged.connect(lambda value: self._later.start())

    def load(self, document: Document) -> None:
        if document is self._document:
            return
        self._document, self._current = document, None
        texts = (_bullet(block) + document.text[block.start : block.end] for block in document.blocks)
        self.setCurrentCharFormat(QTextCharFormat())  # New text takes the cursor's format, which may be a heading's.
        self.setPlainText("\n\n".join(re.sub("[\n\r\u2029\ufdd0\ufdd1]", " ", text) for text in texts))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for block in document.blocks:
            if isinstance(block, Heading):
                style = QTextCharFormat()
                style.setFontWeight(QFont.Weight.Bold)
                style.setFontPointSize(self.fontInfo().pointSizeF() * (1.25 if block.level == 1 else 1.05))
                self._cursor(block.start, block.end).mergeCharFormat(style)
        cursor.endEditBlock()

    def show_map(self, tints: Tints, current: Span | None) -> None:
        is_new, self._tints, self._current = current != self._current, tints, current
        if current and is_new and not self.hasFocus():
            self.setTextCursor(self._cursor(current[0], current[0]))
            self.centerCursor()
        self._tint()

    def chosen(self) -> Span:
        """With no selection it is empty, and stands for the sentence at the cursor."""
        cursor = self.textCursor()
        return self._offset(cursor.selectionStart()), self._offset(cursor.selectionEnd())

    def _tint(self) -> None:
        """Only what is in view, so that a book costs no more than a page."""
        if self._tints is None or not self._document.blocks:
            return
        corners = (QPoint(0, 0), self.viewport().rect().bottomRight())
        first, last = (self._offset(self.cursorForPosition(corner).position()) for corner in corners)
        marks = []
        for passage in self._document.passages_in(first, last + 1):
            if colour := self._tints.colour(passage.start):
                is_current = self._current is not None and self._current[0] == passage.start
                share = (0.42 if is_current else 0.15) * (1.4 if self.theme.is_dark else 1)
                mark = QTextEdit.ExtraSelection()
                mark.cursor = self._cursor(passage.start, passage.end)
                mark.format.setBackground(blend(hue(colour, self.theme), QColor(self.theme.paper), share))
                mark.format.setFontUnderline(is_current)
                marks.append(mark)
        self.setExtraSelections(marks)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._position(start))
        cursor.setPosition(self._position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    # Qt counts a character outside the basic plane as two.
    def _position(self, offset: int) -> int:
        number = max(0, bisect_right(self._document.blocks, offset, key=lambda block: block.start) - 1)
        block = self._document.blocks[number]
        before = _bullet(block) + self._document.text[block.start : min(offset, block.end)]
        return self.document().findBlockByNumber(2 * number).position() + len(_units(before)) // 2

    def _offset(self, position: int) -> int:
        shown = self.document().findBlock(position)
        block = self._document.blocks[max(0, shown.blockNumber()) // 2]
        if shown.blockNumber() % 2:
            return block.end
        before = _units(shown.text())[: 2 * (position - shown.position())].decode("utf-16-le", "surrogatepass")
        return block.start + max(0, len(before) - len(_bullet(block)))

    def createMimeDataFromSelection(self) -> QMimeData:
        data = clipboard.packed(fragments.of_excerpt(self._document, *self.chosen()))
        data.setText(self.textCursor().selection().toPlainText())
        return data

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.clicked.emit(self._offset(self.textCursor().position()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._later.start()


def _bullet(block: Heading | Paragraph) -> str:
    return "    " * (min(block.depth, 8) - 1) + "• " if isinstance(block, Paragraph) and block.depth else ""


def _units(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")
