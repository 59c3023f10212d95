"""How well the window answers while it exports 10,000 nodes: python tests/benchmarks/exporting.py [ENDING...]

For each format it prints the time, the window's longest pause, and the longest that the work would go on after Cancel.
"""

import sys
import tempfile
import time
from pathlib import Path

from answering import longest_gap
from editing import bushy
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gistmap import formats
from gistmap.core.progress import reporting_to
from gistmap.engines import Options
from gistmap.ui.jobs import EXPORT
from gistmap.ui.shell.window import Window


def measure(application, window, path):
    ticks, chances = [time.perf_counter()], [time.perf_counter()]

    def work(progress):
        with reporting_to(lambda *report: (chances.append(time.perf_counter()), progress(*report))):
            formats.left_out(window.session.map, path)
            formats.save(window.session.map, [path])

    (timer := QTimer(interval=5, timeout=lambda: ticks.append(time.perf_counter()))).start()
    window.jobs.run(EXPORT, "Exporting", work, lambda _: application.exit(), lambda e: (print(e), application.exit()))
    application.exec()
    timer.stop()
    end = time.perf_counter()
    pause, stop = longest_gap([*ticks, end]), longest_gap([*chances, end])
    print(f"{path.suffix}: {end - ticks[0]:.1f} s, longest pause {pause:.2f} s, Cancel within {stop:.1f} s", flush=True)


def main(endings):
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Options(), Path(folder))
        window.show()
        window.session.open(bushy(10_000))
        application.processEvents()
        for ending in endings or formats.working():
            measure(application, window, Path(folder, f"map{ending}"))
        window.close()


if __name__ == "__main__":
    main(sys.argv[1:])
