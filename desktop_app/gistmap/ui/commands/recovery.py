"""A copy of unsaved work that outlives a crash. Each window has its own, under a lock that dies with its process."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gistmap import formats
from gistmap.core.errors import GistmapError
from gistmap.core.files.atomic import write_files
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.formats import native
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import Jobs, Lane
from gistmap.ui.session import Session, Stamp

COPY = Lane(is_queue=True)
DELAY = 1500  # Milliseconds from an edit to its copy.
_HOME = ".home"  # Beside a copy: the file that its map is kept in.


class Recovery(QObject):
    def __init__(
        self, session: Session, jobs: Jobs, dialogs: Dialogs, folder: Path, being_typed: Callable[[], MindMap | None]
    ) -> None:
        super().__init__(session)
        self._session, self._jobs, self._dialogs, self._being_typed = session, jobs, dialogs, being_typed
        self._path = folder / f"{os.urandom(8).hex()}{formats.NATIVE}"
        self._lock = _lock_of(self._path)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.keep)
        for signal in (session.changed, session.history.cleanChanged):
            signal.connect(self.schedule)

    def offer(self) -> bool:
        """Whether the person took back a map that was open at a crash."""
        for path in self.abandoned():
            with self._session.reporting():
                mindmap = _loaded(path)
                question = f"gistmap stopped before your map “{mindmap.nodes[mindmap.root].text[:80]}” was saved."
                answer = self._dialogs.ask(
                    question, {"yes": "&Recover it", "discard": "Discard it", "cancel": "&Later"}
                )
                if answer == "yes":
                    self._session.open(mindmap, *_home_of(path))
                    self._session.history.resetClean()
                    self.keep(replacing=path)
                    return True
                if answer == "discard":
                    _remove(path)
        return False

    def abandoned(self) -> Iterator[Path]:
        """The copies of windows that are gone, newest first. Each is locked while the caller deals with it."""
        stamps = {}
        for path in self._path.parent.glob(f"*{formats.NATIVE}"):
            with suppress(OSError):  # Another window may remove its own at any moment.
                stamps[path] = path.stat().st_mtime
        for path in sorted(stamps, key=stamps.__getitem__, reverse=True):
            if path != self._path and (lock := _lock_of(path)).tryLock(0):
                try:
                    yield path
                finally:
                    lock.unlock()

    def keep(self, replacing: Path | None = None) -> None:
        """Write the copy, or remove it if nothing is unsaved. An earlier window's copy goes once this one is safe."""
        session, typed = self._session, self._being_typed()
        workbook = session.workbook.with_sheet(typed) if typed else session.workbook if session.is_modified else None
        home = json.dumps([session.path and str(session.path), session.stamp])

        def work(progress: Progress) -> None:
            if workbook is None:
                _remove(self._path)
                return
            with suppress(OSError):  # The write then fails, and says why.
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_files({self._path: native.write(workbook.as_map()), self._path.with_suffix(_HOME): home.encode()})
            if replacing:
                _remove(replacing)

        def failed(error: Exception) -> None:
            session.noticed.emit([f"gistmap cannot keep a copy against a crash, so save often. ({error})"], None)

        self._jobs.run(COPY, "", work, lambda _: None, failed)

    def close(self) -> None:
        self._timer.stop()
        _remove(self._path)
        self._lock.unlock()

    def schedule(self) -> None:
        if not self._timer.isActive():  # Restarting it would put the copy off for as long as the person kept editing.
            self._timer.start()


def _loaded(path: Path) -> MindMap:
    try:
        return formats.load(path)
    except GistmapError as error:
        with suppress(OSError):  # So that it is not offered at every start.
            path.rename(path.with_suffix(".damaged"))
        raise GistmapError(
            f"Unsaved work cannot be recovered. It is set aside as {path.stem}.damaged. {error}"
        ) from error


def _home_of(path: Path) -> tuple[Path | None, Stamp]:
    with suppress(OSError, ValueError, TypeError):
        home, (changed, size) = json.loads(path.with_suffix(_HOME).read_bytes())
        return Path(home), (changed, size)
    return None, None


def _remove(path: Path) -> None:
    for file in (path, path.with_suffix(_HOME)):
        with suppress(OSError):
            file.unlink()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Age does not make it stale; only the death of its process does.
    return lock
