"""The time from a key to its finished repaint, in the real window: python tests/benchmarks/editing.py

Without a display, run it under xvfb-run.
"""

import random
import statistics
import tempfile
import time
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import gistmap
from gistmap.core import fragments
from gistmap.core.mindmap import blank
from gistmap.engines import Options
from gistmap.ui.shell.window import Window

ROUNDS = 40
WORDS = (files("gistmap.resources") / "samples" / "photosynthesis.md").read_text(encoding="utf-8").split()
Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
# Each key is timed by itself.
KEYS = [
    *[(Key.Key_Tab,), ("n",), ("e",), ("w",), (Key.Key_Return,)],
    *[(Key.Key_B, CONTROL), (Key.Key_Up, CONTROL), (Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)],
    *[(Key.Key_Delete,), (Key.Key_Z, CONTROL), (Key.Key_Y, CONTROL)],
]


def planted(levels):
    chance = random.Random(0)
    lines = [(level, " ".join(chance.sample(WORDS, chance.randint(1, 4)))) for level in levels]
    empty = blank("Centre")
    return fragments.paste(empty, fragments.of_levels(lines), empty.root)[0]


def bushy(size):
    """Eight main branches, up to six deep."""
    chance, levels = random.Random(0), [1]
    for number in range(1, size - 1):
        depth = chance.choices(range(2, 7), (1, 4, 16, 40, 40))[0]
        levels.append(1 if number % (size // 8) == 0 else min(depth, levels[-1] + 1))
    return planted(levels)


def timed(act):
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def edit(window, zoom):
    chance, times = random.Random(1), []
    for _ in range(ROUNDS):
        window.session.select(chance.choice(sorted(window.session.map.parents)))
        if zoom is None:
            window.canvas.fit()
        else:
            window.canvas.look_at(window.canvas.shapes[window.session.selected].rect.center(), zoom)
        QApplication.processEvents()
        times += [timed(lambda key=key: QTest.keyClick(QApplication.focusWidget(), *key)) for key in KEYS]
    assert window.session.history.count() > 3 * ROUNDS, "the keys did not reach the map"
    return f"median {statistics.median(times):.1f} ms, 95% within {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def main():
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Options(), Path(folder))
        window.resize(1400, 850)
        window.show()
        QTest.qWaitForWindowActive(window)
        for size in (2000, 10_000):
            for layout in ("balanced", "downward"):
                for view, zoom in (("100%", 1), ("40%", 0.4), ("all in view", None)):
                    window.session.open(replace(bushy(size), layout=layout))
                    print(f"{size} nodes, {layout}, {view}: {edit(window, zoom)}")
        gistmap.save(planted(range(1000)), path := Path(folder, "chain.gistmap"))
        opening = timed(lambda: window.session.open(gistmap.load(path), path))
        saving = timed(lambda: gistmap.save(window.session.map, path))
        print(f"A chain 1,000 deep: opened and drawn in {opening:.0f} ms, saved in {saving:.0f} ms")
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
