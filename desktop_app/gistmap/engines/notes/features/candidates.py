"""The phrases of a stretch that could be topics, gathered by what they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gistmap.core.document import Heading
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.sections import NUMBERING
from gistmap.engines.study.glossary import Glossary
from gistmap.inference.notes import WordLabels
from gistmap.inference.odds import chances_of
from gistmap.language import noun_phrases
from gistmap.language.english.names import full_names

LONGEST_TOPIC = 6  # In words.
FAINT = 0.04  # A phrase that the encoder thinks less likely than this to be a topic is not scored.
FAINT_TERM = -3.5  # The same for the term ranker, in log odds.


class TopicMention(NamedTuple):
    line: int
    start: int  # By word.
    end: int
    head: int


@dataclass(eq=False)
class Candidate:
    key: str
    mentions: list[TopicMention] = field(default_factory=list)
    heading: int | None = None  # Its line, if the title or a heading names it.
    chance: float = 0.0  # That a student's map would have it.
    home: TopicMention = TopicMention(0, 0, 0, 0)  # noqa: RUF009  # Where the text brings it in.

    @cached_property
    def lines(self) -> frozenset[int]:
        return frozenset(mention.line for mention in self.mentions)

    @property
    def place(self) -> int:
        return self.home.line if self.heading is None else self.heading


def heading_key(glossary: Glossary, text: str) -> str:
    return glossary.key(NUMBERING.sub("", text))


def candidate_topics(lines: Sequence[ParsedLine], labels: WordLabels, glossary: Glossary) -> list[Candidate]:
    """The title first, then the headings, then the rest. Of headings that are alike, the first has the mentions."""
    headings = [
        Candidate(heading_key(glossary, line.passage.text), heading=i, home=TopicMention(i, 0, len(line.spans), 0))
        for i, line in enumerate(lines)
        if isinstance(line.passage, Heading)
    ]
    topics = {topic.key: topic for topic in reversed(headings)}
    chances = chances_of(labels["topic"])
    found, likeliest = defaultdict(list), defaultdict[str, float](float)
    for index, line in enumerate(lines):
        for start, end in () if line.is_heading else _phrases(line, labels):
            key = " ".join(stem for stem in line.stems[start:end] if stem[:1].isalnum())
            head = line.parse.head_of((start, end))
            found[key].append(TopicMention(index, start, end, end - 1 if head is None else head))
            likeliest[key] = max(likeliest[key], chances[line.first + start : line.first + end].mean())
    long_forms = _long_forms(lines, found, likeliest)
    for key, mentions in found.items():
        term = glossary.terms.get(name := glossary.in_full(long_forms.get(key, key)))
        is_listed = any(lines[m.line].parse.roles[m.head] == "conj" for m in mentions)
        if name in topics or likeliest[key] > FAINT / (1 + 3 * is_listed) or (term and term.score > FAINT_TERM):
            topics.setdefault(name, Candidate(name)).mentions += mentions
    for topic in topics.values():  # "Wilson" is no second mention within "Woodrow Wilson".
        topic.mentions = sorted({m[:1] + m[2:]: m for m in sorted(topic.mentions, reverse=True)}.values())
    return headings + [topic for topic in topics.values() if topic.heading is None]


def _phrases(line: ParsedLine, labels: WordLabels) -> Iterator[tuple[int, int]]:
    """Those that the tagger takes for noun phrases, and any other whole phrase that the encoder picks out."""
    parse, words = line.parse, slice(line.first, line.first + len(line.spans))
    spans = set(noun_phrases.spans(parse.tokens, noun_phrases.letters_of(parse.tokens, parse.tags)))
    starts, ends, inside = (labels[name][words] for name in ("topic_start", "topic_end", "topic"))
    for start in np.flatnonzero(starts > -1.5).tolist():
        for end in range(start + 1, min(start + LONGEST_TOPIC, len(starts)) + 1):
            if inside[end - 1] < -2 or not re.match(r"\w", parse.tokens[end - 1]):
                break
            is_named = parse.is_noun(end - 1) or (parse.tags[end - 1] in ("CD", "JJ", "VBG") and end > start + 1)
            is_open = parse.tags[start] in ("DT", "IN", "CC", "TO", "PRP", "PRP$", "WH")
            if ends[end - 1] > -1.5 and is_named and not is_open and parse.head_of((start, end)) is not None:
                spans.add((start, end))
    return iter(sorted(spans))


def _long_forms(
    lines: Sequence[ParsedLine], found: dict[str, list[TopicMention]], likeliest: dict[str, float]
) -> dict[str, str]:
    """By its key, the full name that a surname or a row of initials stands for."""
    names, uses = {}, Counter[str]()
    for key, mentions in found.items():
        for mention in mentions:
            parse = lines[mention.line].parse
            outside = [w for w in parse.under(mention.head, "compound", "amod") if w < mention.start]
            is_cut = parse.roles[mention.head] == "compound" and not parse.tokens[mention.head].isupper()
            if parse.tags[mention.head] == "NNP" and not is_cut:
                names[key] = parse.tokens[mention.start : mention.end]
                uses[key] += not outside and not parse.under(mention.head, "det")
    return full_names(names, {key for key in names if uses[key]}, likeliest)
