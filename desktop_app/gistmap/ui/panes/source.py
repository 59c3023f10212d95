"""The document beside the map: it follows the selection, and its words can be taken into the map."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from gistmap.core.document import Document
from gistmap.core.progress import Progress
from gistmap.engines.excerpts import excerpt
from gistmap.ui import arranging, clipboard
from gistmap.ui.background import Background
from gistmap.ui.panes.source_pages import SourcePages
from gistmap.ui.panes.source_text import SourceText
from gistmap.ui.panes.tints import Tints

if TYPE_CHECKING:
    from gistmap.readers.pdf.rendering import PdfRenderer
    from gistmap.ui.window import Window

DELAY = 40  # Milliseconds. The map is repainted first.


class Source(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.worker = Background(self)
        self._document: Document | None = None
        self.text = SourceText()
        self.pages: SourcePages | None = None
        self._views = QStackedWidget()
        self._add(self.text)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Show the source as")
        self.tabs.addTab("Text")
        self.tabs.addTab("Pages")
        self.tabs.hide()
        self.tabs.currentChanged.connect(self._switch)
        add = QPushButton("Add to the map")
        add.setToolTip("Select words or sentences, then press Enter or drag them onto the map")
        add.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        add.clicked.connect(self.add_chosen)
        row = QHBoxLayout()
        row.setContentsMargins(4, 0, 4, 4)
        row.addWidget(self.tabs)
        row.addStretch()
        row.addWidget(add)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(row)
        column.addWidget(self._views)
        self.setFocusProxy(self.text)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.refresh)
        self._session.selection_changed.connect(self._timer.start)

    @property
    def view(self) -> SourceText | SourcePages:
        return self.pages if self.pages and self.tabs.currentIndex() else self.text

    def refresh(self) -> None:
        mindmap = self._session.map
        if not self.isVisible() or (document := mindmap.document) is None:
            return
        if document is not self._document:
            self._load(document)
        if self.view is self.text:
            self.text.theme = self._window.canvas.theme
            self.text.load(document)
        source = (mindmap.link(self._session.link) or self._session.node).source
        self.view.show_map(Tints(mindmap), (source.start, source.end) if source and source.end else None)

    def add_chosen(self) -> None:
        document, chosen = self._session.map.document, self.view.chosen()
        if document is None or chosen is None:
            self._window.status.showMessage("Select words in the source first.", 5000)
            return
        self._window.canvas.typing.finish()
        parent = self._session.selected
        clipboard.insert(self._session, clipboard.packed(excerpt(document, *chosen), document), parent)
        self._session.select(parent)  # So that the next words go beside these.

    def _load(self, document: Document) -> None:
        self._document = document
        self.worker.cancel()
        if self.pages:
            self._views.removeWidget(self.pages)
            self.pages.deleteLater()
        self.pages = None
        self.tabs.hide()
        self._views.setCurrentWidget(self.text)
        self.setFocusProxy(self.text)
        if original := document.original:
            folder = self._window.filing.path.parent if self._window.filing.path else None

            def find(progress: Progress) -> "PdfRenderer | None":
                from gistmap.readers.pdf import rendering

                return rendering.find(original, folder)

            self.worker.run("Opening", find, self._show_pages)

    def _show_pages(self, printed: "PdfRenderer | None") -> None:
        if printed and self._document:
            self.pages = SourcePages(self.worker, self._document, printed)
            self._add(self.pages)
            self.tabs.show()
            self.tabs.setCurrentIndex(1)
            self._switch()

    def _add(self, view: SourceText | SourcePages) -> None:
        self._views.addWidget(view)
        view.clicked.connect(self._go_to)
        view.entered.connect(self.add_chosen)

    def _switch(self) -> None:
        self._views.setCurrentWidget(self.view)
        self.setFocusProxy(self.view)
        self._timer.start()

    def _go_to(self, offset: int) -> None:
        if key := Tints(self._session.map).node_at(offset):
            arranging.go_to(self._session, key)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
