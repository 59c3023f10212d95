"""Qt for drawing where there is no window."""

import sys
from functools import cache

from PySide6.QtWidgets import QApplication


@cache
def application() -> object:
    """Only Linux needs a display for its usual platform, and only there does the offscreen one find fonts."""
    return QApplication.instance() or QApplication(["gistmap", *["-platform", "offscreen"] * (sys.platform == "linux")])
