"""How well the window answers while it maps a whole book, from a cold process: python answering.py BOOK

It prints the longest pause of the window, and the longest that the work would go on after Cancel.
"""

import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog

from gistmap.engines import Options
from gistmap.ui.dialogs.parts import PartPicker
from gistmap.ui.shell.window import Window


def longest_gap(times):
    return max(later - earlier for earlier, later in pairwise(times))


def main(book):
    application, ticks, chances = QApplication([]), [], []

    def tick():
        ticks.append(time.perf_counter())
        if window.session.is_open:
            application.quit()

    PartPicker.exec = lambda picker: QDialog.DialogCode.Accepted  # As "Map it all" does.
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Options(), Path(folder))
        window.show()
        window.jobs.progressed.connect(lambda *_: chances.append(time.perf_counter()))
        (timer := QTimer(interval=5, timeout=tick)).start()
        window.opening.open_files([Path(book)])
        application.exec()
        timer.stop()
        assert len(window.session.map.documents[0].text) > 300_000, "only a part was mapped"
        print(f"{longest_gap(ticks):.2f} {longest_gap([*chances, ticks[-1]]):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
