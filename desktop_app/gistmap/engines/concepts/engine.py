"""The `study` and `doc2graph` engines for concept maps."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gistmap.core import concepts, edits
from gistmap.core.content import pair_id
from gistmap.core.document import Document
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.progress import Progress
from gistmap.engines.concepts import graphs
from gistmap.engines.concepts.drafts import concept, id_of, link_of, named, proposed
from gistmap.engines.concepts.evidence import evidence_of
from gistmap.engines.interface import Engine, Options, Suggestion
from gistmap.engines.study.analysis import Analysis, analyse
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.models import Models

MOST_SUGGESTED = 8
Statement = tuple[Node, Link | None]  # The other concept, which may be new, and the link to it.


def missing(analysis: Analysis, mindmap: MindMap, key: str, *, by_doc2graph: bool) -> Iterator[Statement]:
    """What the document says of a concept and the map does not, best first. For the title, the missing key terms."""
    evidence, nodes = evidence_of(analysis), named(analysis, mindmap)
    labels = Labels(analysis.glossary, (node.text for node in nodes.values()))
    settled = mindmap.deleted | {pair_id(link.start, link.end) for link in mindmap.links}
    own = next((term for term, node in nodes.items() if node.id == key), None)
    ties = evidence.propositions.get(own, {}) if own else {}
    pool = graphs.ranked(analysis, evidence, 4) if key == mindmap.root else ties
    worth = {
        t: evidence.pointed[t] if by_doc2graph else t.score for t in pool if not by_doc2graph or evidence.pointed[t]
    }
    for term in sorted(worth, key=lambda t: -(worth[t] + 6 * (t in nodes) + (4 * ties[t].sureness if ties else 0))):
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


def _engine(by_doc2graph: bool) -> Engine:
    def resize(document: Document, options: Options, progress: Progress, current: MindMap | None = None) -> MindMap:
        analysis = analyse(document, Models.of(options), progress)
        return proposed(analysis, current, options.nodes, progress, by_doc2graph=by_doc2graph)

    def expand(document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str) -> MindMap:
        found = missing(analyse(document, Models.of(options), progress), mindmap, key, by_doc2graph=by_doc2graph)
        for statement in list(islice(found, options.nodes)):
            mindmap = taken(mindmap, key, statement)
        return mindmap

    def suggest(
        document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
    ) -> Iterator[Suggestion]:
        found = missing(analyse(document, Models.of(options), progress), mindmap, key, by_doc2graph=by_doc2graph)
        for other, link in sorted(islice(found, MOST_SUGGESTED), key=lambda pair: pair[0].id not in mindmap.nodes):
            result, cited = taken(mindmap, key, (other, link)), (link or other).citation
            text = f"{result.nodes[link.start].text} {link.label} {result.nodes[link.end].text}" if link else other.text
            group, sign = ("Missing links", "→") if other.id in mindmap.nodes else ("Missing concepts", "+")
            yield Suggestion(group, sign, text, cited.text if cited else "", result)

    return Engine(resize, resize=resize, expand=expand, suggest=suggest)


ENGINE, DOC2GRAPH = _engine(by_doc2graph=False), _engine(by_doc2graph=True)
