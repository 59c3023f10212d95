"""The sheet of keys, made from the table of actions."""

import html
from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from gistmap.ui.shell.actions import ACTIONS
from gistmap.ui.shell.menus import MENUS, SUBMENUS

_UNLISTED = {
    "On the map": (
        ("Select, select more", "Arrows, Shift+arrows"),
        ("Replace a node's text", "Start typing"),
        ("Keep it, cancel, new line", "Enter, Esc, Shift+Enter"),
        ("Back from a pane", "Esc"),
    ),
    "Mouse": (
        ("Move a branch", "Drag it"),
        ("Select several", "Ctrl+click, Shift+drag"),
        ("Pan", "Drag the paper, scroll"),
        ("Zoom", "Ctrl+scroll, pinch"),
        ("Add a floating topic", "Double-click the paper"),
    ),
}
_COLUMNS = (("On the map", "Node"), ("Edit", "Insert", "Format", "Mouse"), ("Draft", "Class", "View", "File", "Help"))


class Shortcuts(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and mouse")
        groups = _UNLISTED | {title.replace("&", ""): tuple(_rows(names)) for title, names in MENUS.items()}
        columns = ("".join(_table(title, groups[title]) for title in titles) for titles in _COLUMNS)
        self.sheet = QTextBrowser()
        self.sheet.setAccessibleName(self.windowTitle())
        cells = "".join(f'<td><table cellspacing="3">{column}</table></td>' for column in columns)
        self.sheet.setHtml(f'<table width="100%" cellpadding="8"><tr>{cells}</tr></table>')
        QVBoxLayout(self).addWidget(self.sheet)
        self.resize(parent.size().boundedTo(QSize(1120, 720)))


def _rows(names: str) -> Iterator[tuple[str, str]]:
    for name in names.split():
        if name in SUBMENUS:
            yield from _rows(SUBMENUS[name][1])
        elif name in ACTIONS and (keys := ACTIONS[name].keys):
            shown = QKeySequence(keys.split()[0].replace("Backtab", "Tab")).toString(
                QKeySequence.SequenceFormat.NativeText
            )
            yield ACTIONS[name].text.replace("&", "").rstrip("…"), shown.replace("Return", "Enter")


def _table(title: str, rows: tuple[tuple[str, str], ...]) -> str:
    lines = (f"<tr><td>{html.escape(job)} &nbsp;</td><td><b>{html.escape(keys)}</b></td></tr>" for job, keys in rows)
    return f'<tr><td colspan="2" style="padding-top: 10px"><h3>{title}</h3></td></tr>{"".join(lines)}'
