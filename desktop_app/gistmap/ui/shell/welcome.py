"""The first screen: drop a file, paste text, or try a sample. Below those, an empty map and the recent files."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from gistmap.ui.commands.opening import OpenCommands
from gistmap.ui.recent import Recent

SHOWN_RECENT = 4
_STYLE = """
#welcome { background: palette(base) }
#target { border: 2px dashed palette(mid); border-radius: 20px }
QLabel { color: palette(placeholder-text); font-size: 15px }
#lead { color: palette(text); font-size: 28px; font-weight: bold }
QPushButton {
    color: palette(text); background: palette(button); font-size: 15px; padding: 10px 22px; outline: none;
    border: 2px solid transparent; border-radius: 10px
}
QPushButton:flat { color: palette(link); background: none; font-size: 14px; padding: 3px 12px }
QPushButton:hover, QPushButton:focus { border-color: palette(highlight) }
"""


class Welcome(QFrame):
    def __init__(self, commands: Mapping[str, QAction], recent: Recent, opening: OpenCommands) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self.setStyleSheet(_STYLE)
        buttons = QHBoxLayout()
        for name, text in (("open", "Open a file…"), ("map_pasted", "Paste text"), ("sample", "Try a sample")):
            buttons.addWidget(_button(text, commands[name].trigger))
        target = QFrame()
        target.setObjectName("target")
        column = QVBoxLayout(target)
        column.setContentsMargins(70, 60, 70, 60)
        column.setSpacing(16)
        lead = QLabel("Drop a document here")
        lead.setObjectName("lead")
        for label in (lead, QLabel("gistmap drafts its mind map. Nothing leaves your computer.")):
            column.addWidget(label, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(14)
        column.addLayout(buttons)
        page = QVBoxLayout(self)
        page.addStretch()
        page.addWidget(target, alignment=Qt.AlignmentFlag.AlignHCenter)
        page.addSpacing(10)
        others = [_button("Begin an empty map", commands["new"].trigger, flat=True)]
        for path in recent.paths()[:SHOWN_RECENT]:
            others.append(_button(f"Reopen {path.name}", partial(opening.open_files, [path]), flat=True))
        for button in others:
            page.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)
        page.addStretch()


def _button(text: str, run: Callable[[], object], *, flat: bool = False) -> QPushButton:
    button = QPushButton(text.replace("&", "&&"), autoDefault=True, flat=flat)
    button.clicked.connect(lambda: run())
    return button
