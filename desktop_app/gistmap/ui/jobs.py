"""The one way to run slow work: on a thread, with progress, cancel and errors handled here."""

import traceback
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from gistmap.core.errors import Cancelled, DeviceFailed, GistmapError
from gistmap.core.progress import Progress, reporting_to

T = TypeVar("T")
PATIENCE = 100  # Milliseconds between looks at whether a dialog has closed.


@dataclass(frozen=True, eq=False)
class Lane:
    """A lane runs one job at a time. A new job cancels the one before it, unless the lane is a queue."""

    is_queue: bool = False
    can_cancel: bool = True
    changes_map: bool = False  # Its results wait while a dialog asks about the map as it is.


OPEN, PROPOSAL = Lane(changes_map=True), Lane(changes_map=True)
SAVE, EXPORT, COURSE = Lane(is_queue=True, can_cancel=False), Lane(is_queue=True), Lane(is_queue=True)


@dataclass(eq=False)
class Job:
    lane: Lane
    stage: str  # A job with none is not shown.
    share: float = 0
    is_cancelled: bool = False


class Jobs(QObject):
    changed = Signal()  # A job began or ended.
    progressed = Signal()
    failed = Signal(Exception)
    noticed = Signal(str)
    _posted = Signal(object, object)  # Carries a job and what follows it from a worker to the window's thread.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers: dict[Lane, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(max_workers=1))
        self._jobs: list[Job] = []
        self._waiting: list[tuple[tuple[Lane, ...], Callable[[], object]]] = []
        self._posted.connect(self._finish)

    @property
    def shown(self) -> Job | None:
        """The job for the status bar: the oldest in the lane of the newest."""
        staged = [job for job in self._jobs if job.stage]
        return next((job for job in staged if job.lane is staged[-1].lane), None)

    def is_busy(self, *lanes: Lane) -> bool:
        return any(job.lane in lanes for job in self._jobs)

    def run(
        self,
        lane: Lane,
        stage: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """`work` runs on the lane's thread, and then `done` or `failed` on this one, unless the job is cancelled."""
        if not lane.is_queue:
            self._drop([job for job in self._jobs if job.lane is lane])
        self._jobs.append(job := Job(lane, stage))
        self._workers[lane].submit(self._work, job, work, done, failed or self.failed.emit)
        if stage:
            self.changed.emit()

    def after(self, lanes: tuple[Lane, ...], then: Callable[[], object]) -> None:
        """Call it as soon as these lanes are idle, which may be now."""
        if self.is_busy(*lanes):
            self._waiting.append((lanes, then))
        else:
            then()

    def cancel(self, *lanes: Lane) -> None:
        self._drop(dropped := [job for job in self._jobs if job.lane in lanes and job.lane.can_cancel])
        if any(job.stage for job in dropped):
            self.changed.emit()
        self._run_waiting()

    def shut_down(self) -> None:
        self._waiting.clear()
        self._drop(list(self._jobs))
        for worker in self._workers.values():
            worker.shutdown(cancel_futures=True)

    def _drop(self, jobs: list[Job]) -> None:
        for job in jobs:
            job.is_cancelled = True
            self._jobs.remove(job)

    def _run_waiting(self) -> None:
        while ready := next((entry for entry in self._waiting if not self.is_busy(*entry[0])), None):
            if QGuiApplication.modalWindow():  # The dialog is about the open map, which the call may replace.
                QTimer.singleShot(PATIENCE, self, self._run_waiting)
                return
            self._waiting.remove(ready)
            ready[1]()

    def _work(self, job: Job, work: Callable[[Progress], T], done: Callable[[T], object], failed: Any) -> None:
        def progress(stage: str, share: float) -> None:
            if job.is_cancelled:
                raise Cancelled
            if job.stage and (stage, round(share, 2)) != (job.stage, job.share):
                job.stage, job.share = stage, round(share, 2)
                self.progressed.emit()

        try:
            progress(job.stage, 0)
            with reporting_to(progress):
                then = partial(done, work(progress))
        except Cancelled:
            return
        except DeviceFailed as failure:
            self.noticed.emit(str(failure))
            self._work(job, work, done, failed)
            return
        except GistmapError as error:
            then = partial(failed, error)
        except Exception as error:  # A fault of ours must not leave the window waiting for ever.
            traceback.print_exc()
            then = partial(failed, GistmapError(f"gistmap met a fault of its own ({error!r}). Your map is unchanged."))
        self._posted.emit(job, then)

    def _finish(self, job: Job, then: Callable[[], object]) -> None:
        if job.is_cancelled:
            return
        if job.lane.changes_map and QGuiApplication.modalWindow():
            QTimer.singleShot(PATIENCE, self, partial(self._finish, job, then))
            return
        job.stage, was_shown = "", bool(job.stage)
        if was_shown:
            self.changed.emit()  # Now, as what follows may be a question that waits.
        try:
            then()  # The lane stays busy meanwhile, so that what waits for it also waits for a job that this starts.
        finally:
            self._jobs = [other for other in self._jobs if other is not job]
            if was_shown:
                self.changed.emit()
            self._run_waiting()
