"""Opening a document and asking an engine for its map. Readers and models are imported when first needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFileDialog

from gistmap import engines, formats
from gistmap.core import parts
from gistmap.core.document import Document
from gistmap.core.errors import PasswordNeeded
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.ui import dialogs

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Drafting:
    def __init__(self, window: "Window", options: engines.Options) -> None:
        self._window = window
        self._options = options
        self._whole: Document | None = None  # What the map's document is a part of.
        self.has_parts = False
        self.folder: Path = next((path.parent for path in window.recent.paths()), Path())

    @property
    def options(self) -> engines.Options:
        """A new draft is of the kind that is on show."""
        return replace(self._options, kind=self._window.session.map.kind)

    def forget(self) -> None:
        self._whole, self.has_parts = None, False

    def choose_files(self) -> None:
        if paths := self._ask_paths("Open", "Documents and maps", [*_map_suffixes(), *_document_suffixes()]):
            self.open_files(paths)

    def choose_outline(self) -> None:
        if paths := self._ask_paths("Open as an outline", "Markdown", [".md"]):
            self._window.filing.open(paths[0])

    def choose_attachment(self) -> None:
        if paths := self._ask_paths("Attach a document", "Documents", _document_suffixes()):
            self.attach(paths)

    def _ask_paths(self, title: str, kind: str, suffixes: Sequence[str]) -> list[Path]:
        patterns = " ".join(f"*{suffix}" for suffix in suffixes)
        names, _ = QFileDialog.getOpenFileNames(
            self._window, title, str(self.folder), f"{kind} ({patterns});;All files (*)"
        )
        return [Path(name) for name in names]

    def open_files(self, paths: Sequence[Path]) -> None:
        def done(document: Document) -> None:
            if len(paths) == 1:
                self._window.recent.add(paths[0])
            self._opened(document)

        self.folder = paths[0].parent
        if len(paths) == 1 and (paths[0].suffix.lower() in _map_suffixes() or self._window.recent.is_map(paths[0])):
            self._window.filing.open(paths[0])
        else:
            self._read(paths, {}, done)

    def attach(self, paths: Sequence[Path]) -> None:
        def done(whole: Document) -> None:
            if document := self._part_of(whole) if parts.is_long(whole) else whole:
                self._window.proposing.attach(document)

        old = self._window.session.map.document
        if old is None or dialogs.may_replace_document(self._window, old.name):
            self._read(paths, {}, done)

    def _read(self, paths: Sequence[Path], passwords: Mapping[Path, str], then: Callable[[Document], None]) -> None:
        def read(progress: Progress) -> Document | PasswordNeeded:
            from gistmap import readers

            try:
                return readers.read_files(paths, progress, passwords=passwords)
            except PasswordNeeded as locked:
                return locked

        def done(result: Document | PasswordNeeded) -> None:
            if isinstance(result, Document):
                then(result)
            elif (password := dialogs.ask_password(self._window, result)) is not None:
                self._read(paths, {**passwords, result.path: password}, then)

        self._window.background.run("Reading", read, done, opens=True)

    def open_sample(self) -> None:
        sample = Path(str(files("gistmap.resources"))) / "samples" / "photosynthesis.md"
        self._read([sample], {}, self._opened)

    def open_text(self, text: str) -> None:
        def read(progress: Progress) -> Document:
            from gistmap import readers

            return readers.read_pasted(text, progress)

        self._window.background.run("Reading", read, self._opened, opens=True)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if data is None or not self._window.take(data):
            dialogs.tell(self._window, "There is no text to paste. Copy some from a document first.")

    def choose_part(self) -> None:
        if self._whole:
            self._pick(self._whole)

    def _opened(self, whole: Document) -> None:
        if parts.is_long(whole):
            self._pick(whole)
        else:
            self._draft(whole, whole)

    def _pick(self, whole: Document) -> None:
        if part := self._part_of(whole):
            self._draft(whole, part)

    def _part_of(self, whole: Document) -> Document | None:
        from gistmap.ui.parts import PartPicker

        picker = PartPicker(self._window, whole)
        part = picker.chosen if picker.exec() else None
        picker.deleteLater()
        return part

    def _draft(self, whole: Document, document: Document) -> None:
        options = self.options

        def work(progress: Progress) -> tuple[MindMap, str]:
            from gistmap.inference import devices

            return engines.propose(document, options, progress), devices.choose(options.device).name

        def done(result: tuple[MindMap, str]) -> None:
            # Asked only now, because the person could go on editing while the new map was made.
            if self._window.filing.may_discard():
                self._whole, self.has_parts = whole, parts.has_parts(whole)
                proposal, self._window.proposing.device = result
                self._window.present(proposal)

        self._window.background.run("Drafting", work, done, opens=True)


def _document_suffixes() -> list[str]:
    from gistmap import readers

    return readers.suffixes()


def _map_suffixes() -> list[str]:
    """Markdown is both, and is a document unless the person says otherwise."""
    return [suffix for suffix in formats.readable() if suffix not in _document_suffixes()]
