"""Making a worksheet. The teacher clicks on the map to choose its blanks."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QListWidgetItem, QPushButton, QSpinBox, QTabWidget

from gistmap.classroom import blanks
from gistmap.classroom.worksheet import MOST_VERSIONS, WorksheetOptions, versions_of
from gistmap.core import edits
from gistmap.core.atomic import write_files
from gistmap.core.outputs import write_outputs
from gistmap.exports.booklet import Booklet
from gistmap.exports.worksheet import key_path, worksheet
from gistmap.ui.classroom.printing import Printing
from gistmap.ui.classroom.stage import Stage

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Worksheet(Printing):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Worksheet")
        self._seed, self._is_picked = 0, False
        self.stage = Stage(edits.fold_to(self.map, self.map.root, None), window.canvas.theme)
        self.stage.clicked.connect(self.toggle)
        self.level = self.choice("&Level", {name.title(): name for name in blanks.LEVELS}, "medium")
        self.pages = self.choice("Pri&nt", {"The worksheet": 0, "The answers": 1}, 0)
        self.bank = QCheckBox("&Word bank")
        self.versions = QSpinBox(minimum=1, maximum=MOST_VERSIONS)
        again, hint = QPushButton("Choose &other blanks"), QLabel(wordWrap=True)
        hint.setText("Click a node or a link's label to leave it blank or to put it back.")
        self.list = QListWidget()  # The same choice, for the keyboard.
        self.list.setAccessibleName("Blanks")
        self._items = {blank.key: QListWidgetItem(blank.answer[:200], self.list) for blank in blanks.possible(self.map)}
        self.form.addRow("&Versions", self.versions)
        for widget in (self.bank, again, hint, self.list):
            self.form.addRow(widget)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.stage, "&Blanks")
        self.tabs.addTab(self.preview, "Pa&ges")
        self.complete(self.tabs)
        self.choose_again()
        self.stage.fit()
        again.clicked.connect(self.choose_again)
        self.level.currentIndexChanged.connect(self._change_level)
        self.list.itemChanged.connect(self._tick)
        for signal in (self.bank.toggled, self.versions.valueChanged, self.tabs.currentChanged):
            signal.connect(self.refresh)

    def wishes(self) -> WorksheetOptions:
        picked = frozenset(self.stage.marked) if self._is_picked else None
        return WorksheetOptions(
            self.level.currentData(),
            self.bank.isChecked(),
            1 if self._is_picked else self.versions.value(),
            self._seed,
            picked,
        )

    def booklet(self) -> Booklet:
        return worksheet(self.map, self.wishes(), self.setup())[self.pages.currentData()]

    def write(self, path: Path) -> None:
        sheets, keys = worksheet(self.map, self.wishes(), self.setup())
        write_files({path: sheets.pdf()})
        kept = write_outputs({key_path(path): keys.pdf()})  # Nobody was asked about replacing this file.
        self._window.notice.say([f"The answers are in {key_path(path)}", *kept])

    def printed(self) -> None:
        """The dialog stays open, as the answers are printed apart from the sheets."""

    def suggestion(self) -> Path:
        return self._window.filing.suggestion(" worksheet")

    def choose_again(self) -> None:
        self._seed, self._is_picked = self._seed + 1, False
        self._mark({blank.key for blank in next(versions_of(self.map, self.wishes()))})

    def toggle(self, key: str) -> None:
        if key in self._items:
            self._is_picked = True
            self._mark(self.stage.marked ^ {key})

    def _tick(self, item: QListWidgetItem) -> None:
        self.toggle(list(self._items)[self.list.row(item)])

    def _change_level(self) -> None:
        self.bank.setChecked(self.level.currentData() == "easy")
        if not self._is_picked:
            self.choose_again()

    def _mark(self, keys: set[str]) -> None:
        self.stage.marked = keys
        self.stage.update()
        self.versions.setEnabled(not self._is_picked)  # Versions differ in their blanks.
        self.list.blockSignals(True)
        for key, item in self._items.items():
            item.setCheckState(Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)
        self.refresh()
