"""The status bar: what the map holds, or how far the work has come."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QStatusBar

from gistmap import engines
from gistmap.core.mindmap import MindMap
from gistmap.ui.jobs import Jobs
from gistmap.ui.session import Session


class Status(QStatusBar):
    def __init__(self, session: Session, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self.summary = QLabel(textFormat=Qt.TextFormat.PlainText, indent=6)
        self._described: tuple[MindMap, str] | None = None
        self._stage = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(160, 12)
        self.cancel = QPushButton("Cancel")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cancel.clicked.connect(lambda: jobs.cancel(jobs.shown.lane) if jobs.shown else None)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)  # So that the map does not move when it shows.
        self.addWidget(self.summary, 1)
        for widget in (self._stage, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        jobs.progressed.connect(self._show_progress)

    def refresh(self) -> None:
        self._show_progress()
        mindmap, device, last = self._session.map, self._session.device, self._described
        if self._session.is_open and (last is None or last[0] is not mindmap or last[1] != device):
            self._described, count = (mindmap, device), len(mindmap.nodes)
            counts = {"concept": count - 1, "link": len(mindmap.shown_links)} if mindmap.is_graph else {"node": count}
            facts = [f"{number:,} {thing}{'s' * (number != 1)}" for thing, number in counts.items()]
            if mindmap.documents:
                covered, sections = engines.coverage(mindmap)
                facts += [f"{covered} of {sections} sections covered" if sections > 1 else "", device]
            self.summary.setText(" · ".join(filter(None, facts)))

    def _show_progress(self) -> None:
        job = self._jobs.shown
        self._stage.setVisible(job is not None)
        self._bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None and job.lane.can_cancel)
        if job:
            self._stage.setText(f"{job.stage}…")
            self._bar.setMaximum(100 if job.share else 0)  # With no maximum it shows only that work goes on.
            self._bar.setValue(round(100 * job.share))
