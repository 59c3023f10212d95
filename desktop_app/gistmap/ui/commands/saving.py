"""Saving and exporting, and asking before work would be lost."""

import re
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gistmap import formats
from gistmap.core.files.atomic import write_files
from gistmap.core.progress import Progress
from gistmap.core.workbook import Workbook
from gistmap.ui.dialogs.prompts import Answer, Dialogs
from gistmap.ui.jobs import EXPORT, SAVE, Jobs
from gistmap.ui.session import Session, Stamp

Then = Callable[[], object]  # What follows if the command succeeds.


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class SaveCommands:
    def __init__(self, session: Session, jobs: Jobs, dialogs: Dialogs) -> None:
        self._session, self._jobs, self._dialogs = session, jobs, dialogs
        self._accepted = ""  # A loss that the person has agreed to, for this workbook.
        session.opened.connect(lambda: setattr(self, "_accepted", ""))

    def save(self, then: Then = lambda: None) -> None:
        def check() -> None:
            if (path := self._session.path) is None:
                self.save_as(then)
            elif stamp_of(path) in (self._session.stamp, None):
                self._save(path, then)
            else:
                question = f"Another program has changed {path.name} since you opened or saved it."
                choices: dict[Answer, str] = {"save": "Save under &another name…", "yes": "Replace it"}
                self._choose(question, choices, save=partial(self.save_as, then), yes=partial(self._save, path, then))

        self._jobs.after((SAVE,), check)  # A save that is under way changes the file's stamp.

    def save_as(self, then: Then = lambda: None) -> None:
        if path := self._dialogs.ask_map_path("Save", self.suggestion(), formats.NATIVE, lambda format: format.read):
            self._save(path, then)

    def export(self, suffix: str = ".xmind") -> None:
        def write() -> None:
            done = partial(self._session.hinted.emit, f"Exported to {path}")
            self._jobs.run(EXPORT, "Exporting", lambda _: formats.save(mindmap, [path]), lambda _: done())

        def confirm(lack: str) -> None:
            self._choose(lack, {"yes": "&Export anyway"}, yes=write) if lack else write()

        if chosen := self._dialogs.ask_map_path("Export", self.suggestion(), suffix, lambda format: True):
            path, mindmap = chosen, self._session.workbook.as_map()
            self._jobs.run(EXPORT, "Exporting", lambda _: formats.left_out(mindmap, path), confirm)

    def export_addon(self) -> None:
        from gistmap.formats.freemind import addon

        title, kinds = "Write the Freeplane add-on", {"Freeplane add-on (*.mm)": ".mm"}
        if path := self._dialogs.ask_path(title, self._dialogs.folder / addon.NAME, kinds):
            write_files({path: addon.contents()})
            self._session.noticed.emit([addon.HOW_TO_INSTALL.format(path.name)], None)

    def confirm_discard(self, then: Then, discarded: Workbook | None = None) -> None:
        """Go on once the workbook has no unsaved work, or the person lets that go, as they have for `discarded`."""

        def check() -> None:
            self._session.finish_typing()
            if self._session.is_modified and self._session.workbook is not discarded:
                question = "You have changed this map. Save it first?"
                self._choose(question, {"save": "&Save", "discard": "Discard changes"}, save=saved, discard=then)
            else:
                then()

        saved = partial(self.save, partial(self.confirm_discard, then))  # The person may edit during the save.
        self._jobs.after((SAVE,), check)

    def suggestion(self, addition: str = "") -> Path:
        """A file name with no ending."""
        if path := self._session.path:
            return path.with_name(path.stem + addition)
        name = self._session.map.nodes[self._session.map.root].text
        first, *_ = textwrap.wrap(" ".join(re.findall(r"[\w-]+", name[:200])), 60) or ["Map"]
        return self._dialogs.folder / (first + addition)

    def _choose(self, question: str, choices: dict[Answer, str], **commands: Then) -> None:
        commands.get(self._dialogs.ask(question, {**choices, "cancel": "Cancel"}), lambda: None)()

    def _save(self, path: Path, then: Then) -> None:
        workbook, accepted = self._session.workbook, self._accepted

        def work(progress: Progress) -> tuple[str, Stamp]:
            if (lack := formats.left_out(workbook.as_map(), path, with_document=True)) not in ("", accepted):
                return lack, None
            formats.save(workbook.as_map(), [path])
            return "", stamp_of(path)

        def accept(lack: str) -> None:
            self._accepted = lack
            self._save(path, then)

        def done(result: tuple[str, Stamp]) -> None:
            if lack := result[0]:
                choices: dict[Answer, str] = {"save": f"Save as &{formats.NATIVE}…", "yes": "Save &without them"}
                self._choose(lack, choices, save=partial(self.save_as, then), yes=partial(accept, lack))
            else:
                self._session.mark_saved(workbook, path, result[1])
                self._session.hinted.emit(f"Saved to {path}")
                then()

        self._jobs.run(SAVE, "Saving", work, done)
