"""Making a worksheet. The teacher clicks on the map to choose its blanks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QListWidgetItem, QPushButton, QSpinBox, QTabWidget

from gistmap.classroom import blanks
from gistmap.classroom.worksheet import MOST_VERSIONS, WorksheetOptions, versions_of
from gistmap.core import edits
from gistmap.core.files.outputs import write_outputs
from gistmap.exports.booklet import Booklet
from gistmap.exports.worksheet import key_path, worksheet
from gistmap.ui.dialogs.printing import PagesDialog
from gistmap.ui.dialogs.stage import Stage


class WorksheetDialog(PagesDialog):
    """It stays open after printing, as the answers are printed apart from the sheets."""

    def build(self) -> None:
        self._seed, self._is_picked = 0, False
        self.stage = Stage(edits.fold_to(self.map, self.map.root, None), self.theme)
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
        self.complete("Worksheet", self.tabs)
        self.choose_again()
        self.stage.fit()
        again.clicked.connect(self.choose_again)
        self.level.currentIndexChanged.connect(self._change_level)
        self.list.itemChanged.connect(self._tick)
        for signal in (self.bank.toggled, self.versions.valueChanged):
            signal.connect(self.refresh)

    def options(self) -> WorksheetOptions:
        picked = frozenset(self.stage.marked) if self._is_picked else None
        return WorksheetOptions(
            self.level.currentData(),
            self.bank.isChecked(),
            1 if self._is_picked else self.versions.value(),
            self._seed,
            picked,
        )

    def recipe(self) -> Callable[[], Booklet]:
        both, which = partial(worksheet, self.map, self.options(), self.setup()), self.pages.currentData()
        return lambda: both()[which]

    def save(self) -> None:
        def write(path: Path) -> list[str]:
            sheets, keys = (booklet.pdf() for booklet in both())
            kept = write_outputs({path: sheets, key_path(path): keys}, agreed=[path])
            return [f"The answers are in {key_path(path)}", *kept]

        both = partial(worksheet, self.map, self.options(), self.setup())
        self.save_with(" worksheet", write)

    def choose_again(self) -> None:
        self._seed, self._is_picked = self._seed + 1, False
        self._mark({blank.key for blank in next(versions_of(self.map, self.options()))})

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
