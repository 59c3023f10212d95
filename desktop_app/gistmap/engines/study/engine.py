"""The `study` engine for maps of key phrases and of sentences."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gistmap.core import edits
from gistmap.core.citations import Citation, passage_name, sentence_name
from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.kinds import KINDS
from gistmap.core.merging import decided, merge
from gistmap.core.mindmap import CENTRE, MindMap, Node
from gistmap.core.progress import Progress
from gistmap.engines.draft import Entry, grafted, to_map
from gistmap.engines.interface import Engine, Options, Suggestion
from gistmap.engines.sizes import fitting_size
from gistmap.engines.snippets import relabelled
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis, analyse
from gistmap.engines.study.drafts import draft
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.ideas import Idea
from gistmap.engines.study.models import Models
from gistmap.engines.study.parent_assignment import CLEAR, assign_parents, kinship
from gistmap.engines.study.selection import Choice, Constraints, Selector
from gistmap.engines.study.skeleton import Part, skeleton

NEAREST_PARENTS = 40
MOST_CHILDREN = 5  # That are suggested.
REGROWN = 20  # Nodes, until the person asks for more or less detail.


def propose(document: Document, options: Options, progress: Progress) -> MindMap:
    analysis = analyse(document, Models.of(options), progress)
    progress("Arranging the map", 1)
    return to_map(_entries(analysis, options, Constraints()), options.kind)


def resize(document: Document, options: Options, progress: Progress, current: MindMap) -> MindMap:
    """Other ideas fill the room of those that were deleted. The size counts the person's own nodes too."""
    analysis, kind, size = analyse(document, Models.of(options), progress), options.kind, options.nodes
    own = [current.nodes[key] for key in sorted(decided(current))]
    refused = set(current.deleted)
    if KINDS[kind].shows_sentences:  # A kept term now shows its sentence, which must not come a second time.
        refused |= {sentence_name(n.citation.start) for n in own if n.citation and not n.typed} - {n.id for n in own}
    constraints = Constraints(refused, [node.text for node in own if node.typed and node.text])
    if current.subject not in (None, CENTRE):
        entries = _around(analysis, current.nodes[current.subject], kind, size or REGROWN, constraints)
    else:
        entries = _entries(analysis, options, constraints)
    merged = merge(current, to_map(entries, kind))
    while size and len(merged.nodes) > size and len(entries) > 1:  # Any proposal begins with every smaller one.
        del entries[max(1, len(entries) - (len(merged.nodes) - size)) :]
        merged = merge(current, to_map(entries, kind))
    return merged


def expand(document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str) -> MindMap:
    analysis = analyse(document, Models.of(options), progress)
    top, choices = _lacking(analysis, mindmap, key, options.nodes)
    return grafted(mindmap, assign_parents(analysis, choices, top, key, set(mindmap.nodes)))


def suggest(
    document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
) -> Iterator[Suggestion]:
    analysis = analyse(document, Models.of(options), progress)
    for entry in (choice.idea.entry(key) for choice in _lacking(analysis, mindmap, key, MOST_CHILDREN)[1]):
        text = entry.node(mindmap.kind).text
        yield Suggestion("Missing children", "+", text, entry.citation.text, grafted(mindmap, [entry]))
    for parent in map(mindmap.nodes.__getitem__, better_parents(analysis, mindmap, key)):
        yield Suggestion("Better parents", "↳", parent.text, "", edits.move(mindmap, [key], parent.id))
    for label in other_labels(analysis, mindmap, key):
        yield Suggestion("Other labels", "✎", label, "", edits.rename(mindmap, key, label))


ENGINE = Engine(propose, resize=resize, expand=expand, suggest=suggest)


def _entries(analysis: Analysis, options: Options, constraints: Constraints) -> list[Entry]:
    size = options.nodes or fitting_size(analysis.document)
    if options.labels in (None, "study"):
        return draft(analysis, options.kind, size, constraints, padded=options.nodes is not None)
    return relabelled(draft(analysis, "ssm", size, constraints), analysis.document, options)


def better_parents(analysis: Analysis, mindmap: MindMap, key: str, count: int = 3) -> list[str]:
    """Other parents for a node, the likeliest first. None is above or below the node already."""
    child = _idea(analysis, mindmap.nodes[key])
    if child is None or key == mindmap.root:
        return []
    barred = {*mindmap.lineage(key), *(node.id for node, _ in mindmap.walk(key))}
    offered = (_idea(analysis, n) for n in mindmap.nodes.values() if n.id not in barred and n.role != "heading")
    others = [idea for idea in offered if idea]
    others = sorted(others, key=lambda idea: abs(idea.sentence - child.sentence))[:NEAREST_PARENTS]
    fits = dict(zip((i.id for i in others), kinship(analysis, [(i, child) for i in others]).tolist(), strict=True))
    holding = [p for p, _ in skeleton(analysis).walk() if p.heading and p.start <= child.sentence < p.end]
    for depth, part in enumerate(holding):  # The innermost heading is the best of them.
        if part.heading and passage_name(part.heading) in mindmap.nodes.keys() - barred:
            fits[passage_name(part.heading)] = CLEAR + depth / 10
    return sorted((other for other in fits if fits[other] > CLEAR / 4), key=lambda other: -fits[other])[:count]


def other_labels(analysis: Analysis, mindmap: MindMap, key: str, count: int = 5) -> list[str]:
    """Phrases of the node's sentence that no other node says."""
    node = mindmap.nodes[key]
    idea = _idea(analysis, node)
    if idea is None or node.role != "topic":
        return []
    labels = Labels(analysis.glossary, (other.text for other in mindmap.nodes.values() if other is not node))
    terms = ideas.phrases_of(analysis, idea.sentence)
    own = analysis.glossary.key(node.text)
    return [term.label for term in terms if term.key != own and term.alone and labels.is_free(term)][:count]


def _around(analysis: Analysis, node: Node, kind: str, size: int, constraints: Constraints) -> list[Entry]:
    top, interest = _scope(analysis, node)
    if top.start == top.end:
        raise GistmapError(f"The document says nothing about “{node.text[:80]}”. Choose a node in its words.")
    constraints = Constraints({node.id, *constraints.refused}, [node.text, *constraints.said], interest)
    entries = assign_parents(analysis, list(islice(Selector(analysis, kind, top, constraints), size - 1)), top, node.id)
    return [Entry(node.id, None, node.citation or Citation(node.text, node.text), node.role), *entries]


def _lacking(analysis: Analysis, mindmap: MindMap, key: str, count: int | None) -> tuple[Part, list[Choice]]:
    top, interest = _scope(analysis, mindmap.nodes[key])
    refused = {*mindmap.deleted, *mindmap.nodes}
    if KINDS[mindmap.kind].shows_sentences:
        refused |= {sentence_name(n.citation.start) for n in mindmap.nodes.values() if n.citation and n.citation.span}
    constraints = Constraints(refused, [n.text for n in mindmap.nodes.values() if n.text], interest, set(mindmap.nodes))
    return top, list(islice(Selector(analysis, mindmap.kind, top, constraints), count))


def _scope(analysis: Analysis, node: Node) -> tuple[Part, np.ndarray | None]:
    """A heading's scope is its section. Any other node's is what the document says about it."""
    whole = skeleton(analysis)
    if node.role == "title":
        return whole, None
    for part, _ in whole.walk():
        if part.heading and node.citation and node.citation.span and part.heading.start == node.citation.start:
            return part, None
    idea = _idea(analysis, node)
    about = [*([idea.sentence] if idea else []), *_sentences_about(analysis, node.text)]
    return Part(None, 0, whole.end if about else 0), _interest(analysis, about)


def _sentences_about(analysis: Analysis, text: str) -> Iterator[int]:
    if term := analysis.glossary.terms.get(analysis.glossary.key(text)):
        return iter(term.uses)
    wanted = " ".join(text.casefold().split())
    return (i for i, sentence in enumerate(analysis.sentences) if wanted and wanted in sentence.text.casefold())


def _interest(analysis: Analysis, about: list[int]) -> np.ndarray:
    """A score for each sentence: highest for those in `about`, then for similar ones, and -inf for the rest."""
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
    if (
        node.citation
        and node.citation.span
        and (index := analysis.index(node.citation.start)) < len(analysis.sentences)
    ):
        return Idea(node.id, node.citation, index, term=term)
    return Idea(node.id, Citation("", node.text), term.homes[0], term=term) if term else None
