"""The map on the whole screen, a branch at a time."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gistmap.core import concepts
from gistmap.core.mindmap import MindMap
from gistmap.drawing.portions import portions, within
from gistmap.drawing.style import Theme
from gistmap.ui.dialogs.stage import Stage
from gistmap.ui.session import Session

SLIDE = 1250, 680  # The most of a map that can be read from the back of a room.
_Key = Qt.Key
# A clicker sends the page keys, and a full stop or B to darken the screen.
_STEPS: dict[int, int] = dict.fromkeys(
    (_Key.Key_Right, _Key.Key_Down, _Key.Key_PageDown, _Key.Key_Space, _Key.Key_Return), 1
)
_STEPS |= dict.fromkeys((_Key.Key_Left, _Key.Key_Up, _Key.Key_PageUp, _Key.Key_Backspace), -1)
_STEPS |= {_Key.Key_Home: -(10**6), _Key.Key_End: 10**6}


class Presentation(Stage):
    largest_fit = 2.6

    def __init__(self, parent: QWidget, session: Session, theme: Theme) -> None:
        self.slides = slides_of(session.map)
        super().__init__(self.slides[0], theme)
        self.setParent(parent, Qt.WindowType.Window)
        self.setWindowTitle("Presenting")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.place, self._is_dark = 0, False
        self.clicked.connect(lambda key: self.step(1))
        self.step(0)

    def open(self) -> None:
        self.showFullScreen()

    def step(self, way: int) -> None:
        self.place, self._is_dark = max(0, min(len(self.slides) - 1, self.place + way)), False
        self.display(slide := self.slides[self.place])
        self.setAccessibleDescription(slide.nodes[slide.root].text)
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Escape:
            self.close()
        elif event.key() in (_Key.Key_B, _Key.Key_Period):
            self._is_dark = not self._is_dark
            self.update()
        elif way := _STEPS.get(event.key()):
            self.step(way)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(self.theme.faint)
            corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
            painter.drawText(self.rect().adjusted(0, 0, -14, -8), corner, f"{self.place + 1} / {len(self.slides)}")
            if self._is_dark:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)


def slides_of(mindmap: MindMap) -> list[MindMap]:
    """It ends with the whole. A concept map grows towards that, a group at a time."""
    if not mindmap.is_graph:
        return [*(portion.map for portion in portions(mindmap, within(SLIDE), overview=True)), mindmap]
    slides, root, shown = [], mindmap.nodes[mindmap.root], dict[str, None]()
    for keys in concepts.groups(mindmap)[:-1]:
        shown |= dict.fromkeys(keys)
        nodes = {root.id: replace(root, children=tuple(shown))} | {key: mindmap.nodes[key] for key in shown}
        slides.append(
            replace(mindmap, nodes=nodes, links=tuple(k for k in mindmap.links if k.start in nodes and k.end in nodes))
        )
    return [*slides, mindmap]
