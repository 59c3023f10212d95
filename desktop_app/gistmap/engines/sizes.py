"""How many nodes a map has where the person does not say."""

import math

from gistmap.core.document import Document
from gistmap.engines.prose import is_notes
from gistmap.engines.sections import sections_of

FEWEST_NODES, MOST_NODES = 12, 60  # A default map fills one screen and no more.
MOST_NOTE_NODES = 80  # A fact takes less room than a topic.
MOST_CONCEPTS = 200
MOST_NOTES = 300  # An outline is shown whole, as its author chose every line.


def fitting_size(document: Document) -> int:
    """About 12 nodes for a page and 40 for a chapter, and room for something under each main heading."""
    sections = sections_of(document)
    if is_notes(document):
        return min(MOST_NOTES, len(sections) + len(document.sentences))
    headings = sum(section.depth == 1 for section in sections)
    return min(MOST_NODES, max(FEWEST_NODES, round(math.sqrt(sections[0].size) / 4.5), 1 + headings * 4))


def fitting_concepts(document: Document) -> int:
    """About 16 for a page and 22 for a chapter. Each link takes room too."""
    return min(22, max(8, round(2.2 * sections_of(document)[0].size ** 0.25)))


def fitting_notes(document: Document) -> int:
    """The most that a notes map has unasked: about 35 nodes for a page and 80 for a chapter, or three a heading."""
    sections = sections_of(document)
    return min(MOST_NOTE_NODES, max(round(math.sqrt(sections[0].size) / 1.5), 3 * len(sections)))
