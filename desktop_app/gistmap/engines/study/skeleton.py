"""The upper levels of a map: the author's sections, or the topics found in their place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from gistmap.core.document import Heading
from gistmap.engines import headings
from gistmap.engines.sections import Section, sections_of
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.topics import topics_of

FEWEST_BRANCHES, MOST_BRANCHES = 3, 8
SHORTEST_TOPIC = 3  # In sentences, on average.
LONGEST_TOPIC = 90


@dataclass(eq=False)
class Part:
    """A run of sentences. With no heading it is a topic, whose best term or sentence heads it."""

    heading: Heading | None
    start: int
    end: int
    children: list["Part"] = field(default_factory=list)
    left_out: bool = False
    belonging: np.ndarray | None = None  # How surely each sentence of a topic is in it.

    def walk(self, parent: "Part | None" = None) -> Iterator[tuple["Part", "Part | None"]]:
        yield self, parent
        for child in self.children:
            yield from child.walk(self)


_SKELETONS: WeakKeyDictionary[Analysis, Part] = WeakKeyDictionary()


def skeleton(analysis: Analysis) -> Part:
    if analysis not in _SKELETONS:
        _SKELETONS[analysis] = _built(analysis)
    return _SKELETONS[analysis]


def _built(analysis: Analysis) -> Part:
    parts: dict[Section, Part] = {}
    for section in sections_of(analysis.document):
        start = analysis.index(section.heading.start) if section.heading else 0
        part = parts[section] = Part(section.heading, start, analysis.index(section.end))
        if section.parent and section.heading:
            parts[section.parent].children.append(part)
            part.left_out = parts[section.parent].left_out or bool(
                _is_minor(part, len(analysis.sentences)) and headings.NO_SUBJECT.fullmatch(section.heading.text)
            )
    whole = next(iter(parts.values()))
    for part in parts.values():  # Beside enough sections that name topics, one that only retells them is left out.
        if sum(not child.left_out for child in part.children) > FEWEST_BRANCHES + 1:
            for child in part.children:
                is_small = 6 * (child.end - child.start) < whole.end and not child.children
                child.left_out |= bool(is_small and child.heading and headings.RETELLING.fullmatch(child.heading.text))
    while len(shown := [part for part in whole.children if not part.left_out]) == 1 and shown[0].children:
        whole.children = [*(part for part in whole.children if part.left_out), *shown[0].children]
    is_mostly_headed = 2 * sum(part.end - part.start for part in shown) > whole.end
    fewest = 0 if is_mostly_headed else max(2, FEWEST_BRANCHES - len(shown))
    _add_topics(analysis, whole, fewest, MOST_BRANCHES - len(shown))
    for part in list(parts.values())[1:]:
        _add_topics(analysis, part, 0, MOST_BRANCHES - 1 - len(part.children))
    return whole


def _is_minor(part: Part, total: int) -> bool:
    """Whether the map can do without it. A sheet of nothing but exercises is about those."""
    size = part.end - part.start
    return size == 0 or (size < total if total < 10 else 3 * size < total)


def _add_topics(analysis: Analysis, part: Part, fewest: int, most: int) -> None:
    """To the text that comes before its first subsection, if it needs branches or is long."""
    end = min((child.start for child in part.children), default=part.end)
    size = end - part.start
    if size > LONGEST_TOPIC:
        fewest = max(2, fewest)
    most = min(most, size // SHORTEST_TOPIC)
    if fewest and most > 1 and not part.left_out:
        found = topics_of(analysis, part.start, end, min(fewest, most), most)
        part.children[:0] = [Part(None, topic.start, topic.end, belonging=topic.belonging) for topic in found]
