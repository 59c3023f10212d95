"""The flash cards that a map gives."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from gistmap.classroom.terms import NodeTerm, has_context, taught, term_of, term_pattern, where, without_struck
from gistmap.core import concepts
from gistmap.core.citations import name_in
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import CENTRE, MindMap, Node, step_numbers
from gistmap.core.progress import reported

MOST_LISTED = 12  # Nobody recalls a longer list whole.
_ENTRY = re.compile(r"([a-z][\w-]*(?: [\w-]+){0,3}): [A-Z]")


# One side of a card, as pieces of text. The learner recalls those that are "hidden".
Face = list[tuple[Literal["plain", "hidden", "subject", "aside"], str]]
_Question = tuple[Node, str, Face, Face]  # The node, what is asked of it, the front and the back.


@dataclass(frozen=True)
class Flashcard:
    guid: str  # Anki updates the note that has the same guid.
    front: Face
    back: Face
    tag: str

    @property
    def is_cloze(self) -> bool:
        return any(role == "hidden" for role, _ in self.front)


def cards_of(mindmap: MindMap) -> list[Flashcard]:
    mindmap = without_struck(mindmap)
    tree = concepts.as_tree(mindmap) if mindmap.is_graph else mindmap
    title = mindmap.nodes[mindmap.root].text
    tags = {tree.root: _tag(title)}
    for node, depth in tree.walk():
        if depth:
            tags[node.id] = f"{_tag(title)}::{_tag(node.text)}" if depth == 1 else tags[tree.parents[node.id]]
    found: dict[str, Flashcard] = {}
    for node, kind, front, back in _questions(mindmap):
        guid = _digest(f"{_identity(mindmap, node)}\0{kind}")
        while guid in found:
            guid = _digest(guid)
        found[guid] = Flashcard(guid, front, back, tags.get(node.id, _tag(title)))
    if not found:
        raise GistmapError("There is nothing to make cards of. Choose a map with more than its centre.")
    return list(found.values())


def _identity(mindmap: MindMap, node: Node) -> str:
    """Anki knows a card again by this, so it must never change. A drafted node is known by its own document.

    A node that is only numbered is known by its words and a neighbour's, as other maps have the same numbers.
    """
    for document in mindmap.documents:
        if name := name_in(document.id, node.id):
            return f"{document.id}\0{name}"
    owner = mindmap.documents[0].id if mindmap.documents else mindmap.nodes[mindmap.root].text
    if not re.fullmatch(r"(?:n|own)\d+", node.id) and (node.id != CENTRE or mindmap.documents):
        return f"{owner}\0{node.id}"
    neighbour = mindmap.parents.get(node.id) or next(iter(node.children), node.id)
    return f"{owner}\0{mindmap.nodes[neighbour].text}\0{node.text}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def _questions(mindmap: MindMap) -> Iterator[_Question]:
    for node in reported("Making the cards", (mindmap.nodes[mindmap.root], *taught(mindmap))):
        term = term_of(mindmap, node)
        yield from _of_term(term, is_english=any(document.language == "en" for document in mindmap.documents))
        children = [child for child in map(mindmap.nodes.__getitem__, node.children) if child.text.strip()]
        if facts := [child.text for child in children if child.role == "fact"]:
            front: Face = [("plain", "What do you know about "), ("subject", node.text), ("plain", "?")]
            yield node, "facts", front, [("plain", "\n".join(facts))]
        numbers = step_numbers(children)
        below = [
            f"{numbers[c.id]}. {c.text}" if c.id in numbers else c.text.strip() for c in children if c.role != "fact"
        ]
        if not mindmap.is_graph and len(below) >= (3 if term.definition else 2 if node.citation else 1):
            yield _of_branch(mindmap, node, below)
    for link in mindmap.shown_links:
        start, end = mindmap.nodes[link.start], mindmap.nodes[link.end]
        if link.label.strip() and end.text.strip():
            evidence = f"{link.citation.text} {where(mindmap, link.citation)}".strip() if link.citation else ""
            front = [("plain", text) for text in (start.text, " ", link.label, " ")]
            yield start, f"link {end.text}", [*front, ("hidden", end.text)], [("plain", evidence)]


def _of_term(term: NodeTerm, *, is_english: bool) -> Iterator[_Question]:
    """A sentence that only uses a term makes a cloze card, and no card that asks what the term means."""
    if term.text and (entry := _ENTRY.match(term.definition)):  # A glossary's entry is about its own head.
        term = replace(term, text=entry[1]) if not term_pattern(term.text).search(entry[1]) else term
    source: Face = [("aside", term.where)] if term.where else []
    cloze = _cloze(term.definition, term.text)
    if term.text and term.definition and (term.node.note or term.is_defined or not (is_english and cloze)):
        back: Face = [("plain", term.definition), ("plain", "\n" * len(source)), *source]
        yield term.node, "term", [("plain", term.text)], back
    if cloze:
        yield term.node, "cloze", cloze, source


def _of_branch(mindmap: MindMap, node: Node, below: list[str]) -> _Question:
    parent = mindmap.nodes.get(mindmap.parents.get(node.id, ""))
    front: Face = [("aside", parent.text), ("plain", "\n")] if parent else []
    is_whole = len(below) <= MOST_LISTED
    asked = "What comes" if is_whole else f"Name some of the {len(below)} things that come"
    front += [("plain", f"{asked} under "), ("subject", node.text), ("plain", "?" if is_whole else ".")]
    return node, "branch", front, [("plain", "\n".join(below))]


def _cloze(sentence: str, term: str) -> Face:
    """Every mention of the term is hidden, or one would give another away."""
    between, face = term_pattern(term).split(sentence), Face()
    for before, mention in zip(between, term_pattern(term).findall(sentence), strict=False):
        face += [("plain", before), ("hidden", mention)]
    return [*face, ("plain", between[-1])] if face and has_context(sentence, term) else []


def _tag(text: str) -> str:
    return "_".join(re.findall(r"\w+", text))[:40] or "map"
