"""The tabs under the map, for a file with several sheets."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabBar

from gistmap.core.workbook import title_of
from gistmap.ui.commands import sheets
from gistmap.ui.session import Session


class SheetTabs(QTabBar):
    def __init__(self, session: Session) -> None:
        super().__init__(shape=QTabBar.Shape.RoundedSouth, expanding=False, drawBase=False)
        self.setAccessibleName("Sheets")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session = session
        self.currentChanged.connect(lambda place: sheets.turn_to(session, place))

    def refresh(self) -> None:
        workbook = self._session.workbook
        self.setVisible(len(workbook.sheets) > 1)
        titles = [" ".join(title_of(sheet)[:40].split()).replace("&", "&&") for sheet in workbook.sheets]
        with QSignalBlocker(self):
            if titles != [self.tabText(place) for place in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(workbook.current)
