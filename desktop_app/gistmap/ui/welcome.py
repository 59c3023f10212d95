"""The first screen: drop a file, paste text, or try a sample."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from gistmap.drawing.style import ACCENT, INK, PAPER

_STYLE = f"""
#welcome {{ background: {PAPER} }}
#target {{ background: white; border: 2px dashed #b8c2cf; border-radius: 20px }}
QLabel {{ color: #55606e; font-size: 15px }}
#lead {{ color: {INK}; font-size: 28px; font-weight: bold }}
QPushButton {{
    color: {INK}; background: #eef2f7; font-size: 15px; padding: 10px 22px; outline: none;
    border: 2px solid transparent; border-radius: 10px
}}
QPushButton:hover, QPushButton:focus {{ border-color: {ACCENT} }}
"""


class Welcome(QFrame):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self.setStyleSheet(_STYLE)
        buttons = QHBoxLayout()
        for name, text in (("open", "Open a file…"), ("paste", "Paste text"), ("sample", "Try a sample")):
            button = QPushButton(text, autoDefault=True)
            button.clicked.connect(actions[name].trigger)
            buttons.addWidget(button)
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
        QVBoxLayout(self).addWidget(target, alignment=Qt.AlignmentFlag.AlignCenter)
