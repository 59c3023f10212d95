"""The status bar: what the map holds, or how far the work has come."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QStatusBar

from gistmap.core.mindmap import MindMap
from gistmap.ui.background import Background


class Status(QStatusBar):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self.summary = QLabel(textFormat=Qt.TextFormat.PlainText, indent=6)
        self._described: tuple[MindMap, str] | None = None
        self._stage = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(160, 12)
        self.cancel = QPushButton("Cancel")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cancel.clicked.connect(background.cancel)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)  # So that the map does not move when it shows.
        self.addWidget(self.summary, 1)
        for widget in (self._stage, self._bar, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
            background.busy_changed.connect(widget.setVisible)
        background.progressed.connect(self._show_progress)

    def describe(self, mindmap: MindMap, device: str) -> None:
        if self._described is None or self._described[0] is not mindmap or self._described[1] != device:
            self._described, count = (mindmap, device), len(mindmap.nodes)
            counts = {"concept": count - 1, "link": len(mindmap.shown_links)} if mindmap.is_concept else {"node": count}
            facts = [f"{number:,} {thing}{'s' * (number != 1)}" for thing, number in counts.items()]
            if mindmap.document:
                from gistmap.engines.sections import coverage

                covered, sections = coverage(mindmap, mindmap.document)
                facts += [f"{covered} of {sections} sections covered" if sections > 1 else "", device]
            self.summary.setText(" · ".join(filter(None, facts)))

    def _show_progress(self, stage: str, share: float) -> None:
        self._stage.setText(f"{stage}…")
        self._bar.setMaximum(100 if share else 0)  # With no maximum it shows only that work goes on.
        self._bar.setValue(round(100 * share))
