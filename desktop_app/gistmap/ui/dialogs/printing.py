"""Choosing the paper, seeing the pages, and sending them to a printer or a PDF."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, QSize
from PySide6.QtGui import QIcon, QImage, QPageSize, QPixmap
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from gistmap.core.files.atomic import write_files
from gistmap.core.progress import Progress
from gistmap.drawing.style import Theme
from gistmap.exports.booklet import PAPERS, Booklet, Setup, printed
from gistmap.readers.pdf.rendering import PdfRenderer
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import EXPORT, Jobs, Lane
from gistmap.ui.session import Session

PREVIEW = Lane()
PREVIEWED, PAGE_SIDE = 24, 800  # The most pages that are shown, and the longer side of each in pixels.


class PagesDialog(QDialog):
    """The choices stand in `form`, beside the preview of the booklet that `recipe` makes of them."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        theme: Theme,
        jobs: Jobs,
        settings: QSettings,
        name: Callable[[str], Path],
    ) -> None:
        super().__init__(parent)
        self.resize(parent.size() * 0.92)
        self.map, self.theme, self.form = session.map, theme, QFormLayout()
        self._session, self._jobs, self._settings, self._name = session, jobs, settings, name
        usual = "letter" if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "a4"
        self.paper = self.choice("&Paper", {"A4": "a4", "Letter": "letter"}, str(settings.value("paper", usual)))
        self.ink = self.choice("&Ink", {"Colour": True, "Black and white": False}, not theme.is_plain)
        self.preview, self.count = QListWidget(), QLabel(wordWrap=True)
        self.preview.setAccessibleName("The pages")
        self.preview.setIconSize(QSize(PAGE_SIDE, PAGE_SIDE))
        self.preview.setSpacing(8)
        self.preview.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.preview.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.preview.setStyleSheet("QListWidget { background: palette(mid) }")
        self.finished.connect(lambda: jobs.cancel(PREVIEW))
        self.finished.connect(self.deleteLater)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def recipe(self) -> Callable[[], Booklet]:
        """A function that makes the pages as they are chosen now. It runs on another thread, and touches no widget."""
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def complete(self, title: str, shown: QWidget) -> None:
        self.setWindowTitle(title)
        self.form.addRow(self.count)
        for text, run in (("&Save as PDF…", self.save), ("P&rint…", self.print), ("Close", self.reject)):
            self.form.addRow(button := QPushButton(text))
            button.clicked.connect(run)
        row = QHBoxLayout(self)
        row.addLayout(self.form)
        row.addWidget(shown, 1)

    def choice(self, label: str, values: dict[str, object], first: object) -> QComboBox:
        box = QComboBox()
        for text, value in values.items():
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(first)))
        box.currentIndexChanged.connect(self.refresh)
        self.form.addRow(label, box)
        return box

    def setup(self) -> Setup:
        return Setup(self.paper.currentData(), self.ink.currentData())

    def refresh(self) -> None:
        recipe, ratio = self.recipe(), self.devicePixelRatio()

        def work(progress: Progress) -> tuple[int, list[QImage]]:
            booklet = recipe()
            count, booklet.pages = len(booklet.pages), booklet.pages[:PREVIEWED]
            pdf = PdfRenderer(booklet.pdf(), None)
            widths = (round(ratio * PAGE_SIDE * size[0] / max(size)) for size in pdf.sizes)
            pages = (pdf.page(number, width, ())[0] for number, width in enumerate(widths, 1))
            return count, [QImage(*pixels, QImage.Format.Format_RGB888).copy() for pixels in pages]

        def done(result: tuple[int, list[QImage]]) -> None:
            count, pages = result
            self.count.setText(f"{count} page{'s' * (count > 1)}" + f", {len(pages)} shown" * (count > len(pages)))
            for page in pages:
                page.setDevicePixelRatio(ratio)
                QListWidgetItem(QIcon(QPixmap.fromImage(page)), "", self.preview)

        self._settings.setValue("paper", self.paper.currentData())
        self.preview.clear()
        self.count.setText("Making the pages…")
        self._jobs.run(PREVIEW, "", work, done, lambda error: self.count.setText(str(error)))

    def save_with(self, addition: str, write: Callable[[Path], list[str] | None]) -> None:
        """`write` runs on another thread, and may give lines to tell the person."""

        def done(told: list[str] | None) -> None:
            session.hinted.emit(f"Saved to {path}")
            if told:
                session.noticed.emit(told, None)

        session, name = self._session, self._name(addition)
        if path := Dialogs(self, name.parent).ask_path("Save as PDF", name, {"PDF (*.pdf)": ".pdf"}):
            self._jobs.run(EXPORT, "Writing the pages", lambda progress: write(path), done)
            self.accept()

    def print(self) -> bool:
        printer, recipe = QPrinter(QPrinter.PrinterMode.HighResolution), self.recipe()
        printer.setPageSize(QPageSize(PAPERS[self.paper.currentData()]))
        printer.setFullPage(True)
        if is_sent := bool(QPrintDialog(printer, self).exec()):
            wanted = range(printer.fromPage(), printer.toPage() + 1) if printer.toPage() else None
            sent = partial(self._session.hinted.emit, "Sent to the printer")
            self._jobs.run(EXPORT, "Printing", lambda progress: recipe().print_on(printer, wanted), lambda _: sent())
        return is_sent


class PrintDialog(PagesDialog):
    def build(self) -> None:
        self.large = self.choice("A &large map", {"Split by its branches": False, "Tiles of a poster": True}, False)
        self.complete("Print", self.preview)
        self.refresh()

    def recipe(self) -> Callable[[], Booklet]:
        return partial(printed, self.map, replace(self.setup(), poster=self.large.currentData()))

    def save(self) -> None:
        recipe = self.recipe()
        self.save_with(" map", lambda path: write_files({path: recipe().pdf()}))

    def print(self) -> bool:
        if is_sent := super().print():
            self.accept()
        return is_sent
