"""Choosing the concepts and links of a whole map."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gistmap.core import concepts
from gistmap.core.citations import cite
from gistmap.core.content import pair_id
from gistmap.core.merging import decided
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.progress import Progress
from gistmap.engines.concepts import graphs
from gistmap.engines.concepts.evidence import Evidence, evidence_of
from gistmap.engines.concepts.placing import KIND_OF, placed
from gistmap.engines.sizes import MOST_CONCEPTS, fitting_concepts
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.drafts import title_entry
from gistmap.engines.study.features.scoring import Term
from gistmap.engines.study.glossary import Labels


def proposed(
    analysis: Analysis, current: MindMap | None, size: int | None, progress: Progress, *, by_doc2graph: bool
) -> MindMap:
    """A concept map that keeps what the person decided in `current`, and has nothing that they deleted."""
    evidence, current = evidence_of(analysis, progress), current or concepts.of_graph(_title(analysis), [], [])
    size = min(MOST_CONCEPTS, size or fitting_concepts(analysis.document))
    own = decided(current) - {current.root}
    kept = replace(
        current,
        nodes={key: node for key, node in current.nodes.items() if key in own or key == current.root},
        links=tuple(link for link in current.links if link.typed),
    )
    nodes = named(analysis, kept)
    labels = Labels(analysis.glossary, (kept.nodes[key].text for key in sorted(own)))
    if by_doc2graph := by_doc2graph and bool(evidence.pointed):
        offered = pointed(evidence, labels, current.deleted)
    else:
        ranked = graphs.ranked(analysis, evidence, size)
        scores = {term: score for term, score in ranked.items() if id_of(term) not in current.deleted}
        if (subject := analysis.glossary.terms.get(analysis.glossary.key(_title(analysis)))) in scores:
            scores[subject] = max(scores.values())
        offered = graphs.joining(scores, evidence, labels, list(nodes))
    for term in islice(offered, max(0, size - len(own))):
        nodes[term] = concept(analysis, evidence, term)
    settled = current.deleted | {pair_id(link.start, link.end) for link in kept.links}
    refused = {frozenset((a, b)) for a in nodes for b in nodes if pair_id(nodes[a].id, nodes[b].id) in settled}
    return _map(analysis, kept, nodes, graphs.edges_among(list(nodes), evidence, refused, by_doc2graph=by_doc2graph))


def pointed(evidence: Evidence, labels: Labels, deleted: Collection[str]) -> Iterator[Term]:
    """The phrases that doc2graph points at in the most windows, then those that it attends to."""
    for term in sorted(evidence.attended, key=lambda t: (-evidence.pointed[t], -round(evidence.attended[t], 3))):
        if labels.is_free(term) and id_of(term) not in deleted:
            labels.take(term.key)
            yield term


def named(analysis: Analysis, mindmap: MindMap) -> dict[Term, Node]:
    """The concepts that are terms of the document."""
    found = {}
    for node in sorted(mindmap.nodes.values(), key=lambda node: node.id):
        key = analysis.glossary.key(node.citation.phrase if node.citation else node.text)
        if node.id != mindmap.root and (term := analysis.glossary.terms.get(key)):
            found[term] = node
    return found


def id_of(term: Term) -> str:
    return f"c {term.key}"


def concept(analysis: Analysis, evidence: Evidence, term: Term) -> Node:
    text = evidence.spelling(term).text
    return Node(id_of(term), text, citations=(cite(analysis.sentences[term.homes[0]], text),))


def link_of(analysis: Analysis, edge: graphs.Edge, start: str, end: str) -> Link:
    source = None if edge.sentence is None else cite(analysis.sentences[edge.sentence], edge.label)
    return Link(pair_id(start, end), start, end, edge.label, source, edge.strength, typed=False)


def _title(analysis: Analysis) -> str:
    return title_entry(analysis).citation.phrase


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
