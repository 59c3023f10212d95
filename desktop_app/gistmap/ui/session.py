"""The open map, its selection and its history. Nothing else changes them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gistmap.core import concepts
from gistmap.core.mindmap import Link, MindMap, Node, blank


class Session(QObject):
    changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.map = blank()
        self.selection: tuple[str, ...] = (self.map.root,)  # The last is the one that keys act from.
        self.link: str | None = None  # A selected link takes the place of the nodes.
        self.focus: str | None = None  # The one branch that is shown.
        self.severed: tuple[bytes, list[Link]] | None = None  # What was last cut, and the links that went with it.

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

    def start(self, mindmap: MindMap) -> None:
        self.focus = self.severed = None
        self.history.clear()
        self.show(mindmap, [mindmap.root])

    def apply(
        self, name: str, mindmap: MindMap, selection: Sequence[str] = (), *, run: object = None, is_work: bool = True
    ) -> None:
        """Changes that follow each other with the same `run` are one undo step."""
        if (mindmap := concepts.flattened(mindmap)) != self.map or mindmap.document is not self.map.document:
            change = _Change(self, name, mindmap, selection, run)
            change.is_work = is_work
            self.history.push(change)

    def show(self, mindmap: MindMap, selection: Sequence[str], link: str | None = None) -> None:
        was, self.map = self.map, mindmap
        if (was.place, len(was.others)) != (mindmap.place, len(mindmap.others)):
            self.severed = None  # Ids mean other nodes on another sheet.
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
        self.show(self.map, [key or self.selected])


class _Change(QUndoCommand):
    """Maps are values, so any change is the map before it and the map after, less the nodes that both have."""

    def __init__(self, session: Session, name: str, after: MindMap, selection: Sequence[str], run: object) -> None:
        super().__init__(name)
        self._session, self._run, self.is_work = session, run, True
        self._fresh: MindMap | None = after  # Until it is first done.
        self._before, self._after = _less(session.map, after), _less(after, session.map)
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
        earlier = {key: node for key, node in other._before.nodes.items() if key not in self._after.nodes}
        later = {key: node for key, node in self._after.nodes.items() if key not in other._before.nodes}
        self._before = replace(self._before, nodes={**earlier, **self._before.nodes})
        self._after = replace(other._after, nodes={**later, **other._after.nodes})
        self._selected_after = other._selected_after
        return True

    def _swapped(self, old: MindMap, new: MindMap) -> MindMap:
        nodes = {**self._session.map.nodes, **new.nodes}
        for key in old.nodes.keys() - new.nodes.keys():
            del nodes[key]
        return replace(new, nodes=nodes)


def _less(mindmap: MindMap, other: MindMap) -> MindMap:
    theirs = other.nodes
    return replace(mindmap, nodes={key: node for key, node in mindmap.nodes.items() if theirs.get(key) is not node})
