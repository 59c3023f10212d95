"""Opening a document and asking an engine for its map."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFileDialog

from gistmap import engines, formats, readers
from gistmap.core.document import Document
from gistmap.core.errors import PasswordNeeded
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.ui import dialogs, parts

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Drafting:
    def __init__(self, window: "Window", options: engines.Options) -> None:
        self._window = window
        self._options = options
        self._whole: Document | None = None  # What the map's document is a part of.
        self.has_parts = False
        self.folder: Path = next((path.parent for path in window.recent.paths()), Path())

    def forget(self) -> None:
        self._whole, self.has_parts = None, False

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (formats.NATIVE, *readers.SUFFIXES))
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open", str(self.folder), f"Documents and maps ({patterns});;All files (*)"
        )
        if names:
            self.open_files([Path(name) for name in names])

    def open_files(self, paths: Sequence[Path], passwords: Mapping[Path, str] | None = None) -> None:
        def read(progress: Progress) -> Document | PasswordNeeded:
            try:
                return readers.read_files(paths, progress, passwords=passwords)
            except PasswordNeeded as locked:
                return locked

        def done(result: Document | PasswordNeeded) -> None:
            if isinstance(result, Document):
                if len(paths) == 1:
                    self._window.recent.add(paths[0])
                self._opened(result)
            elif (password := dialogs.ask_password(self._window, result)) is not None:
                self.open_files(paths, {**(passwords or {}), result.path: password})

        self.folder = paths[0].parent
        if len(paths) == 1 and paths[0].suffix.lower() == formats.NATIVE:
            self._window.filing.open(paths[0])
        else:
            self._window.background.run("Reading", read, done)

    def open_sample(self) -> None:
        sample = Path(str(files("gistmap.resources"))) / "samples" / "photosynthesis.md"
        self._open(lambda progress: readers.read_files([sample], progress))

    def open_text(self, text: str) -> None:
        self._open(lambda progress: readers.read_pasted(text, progress))

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if data is None or not self._window.take(data):
            dialogs.tell(self._window, "There is no text to paste. Copy some from a document first.")

    def choose_part(self) -> None:
        if self._whole:
            self._pick(self._whole)

    def _open(self, read: Callable[[Progress], Document]) -> None:
        self._window.background.run("Reading", read, self._opened)

    def _opened(self, whole: Document) -> None:
        if parts.is_long(whole):
            self._pick(whole)
        else:
            self._draft(whole, whole)

    def _pick(self, whole: Document) -> None:
        picker = parts.PartPicker(self._window, whole)
        if picker.exec():
            self._draft(whole, picker.chosen)
        picker.deleteLater()

    def _draft(self, whole: Document, document: Document) -> None:
        options = replace(self._options, kind=self._window.editor.map.kind)

        def work(progress: Progress) -> tuple[MindMap, str]:
            from gistmap.inference import devices

            return engines.propose(document, options, progress), devices.choose(options.device).name

        def done(result: tuple[MindMap, str]) -> None:
            # Asked only now, because the person could go on editing while the new map was made.
            if self._window.filing.may_discard():
                self._whole, self.has_parts = whole, parts.has_parts(whole)
                proposal, self._window.proposing.device = result
                self._window.present(proposal)

        self._window.background.run("Drafting", work, done)
