"""Notes as the nodes of a map that a person may have worked on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from gistmap.core.branches import settled
from gistmap.core.citations import cite
from gistmap.core.merging import decided, merge, ordered
from gistmap.core.mindmap import MindMap, Node
from gistmap.engines.notes.analysis import Plan
from gistmap.engines.notes.note import PlannedNote

Placement = tuple[PlannedNote, str]  # A note, and the id of its parent in the map.


class NoteNodes:
    """A node that the person wrote or kept stands for the topic of the same name, so that none comes twice."""

    def __init__(self, plan: Plan, mindmap: MindMap, *, keeps_all: bool) -> None:
        self._map = mindmap
        kept = mindmap.nodes.keys() if keeps_all else {mindmap.root, *decided(mindmap)}
        named = {plan.key(mindmap.nodes[key].text): key for key in sorted(kept) if mindmap.nodes[key].text}
        named.pop("", None)
        self.ids = {note: name if name in kept else named.get(note.key, name) for note, name in plan.names.items()}
        self._notes = {name: note for note, name in reversed(self.ids.items())}

    def note_of(self, key: str) -> PlannedNote | None:
        return self._notes.get(key)

    def merged(self, top: Node, placements: Iterable[Placement]) -> MindMap:
        """The map redrafted from these, under `top`."""
        nodes, children = {top.id: top}, defaultdict(list)
        for note, parent in placements:
            nodes[self.ids[note]] = self._node(note)
            children[parent].append(self.ids[note])
        proposal = MindMap(
            {key: replace(n, children=tuple(children[key])) for key, n in nodes.items()}, top.id, "notes"
        )
        return merge(self._map, proposal, self._rank)

    def grafted(self, placements: Iterable[Placement]) -> MindMap:
        """The map with these too. The person asked for them, so they stay."""
        nodes = dict(self._map.nodes)
        for note, key in placements:
            nodes[self.ids[note]] = replace(self._node(note), pinned=True)
            parent = nodes[key]
            children = ordered([nodes[k] for k in (*parent.children, self.ids[note])], parent.children, self._rank)
            nodes[key] = replace(parent, children=children, folded=False)
        return settled(replace(self._map, nodes=nodes, deleted=self._map.deleted - nodes.keys()))

    def _node(self, note: PlannedNote) -> Node:
        citation = replace(cite(note.passage, note.text), definition=note.definition)
        is_step = note.group is not None and note.group.is_sequence
        return Node(self.ids[note], note.text, citations=(citation,), role=note.role, is_step=is_step)

    def _rank(self, node: Node) -> tuple[int, ...]:
        note = self.note_of(node.id)
        return _sibling_rank(note) if note else (2, node.citation.start if node.citation else -1)


def _sibling_rank(note: PlannedNote) -> tuple[int, ...]:
    """The definition, the other facts, and then the topics, with each set together at its first member."""
    if note.role == "heading":
        return 2, note.start
    rank = 0 if note.is_definition else 1 if note.role == "fact" and not note.group else 2
    return rank, min(fellow.start for fellow in note.fellows), note.fellows.index(note)
