"""A document's headings as a tree, cut down to what a map has room for."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from gistmap.core.citations import passage_name
from gistmap.core.document import Document, Heading, Paragraph
from gistmap.core.mindmap import CENTRE, MindMap
from gistmap.engines import headings

NUMBERING = re.compile(
    r"^(?:(?i:chapter|section|part|unit|lesson|definition) [\w.]{1,5}[.:]|(?i:chapter) \d+"
    r"|(?:[A-Z]\.)?\d{1,2}(?:\.\d+)*[.:]?) "
)


@dataclass(eq=False)
class Section:
    heading: Heading | None  # None for the document as a whole.
    parent: "Section | None"
    depth: int = 0
    paragraphs: list[Paragraph] = field(default_factory=list)  # Its own, without those of its subsections.
    size: int = 0  # In characters, with its subsections.
    end: int = 0  # In `Document.text`, after its last subsection.

    @property
    def id(self) -> str:
        return passage_name(self.heading) if self.heading else CENTRE


def sections_of(document: Document) -> list[Section]:
    """In reading order, the whole document first."""
    sections = [Section(None, None)]
    current = sections[0]
    repeated = _labels(document)
    for block in document.blocks:
        if isinstance(block, Paragraph):
            current.paragraphs.append(block)
            current.size += block.end - block.start
            current.end = block.end
            continue
        parent = sections[-1]
        while parent.parent and parent.heading and parent.heading.level >= block.level:
            parent = parent.parent
        if block.level >= repeated.get(NUMBERING.sub("", block.text), block.level + 1):
            current = parent if parent.parent else sections[-1]
        elif (last := sections[-1]).parent is parent and last.heading and last.heading.text == block.text:
            current = last
        else:
            current = Section(block, parent, parent.depth + 1, end=block.end)
            sections.append(current)
    for section in reversed(sections):
        if section.parent:
            section.parent.size += section.size
            section.parent.end = max(section.parent.end, section.end)
    return sections


def _labels(document: Document) -> dict[str, int]:
    """Headings such as "Solution" that come back between others, with their level. They name no topic."""
    titles = ((NUMBERING.sub("", b.text), b.level) for b in document.blocks if isinstance(b, Heading))
    turns = Counter(heading for heading, _ in groupby(titles))
    return {text: level for (text, level), count in sorted(turns.items(), reverse=True) if count >= 3}


def upper_sections(sections: Sequence[Section], room: int) -> list[Section]:
    """The whole levels that fit in `room` headings, or the largest of the top level. The rest give up their text."""
    depth = max(section.depth for section in sections)
    while depth > 1 and sum(0 < section.depth <= depth for section in sections) > room:
        depth -= 1
    shown = set(heapq.nlargest(room, (s for s in sections if 0 < s.depth <= depth), key=lambda s: s.size))
    homes: dict[Section | None, Section] = {}
    for section in sections:
        if section.parent is None or section in shown:
            homes[section] = Section(section.heading, homes.get(section.parent), section.depth, size=section.size)
        else:
            homes[section] = homes[section.parent]
        homes[section].paragraphs += section.paragraphs
    return list(dict.fromkeys(homes.values()))


def share_out(total: int, sizes: Sequence[int]) -> list[int]:
    """Split `total` nodes among passages of these sizes: more to the long, but one to each before many to any."""
    shares = [0] * len(sizes)
    queue = [(-(size**0.5) / 0.5, i) for i, size in enumerate(sizes) if size]
    heapq.heapify(queue)
    while queue and total > 0:
        _, i = heapq.heappop(queue)
        shares[i] += 1
        total -= 1
        if shares[i] < sizes[i]:
            heapq.heappush(queue, (-(sizes[i] ** 0.5) / (shares[i] + 0.5), i))
    return shares


def homes_of(sections: Sequence[Section]) -> dict[int, str]:
    """By where it starts, the id of each sentence's section."""
    return {s.start: section.id for section in sections for p in section.paragraphs for s in p.sentences}


def coverage(mindmap: MindMap) -> tuple[int, int]:
    """How many sections have a node, of those that have text on a topic."""
    homes = {document.id: _topics_in(document) for document in mindmap.documents}
    cited = (c for node in mindmap.nodes.values() for c in node.citations if c.span and c.document in homes)
    covered = {(c.document, section) for c in cited if (section := homes[c.document].get(c.start))}
    return len(covered), sum(len(set(sections.values())) for sections in homes.values())


@lru_cache(maxsize=64)
def _topics_in(document: Document) -> dict[int, str]:
    """By where it starts, the section of each sentence and heading."""
    topics: dict[Section | None, Heading | None] = {None: None}
    for section in sections_of(document):
        title = section.heading.text if section.heading else ""
        is_off_topic = headings.NO_SUBJECT.fullmatch(title) or headings.RETELLING.fullmatch(title)
        if section.parent in topics and not is_off_topic:
            topics[section] = section.heading
    told = {section: heading for section, heading in topics.items() if section and heading and section.paragraphs}
    return homes_of(list(told)) | {heading.start: section.id for section, heading in told.items()}
