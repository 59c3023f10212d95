"""What the document says of one concept that its map does not."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gistmap.core import concepts, edits
from gistmap.core.content import pair_id
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.engines.concepts import concept, graphs, id_of, link_of, named
from gistmap.engines.concepts.evidence import evidence_of
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.glossary import Labels

Statement = tuple[Node, Link | None]  # The other concept, which may be new, and the link to it.


def missing(analysis: Analysis, mindmap: MindMap, key: str) -> Iterator[Statement]:
    """The best first. For the title, they are the key terms that the map lacks."""
    evidence, nodes = evidence_of(analysis), named(analysis, mindmap)
    labels = Labels(analysis.glossary, (node.text for node in nodes.values()))
    settled = mindmap.deleted | {pair_id(link.start, link.end) for link in mindmap.links}
    own = next((term for term, node in nodes.items() if node.id == key), None)
    ties = evidence.propositions.get(own, {}) if own else {}
    pool = graphs.ranked(analysis, evidence, 4, graphs.Weights()) if key == mindmap.root else ties
    for term in sorted(pool, key=lambda t: -(t.score + 6 * (t in nodes) + (4 * ties[t].sureness if ties else 0))):
        if term in ties and not ties[term].within.isdisjoint(nodes):
            continue
        is_new = term not in nodes and id_of(term) not in mindmap.deleted and labels.is_free(term)
        other = nodes.get(term) or concept(analysis, evidence, term)
        if is_new:
            labels.take(term.key)
        if own is None and is_new:
            yield other, None
        elif own and (is_new or term in nodes) and pair_id(key, other.id) not in settled:
            edge = graphs.edge_between(own, term, evidence, ())
            link = link_of(analysis, edge, *((key, other.id) if edge.start is own else (other.id, key)))
            yield other, replace(link, typed=True)


def taken(mindmap: MindMap, key: str, statement: Statement) -> MindMap:
    other, link = statement
    if link:
        mindmap = replace(mindmap, links=(*mindmap.links, link))
    if other.id in mindmap.nodes:
        return mindmap
    return concepts.flattened(edits.attach(mindmap.changed(other), [other.id], key))


def grown(analysis: Analysis, mindmap: MindMap, key: str, count: int) -> MindMap:
    for statement in list(islice(missing(analysis, mindmap, key), count)):
        mindmap = taken(mindmap, key, statement)
    return mindmap
