"""Opening a document and asking an engine for its map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFileDialog

from gistmap import engines, readers
from gistmap.core.document import Document
from gistmap.core.merging import merge
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.ui import dialogs

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Drafting:
    def __init__(self, window: "Window", options: engines.Options) -> None:
        self._window = window
        self._options = options
        self.document: Document | None = None
        self.device = ""
        self.folder = Path()

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in readers.SUFFIXES)
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open", str(self.folder), f"Documents ({patterns});;All files (*)"
        )
        if names:
            self.open_files([Path(name) for name in names])

    def open_files(self, paths: Sequence[Path]) -> None:
        self.folder = paths[0].parent
        self._open(lambda progress: readers.read_files(paths, progress))

    def open_sample(self) -> None:
        sample = Path(str(files("gistmap.resources"))) / "samples" / "photosynthesis.md"
        self._open(lambda progress: readers.read_files([sample], progress))

    def open_text(self, text: str) -> None:
        self._open(lambda progress: readers.read_pasted(text, progress))

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if data is None or not self._window.take(data):
            dialogs.tell(self._window, "There is no text to paste. Copy some from a document first.")

    def switch(self, kind: str) -> None:
        editor, document = self._window.editor, self.document

        def done(proposal: MindMap) -> None:
            self._window.canvas.typing.finish()
            edited = not editor.history.isClean()
            editor.apply("Switch", merge(editor.map, proposal))
            if not edited:  # Looking at the other kind is no work to lose.
                editor.history.setClean()

        if document and kind != editor.map.kind:
            options = replace(self._options, kind=kind)
            self._window.background.run("Drafting", lambda progress: engines.propose(document, options, progress), done)
        elif self._window.background.busy:
            self._window.background.cancel()

    def _open(self, read: Callable[[Progress], Document]) -> None:
        options = replace(self._options, kind=self._window.editor.map.kind)

        def work(progress: Progress) -> tuple[Document, MindMap, str]:
            from gistmap.inference import devices

            device = devices.choose(options.device)
            document = read(progress)
            return document, engines.propose(document, options, progress), device.name

        def done(result: tuple[Document, MindMap, str]) -> None:
            # Asked only now, because the person could go on editing while the new map was made.
            if self._window.may_discard():
                self.document, proposal, self.device = result
                self._window.present(proposal)

        self._window.background.run("Reading", work, done)
