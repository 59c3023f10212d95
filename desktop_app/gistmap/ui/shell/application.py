"""Starting Qt, with a line of help in place of its abort where it cannot start."""

import gc
import os
import signal
import sys
from importlib.resources import files
from pathlib import Path

from gistmap.core.errors import QT_LIBRARIES, GistmapError, needing_qt
from gistmap.engines import Options


def run(file: Path | None, *, sample: bool, device: str, model: Path | None) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise GistmapError("There is no display for the window. Use `gistmap map DOC -o OUT`, which needs none.")
    gc.disable()  # Starting makes many objects and frees none, so each search for garbage would be time lost.
    with needing_qt():
        from PySide6.QtCore import QStandardPaths, QtMsgType, qInstallMessageHandler
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication

        from gistmap.ui.shell import fcitx

    def explain(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"gistmap: Qt cannot reach the display, or misses a library. {QT_LIBRARIES}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)

    os.environ.update(through_fcitx := fcitx.settings(os.environ) if sys.platform == "linux" else {})
    qInstallMessageHandler(explain)
    application = QApplication(["gistmap", "-style", "Fusion"])  # Native styles ignore the dark theme's palette.
    qInstallMessageHandler(None)
    if through_fcitx:
        application.installEventFilter(fcitx.KeyOrder(application))
    application.setDesktopFileName("gistmap")
    application.setWindowIcon(QIcon(str(files("gistmap.resources") / "icons" / "gistmap.svg")))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs inside Qt's loop.

    from gistmap.ui.shell.window import Window

    window = Window(
        Options(device=device, model=model),
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "gistmap"),
    )
    window.show()
    gc.freeze()
    gc.enable()
    if sys.platform == "darwin":
        application.installEventFilter(window)
    recovered = window.recovery.offer()
    if file and not recovered:
        window.opening.open_files([file])
    elif sample and not recovered:
        window.opening.open_sample()
    application.exec()
