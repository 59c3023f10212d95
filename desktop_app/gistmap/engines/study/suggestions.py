"""What the editor can ask of an analysis about a map that a person is working on. Nothing here overrules them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gistmap.core.errors import GistmapError
from gistmap.core.merging import decided, merge
from gistmap.core.mindmap import CENTRE, MindMap, Node, Source
from gistmap.engines.draft import Entry, grafted, is_heading, node_id, sentence_id, to_map
from gistmap.engines.sizes import fitting_size
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.choosing import Choice, Chooser, Wishes
from gistmap.engines.study.drafts import draft
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.hanging import CLEAR, hang, kinship
from gistmap.engines.study.ideas import Idea
from gistmap.engines.study.skeleton import Part, skeleton

NEAREST_PARENTS = 40
REGROWN = 20  # Nodes, until the person asks for more or less detail.


def proposed_again(analysis: Analysis, current: MindMap, size: int | None, kind: str | None = None) -> MindMap:
    """A new proposal that fills the room of what was deleted, and leaves what was typed or moved as it is.

    `size` counts the person's own nodes too. With none, it fits the document.
    """
    kind = kind or current.kind
    own = [current.nodes[key] for key in sorted(decided(current))]
    refused = set(current.deleted)
    if kind == "ssm":  # A kept term now shows its sentence, which must not come a second time.
        refused |= {sentence_id(n.source.start) for n in own if n.source and not n.typed} - {n.id for n in own}
    wishes = Wishes(refused, [node.text for node in own if node.typed])
    if current.subject:
        entries = _around(analysis, current.nodes[current.subject], kind, size or REGROWN, wishes)
    else:
        entries = draft(analysis, kind, size or fitting_size(analysis.document), wishes, padded=size is not None)
    merged = merge(current, to_map(entries, kind))
    while size and len(merged.nodes) > size and len(entries) > 1:  # Any proposal begins with every smaller one.
        del entries[max(1, len(entries) - (len(merged.nodes) - size)) :]
        merged = merge(current, to_map(entries, kind))
    return replace(merged, notices=current.notices)


def regrown(analysis: Analysis, current: MindMap, key: str) -> MindMap:
    """A new map of what the document says about one node. It has a copy of what the person decided in that branch."""
    nodes = {node.id: replace(node, branch=None, at=None) for node, _ in current.walk(key)}
    nodes[key] = replace(nodes[key], folded=False, sums=0)
    links = tuple(link for link in current.links if link.start in nodes and link.end in nodes)
    subject = None if key == CENTRE else key
    branch = MindMap(nodes, key, current.kind, current.deleted, links=links, layout=current.layout, subject=subject)
    return proposed_again(analysis, branch, None)


def missing_children(analysis: Analysis, mindmap: MindMap, key: str, count: int = 5) -> list[Entry]:
    """The best ideas of the node's own passage that the map lacks, each ready to graft under it."""
    return [Entry(c.idea.id, key, c.idea.source) for c in _lacking(analysis, mindmap, key, count)[1]]


def grown(analysis: Analysis, mindmap: MindMap, key: str, count: int) -> MindMap:
    """With up to `count` more nodes in this branch, from its own pages."""
    top, choices = _lacking(analysis, mindmap, key, count)
    return grafted(mindmap, hang(analysis, choices, top, key, set(mindmap.nodes)))


def better_parents(analysis: Analysis, mindmap: MindMap, key: str, count: int = 3) -> list[str]:
    """Other nodes that it could hang from, the likeliest first. None is above or below it already."""
    child = _idea(analysis, mindmap.nodes[key])
    if child is None or key == mindmap.root:
        return []
    barred = {*mindmap.lineage(key), *(node.id for node, _ in mindmap.walk(key))}
    offered = (_idea(analysis, n) for n in mindmap.nodes.values() if n.id not in barred and not is_heading(n.id))
    others = [idea for idea in offered if idea]
    others = sorted(others, key=lambda idea: abs(idea.sentence - child.sentence))[:NEAREST_PARENTS]
    fits = dict(zip((i.id for i in others), kinship(analysis, [(i, child) for i in others]).tolist(), strict=True))
    holding = [p for p, _ in skeleton(analysis).walk() if p.heading and p.start <= child.sentence < p.end]
    for depth, part in enumerate(holding):  # The innermost heading is the best of them.
        if part.heading and node_id(part.heading) in mindmap.nodes.keys() - barred:
            fits[node_id(part.heading)] = CLEAR + depth / 10
    return sorted((other for other in fits if fits[other] > CLEAR / 4), key=lambda other: -fits[other])[:count]


def other_labels(analysis: Analysis, mindmap: MindMap, key: str, count: int = 5) -> list[str]:
    """Phrases of the node's sentence that no other node says."""
    node = mindmap.nodes[key]
    idea = _idea(analysis, node)
    if idea is None or _is_title(node) or is_heading(key):
        return []
    labels = Labels(analysis.glossary, (other.text for other in mindmap.nodes.values() if other is not node))
    terms = ideas.phrases_of(analysis, idea.sentence)
    own = analysis.glossary.key(node.text)
    return [term.label for term in terms if term.key != own and term.alone and labels.is_free(term)][:count]


def _around(analysis: Analysis, node: Node, kind: str, size: int, wishes: Wishes) -> list[Entry]:
    top, interest = _scope(analysis, node)
    if top.start == top.end:
        raise GistmapError(f"The document says nothing about “{node.text[:80]}”. Choose a node in its words.")
    wishes = Wishes({node.id, *wishes.refused}, [node.text, *wishes.said], interest)
    entries = hang(analysis, list(islice(Chooser(analysis, kind, top, wishes), size - 1)), top, node.id)
    return [Entry(node.id, None, node.source or Source(0, 0, None, node.text, node.text)), *entries]


def _lacking(analysis: Analysis, mindmap: MindMap, key: str, count: int) -> tuple[Part, list[Choice]]:
    top, interest = _scope(analysis, mindmap.nodes[key])
    refused = {*mindmap.deleted, *mindmap.nodes}
    if mindmap.kind == "ssm":
        refused |= {sentence_id(n.source.start) for n in mindmap.nodes.values() if n.source and n.source.end}
    wishes = Wishes(refused, [node.text for node in mindmap.nodes.values()], interest, set(mindmap.nodes))
    return top, list(islice(Chooser(analysis, mindmap.kind, top, wishes), count))


def _scope(analysis: Analysis, node: Node) -> tuple[Part, np.ndarray | None]:
    """A heading's scope is its section. Any other node's is what the document says about it."""
    whole = skeleton(analysis)
    if _is_title(node):
        return whole, None
    for part, _ in whole.walk():
        if part.heading and node.source and node.source.end and part.heading.start == node.source.start:
            return part, None
    idea = _idea(analysis, node)
    about = [*([idea.sentence] if idea else []), *_sentences_about(analysis, node.text)]
    return Part(None, 0, whole.end if about else 0), _interest(analysis, about)


def _is_title(node: Node) -> bool:
    return node.id == CENTRE or (node.source is not None and not node.source.end)


def _sentences_about(analysis: Analysis, text: str) -> Iterator[int]:
    if term := analysis.glossary.terms.get(analysis.glossary.key(text)):
        return iter(term.uses)
    wanted = " ".join(text.casefold().split())
    return (i for i, sentence in enumerate(analysis.sentences) if wanted and wanted in sentence.text.casefold())


def _interest(analysis: Analysis, about: list[int]) -> np.ndarray:
    """Highest in these sentences, then in those that follow or resemble them. The rest are ruled out."""
    near = np.zeros(len(analysis.sentences))
    for index in dict.fromkeys(about[:50]):
        paragraph = analysis.placed[index].paragraph
        near = np.maximum(near, analysis.likeness(index))
        start = index - analysis.placed[index].in_paragraph
        near[start : start + len(paragraph.sentences)] += 0.2
    near = near.clip(0, 0.7)
    near[about] = 1
    return np.where(near > 0.1, 2 * near, -np.inf)


def _idea(analysis: Analysis, node: Node) -> Idea | None:
    """A typed node counts as the term that it names, if the document has it."""
    term = analysis.glossary.terms.get(analysis.glossary.key(node.text))
    if node.source and node.source.end and (index := analysis.index(node.source.start)) < len(analysis.sentences):
        return Idea(node.id, node.source, index, term=term)
    return Idea(node.id, Source(0, 0, None, "", node.text), term.homes[0], term=term) if term else None
