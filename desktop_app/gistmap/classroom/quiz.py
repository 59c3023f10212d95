"""Recalling a map, a node at a time. What is missed comes back until it is known."""

from gistmap.classroom import blanks
from gistmap.classroom.blanks import GAP, Blank
from gistmap.core.mindmap import MindMap

SOON = 3  # How many questions pass before a missed one comes back.


class Quiz:
    def __init__(self, mindmap: MindMap, top: str) -> None:
        """Headings stay in sight to say where a question is, unless there is little else."""
        self._map = mindmap
        inside = {node.id for node, _ in mindmap.walk(top)} - {top}
        offered = [blank for blank in blanks.possible(mindmap) if not blank.is_link and blank.key in inside]
        deeper = [b for b in offered if not (node := mindmap.nodes[b.key]).children or (b.clue and not node.branch)]
        self.waiting = deeper or offered
        self.total = len(self.waiting)
        self.missed: list[Blank] = []
        self.is_revealed = False

    @property
    def current(self) -> Blank | None:
        return next(iter(self.waiting), None)

    @property
    def clue(self) -> str:
        return blanks.masked(self.current.clue, {self.current.answer: GAP}) if self.current else ""

    def shown(self) -> MindMap:
        """The map with gaps. Only the current answer is hidden in other nodes too, or little would be left."""
        hidden = dict.fromkeys(self.waiting[1:], "")
        if self.current is None or self.is_revealed:
            return blanks.gapped(self._map, hidden, echoes=())
        return blanks.gapped(self._map, hidden | {self.current: "?"}, echoes=[self.current])

    def answer(self, knew: bool) -> None:
        blank, self.is_revealed = self.waiting.pop(0), False
        if not knew:
            self.waiting.insert(SOON, blank)
            self.missed += [blank] * (blank not in self.missed)

    def repeat_missed(self) -> None:
        self.waiting, self.total, self.missed = self.missed, len(self.missed), []
