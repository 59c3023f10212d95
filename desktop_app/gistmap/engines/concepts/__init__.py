"""Concept maps, by the `study` engine and by `doc2graph` alone. docs/concepts.md explains their steps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gistmap.core import concepts
from gistmap.core.content import pair_id
from gistmap.core.document import Document
from gistmap.core.merging import decided
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.progress import Progress, silent
from gistmap.engines.concepts import graphs
from gistmap.engines.concepts.evidence import Evidence, evidence_of
from gistmap.engines.concepts.placing import KIND_OF, placed
from gistmap.engines.draft import source_of
from gistmap.engines.options import Options
from gistmap.engines.sizes import MOST_CONCEPTS, fitting_concepts
from gistmap.engines.study.analysis import Analysis, analyse
from gistmap.engines.study.drafts import title_entry
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.models import Models
from gistmap.engines.study.scoring import Term


def study(document: Document, options: Options, progress: Progress) -> MindMap:
    return proposed(analyse(document, Models.of(options), progress), None, options.nodes, progress)


def doc2graph(document: Document, options: Options, progress: Progress) -> MindMap:
    """The phrases that it points at in the most windows, then those that it attends to, and its strongest links."""
    analysis = analyse(document, Models.of(options), progress)
    evidence, labels = evidence_of(analysis, progress), Labels(analysis.glossary)
    if not evidence.pointed:
        return study(document, options, progress)

    def distinct() -> Iterator[Term]:
        for term in sorted(evidence.attended, key=lambda t: (-evidence.pointed[t], -round(evidence.attended[t], 3))):
            if labels.is_free(term):
                labels.take(term.key)
                yield term

    terms = list(islice(distinct(), min(MOST_CONCEPTS, options.nodes or fitting_concepts(document))))
    edges = graphs.edges_among(terms, evidence, by_doc2graph=True)
    return _map(analysis, _empty(analysis), {term: concept(analysis, evidence, term) for term in terms}, edges)


def proposed(analysis: Analysis, current: MindMap | None, size: int | None, progress: Progress = silent) -> MindMap:
    """With the concepts and links of `current` that the person has decided on, and none that they deleted."""
    evidence, current = evidence_of(analysis, progress), current or _empty(analysis)
    size = min(MOST_CONCEPTS, size or fitting_concepts(analysis.document))
    own = decided(current) - {current.root}
    kept = replace(
        current,
        nodes={key: node for key, node in current.nodes.items() if key in own or key == current.root},
        links=tuple(link for link in current.links if link.typed),
    )
    nodes = named(analysis, kept)
    weights, labels = graphs.Weights(), Labels(analysis.glossary, (kept.nodes[key].text for key in sorted(own)))
    scores = {
        t: s for t, s in graphs.ranked(analysis, evidence, size, weights).items() if id_of(t) not in current.deleted
    }
    subject = analysis.glossary.terms.get(analysis.glossary.key(title_entry(analysis).source.phrase))
    if subject in scores:
        scores[subject] = max(scores.values())
    for term in islice(graphs.joining(scores, evidence, labels, list(nodes), weights), max(0, size - len(own))):
        nodes[term] = concept(analysis, evidence, term)
    settled = current.deleted | {pair_id(link.start, link.end) for link in kept.links}
    refused = {frozenset((a, b)) for a in nodes for b in nodes if pair_id(nodes[a].id, nodes[b].id) in settled}
    return _map(analysis, kept, nodes, graphs.edges_among(list(nodes), evidence, refused))


def named(analysis: Analysis, mindmap: MindMap) -> dict[Term, Node]:
    """The concepts that are terms of the document."""
    found = {}
    for node in sorted(mindmap.nodes.values(), key=lambda node: node.id):
        key = analysis.glossary.key(node.source.phrase if node.source else node.text)
        if node.id != mindmap.root and (term := analysis.glossary.terms.get(key)):
            found[term] = node
    return found


def id_of(term: Term) -> str:
    return f"c {term.key}"


def concept(analysis: Analysis, evidence: Evidence, term: Term) -> Node:
    text = evidence.spelling(term).text
    return Node(id_of(term), text, source=source_of(analysis.sentences[term.homes[0]], text))


def link_of(analysis: Analysis, edge: graphs.Edge, start: str, end: str) -> Link:
    source = None if edge.sentence is None else source_of(analysis.sentences[edge.sentence], edge.label)
    return Link(pair_id(start, end), start, end, edge.label, source, edge.strength, typed=False)


def _empty(analysis: Analysis) -> MindMap:
    return concepts.of_graph(title_entry(analysis).source.phrase, [], [])


def _map(analysis: Analysis, kept: MindMap, nodes: dict[Term, Node], edges: Sequence[graphs.Edge]) -> MindMap:
    """A concept is as general as it is widely used and linked. One that others are a kind of is above them."""
    degrees = Counter(term for edge in edges for term in (edge.start, edge.end))
    title = analysis.glossary.key(kept.nodes[kept.root].text)
    heights = {term: (len(term.sentences) + 1) ** 0.5 * (degrees[term] + 1) for term in nodes}
    for term in (term for term in nodes if f" {term.key} " in f" {title} "):
        heights[term] *= 100 if term.key == title else 3
    for edge in edges:
        if KIND_OF.fullmatch(edge.label):
            heights[edge.start] = min(heights[edge.start], heights[edge.end] - 0.01)
    ranks = {nodes[term].id: -height for term, height in heights.items()}
    members = {**kept.nodes, **{node.id: node for node in nodes.values()}}
    order = sorted(members.keys() - {kept.root}, key=lambda key: (ranks.get(key, 0), key))
    members[kept.root] = replace(members[kept.root], children=tuple(order))
    new = []
    for edge in edges:
        start, end = nodes[edge.start].id, nodes[edge.end].id
        if not edge.label:  # With nothing to say which way it runs, it runs down.
            start, end = sorted((start, end), key=ranks.__getitem__)
        new.append(link_of(analysis, edge, start, end))
    return placed(concepts.coloured(replace(kept, nodes=members, links=(*kept.links, *new))), pruning=True)
