"""A copy of unsaved work that outlives a crash. Each window has its own, under a lock that dies with its process."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from gistmap import formats
from gistmap.core.errors import GistmapError
from gistmap.ui.editor import Editor

DELAY = 1500  # Milliseconds from an edit to its copy.


def usual_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "gistmap", "recovery"
    )


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, editor: Editor, folder: Path) -> None:
        super().__init__(editor)
        self._editor = editor
        self._path = folder / f"{secrets.token_hex(8)}{formats.NATIVE}"
        self._lock = _lock_of(self._path)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.keep)
        editor.changed.connect(self._schedule)
        editor.history.cleanChanged.connect(self._schedule)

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

    def keep(self) -> bool:
        """Whether the work is safe."""
        try:
            if self._editor.history.isClean():
                self._path.unlink(missing_ok=True)
            else:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                formats.save(self._editor.map, [self._path])
        except (OSError, GistmapError) as error:
            self.failed.emit(f"gistmap cannot keep a copy against a crash, so save often. ({error})")
            return False
        return True

    def close(self) -> None:
        self._timer.stop()
        with suppress(OSError):
            self._path.unlink()
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():  # Restarting it would put the copy off for as long as the person kept editing.
            self._timer.start()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Age does not make it stale; only the death of its process does.
    return lock
