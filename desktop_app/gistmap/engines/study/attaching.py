"""Finding the passages of a map that was not drafted from this document."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gistmap.core import sheets
from gistmap.core.document import Heading
from gistmap.core.mindmap import MindMap, Source
from gistmap.engines.draft import source_of
from gistmap.engines.sections import NUMBERING
from gistmap.engines.study.analysis import Analysis
from gistmap.language.tfidf import content_keys

ENOUGH = 0.6  # The share of a node's words, weighted by their rarity, that its sentence must have.


def attached(analysis: Analysis, mindmap: MindMap) -> MindMap:
    """Every node stays as it is, and is the person's own from now on. Another document's passages become notes."""
    find, whole = _finder(analysis), []
    for sheet in sheets.sheets_of(mindmap):
        nodes = {}
        for key, node in sheet.nodes.items():
            source = Source(0, 0, None, node.text, node.text) if key == sheet.root else find(node.text)
            source = source and replace(source, matched=True)
            nodes[key] = replace(node, note=node.exported_note, source=source, typed=True, pinned=True)
        links = tuple(replace(link, source=None, typed=True) for link in sheet.shown_links)
        whole.append(replace(sheet, nodes=nodes, links=links, deleted=frozenset(), subject=sheet.root))
    return replace(sheets.bound(whole, mindmap.place), notices=analysis.document.notices)


def _finder(analysis: Analysis) -> Callable[[str], Source | None]:
    document, glossary = analysis.document, analysis.glossary
    headings = {glossary.key(NUMBERING.sub("", b.text)): b for b in reversed(document.blocks) if isinstance(b, Heading)}
    holders: dict[str, set[int]] = defaultdict(set)
    for index, sentence in enumerate(analysis.sentences):
        for word in content_keys(sentence.text, document.language):
            holders[word].add(index)

    def find(text: str) -> Source | None:
        key = glossary.key(NUMBERING.sub("", text))
        if key and key in headings:
            return source_of(headings[key], text)
        if term := glossary.terms.get(key):
            return source_of(analysis.sentences[term.homes[0]], text)
        words = sorted(set(content_keys(text, document.language)))
        if len(words) < 2:  # One word that is no term, such as "step", could be about anything.
            return None
        weights = {word: math.log(1 + len(analysis.sentences) / (1 + len(holders.get(word, ())))) for word in words}
        shares: dict[int, float] = defaultdict(float)
        total = sum(weights.values())
        for word in words:
            for index in holders.get(word, ()):
                shares[index] += weights[word] / total
        best = max(shares, key=lambda index: (round(shares[index], 3), analysis.salience[index], -index), default=None)
        return source_of(analysis.sentences[best], text) if best is not None and shares[best] >= ENOUGH else None

    return find
