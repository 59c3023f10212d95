"""What the engine would do with the selected node. One click takes a suggestion, as one undo step."""

import html
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QColor, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QToolButton, QVBoxLayout, QWidget

from gistmap import engines
from gistmap.core.mindmap import MindMap
from gistmap.engines import Suggestion
from gistmap.ui.jobs import Jobs, Lane
from gistmap.ui.session import Session

DELAY = 150  # Milliseconds, so that nothing is worked out for a node that the arrow keys only pass.
SUGGEST = Lane()


class Suggestions(QWidget):
    def __init__(self, session: Session, jobs: Jobs, expand: QAction) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._offered: dict[int, Suggestion] = {}  # By row.
        self._about: tuple[MindMap, str] | None = None
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setAccessibleName("Suggestions")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet("::item { padding: 3px 6px } ::item:enabled:hover { background: #291a6fe0 }")
        self.list.itemClicked.connect(self.take)
        self.list.itemActivated.connect(self.take)
        self.expand = QToolButton()
        self.expand.setDefaultAction(expand)
        self.expand.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.expand.setSizePolicy(self.list.sizePolicy().horizontalPolicy(), self.expand.sizePolicy().verticalPolicy())
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.list)
        column.addWidget(self.expand)
        self.setFocusProxy(self.list)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._ask)
        self._session.selection_changed.connect(self._timer.start)

    @property
    def is_current(self) -> bool:
        return (
            self._about is not None and self._about[0] is self._session.map and self._about[1] == self._session.selected
        )

    def take(self, item: QListWidgetItem) -> None:
        if self.is_current and (suggestion := self._offered.get(self.list.row(item))):
            self._session.apply("Take a suggestion", suggestion.result)

    def _ask(self) -> None:
        mindmap, key, options = self._session.map, self._session.selected, self._session.options
        if mindmap.documents and self.isVisible() and not self.is_current:
            work = partial(engines.suggest, mindmap, key, options)
            self._jobs.run(SUGGEST, "", work, partial(self._show, mindmap, key), lambda error: self._clear(str(error)))

    def _show(self, mindmap: MindMap, key: str, found: list[Suggestion]) -> None:
        row = self.list.currentRow()
        self._clear("" if found else "The document has nothing more on this.")
        self._about = mindmap, key
        for before, suggestion in zip([None, *found], found, strict=False):
            if before is None or before.group != suggestion.group:
                heading = self._remark(suggestion.group)
                font = heading.font()
                font.setBold(True)
                heading.setFont(font)
            self._offered[self.list.count()] = suggestion
            item = QListWidgetItem(f"{suggestion.sign}  {suggestion.text[:300]}", self.list)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{suggestion.group}: {suggestion.text}")
            item.setToolTip(f"<p>{html.escape(suggestion.reason)}</p>" if suggestion.reason else "")
        if self.list.hasFocus() and row in self._offered:
            self.list.setCurrentRow(row)

    def _clear(self, remark: str) -> None:
        self._offered = {}
        self.list.clear()
        if remark:
            self._remark(remark)

    def _remark(self, text: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setForeground(QColor("#7a8594"))  # It reads on the light themes and on the dark one.
        return item

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
