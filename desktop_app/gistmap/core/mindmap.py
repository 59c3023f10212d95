"""A mind map as a value. Edits make a new map that shares the untouched nodes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Literal

from gistmap.core.citations import Citation, name_in
from gistmap.core.document import Document
from gistmap.core.kinds import KINDS, PLAIN_TREE
from gistmap.core.text import diffs

Side = Literal["left", "right"]
Role = Literal["topic", "heading", "title", "fact"]
Point = tuple[float, float]

CENTRE = "centre"  # The id that a new map's centre has.
# Each layout's title in menus, by the name of its module in drawing/layouts.
LAYOUTS = {"balanced": "&Balanced", "rightward": "&Left to right", "downward": "&Top down"}
ICONS = ("star", "flag", "tick", "cross", "question", "warning", "idea", "1", "2", "3")


@dataclass(frozen=True, slots=True)
class Branch:
    side: Side
    colour: str


@dataclass(frozen=True, slots=True)
class Style:
    """Each colour is "#rrggbb", or empty for the theme's."""

    colour: str = ""  # Of the node and all below it.
    fill: str = ""
    ink: str = ""
    bold: bool = False
    italic: bool = False
    struck: bool = False


PLAIN = Style()


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of a node's text with a style of its own."""

    start: int
    end: int
    style: Style


@dataclass(frozen=True, slots=True)
class Foreign:
    """A node, a link or a sheet as another program wrote it. Its own format writes it back with only what changed."""

    format: str
    markup: str = field(repr=False)
    extras: tuple[str, ...] = ()  # What it holds that gistmap does not show, as plural nouns.
    files: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # The rest of its archive.


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    suffix: str


@dataclass(frozen=True, slots=True)
class FormerChild:
    """How a node hung from its parent, so that changing the centre and changing it back restores the map."""

    id: str
    branch: Branch | None = None
    folded: bool = False
    sums: int = 0
    floated: bool = False


@dataclass(frozen=True, slots=True)
class Node:
    id: str  # It never changes. A drafted node has the same one in every proposal for its document.
    text: str
    note: str = ""  # The person's own.
    children: tuple[str, ...] = ()
    folded: bool = False
    branch: Branch | None = None  # Set on the centre's children, and only there.
    citations: tuple[Citation, ...] = ()
    typed: bool = False  # The person wrote the text.
    pinned: bool = False  # The person chose the place.
    style: Style = PLAIN
    icons: tuple[str, ...] = ()
    picture: Picture | None = None
    url: str = ""
    at: Point | None = None  # A floating topic is a child of the centre with no line to it, and this place from it.
    runs: tuple[Run, ...] = ()
    sums: int = 0  # A summary topic brackets so many of the siblings before it.
    foreign: Foreign | None = None
    role: Role = "topic"
    is_step: bool = False  # It is a member of a sequence, which `step_numbers` counts.
    former_children: tuple[FormerChild, ...] = field(default=(), compare=False)  # Before the centre last changed.

    @property
    def is_decided(self) -> bool:
        """Whether a proposal must leave it alone."""
        is_dressed = self.note or self.icons or self.picture or self.url or self.style != PLAIN
        return bool(self.typed or self.pinned or is_dressed)

    @property
    def citation(self) -> Citation | None:
        """The first citation, which the node's words come from."""
        return self.citations[0] if self.citations else None

    @property
    def citation_text(self) -> str:
        """The cited passages with their files and pages, less a passage that is the node's own text."""
        lines = []
        for citation in self.citations:
            passage = citation.definition or citation.text
            lines += [passage * (passage != self.text), citation.place if citation.file else citation.place.title()]
        return "\n".join(filter(None, lines))

    @property
    def full_note(self) -> str:
        """The person's note, then the citations."""
        cited = self.citation_text
        return self.note if cited in self.note else "\n".join(filter(None, (self.note, cited)))

    @property
    def exported_note(self) -> str:
        """What another editor's file gets as the note. A guess does not go into the person's notes."""
        return self.note if self.citation and self.citation.is_guess else self.full_note


@dataclass(frozen=True, slots=True)
class Link:
    """An arrow between any two nodes."""

    id: str
    start: str
    end: str
    label: str = ""
    citation: Citation | None = None  # The sentence that is its evidence.
    strength: float = 1.0
    typed: bool = True  # The person drew, labelled or turned it.
    foreign: Foreign | None = None


@dataclass(frozen=True)
class MindMap:
    """In a concept map the centre is the title, and every concept floats beneath it, the most general first."""

    nodes: Mapping[str, Node]
    root: str
    kind: str = PLAIN_TREE
    deleted: frozenset[str] = frozenset()  # Proposed nodes that the person does not want again.
    notices: tuple[str, ...] = ()  # What the person should know about how it was made.
    documents: tuple[Document, ...] = field(default=(), compare=False, repr=False)  # The documents that its nodes cite.
    links: tuple[Link, ...] = ()
    layout: str = next(iter(LAYOUTS))
    subject: str | None = None  # The node that it was regrown from. With none, it is about the whole document.
    weakest: float = 0.0  # Links of less strength are kept, and neither drawn nor exported.
    name: str = ""  # The name of its sheet.
    engine: str = ""  # The engine that drafted it. It is empty for the default.
    labels: str = ""  # The `--labels` that it was drafted with, if any.
    foreign: Foreign | None = None

    @property
    def is_graph(self) -> bool:
        return KINDS[self.kind].is_graph

    def document_of(self, key: str) -> Document:
        """The origin of the node, or else of the nearest node above it, or else the first document."""
        origins = (origin(self.nodes[step], self.documents) for step in self.lineage(key))
        return next(filter(None, origins), self.documents[0])

    def document(self, key: str) -> Document | None:
        return next((document for document in self.documents if document.id == key), None)

    @cached_property
    def shown_links(self) -> tuple[Link, ...]:
        return tuple(link for link in self.links if link.typed or link.strength >= self.weakest)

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
            if node.children and (into_folds or not node.folded):
                stack += [(child, depth + 1) for child in reversed(node.children)]

    def lineage(self, key: str) -> list[str]:
        """The node, its parent, and so on to the centre."""
        path = [key]
        while path[-1] != self.root:
            path.append(self.parents[path[-1]])
        return path

    def with_ancestors(self, keys: Iterable[str]) -> set[str]:
        found = set()
        for key in keys:
            while key not in found:
                found.add(key)
                key = self.parents.get(key, key)
        return found

    def tops(self, keys: Iterable[str]) -> list[str]:
        """Those of the nodes that are not below another of them, in the map's order."""
        wanted = set(keys)
        on_the_way, found, stack = self.with_ancestors(wanted), [], [self.root]
        while stack:
            if (key := stack.pop()) in wanted:
                found.append(key)
            else:
                stack += [child for child in reversed(self.nodes[key].children) if child in on_the_way]
        return found

    def saying(self, text: str) -> list[str]:
        """The nodes with just this text or, if there are none, those that hold it. Case and spacing do not count."""
        wanted = " ".join(text.casefold().split())
        texts = {key: " ".join(node.text.casefold().split()) for key, node in self.nodes.items()}
        if self.is_graph:
            del texts[self.root]  # The title is no concept.
        return [key for key in texts if texts[key] == wanted] or [key for key in texts if wanted in texts[key]]

    def link(self, key: str | None) -> Link | None:
        return next((link for link in self.links if link.id == key), None)

    def changed(self, *nodes: Node) -> "MindMap":
        return replace(self, nodes={**self.nodes, **{node.id: node for node in nodes}})


def blank(text: str = "") -> MindMap:
    return MindMap({CENTRE: Node(CENTRE, text, role="title")}, CENTRE)


def origin(part: Node | Link, documents: Iterable[Document]) -> Document | None:
    """The document that it cites or, if it cites none, that it was drafted from. A plugin need not cite."""
    citation = part.citation
    return next((d for d in documents if (citation.document == d.id if citation else name_in(d.id, part.id))), None)


def step_numbers(children: Iterable[Node]) -> dict[str, int]:
    """By id, the place of each step among the steps of one parent. A step that is left alone has none."""
    steps = [child.id for child in children if child.is_step]
    return {key: number for number, key in enumerate(steps, 1)} if len(steps) > 1 else {}


def worded(node: Node, kind: str) -> Node:
    """The node showing its sentence or its phrase."""
    if node.citation is None or node.typed:
        return node
    return replace(node, text=node.citation.text if KINDS[kind].shows_sentences else node.citation.phrase)


def retyped(node: Node, text: str) -> Node:
    """The runs keep to their words."""
    if text == node.text:
        return node
    edges = [edge for run in node.runs for edge in (run.start, run.end)]
    edges = diffs.moved(edges, diffs.changes(node.text, text)) if edges else []
    runs = (Run(start, end, run.style) for run, start, end in zip(node.runs, edges[::2], edges[1::2], strict=True))
    return replace(node, text=text, typed=True, runs=tuple(run for run in runs if run.start < run.end))


def styled_pieces(node: Node) -> Iterator[tuple[str, Style]]:
    """The node's text, cut where its style changes. A run's style is added to the node's."""
    done, own = 0, node.style
    for run in (*node.runs, Run(len(node.text), len(node.text), PLAIN)):
        both = replace(own, **{name: value for name, value in asdict(run.style).items() if value})
        yield from filter(itemgetter(0), ((node.text[done : run.start], own), (node.text[run.start : run.end], both)))
        done = run.end
