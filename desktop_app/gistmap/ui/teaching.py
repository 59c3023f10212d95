"""The commands of the Class menu. Each imports its window when it is wanted, so that the program starts sooner."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QProgressDialog

from gistmap import formats
from gistmap.ui import dialogs
from gistmap.ui.background import Background

if TYPE_CHECKING:
    from gistmap.course import Outcome
    from gistmap.ui.window import Window

MOST_LISTED = 12


def print_map(window: "Window") -> None:
    from gistmap.ui.classroom.printing import PrintingMap

    _open(PrintingMap(window))


def make_worksheet(window: "Window") -> None:
    from gistmap.ui.classroom.worksheet import Worksheet

    _open(Worksheet(window))


def quiz(window: "Window") -> None:
    from gistmap.ui.classroom.quiz import Quizzing

    _open(Quizzing(window))


def present(window: "Window") -> None:
    from gistmap.ui.classroom.presenting import Presenting

    Presenting(window).showFullScreen()


def map_folder(window: "Window") -> None:
    from gistmap import course

    if not (
        name := QFileDialog.getExistingDirectory(window, "Map each document in a folder", str(window.drafting.folder))
    ):
        return
    folder, options = Path(name), window.drafting.options

    def done(outcome: "Outcome") -> None:
        window.drafting.folder = folder / "maps"
        window.notice.say([f"{outcome} They are in {folder / 'maps'}"])
        if outcome.failures:
            more = len(outcome.failures) - MOST_LISTED
            dialogs.tell(window, "\n\n".join(outcome.failures[:MOST_LISTED] + [f"And {more} more."] * (more > 0)))

    # A worker of its own, so that the person can go on drafting without cancelling it.
    worker, dialog = Background(window), QProgressDialog(window, minimumDuration=0, autoReset=False)
    dialog.setWindowTitle("Mapping a folder")
    dialog.setLabel(QLabel(textFormat=Qt.TextFormat.PlainText))
    dialog.setMinimumWidth(380)
    dialog.canceled.connect(worker.cancel)
    worker.progressed.connect(lambda stage, _: dialog.setLabelText(stage))
    worker.progressed.connect(lambda _, share: dialog.setValue(round(100 * share)))
    worker.busy_changed.connect(dialog.setVisible)
    worker.failed.connect(lambda error: dialogs.tell(window, error))
    worker.run(
        "Looking for documents",
        lambda progress: course.map_folder(folder, folder / "maps", [formats.NATIVE], options, progress),
        done,
    )


def _open(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
