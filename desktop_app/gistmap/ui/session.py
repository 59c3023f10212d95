"""The open workbook, its file, its selection and its history. Nothing else changes them, and it has no widget."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gistmap.core import concepts
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import Link, MindMap, Node, blank
from gistmap.core.workbook import Workbook
from gistmap.engines import Options

Stamp = tuple[int, int] | None  # A file's time and size. It differs once any program has written the file.


class Session(QObject):
    opened = Signal()  # Another workbook has taken the place of the last.
    saved = Signal()
    changed = Signal()
    selection_changed = Signal()
    proposed = Signal(list)  # An engine has changed the map. These nodes are to be shown, or with none all of it.
    settling = Signal(bool)  # What is being typed must now be kept (True) or dropped.
    noticed = Signal(list, object)  # Lines for the person to read, and perhaps a button's text and command.
    hinted = Signal(str)
    failed = Signal(Exception)

    def __init__(self, options: Options, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._options = options
        self.kind = options.kind  # What a newly opened document gets: the default, or the last that was chosen.
        self.device = ""  # On which a model last ran.
        self.history = QUndoStack(self)
        self.is_open = False
        self.workbook = Workbook((blank(),))
        self.map = self.workbook.sheet
        self.path: Path | None = None
        self.stamp: Stamp = None
        self.selection: tuple[str, ...] = (self.map.root,)  # The last is the one that keys act from.
        self.link: str | None = None  # A selected link takes the place of the nodes.
        self.focus: str | None = None  # The one branch that is shown.
        self.last_cut: tuple[bytes, list[Link]] | None = None  # The fragment, and the links that were cut with it.

    @property
    def options(self) -> Options:
        """For the engines, with the kind of map that is on show."""
        return replace(self._options, kind=self.map.kind)

    @property
    def name(self) -> str:
        return self.path.name if self.path else ", ".join(d.name for d in self.map.documents[:3]) or "New map"

    @property
    def selected(self) -> str:
        return self.selection[-1]

    @property
    def node(self) -> Node:
        return self.map.nodes[self.selected]

    @property
    def top(self) -> str:
        return self.focus or self.map.root

    @property
    def is_modified(self) -> bool:
        """Whether any step between the saved map and this one is work that could be lost."""
        first, last = sorted((self.history.cleanIndex(), self.history.index()))
        steps = (self.history.command(index) for index in range(first, last))
        return first < 0 or any(isinstance(step, _Change) and step.is_work for step in steps)

    def open(self, mindmap: MindMap, path: Path | None = None, stamp: Stamp = None) -> None:
        self.settling.emit(False)
        self.is_open, self.focus, self.last_cut = True, None, None
        self.path, self.stamp = path and path.absolute(), stamp
        self.history.clear()
        self.show(Workbook.of(mindmap), [mindmap.root])
        self.noticed.emit(list(mindmap.notices), None)
        self.opened.emit()

    def mark_saved(self, workbook: Workbook, path: Path, stamp: Stamp) -> None:
        """An edit that was made while the file was being written is still unsaved."""
        self.path, self.stamp = path.absolute(), stamp
        (self.history.setClean if workbook is self.workbook else self.history.resetClean)()
        self.saved.emit()

    def finish_typing(self) -> None:
        self.settling.emit(True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except GistmapError as error:
            self.failed.emit(error)

    def apply(
        self,
        name: str,
        changed: MindMap | Workbook,
        selection: Sequence[str] = (),
        *,
        run: object = None,
        is_work: bool = True,
    ) -> None:
        """Make a change that can be undone. Changes that follow each other with the same `run` are one step."""
        after = changed if isinstance(changed, Workbook) else self.workbook.with_sheet(concepts.flattened(changed))
        if after != self.workbook or after.sheet.documents != self.map.documents:
            self.history.push(_Change(self, name, after, selection, run, is_work))

    def show(self, workbook: Workbook, selection: Sequence[str], link: str | None = None) -> None:
        if (self.workbook.current, len(self.workbook.sheets)) != (workbook.current, len(workbook.sheets)):
            self.last_cut = None  # Ids mean other nodes on another sheet.
        was, mindmap = self.map, workbook.sheet
        self.workbook, self.map = workbook, mindmap
        *others, last = selection
        if last not in mindmap.nodes:
            above = was.lineage(last) if last in was.nodes else []
            last = next((key for key in above if key in mindmap.nodes), mindmap.root)
        path = mindmap.lineage(last)
        if self.focus not in path[:-1]:
            self.focus = None
        shown = path[: path.index(self.top)]
        last = next((key for key in reversed(shown) if mindmap.nodes[key].folded), last)
        self.selection = (*(key for key in others if key != last and self._is_shown(key)), last)
        self.link = link if mindmap.link(link) in mindmap.shown_links else None
        self.changed.emit()
        self.selection_changed.emit()

    def _is_shown(self, key: str) -> bool:
        while key != self.top:
            if key not in self.map.parents:
                return False
            if (key := self.map.parents[key]) != self.top and self.map.nodes[key].folded:
                return False
        return True

    def select(self, *keys: str) -> None:
        if keys and (keys != self.selection or self.link):
            self.selection, self.link = tuple(dict.fromkeys(reversed(keys)))[::-1], None
            self.selection_changed.emit()

    def select_link(self, key: str) -> None:
        self.link = key
        self.selection_changed.emit()

    def focus_on(self, key: str | None) -> None:
        self.focus = key
        self.show(self.workbook, [key or self.selected])


class _Change(QUndoCommand):
    """Maps are values, so a change is the workbook before it and after it, less the nodes that both have on show."""

    def __init__(
        self, session: Session, name: str, after: Workbook, selection: Sequence[str], run: object, is_work: bool
    ) -> None:
        super().__init__(name)
        self._session, self._run, self.is_work = session, run, is_work
        self._fresh: Workbook | None = after  # The whole result, which only the first `redo` needs.
        self._before, self._after = _less(session.workbook, after), _less(after, session.workbook)
        self._selected_before = session.selection, session.link
        self._selected_after = (selection, None) if selection else self._selected_before

    def redo(self) -> None:
        after, self._fresh = self._fresh or self._swapped(self._before, self._after), None
        self._session.show(after, *self._selected_after)

    def undo(self) -> None:
        self._session.show(self._swapped(self._after, self._before), *self._selected_before)

    def id(self) -> int:
        return -1 if self._run is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other._run != self._run:
            return False
        ours, theirs = self._after.sheet.nodes, other._before.sheet.nodes
        earlier = {key: node for key, node in theirs.items() if key not in ours}
        later = {key: node for key, node in ours.items() if key not in theirs}
        self._before = _with_nodes(self._before, {**earlier, **self._before.sheet.nodes})
        self._after = _with_nodes(other._after, {**later, **other._after.sheet.nodes})
        self._selected_after = other._selected_after
        return True

    def _swapped(self, old: Workbook, new: Workbook) -> Workbook:
        nodes = {**self._session.map.nodes, **new.sheet.nodes}
        for key in old.sheet.nodes.keys() - new.sheet.nodes.keys():
            del nodes[key]
        return _with_nodes(new, nodes)


def _less(workbook: Workbook, other: Workbook) -> Workbook:
    """Without the nodes that its current sheet shares with the other's."""
    theirs = other.sheet.nodes
    return _with_nodes(workbook, {k: node for k, node in workbook.sheet.nodes.items() if theirs.get(k) is not node})


def _with_nodes(workbook: Workbook, nodes: dict[str, Node]) -> Workbook:
    return workbook.with_sheet(replace(workbook.sheet, nodes=nodes))
