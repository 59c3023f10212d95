"""A mind map as a value. Edits make a new map that shares the untouched nodes, so undo only has to keep the old one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from gistmap.core.document import Document

Side = Literal["left", "right"]

# Okabe and Ito's colours and two of Paul Tol's, all told apart with any common kind of colour blindness.
BRANCH_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#332288", "#56b4e9", "#882255")
CENTRE_COLOUR = "#24303f"


@dataclass(frozen=True)
class Source:
    """The passage that a node came from, and the two ways to show it."""

    start: int
    end: int
    page: int | None
    sentence: str
    phrase: str
    gloss: str = ""  # For a heading or a title that is a term, the sentence that defines it.


@dataclass(frozen=True)
class Branch:
    side: Side
    colour: str


@dataclass(frozen=True)
class Node:
    id: str  # A proposed node has the same id in every proposal for its document.
    text: str
    note: str = ""
    children: tuple[str, ...] = ()
    folded: bool = False
    branch: Branch | None = None  # Set on the centre's children, and only there.
    source: Source | None = None
    typed: bool = False  # The person wrote the text.
    pinned: bool = False  # The person chose the place.


@dataclass(frozen=True)
class MindMap:
    nodes: Mapping[str, Node]
    root: str
    kind: str = "ksm"
    deleted: frozenset[str] = frozenset()  # Proposed nodes that the person does not want again.
    notices: tuple[str, ...] = ()  # What the person should know about how it was made.
    document: Document | None = field(default=None, compare=False, repr=False)  # That it came from.

    @cached_property
    def parents(self) -> Mapping[str, str]:
        return {child: node.id for node in self.nodes.values() for child in node.children}

    def walk(self, top: str | None = None, *, into_folds: bool = True) -> Iterator[tuple[Node, int]]:
        """Each node from `top` down with its depth below `top`, parents first."""
        stack = [(self.root if top is None else top, 0)]
        while stack:
            key, depth = stack.pop()
            node = self.nodes[key]
            yield node, depth
            if into_folds or not node.folded:
                stack += [(child, depth + 1) for child in reversed(node.children)]

    def lineage(self, key: str) -> list[str]:
        """The node, its parent, and so on to the centre."""
        path = [key]
        while path[-1] != self.root:
            path.append(self.parents[path[-1]])
        return path

    def saying(self, text: str) -> list[str]:
        """The nodes with just this text or, if there are none, those that hold it. Case and spacing do not count."""
        wanted = " ".join(text.casefold().split())
        texts = {key: " ".join(node.text.casefold().split()) for key, node in self.nodes.items()}
        return [key for key in texts if texts[key] == wanted] or [key for key in texts if wanted in texts[key]]

    def changed(self, *nodes: Node) -> "MindMap":
        return replace(self, nodes={**self.nodes, **{node.id: node for node in nodes}})


def worded(node: Node, kind: str) -> Node:
    """The node showing its sentence or its phrase, with the rest of its source in the note."""
    if node.source is None:
        return node
    source = node.source
    text = node.text if node.typed else source.sentence if kind == "ssm" else source.phrase
    passage = source.gloss if source.gloss and kind != "ssm" else source.sentence
    lines = [passage if passage != text else "", f"Page {source.page}" if source.page else ""]
    return replace(node, text=text, note="\n".join(filter(None, lines)))


def settled(mindmap: MindMap) -> MindMap:
    """Give each new main branch a side and a colour. The others keep theirs, so that nothing jumps."""
    mains = [mindmap.nodes[key] for key in mindmap.nodes[mindmap.root].children]
    if all(node.branch for node in mains):
        return mindmap
    weights = {node.id: _height(mindmap, node.id) for node in mains}
    load = {side: sum(weights[n.id] for n in mains if n.branch and n.branch.side == side) for side in ("left", "right")}
    used = [node.branch.colour for node in mains if node.branch]
    uses = {colour: used.count(colour) for colour in BRANCH_COLOURS}
    half = sum(weights.values()) / 2
    placed = []
    side: Side = "right"
    for node in mains:
        if node.branch is None:
            if used:
                side = "right" if load["right"] <= load["left"] else "left"
            elif load["right"] + weights[node.id] / 2 > half:
                side = "left"  # A fresh map reads down the right side, then down the left.
            colour = min(uses, key=uses.__getitem__)
            load[side] += weights[node.id]
            uses[colour] += 1
            placed.append(replace(node, branch=Branch(side, colour)))
    return mindmap.changed(*placed)


def _height(mindmap: MindMap, top: str) -> float:
    """Roughly how many lines a branch takes: its leaves are stacked, and long ones wrap."""
    return sum(1.5 + len(node.text) // 45 for node, _ in mindmap.walk(top) if not node.children)
