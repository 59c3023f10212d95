"""Choosing the paper, seeing the pages, and sending them to a printer or a PDF."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QHBoxLayout, QLabel, QPushButton, QWidget

from gistmap.core.atomic import write_files
from gistmap.exports.booklet import PAPERS, Booklet, Setup, printed
from gistmap.ui import dialogs

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Printing(QDialog):
    """The choices stand in `form`, beside the preview of what `booklet` makes of them."""

    def __init__(self, window: "Window", title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.resize(window.size() * 0.92)
        self._window, self.map = window, window.session.map
        self.form = QFormLayout()
        usual = "letter" if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "a4"
        self.paper = self.choice("&Paper", {"A4": "a4", "Letter": "letter"}, str(window.settings.value("paper", usual)))
        self.ink = self.choice("&Ink", {"Colour": True, "Black and white": False}, not window.canvas.theme.is_plain)
        self._printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self.preview = QPrintPreviewWidget(self._printer)
        self.preview.setAccessibleName("The pages")
        self.preview.paintRequested.connect(self._paint)
        self._count = QLabel()
        self.row = QHBoxLayout(self)
        self.row.addLayout(self.form)

    def complete(self, shown: QWidget) -> None:
        self.form.addRow(self._count)
        for text, run in (("&Save as PDF…", self.save), ("P&rint…", self._print), ("Close", self.reject)):
            self.form.addRow(button := QPushButton(text))
            button.clicked.connect(run)
        self.row.addWidget(shown, 1)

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

    def booklet(self) -> Booklet:
        raise NotImplementedError

    def refresh(self) -> None:
        self._window.settings.setValue("paper", self.paper.currentData())
        if self.preview.isVisible():
            self.preview.updatePreview()

    def save(self) -> None:
        if path := dialogs.ask_path(self, "Save as PDF", self.suggestion(), {"PDF (*.pdf)": ".pdf"}):
            with dialogs.reporting(self), dialogs.waiting():
                self.write(path)
                self._window.status.showMessage(f"Saved to {path}", 5000)
                self.accept()

    def write(self, path: Path) -> None:
        write_files({path: self.booklet().pdf()})

    def suggestion(self) -> Path:
        return self._window.filing.suggestion(" map")

    def _paint(self, printer: QPrinter) -> None:
        with dialogs.reporting(self), dialogs.waiting():
            booklet = self.booklet()
            self._count.setText(f"{len(booklet.pages)} page{'s' * (len(booklet.pages) > 1)}")
            booklet.print_on(printer)

    def _print(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(QPageSize(PAPERS[self.paper.currentData()]))
        printer.setFullPage(True)
        if QPrintDialog(printer, self).exec():
            with dialogs.reporting(self), dialogs.waiting():
                wanted = range(printer.fromPage(), printer.toPage() + 1) if printer.toPage() else None
                self.booklet().print_on(printer, wanted)
                self.printed()

    def printed(self) -> None:
        self.accept()


class PrintingMap(Printing):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Print")
        self.large = self.choice("A &large map", {"Split by its branches": False, "Tiles of a poster": True}, False)
        self.complete(self.preview)

    def booklet(self) -> Booklet:
        return printed(self.map, replace(self.setup(), poster=self.large.currentData()))
