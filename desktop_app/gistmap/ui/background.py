"""The one way to run slow work: on a thread, with progress, cancel and errors handled here."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from gistmap.core.errors import Cancelled, DeviceFailed, GistmapError
from gistmap.core.progress import Progress

T = TypeVar("T")
PATIENCE = 100  # Milliseconds between looks at whether a dialog has closed.


class Background(QObject):
    """Runs one job at a time. Starting another cancels the first, whose result is never delivered."""

    busy_changed = Signal(bool)
    progressed = Signal(str, float)
    failed = Signal(Exception)
    noticed = Signal(str)
    _posted = Signal(object, object)  # Carries a call from the worker to the window's thread.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._stop: threading.Event | None = None
        self._opens = False
        self._posted.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._stop is not None

    @property
    def is_opening(self) -> bool:
        """Another map or document is on its way, which a job for the map on show would cancel."""
        return self.busy and self._opens

    def run(self, stage: str, work: Callable[[Progress], T], done: Callable[[T], None], opens: bool = False) -> None:
        if self._stop:
            self._stop.set()
        self._stop, self._opens = threading.Event(), opens
        self.busy_changed.emit(True)
        self.progressed.emit(stage, 0)
        self._worker.submit(self._work, work, done, self._stop)

    def cancel(self) -> None:
        if self._stop:
            self._stop.set()
            self._stop = None
            self.busy_changed.emit(False)

    def shut_down(self) -> None:
        self.cancel()
        self._worker.shutdown(cancel_futures=True)

    def _work(self, work: Callable[[Progress], T], done: Callable[[T], None], stop: threading.Event) -> None:
        def progress(stage: str, share: float) -> None:
            if stop.is_set():
                raise Cancelled
            self._posted.emit(stop, lambda: self.progressed.emit(stage, share))

        def finish(then: Callable[[Any], None], outcome: object) -> None:
            self._posted.emit(stop, lambda: self._finish(stop, then, outcome))

        try:
            finish(done, work(progress))
        except Cancelled:
            pass
        except DeviceFailed as failure:
            self.noticed.emit(str(failure))
            self._work(work, done, stop)
        except GistmapError as error:
            finish(self.failed.emit, error)
        except Exception as error:  # A fault of ours must not leave the window waiting for ever.
            traceback.print_exc()
            finish(
                self.failed.emit, GistmapError(f"gistmap met a fault of its own ({error!r}). Your map is unchanged.")
            )

    def _deliver(self, stop: threading.Event, call: Callable[[], None]) -> None:
        if not stop.is_set():
            call()

    def _finish(self, stop: threading.Event, then: Callable[[Any], None], outcome: object) -> None:
        if QApplication.activeModalWidget():  # Its question is about the map as it is, so the map must not change.
            QTimer.singleShot(PATIENCE, self, lambda: self._deliver(stop, lambda: self._finish(stop, then, outcome)))
            return
        self._stop = None
        self.busy_changed.emit(False)  # Now, as what follows may be a question that waits.
        then(outcome)
        self.busy_changed.emit(self.busy)
