"""A map of several documents as an engine sees it, which knows only one of them and its own names for nodes."""

from collections.abc import Callable
from dataclasses import replace

from gistmap.core.citations import Citation, drafted_id, name_in
from gistmap.core.document import Document
from gistmap.core.edits import rebracketed
from gistmap.core.mindmap import Link, MindMap, Node, origin

_NOT_OURS = "/"  # Before each id that was not drafted from the document, so that no engine's name can be the same.


class Scope:
    def __init__(self, document: Document, documents: tuple[Document, ...], whole: MindMap | None = None) -> None:
        self._document, self._documents, self._whole = document, documents, whole

    def name(self, key: str) -> str:
        return name_in(self._document.id, key) or _NOT_OURS + key

    def inward(self, mindmap: MindMap) -> MindMap:
        """What cites another document looks like the person's own, so the engine leaves it alone."""

        def hidden(node: Node) -> Node:  # A concept keeps its words, so that this document's links can join it.
            return replace(node, text=node.text * mindmap.is_graph, citations=(), role="topic", typed=True, pinned=True)

        nodes = (hidden(node) for node in mindmap.nodes.values() if self._is_foreign(node))
        links = tuple(replace(link, typed=True) if self._is_foreign(link) else link for link in mindmap.links)
        return renamed(replace(mindmap.changed(*nodes), links=links), self.name)

    def outward(self, answer: MindMap) -> MindMap:
        """With ids that are unique among all documents, and citations that name this one."""
        answer = renamed(answer, lambda n: n[1:] if n.startswith(_NOT_OURS) else drafted_id(self._document.id, n))
        nodes, links = (self._whole.nodes, {link.id: link for link in self._whole.links}) if self._whole else ({}, {})

        def restored(node: Node) -> Node:
            if (old := nodes.get(node.id)) and self._is_foreign(old):
                node = replace(old, children=node.children, branch=node.branch, at=node.at)
            node = replace(node, citations=tuple(map(self._stamped, node.citations)))
            return old if old is not None and old == node else node  # Undo and layout share what is unchanged.

        def relinked(link: Link) -> Link:
            if (old := links.get(link.id)) and self._is_foreign(old):
                return old
            return replace(link, citation=link.citation and self._stamped(link.citation))

        answer = answer.changed(*map(restored, answer.nodes.values()))
        answer = rebracketed(self._whole, answer) if self._whole else answer
        return replace(answer, links=tuple(map(relinked, answer.links)), documents=self._documents)

    def _is_foreign(self, part: Node | Link) -> bool:
        return origin(part, self._documents) not in (None, self._document)

    def _stamped(self, citation: Citation) -> Citation:
        file = self._document.name if len(self._documents) > 1 else ""
        return citation if citation.document else replace(citation, document=self._document.id, file=file)


def renamed(mindmap: MindMap, new: Callable[[str], str]) -> MindMap:
    """With a new id for each node and link."""

    def node(old: Node) -> Node:
        former = tuple(replace(child, id=new(child.id)) for child in old.former_children)
        return replace(old, id=new(old.id), children=tuple(map(new, old.children)), former_children=former)

    return replace(
        mindmap,
        nodes={new(key): node(old) for key, old in mindmap.nodes.items()},
        root=new(mindmap.root),
        subject=mindmap.subject and new(mindmap.subject),
        links=tuple(replace(link, id=new(link.id), start=new(link.start), end=new(link.end)) for link in mindmap.links),
        deleted=frozenset("|".join(sorted(map(new, key.split("|")))) for key in mindmap.deleted),
    )
