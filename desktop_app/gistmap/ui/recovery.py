"""A copy of unsaved work that outlives a crash. Each window has its own, under a lock that dies with its process."""

import json
import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from gistmap import formats
from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.formats import native
from gistmap.ui import dialogs
from gistmap.ui.filing import Stamp

if TYPE_CHECKING:
    from gistmap.ui.window import Window

DELAY = 1500  # Milliseconds from an edit to its copy.
_HOME = ".home"  # Beside a copy: the file that its map is kept in.


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, window: "Window", folder: Path) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._path = folder / f"{os.urandom(8).hex()}{formats.NATIVE}"
        self._lock = _lock_of(self._path)
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.keep)
        for signal in (self._session.changed, self._session.history.cleanChanged, window.canvas.typing.typed):
            signal.connect(self._schedule)

    def offer(self) -> bool:
        """Whether the person took back a map that was open at a crash."""
        for path in self.abandoned():
            with dialogs.reporting(self._window):
                mindmap = _loaded(path)
                answer = dialogs.ask_about_recovery(self._window, mindmap.nodes[mindmap.root].text)
                if answer == dialogs.Button.Open:
                    self._window.present(mindmap, *_home_of(path))
                    self._session.history.resetClean()
                    if self.keep().result():
                        _remove(path)
                    return True
                if answer == dialogs.Button.Discard:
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

    def keep(self) -> Future[bool]:
        """Whether the work is safe. It is written on a thread, as a large map would hold up the typing."""
        filing = self._window.filing
        mindmap = self._window.canvas.typing.draft or (self._session.map if self._session.is_modified else None)
        return self._writer.submit(self._write, mindmap, json.dumps([filing.path and str(filing.path), filing.stamp]))

    def _write(self, mindmap: MindMap | None, home: str) -> bool:
        try:
            if mindmap is None:
                _remove(self._path)
            else:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                write_files({self._path: native.write(mindmap), self._path.with_suffix(_HOME): home.encode()})
        except (OSError, GistmapError) as error:
            self.failed.emit(f"gistmap cannot keep a copy against a crash, so save often. ({error})")
            return False
        return True

    def close(self) -> None:
        self._timer.stop()
        self._writer.shutdown()
        _remove(self._path)
        self._lock.unlock()

    def _schedule(self) -> None:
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
