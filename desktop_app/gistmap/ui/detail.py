"""The slider that sets how many nodes the map has."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QWidget

if TYPE_CHECKING:
    from gistmap.ui.window import Window

FEWEST, MOST = 3, 300
STEP = 5


class Detail(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(STEP)
        self.slider.setAccessibleName("Detail, in nodes")
        self.slider.setFixedWidth(150)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._count = QLabel()
        self._count.setMinimumWidth(30)
        row = QHBoxLayout(self)
        row.setContentsMargins(9, 0, 0, 0)
        for widget in (QLabel("Detail"), self.slider, self._count):
            row.addWidget(widget)
        self.setSizePolicy(self.slider.sizePolicy().verticalPolicy(), self.sizePolicy().verticalPolicy())
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderReleased.connect(window.refresh)

    def step(self, way: int) -> None:
        self.slider.setValue(self.slider.value() + way * STEP)

    def refresh(self) -> None:
        mindmap = self._window.editor.map
        self.setEnabled(mindmap.document is not None)
        if not self.slider.isSliderDown() and not self._window.background.busy:
            count, passages = len(mindmap.nodes), len(mindmap.document.passages) if mindmap.document else 0
            self.slider.blockSignals(True)
            self.slider.setRange(FEWEST, max(count, 20, min(MOST, passages + passages // 4)))
            self.slider.setValue(count if mindmap.document else FEWEST)
            self.slider.blockSignals(False)
            self._count.setText(str(count) if mindmap.document else "")

    def _resize(self, size: int) -> None:
        self._count.setText(str(size))
        self._window.proposing.resize(size)
