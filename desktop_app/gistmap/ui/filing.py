"""Saving, exporting and reopening the map, and asking before work would be lost."""

import re
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QFileOpenEvent

from gistmap import formats
from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap, blank
from gistmap.ui import dialogs

if TYPE_CHECKING:
    from gistmap.ui.window import Window

Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """It differs once any program has written the file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class _Opening(QObject):
    """macOS hands over a double-clicked file as an event, and not as an argument."""

    opened = Signal(list)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.opened.emit([Path(event.file())])
        return isinstance(event, QFileOpenEvent)


class Filing:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.from_the_finder = _Opening(window)
        self.from_the_finder.opened.connect(window.drafting.open_files)
        self.path: Path | None = None
        self.stamp: Stamp = None
        self._accepted = ""  # A loss that the person has agreed to.

    @property
    def name(self) -> str:
        document = self._window.session.map.document
        return self.path.name if self.path else document.name if document else "New map"

    def adopt(self, path: Path | None, stamp: Stamp = None) -> None:
        self.path, self.stamp = path and path.absolute(), stamp
        if path:
            self._window.recent.add(path, is_map=True)

    def new(self, kind: str = "ksm") -> None:
        if self.may_discard():
            self._window.background.cancel()
            self._window.drafting.forget()
            self._window.present(replace(blank("New map"), kind=kind))
            self._window.canvas.typing.rename()

    def open(self, path: Path) -> None:
        # Asked first, as the answer may be to save into the very file that is about to be read.
        if not self.may_discard():
            return
        before, stamp = self._window.session.map, stamp_of(path)

        def done(mindmap: MindMap) -> None:
            self._window.canvas.typing.finish()
            if self._window.session.map is before or self.may_discard():
                self._window.drafting.forget()
                self._window.present(mindmap, path, stamp)

        self._window.background.run("Opening", lambda progress: formats.load(path), done, opens=True)

    def save(self) -> bool:
        if self.path is None:
            return self.save_as()
        if stamp_of(self.path) not in (self.stamp, None):
            answer = dialogs.ask_about_changed_file(self._window, self.path)
            if answer != dialogs.Button.Yes:
                return answer == dialogs.Button.Save and self.save_as()
        return self._keep(self.path)

    def save_as(self) -> bool:
        path = dialogs.ask_save_path(self._window, self.suggestion())
        return path is not None and self._keep(path)

    def export(self, suffix: str = ".xmind") -> None:
        if path := dialogs.ask_export_path(self._window, self.suggestion(), suffix):
            lack = formats.left_out(self._window.session.map, path)
            if not lack or dialogs.ask_about_losses(self._window, lack, is_saving=False) == dialogs.Button.Yes:
                self._write(path, "Exported")

    def export_addon(self) -> None:
        from gistmap.formats.freemind import addon

        kinds = {"Freeplane add-on (*.mm)": ".mm"}
        if path := dialogs.ask_path(
            self._window, "Write the Freeplane add-on", self._window.drafting.folder / addon.NAME, kinds
        ):
            write_files({path: addon.contents()})
            self._window.notice.say([addon.HOW_TO_INSTALL.format(path.name)])

    def may_discard(self) -> bool:
        self._window.canvas.typing.finish()
        if not self._window.session.is_modified:
            return True
        answer = dialogs.ask_about_edits(self._window)
        return answer == dialogs.Button.Discard or (answer == dialogs.Button.Save and self.save())

    def suggestion(self, addition: str = "") -> Path:
        if self.path:
            return self.path.with_name(self.path.stem + addition)
        name = self._window.session.map.nodes[self._window.session.map.root].text
        first, *_ = textwrap.wrap(" ".join(re.findall(r"[\w-]+", name[:200])), 60) or ["Map"]
        return self._window.drafting.folder / (first + addition)

    def _keep(self, path: Path) -> bool:
        lack = formats.left_out(self._window.session.map, path, with_document=True)
        if lack and lack != self._accepted:
            answer = dialogs.ask_about_losses(self._window, lack, is_saving=True)
            if answer != dialogs.Button.Yes:
                return answer == dialogs.Button.Save and self.save_as()
            self._accepted = lack
        if not self._write(path, "Saved"):
            return False
        self.adopt(path, stamp_of(path))
        self._window.session.history.setClean()
        self._window.refresh()
        return True

    def _write(self, path: Path, verb: str) -> bool:
        try:
            with dialogs.waiting():
                formats.save(self._window.session.map, [path])
        except GistmapError as error:
            dialogs.tell(self._window, error)
            return False
        self._window.status.showMessage(f"{verb} to {path}", 5000)
        return True
