"""The document beside the map: it follows the selection, and its words can be taken into the map."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from gistmap.core import fragments
from gistmap.core.document import Document
from gistmap.core.progress import Progress
from gistmap.drawing.style import Theme
from gistmap.ui.commands import clipboard, structure
from gistmap.ui.jobs import Jobs
from gistmap.ui.panes.source_pages import PAGES, SourcePages
from gistmap.ui.panes.source_text import SourceText
from gistmap.ui.panes.tints import Tints
from gistmap.ui.session import Session

if TYPE_CHECKING:
    from gistmap.readers.pdf.rendering import PdfRenderer

DELAY = 40  # Milliseconds. The map is repainted first.


class SourcePane(QWidget):
    def __init__(self, session: Session, jobs: Jobs, theme: Theme) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._document: Document | None = None
        self.text = SourceText(theme)
        self.pages: SourcePages | None = None
        self._views = QStackedWidget()
        self._add(self.text)
        for key in ("Return", "Enter"):
            shortcut = QShortcut(QKeySequence(key), self._views, self.add_chosen)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)  # The constructor ignores a context.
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

    def set_theme(self, theme: Theme) -> None:
        self.text.theme = theme
        self.refresh()

    def refresh(self) -> None:
        """Show the document that the selected node or link cites, at its passage."""
        mindmap = self._session.map
        if not self.isVisible() or not mindmap.documents:
            return
        citation = (mindmap.link(self._session.link) or self._session.node).citation
        document = (citation and mindmap.document(citation.document)) or mindmap.document_of(self._session.selected)
        if document is not self._document:
            self._load(document)
        if self.view is self.text:
            self.text.load(document)
        self.view.show_map(Tints(mindmap, document), citation.span if citation else None)

    def add_chosen(self) -> None:
        if self._document is None or (chosen := self.view.chosen()) is None:
            self._session.hinted.emit("Select words in the source first.")
            return
        self._session.finish_typing()
        parent = self._session.selected
        clipboard.insert(self._session, clipboard.packed(fragments.of_excerpt(self._document, *chosen)), parent)
        self._session.select(parent)  # So that the next words go beside these.

    def _load(self, document: Document) -> None:
        self._document = document
        self._jobs.cancel(PAGES)
        if self.pages:
            self._views.removeWidget(self.pages)
            self.pages.deleteLater()
        self.pages = None
        self.tabs.hide()
        self._views.setCurrentWidget(self.text)
        self.setFocusProxy(self.text)
        if original := document.original:
            folder = self._session.path and self._session.path.parent

            def find(progress: Progress) -> "PdfRenderer | None":
                from gistmap.readers.pdf import rendering

                return rendering.find(original, folder)

            self._jobs.run(PAGES, "", find, self._show_pages, lambda error: None)  # The text is there instead.

    def _show_pages(self, printed: "PdfRenderer | None") -> None:
        if printed and self._document:
            self.pages = SourcePages(self._jobs, self._document, printed)
            self._add(self.pages)
            self.tabs.show()
            self.tabs.setCurrentIndex(1)
            self._switch()

    def _add(self, view: SourceText | SourcePages) -> None:
        self._views.addWidget(view)
        view.clicked.connect(self._go_to)

    def _switch(self) -> None:
        self._views.setCurrentWidget(self.view)
        self.setFocusProxy(self.view)
        self._timer.start()

    def _go_to(self, offset: int) -> None:
        if self._document and (key := Tints(self._session.map, self._document).node_at(offset)):
            structure.go_to(self._session, key)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
