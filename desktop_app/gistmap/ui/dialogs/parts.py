"""Choosing which chapters or pages of a long document to map."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gistmap.core import parts
from gistmap.core.document import Document
from gistmap.core.errors import GistmapError


class PartPicker(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a part")
        self.resize(620, 640)
        self._document = self.chosen = document
        self._rows: list[tuple[QTreeWidgetItem, parts.Chapter]] = []
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Chapters")
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._list_chapters()
        self.pages = QLineEdit(placeholderText="such as 12-40")
        self.problem = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        lead = f"{document.title or document.name}\nTick the chapters to map, or map it all for an overview."
        column = QVBoxLayout(self)
        column.addWidget(QLabel(lead, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        column.addWidget(self.tree)
        if any(sentence.page for sentence in document.sentences):
            form = QFormLayout()
            form.addRow("Or these &pages:", self.pages)
            column.addLayout(form)
        column.addWidget(self.problem)
        column.addWidget(self.buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.tree.itemChanged.connect(self._refresh)
        self.pages.textChanged.connect(self._refresh)
        self._refresh()

    def _list_chapters(self) -> None:
        top = None
        for chapter in parts.chapters(self._document):
            heading = chapter.heading
            holder = top if top and heading.level > 1 else self.tree.invisibleRootItem()
            row = QTreeWidgetItem(holder, [heading.text, f"page {heading.page}" if heading.page else ""])
            row.setFlags(row.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            row.setCheckState(0, Qt.CheckState.Unchecked)
            top = row if heading.level == 1 else top
            self._rows.append((row, chapter))

    def _ticked(self) -> list[parts.Chapter]:
        return [chapter for row, chapter in self._rows if row.checkState(0) == Qt.CheckState.Checked]

    def _refresh(self) -> None:
        by_pages = bool(self.pages.text().strip())
        self.tree.setEnabled(not by_pages)
        self.problem.clear()
        text = "&Map these pages" if by_pages else "&Map what is ticked" if self._ticked() else "&Map it all"
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(text)

    def accept(self) -> None:
        try:
            if self.pages.text().strip():
                self.chosen = parts.on_pages(self._document, parts.parse_pages(self.pages.text()))
            elif ticked := self._ticked():
                self.chosen = parts.in_chapters(self._document, ticked)
        except GistmapError as error:
            self.problem.setText(str(error)[:1].upper() + str(error)[1:])
        else:
            super().accept()
