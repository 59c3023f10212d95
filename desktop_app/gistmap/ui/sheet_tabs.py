"""The tabs under the map, for a file with several sheets."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabBar

from gistmap.core import sheets
from gistmap.ui import dialogs

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Sheets(QTabBar):
    def __init__(self, window: "Window") -> None:
        super().__init__(shape=QTabBar.Shape.RoundedSouth, expanding=False, drawBase=False)
        self.setAccessibleName("Sheets")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._window, self._session = window, window.session
        self.currentChanged.connect(self.turn_to)
        self.tabBarDoubleClicked.connect(lambda place: self.rename())

    def refresh(self) -> None:
        mindmap = self._session.map
        self.setVisible(bool(mindmap.others))
        titles = [
            " ".join(sheets.title_of(sheet)[:40].split()).replace("&", "&&") for sheet in sheets.sheets_of(mindmap)
        ]
        with QSignalBlocker(self):
            if titles != [self.tabText(place) for place in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(mindmap.place)

    def turn_to(self, place: int) -> None:
        """It is a step in the history, so that undo always shows the sheet that it changes."""
        self._window.canvas.typing.finish()
        turned = sheets.turned(self._session.map, place)
        self._session.apply("Change sheet", turned, [turned.root], is_work=False)

    def step(self, way: int) -> None:
        self.turn_to((self._session.map.place + way) % self.count())

    def rename(self) -> None:
        self._window.canvas.typing.finish()
        if (name := dialogs.ask_text(self, "Name of the sheet:", sheets.title_of(self._session.map))) is not None:
            self._session.apply("Rename sheet", replace(self._session.map, name=name.strip()))

    def remove(self) -> None:
        rest = sheets.removed(self._session.map)
        self._session.apply("Delete sheet", rest, [rest.root])
