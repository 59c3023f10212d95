"""What the engine would do with the selected node. One click takes a suggestion, as one undo step."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QToolButton, QVBoxLayout, QWidget

from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node, worded
from gistmap.core.progress import Progress
from gistmap.engines.draft import grafted
from gistmap.ui.background import Background

if TYPE_CHECKING:
    from gistmap.engines.study.analysis import Analysis
    from gistmap.ui.window import Window

DELAY = 150  # Milliseconds, so that nothing is worked out for a node that the arrow keys only pass.
MOST_STATEMENTS = 8
_SIGNS = {
    "Missing links": "→",
    "Missing concepts": "+",
    "Missing children": "+",
    "Better parents": "↳",
    "Other labels": "✎",
}


@dataclass(frozen=True)
class Suggestion:
    group: str
    text: str
    reason: str
    result: MindMap


class Suggestions(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.worker = Background(self)
        self.worker.failed.connect(self._fail)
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
        self.list.itemClicked.connect(lambda: window.canvas.setFocus())
        self.list.itemActivated.connect(self.take)
        self.expand = QToolButton()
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
        mindmap, key, proposing = self._session.map, self._session.selected, self._window.proposing
        if self.is_current or not self.isVisible() or (document := mindmap.document) is None:
            return

        def work(progress: Progress) -> list[Suggestion]:
            suggest = _for_a_concept if mindmap.is_concept else _for_a_node
            return list(suggest(proposing.analysis(document, progress), mindmap, key))

        self.worker.run("Suggesting", work, lambda found: self._show(found, mindmap, key))

    def _show(self, found: list[Suggestion], mindmap: MindMap, key: str) -> None:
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
            item = QListWidgetItem(f"{_SIGNS[suggestion.group]}  {suggestion.text[:300]}", self.list)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{suggestion.group}: {suggestion.text}")
            item.setToolTip(f"<p>{html.escape(suggestion.reason)}</p>" if suggestion.reason else "")
        if self.list.hasFocus() and row in self._offered:
            self.list.setCurrentRow(row)

    def _fail(self, error: Exception) -> None:
        self._clear(str(error))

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


def _for_a_node(analysis: "Analysis", mindmap: MindMap, key: str) -> Iterator[Suggestion]:
    from gistmap.engines.study import suggestions

    for entry in suggestions.missing_children(analysis, mindmap, key):
        text = worded(Node(entry.id, "", source=entry.source), mindmap.kind).text
        yield Suggestion("Missing children", text, entry.source.sentence, grafted(mindmap, [entry]))
    for parent in map(mindmap.nodes.__getitem__, suggestions.better_parents(analysis, mindmap, key)):
        yield Suggestion("Better parents", parent.text, "", edits.move(mindmap, [key], parent.id))
    for label in suggestions.other_labels(analysis, mindmap, key):
        yield Suggestion("Other labels", label, "", edits.rename(mindmap, key, label))


def _for_a_concept(analysis: "Analysis", mindmap: MindMap, key: str) -> Iterator[Suggestion]:
    from gistmap.engines.concepts import suggestions

    found = islice(suggestions.missing(analysis, mindmap, key), MOST_STATEMENTS)
    for other, link in sorted(found, key=lambda statement: statement[0].id not in mindmap.nodes):
        result = suggestions.taken(mindmap, key, (other, link))
        text = f"{result.nodes[link.start].text} {link.label} {result.nodes[link.end].text}" if link else other.text
        group, source = "Missing links" if other.id in mindmap.nodes else "Missing concepts", (link or other).source
        yield Suggestion(group, text, source.sentence if source else "", result)
