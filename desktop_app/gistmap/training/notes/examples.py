"""What each head learns from: the rows of a text, labelled by its reference map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch

from gistmap.engines.notes.features.candidates import Candidate
from gistmap.engines.notes.features.fact_features import ScoredCut
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.notes.features.topic_features import rows_of
from gistmap.engines.study.glossary import Glossary
from gistmap.inference.notes import Rows
from gistmap.language.english.omissions import MARKS
from gistmap.training.notes.heads import HeadExample
from gistmap.training.notes.references import FACT, SEQUENCE, Reference

ELSEWHERE = 0.6  # What a fact is worth under another topic than the reference map's, as a share.
NEAR = 0.6  # The overlap at which a cut counts as the reference map's fact.


@dataclass(eq=False)
class MappedText:
    reference: Reference
    lines: list[ParsedLine]
    states: np.ndarray
    glossary: Glossary
    topics: list[Candidate] = field(default_factory=list)
    nodes: dict[Candidate, int] = field(default_factory=dict)  # The reference map's node for each topic that it has.

    def example(self, rows: Rows, **labels: Sequence[float] | np.ndarray) -> HeadExample:
        tensors = {name: torch.tensor(np.asarray(values)) for name, values in labels.items()}
        return HeadExample(
            self.states, Rows(rows.values.astype(np.float16), rows.words), tensors, self.reference.held_out
        )

    def above(self, node: int | None) -> Iterator[int]:
        while node is not None and (node := self.reference.nodes[node].parent) is not None:
            yield node


def match_topics(text: MappedText) -> None:
    """A node is the topic with the same words or, failing that, the likeliest with all but one of them."""
    by_heading = {topic.heading: topic for topic in text.topics}
    by_key = {topic.key: topic for topic in reversed(text.topics)}
    by_place = {mention[:3]: topic for topic in text.topics for mention in topic.mentions}
    for spare in (0, 1):
        for number, node in enumerate(text.reference.nodes):
            if node.mark == FACT or number in text.nodes.values():
                continue
            if node.is_heading:
                found = [by_heading.get(node.line)]
            elif not spare:
                found = [by_key.get(text.glossary.key(node.text)), *map(by_place.get, node.mentions)]
            else:
                shorter = ((line, a + cut, b - 1 + cut) for line, a, b in node.mentions for cut in (1, 0))
                found = [by_place.get(place) for place in shorter]
            if topic := next((topic for topic in found if topic and topic not in text.nodes), None):
                text.nodes[topic] = number


def topic_example(text: MappedText, rows: Rows) -> HeadExample:
    homes = {topic: text.reference.nodes[number] for topic, number in text.nodes.items()}
    mentions = [(number, topic, mention) for number, topic in enumerate(text.topics) for mention in rows_of(topic)]
    return text.example(
        rows,
        topic=[number for number, _, _ in mentions],
        in_map=[topic in text.nodes for topic in text.topics],
        home=[t in homes and t.heading is None and homes[t].line == mention.line for _, t, mention in mentions],
    )


def pair_example(text: MappedText, rows: Rows) -> HeadExample:
    """Only topics of the reference map have a known parent and set."""
    numbers, nodes = [text.nodes.get(topic) for topic in text.topics], text.reference.nodes
    sets = [(nodes[n].parent, nodes[n].mark) if n and nodes[n].mark else None for n in numbers]
    pairs = [(a, b) for a, node in enumerate(numbers) if node for b in range(len(numbers)) if a != b]
    parents = [next((above for above in text.above(node) if above in numbers), -1) for node in numbers]
    kept = [a * len(numbers) + b for a, b in pairs]
    return text.example(
        Rows(rows.values[kept], rows.words[kept]),
        child=[a for a, _ in pairs],
        parent=[parents[a] == numbers[b] for a, b in pairs],
        fellow=[sets[a] is not None and sets[a] == sets[b] for a, b in pairs],
        ordered=[nodes[numbers[a] or 0].mark == SEQUENCE for a, _ in pairs],
    )


def owner_example(text: MappedText, pairs: np.ndarray, rows: Rows) -> HeadExample:
    """Only sentences that gave a fact have a known owner."""
    numbers, right = [text.nodes.get(topic) for topic in text.topics], set()
    for number, node in enumerate(text.reference.nodes):
        if node.mark == FACT and node.line:
            offered = {numbers[topic] for topic in pairs[pairs[:, 0] == node.line, 1]}
            right.add((node.line, next((above for above in text.above(number) if above in offered), -1)))
    kept = np.isin(pairs[:, 0], [line for line, _ in right])
    return text.example(
        Rows(rows.values[kept], rows.words[kept]),
        line=pairs[kept, 0],
        owner=[(line, numbers[topic]) in right for line, topic in pairs[kept].tolist()],
    )


def fact_example(
    text: MappedText, facts: Sequence[ScoredCut], rows: Rows, judged: Mapping[tuple[str, str], bool]
) -> HeadExample:
    """`judged` says, by a text's id and a fact's words, whether the fact is true and reads well."""
    wanted = [
        (node, {text.lines[node.line].stems[word] for word in node.kept})
        for node in text.reference.nodes
        if node.mark == FACT and node.line and node.line < len(text.lines)
    ]
    worths, sound = [], []
    for fact in facts:
        line, owner = text.lines[fact.line], text.nodes.get(text.topics[fact.owner], -1)
        stems = {line.stems[word] for word in fact.cut.words} - MARKS
        overlaps = (
            2 * len(stems & theirs) / (len(stems) + len(theirs)) * (1 if node.parent == owner else ELSEWHERE)
            for node, theirs in wanted
            if node.parent == owner or node.line == fact.line
        )
        worths.append(max(overlaps, default=0))
        sound.append(float(judged.get((text.reference.id, line.wording(fact.cut.words)), -1)))
    lines, worth = np.array([fact.line for fact in facts]), np.array(worths, np.float32)
    best = [own >= max(NEAR, worth[lines == line].max()) for line, own in zip(lines, worths, strict=True)]
    return text.example(rows, worth=worth**2, line=lines, best=best, sound=sound)
