"""What the editor can ask of an analysis about a map that a person is working on. Nothing here overrules them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gistmap.core.errors import GistmapError
from gistmap.core.merging import merge
from gistmap.core.mindmap import MindMap, Node, Source
from gistmap.engines.draft import ROOT, Entry, grafted, node_id, to_map
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.choosing import Chooser, Wishes
from gistmap.engines.study.drafts import draft
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.hanging import CLEAR, hang, kinship
from gistmap.engines.study.ideas import Idea
from gistmap.engines.study.skeleton import Part, skeleton

NEAREST_PARENTS = 40
SECTIONED = 12  # A smaller map around an idea has no room for headings.


def proposed_again(analysis: Analysis, current: MindMap, size: int, kind: str | None = None) -> MindMap:
    """A new proposal that fills the room of what was deleted, and leaves what was typed or moved as it is."""
    kind = kind or current.kind
    typed = [node.text for node in current.nodes.values() if node.typed and node.source is None]
    return merge(current, to_map(draft(analysis, kind, size, Wishes(current.deleted, typed)), kind))


def missing_children(analysis: Analysis, mindmap: MindMap, key: str, count: int = 5) -> list[Entry]:
    """The best ideas of the node's own passage that the map lacks, each ready to graft under it."""
    top, wishes = _scope(analysis, mindmap, key)
    return [Entry(c.idea.id, key, c.idea.source) for c in islice(Chooser(analysis, mindmap.kind, top, wishes), count)]


def grown(analysis: Analysis, mindmap: MindMap, key: str, count: int) -> MindMap:
    """With up to `count` more nodes in this branch, from its own pages."""
    top, wishes = _scope(analysis, mindmap, key)
    return grafted(
        mindmap,
        hang(analysis, list(islice(Chooser(analysis, mindmap.kind, top, wishes), count)), top, key, wishes.shown),
    )


def better_parents(analysis: Analysis, mindmap: MindMap, key: str, count: int = 3) -> list[str]:
    """Other nodes that it could hang from, the likeliest first. None is the node's own descendant."""
    child = _idea(analysis, mindmap.nodes[key])
    if child is None or key == mindmap.root:
        return []
    barred = {mindmap.parents[key], *(node.id for node, _ in mindmap.walk(key))}
    others = [i for node in mindmap.nodes.values() if node.id not in barred and (i := _idea(analysis, node))]
    others = [idea for idea in others if not idea.id.startswith("h")]
    others = sorted(others, key=lambda idea: abs(idea.sentence - child.sentence))[:NEAREST_PARENTS]
    fits = dict(zip((i.id for i in others), kinship(analysis, [(i, child) for i in others]).tolist(), strict=True))
    holding = [p for p, _ in skeleton(analysis).walk() if p.heading and p.start <= child.sentence < p.end]
    for depth, part in enumerate(holding):  # The innermost heading is the best of them.
        if part.heading and (heading := node_id(part.heading)) in mindmap.nodes.keys() - barred:
            fits[heading] = CLEAR + depth / 10
    return sorted((other for other in fits if fits[other] > CLEAR / 4), key=lambda other: -fits[other])[:count]


def other_labels(analysis: Analysis, mindmap: MindMap, key: str, count: int = 5) -> list[str]:
    """Phrases of the node's sentence that no other node says."""
    node = mindmap.nodes[key]
    idea = _idea(analysis, node)
    labels = Labels(analysis.glossary, (other.text for other in mindmap.nodes.values() if other is not node))
    terms = ideas.phrases_of(analysis, idea.sentence) if idea else []
    own = analysis.glossary.key(node.text)
    return [term.label for term in terms if term.key != own and term.alone and labels.is_free(term)][:count]


def around(analysis: Analysis, focus: str, kind: str, size: int) -> MindMap:
    """A map of what the document says about one of its sentences or terms, which is the centre."""
    term = analysis.glossary.terms.get(analysis.glossary.key(focus))
    about = list(_sentences_about(analysis, focus))
    if not about:
        raise GistmapError(f"The document does not mention “{focus}”. Choose words from its text.")
    found = ideas.of_term(analysis, term) if term else ideas.of_sentence(analysis, about[0])
    source = found.source if term or found.source.sentence == focus else replace(found.source, phrase=focus)
    wishes = Wishes({found.id}, [source.phrase], _interest(analysis, about))
    whole = skeleton(analysis) if size > SECTIONED else Part(None, 0, len(analysis.sentences))
    entries = hang(analysis, list(islice(Chooser(analysis, kind, whole, wishes), size - 1)), whole, ROOT)
    return replace(to_map([Entry(ROOT, None, source), *entries], kind), document=analysis.document)


def _scope(analysis: Analysis, mindmap: MindMap, key: str) -> tuple[Part, Wishes]:
    """A heading's scope is its section. Any other node's is what the document says about it."""
    whole, node = skeleton(analysis), mindmap.nodes[key]
    said = [other.text for other in mindmap.nodes.values()]
    wishes = Wishes({*mindmap.deleted, *mindmap.nodes}, said, shown=set(mindmap.nodes))
    if key == ROOT:
        return whole, wishes
    for part, _ in whole.walk():
        if part.heading and node_id(part.heading) == key:
            return part, wishes
    idea = _idea(analysis, node)
    about = [*([idea.sentence] if idea else []), *_sentences_about(analysis, node.text)]
    return Part(None, 0, whole.end if about else 0), replace(wishes, interest=_interest(analysis, about))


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
