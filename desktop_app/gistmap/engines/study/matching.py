"""Finding the passages of a map that was not drafted from this document."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gistmap.core.citations import Citation, cite
from gistmap.core.document import Document, Heading
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.engines.interface import Options
from gistmap.engines.sections import NUMBERING
from gistmap.engines.study.analysis import Analysis, analyse
from gistmap.engines.study.models import Models
from gistmap.language.tfidf import content_keys

ENOUGH = 0.6  # The share of a node's words, weighted by their rarity, that its sentence must have.


def matched(document: Document, options: Options, progress: Progress, mindmap: MindMap) -> MindMap:
    find = _finder(analyse(document, Models.of(options), progress))
    found = ((node, find(node.text)) for node in mindmap.nodes.values() if node.id != mindmap.root)
    return mindmap.changed(*(replace(node, citations=(replace(c, is_guess=True),)) for node, c in found if c))


def _finder(analysis: Analysis) -> Callable[[str], Citation | None]:
    document, glossary = analysis.document, analysis.glossary
    headings = {glossary.key(NUMBERING.sub("", b.text)): b for b in reversed(document.blocks) if isinstance(b, Heading)}
    holders: dict[str, set[int]] = defaultdict(set)
    for index, sentence in enumerate(analysis.sentences):
        for word in content_keys(sentence.text, document.language):
            holders[word].add(index)

    def find(text: str) -> Citation | None:
        key = glossary.key(NUMBERING.sub("", text))
        if key and key in headings:
            return cite(headings[key], text)
        if term := glossary.terms.get(key):
            return cite(analysis.sentences[term.homes[0]], text)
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
        return cite(analysis.sentences[best], text) if best is not None and shares[best] >= ENOUGH else None

    return find
