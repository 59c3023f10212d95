"""Find and replace, in the text and the notes of all nodes, folded away or not."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QLineEdit, QPushButton, QWidget

from gistmap.core import content
from gistmap.ui.canvas.view import Canvas
from gistmap.ui.commands import structure


class Find(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._session = canvas, canvas.session
        self._found: list[str] = []
        self.wanted, self.new = QLineEdit(placeholderText="Find"), QLineEdit(placeholderText="Replace with")
        self.count = QLabel()
        self.count.setMinimumWidth(64)
        self.exact = QCheckBox("Match case")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 4, 6, 4)
        for widget in (self.wanted, self.count, self.new, self.exact):
            row.addWidget(widget)
        for field in (self.wanted, self.new):
            field.setAccessibleName(field.placeholderText())
        for text, run in (("Replace", self.replace_one), ("All", self.replace_all), ("Close", self.hide)):
            button = QPushButton(text, autoDefault=True)
            button.setMinimumWidth(40)
            button.clicked.connect(run)
            row.addWidget(button)
        self.wanted.textChanged.connect(self._search)
        self.exact.toggled.connect(self._search)
        self._session.changed.connect(self._match)
        self._session.selection_changed.connect(self._tally)
        self.hide()

    def begin(self, *, replacing: bool = False) -> None:
        self.show()
        self._match()
        field = self.new if replacing and self.wanted.text() else self.wanted
        field.setFocus()
        field.selectAll()

    def step(self, way: int) -> None:
        if not self.isVisible():
            self.begin()
        if found := self._found:
            if self._session.selected in found:
                structure.go_to(self._session, found[(found.index(self._session.selected) + way) % len(found)])
            else:
                order = {node.id: place for place, (node, _) in enumerate(self._session.map.walk())}
                before = sum(order[key] < order[self._session.selected] for key in found)
                structure.go_to(self._session, found[(before - (way < 0)) % len(found)])

    def replace_one(self) -> None:
        if self._session.selected in self._found:
            self._replace([self._session.selected])
        self.step(1)

    def replace_all(self) -> None:
        count = len(self._found)
        self._replace(self._found)
        self.count.setText(f"{count} changed")

    def _replace(self, keys: list[str]) -> None:
        self._session.apply("Replace", content.substitute(self._session.map, keys, self._pattern(), self.new.text()))

    def _pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.wanted.text()), 0 if self.exact.isChecked() else re.IGNORECASE)

    def _search(self) -> None:
        """While the words are still being typed, nothing is unfolded."""
        self._match()
        if self._session.selected not in self._found and (
            shown := next(filter(self._canvas.shapes.get, self._found), None)
        ):
            self._session.select(shown)

    def _match(self) -> None:
        is_looking = self.isVisible() and self.wanted.text()
        self._found = content.matching(self._session.map, self._pattern()) if is_looking else []
        self._canvas.matches = set(self._found)
        self._canvas.update()
        self._tally()

    def _tally(self) -> None:
        found, selected = self._found, self._session.selected
        tally = f"{found.index(selected) + 1} of {len(found)}" if selected in found else f"{len(found)} found"
        self.count.setText(tally if self.wanted.text() else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.new.hasFocus():
            self.replace_one()
        else:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def hideEvent(self, event: QHideEvent) -> None:
        self._match()
        self._canvas.setFocus()
