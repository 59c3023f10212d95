"""The sliders: how many nodes the map has, and how weak a concept map's links may be."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QSlider, QWidget

if TYPE_CHECKING:
    from gistmap.ui.window import Window

FEWEST, MOST = 3, 300
MOST_CONCEPTS = 60
STEP = 5


class Detail(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.slider, self._count = _slider("Detail, in nodes", 130), QLabel()
        self.strength, self._weakest = _slider("Hide links weaker than", 90), QLabel("Link strength")
        self.strength.setToolTip("Move it to the right to hide the weaker links")
        self._count.setMinimumWidth(30)
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 0, 6, 0)
        for widget in (QLabel("Detail"), self.slider, self._count, self._weakest, self.strength):
            row.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.strength.valueChanged.connect(self._hide_links)
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderReleased.connect(window.refresh)

    def step(self, way: int) -> None:
        self.slider.setValue(self.slider.value() + way * STEP)

    def step_strength(self, way: int) -> None:
        self.strength.setValue(self.strength.value() + way * 2 * STEP)

    def refresh(self) -> None:
        mindmap = self._window.session.map
        self.slider.setEnabled(mindmap.document is not None and not self._window.background.is_opening)
        for widget in (self._weakest, self.strength):
            widget.setVisible(mindmap.is_concept)
        with QSignalBlocker(self.strength):
            self.strength.setValue(round(100 * mindmap.weakest))
        if not self.slider.isSliderDown() and not self._window.background.busy:
            count, passages = (
                len(mindmap.nodes) - mindmap.is_concept,
                len(mindmap.document.passages) if mindmap.document else 0,
            )
            self.slider.blockSignals(True)
            self.slider.setRange(
                FEWEST, max(count, 20, min(MOST_CONCEPTS if mindmap.is_concept else MOST, passages + passages // 4))
            )
            self.slider.setValue(count if mindmap.document else FEWEST)
            self.slider.blockSignals(False)
            self._count.setText(str(count) if mindmap.document else "")

    def _resize(self, size: int) -> None:
        self._count.setText(str(size))
        self._window.proposing.resize(size)

    def _hide_links(self, percent: int) -> None:
        self._window.canvas.typing.finish()
        session = self._window.session
        session.apply("Link strength", replace(session.map, weakest=percent / 100), run="strength")


def _slider(name: str, width: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setAccessibleName(name)
    slider.setPageStep(STEP)
    slider.setFixedWidth(width)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return slider
