"""Opening a map, or documents to draft one from. Readers are imported when they are first needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from gistmap import engines, formats
from gistmap.core import parts
from gistmap.core.document import Document
from gistmap.core.errors import PasswordNeeded
from gistmap.core.mindmap import MindMap, blank
from gistmap.core.progress import Progress
from gistmap.ui.commands import clipboard
from gistmap.ui.commands.saving import SaveCommands, stamp_of
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import COURSE, OPEN, Jobs
from gistmap.ui.recent import Recent
from gistmap.ui.session import Session

MOST_FAILURES_TOLD = 12
Offer = tuple[str, Callable[[], None]] | None  # A button on the notice.
Use = Callable[[list[Document], Offer], None]


class OpenCommands:
    def __init__(self, session: Session, jobs: Jobs, dialogs: Dialogs, saving: SaveCommands, recent: Recent) -> None:
        self._session, self._jobs, self._dialogs, self._saving, self._recent = session, jobs, dialogs, saving, recent
        self.choose_part: Callable[[], None] | None = None  # While the open map is of a document that has parts.
        session.opened.connect(lambda: setattr(self, "choose_part", None))

    def new(self, kind: str, then: Callable[[], object]) -> None:
        def begin() -> None:
            self._jobs.cancel(OPEN)
            self._session.open(replace(blank("New map"), kind=kind))
            then()

        self._saving.confirm_discard(begin)

    def choose_files(self) -> None:
        if paths := self._dialogs.ask_files("Open", "Documents and maps", [*_map_suffixes(), *_readers().suffixes()]):
            self.open_files(paths)

    def choose_outline(self) -> None:
        if paths := self._dialogs.ask_files("Open as an outline", "Markdown", [".md"]):
            self.open_map(paths[0])

    def choose_documents(self, title: str, use: Use) -> None:
        def use_parts(wholes: list[Document], offer: Offer) -> None:
            if documents := self._parts_of(wholes):
                use(documents, offer)

        if paths := self._dialogs.ask_files(title, "Documents", _readers().suffixes()):
            self._read(paths, use_parts)

    def open_files(self, paths: Sequence[Path]) -> None:
        def use(wholes: list[Document], offer: Offer) -> None:
            if len(paths) == 1:
                self._recent.add(paths[0])
            self._draft(wholes, offer, paths[0].resolve().parent.name)

        self._dialogs.folder = paths[0].parent
        if len(paths) == 1 and (paths[0].suffix.lower() in _map_suffixes() or self._recent.is_map(paths[0])):
            self.open_map(paths[0])
        else:
            self._read(paths, use)

    def open_data(self, data: QMimeData | None) -> bool:
        """Open what was dropped or pasted, if it is files or text."""
        if data and (paths := clipboard.local_files(data)):
            self.open_files(paths)
        elif data and data.text().strip():
            self.open_text(data.text())
        else:
            return False
        return True

    def open_clipboard(self) -> None:
        if not self.open_data(QGuiApplication.clipboard().mimeData()):
            self._dialogs.tell("There is no text to paste. Copy some from a document first.")

    def open_map(self, path: Path) -> None:
        def load() -> None:
            before, stamp = self._session.workbook, stamp_of(path)

            def done(mindmap: MindMap) -> None:
                self._saving.confirm_discard(partial(self._session.open, mindmap, path, stamp), discarded=before)

            self._jobs.run(OPEN, "Opening", lambda progress: formats.load(path), done)

        self._saving.confirm_discard(load)  # First, as the answer may be to save into the very file that is to be read.

    def open_sample(self) -> None:
        self._read([Path(str(files("gistmap.resources"))) / "samples" / "photosynthesis.md"], self._draft)

    def open_text(self, text: str) -> None:
        self._jobs.run(OPEN, "Reading", lambda progress: [_readers().read_pasted(text, progress)], self._draft)

    def map_folder(self) -> None:
        from gistmap import course

        def done(outcome: course.Outcome) -> None:
            self._dialogs.folder = out
            self._session.noticed.emit([f"{outcome} They are in {out}"], None)
            if outcome.failures:
                more = len(outcome.failures) - MOST_FAILURES_TOLD
                told = outcome.failures[:MOST_FAILURES_TOLD] + [f"And {more} more."] * (more > 0)
                self._dialogs.tell("\n\n".join(told))

        if folder := self._dialogs.ask_folder("Map each document in a folder"):
            options = replace(self._session.options, kind=self._session.kind)
            work = partial(course.map_folder, folder, out := folder / "maps", [formats.NATIVE], options)
            self._jobs.run(COURSE, "Looking for documents", work, done)

    def _read(
        self, paths: Sequence[Path], use: Use, passwords: Mapping[Path, str] | None = None, speaker_notes: bool = False
    ) -> None:
        def read(progress: Progress) -> list[Document]:
            each = partial(_readers().read_file, progress=progress, speaker_notes=speaker_notes)
            return [each(path, password=(passwords or {}).get(path)) for path in paths]

        def done(wholes: list[Document]) -> None:
            offer = "Include the speaker notes", partial(self._read, paths, use, passwords, True)
            use(wholes, offer if any(whole.has_unread_speaker_notes for whole in wholes) else None)

        def failed(error: Exception) -> None:
            if not isinstance(error, PasswordNeeded):
                self._dialogs.tell(error)
            elif (password := self._dialogs.ask_text(f"{error}\nPassword:", is_secret=True)) is not None:
                self._read(paths, use, {**(passwords or {}), error.path: password}, speaker_notes)

        self._jobs.run(OPEN, "Reading", read, done, failed)

    def _parts_of(self, wholes: list[Document], *, always: bool = False) -> list[Document]:
        """The part that the person chooses of each long document. It is empty if they cancel."""
        chosen = []
        for whole in wholes:
            if (part := self._dialogs.ask_part(whole) if always or parts.is_long(whole) else whole) is None:
                return []
            chosen.append(part)
        return chosen

    def _draft(self, wholes: list[Document], offer: Offer = None, title: str = "", *, choosing: bool = False) -> None:
        kind = self._session.map.kind if choosing else self._session.kind
        options, documents = replace(self._session.options, kind=kind), self._parts_of(wholes, always=choosing)

        def work(progress: Progress) -> tuple[MindMap, str]:
            return engines.propose(documents, options, progress, title), engines.device_name(options)

        def show(proposal: MindMap, device: str) -> None:
            self._session.device = device
            self._session.open(proposal)
            self._session.noticed.emit(list(proposal.notices), offer)
            if all(map(parts.has_parts, wholes)):
                self.choose_part = partial(self._draft, wholes, offer, title, choosing=True)

        if documents:  # The person is asked about their work only at the end, as they can go on editing meanwhile.
            self._jobs.run(OPEN, "Drafting", work, lambda result: self._saving.confirm_discard(partial(show, *result)))


def _readers() -> Any:
    from gistmap import readers

    return readers


def _map_suffixes() -> list[str]:
    """Markdown is both, and is a document unless the person says otherwise."""
    return [suffix for suffix in formats.readable() if suffix not in _readers().suffixes()]
