"""The sliders: how many nodes the map has, and how weak a concept map's links may be."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QSlider, QWidget

from gistmap.core.kinds import KINDS
from gistmap.ui.commands.proposals import ProposalCommands
from gistmap.ui.jobs import PROPOSAL, Jobs
from gistmap.ui.session import Session

FEWEST = 3
STEP = 5
LARGEST_SET = 8  # A notes map falls short of its size by less than this when its next set does not fit.


class Detail(QWidget):
    def __init__(self, session: Session, jobs: Jobs, proposals: ProposalCommands) -> None:
        super().__init__()
        self._session, self._jobs, self._proposals = session, jobs, proposals
        self.slider, self._count = _slider("Detail, in nodes", 130), QLabel()
        self.strength, self._weakest = _slider("Hide links weaker than", 90), QLabel("Link strength")
        self.strength.setToolTip("Move it to the right to hide the weaker links")
        self._asked = 0
        self._count.setMinimumWidth(30)
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 0, 6, 0)
        for widget in (QLabel("Detail"), self.slider, self._count, self._weakest, self.strength):
            row.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.strength.valueChanged.connect(self._hide_links)
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderReleased.connect(self.refresh)

    def step(self, way: int) -> None:
        self.slider.setValue(self.slider.value() + way * STEP)

    def step_strength(self, way: int) -> None:
        self.strength.setValue(self.strength.value() + way * 2 * STEP)

    def refresh(self) -> None:
        mindmap = self._session.map
        self.slider.setEnabled(bool(mindmap.documents))
        for widget in (self._weakest, self.strength):
            widget.setVisible(mindmap.is_graph)
        with QSignalBlocker(self.strength):
            self.strength.setValue(round(100 * mindmap.weakest))
        if not self.slider.isSliderDown() and not self._jobs.is_busy(PROPOSAL):
            count, passages = len(mindmap.nodes) - mindmap.is_graph, sum(len(d.passages) for d in mindmap.documents)
            with QSignalBlocker(self.slider):
                self.slider.setRange(FEWEST, max(count, 20, min(KINDS[mindmap.kind].most_nodes, passages * 5 // 4)))
                # The slider keeps its place then, or small steps would never get past the set.
                is_short = KINDS[mindmap.kind].has_facts and 0 < self._asked - count < LARGEST_SET
                self.slider.setValue(self._asked if is_short else count if mindmap.documents else FEWEST)
            self._count.setText(str(count) if mindmap.documents else "")

    def _resize(self, size: int) -> None:
        self._asked = size
        self._count.setText(str(size))
        self._proposals.resize(size)

    def _hide_links(self, percent: int) -> None:
        self._session.finish_typing()
        self._session.apply("Link strength", replace(self._session.map, weakest=percent / 100), run="strength")


def _slider(name: str, width: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setAccessibleName(name)
    slider.setPageStep(STEP)
    slider.setFixedWidth(width)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return slider
