"""A stretch as the notes model scores it: first its topics, then how they relate, then their facts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gistmap.engines.notes.features.candidates import Candidate, candidate_topics
from gistmap.engines.notes.features.fact_features import ScoredCut, candidate_facts, fact_rows, owner_rows
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.notes.features.topic_features import first_of_list, mention_rows, pair_rows, rows_of
from gistmap.engines.study.glossary import Glossary
from gistmap.inference.notes import Heads, word_labels
from gistmap.inference.odds import chances_of

FEWEST_TOPICS, MOST_TOPICS = 40, 100  # That go on to be paired, which takes time by the square of their number.
LISTED_BESIDE = 0.2  # The other members of a list go on too, if one has this chance.


@dataclass(eq=False)
class Stretch:
    lines: Sequence[ParsedLine]
    topics: list[Candidate]  # The title first.
    parents: np.ndarray = field(init=False)  # The chance that the topic of a row hangs from that of a column.
    fellows: np.ndarray = field(init=False)  # That, given the first, the second is in a set with it.
    ordered: np.ndarray = field(init=False)  # That such a set is a sequence.
    facts: list[ScoredCut] = field(default_factory=list)


def scored(lines: Sequence[ParsedLine], states: np.ndarray, glossary: Glossary, heads: Heads) -> Stretch:
    topics = candidate_topics(lines, word_labels(states), glossary)
    scores = heads("topics", states, mention_rows(lines, states, topics, glossary))
    stretch = Stretch(lines, likeliest_topics(lines, topics, scores))
    relate(stretch, heads("pairs", states, pair_rows(lines, states, stretch.topics)))
    pairs, rows = owner_rows(lines, states, stretch.topics)
    stretch.facts = candidate_facts(lines, stretch.topics, owners_of(pairs, heads("owners", states, rows)))
    if stretch.facts:
        weigh(stretch.facts, heads("facts", states, fact_rows(lines, states, stretch.topics, stretch.facts)))
    return stretch


def likeliest_topics(lines: Sequence[ParsedLine], topics: Sequence[Candidate], scores: np.ndarray) -> list[Candidate]:
    """With the chance and the home of each filled in, from the scores of their mentions."""
    done = 0
    for topic in topics:
        mentions = rows_of(topic)
        own = scores[done : (done := done + len(mentions))]
        topic.chance = float(chances_of(np.logaddexp.reduce(own[:, 0])))
        if topic.mentions:
            topic.home = topic.mentions[own[-len(topic.mentions) :, 1].argmax()]
    terms = sorted((topic for topic in topics if topic.heading is None), key=lambda topic: -topic.chance)
    chosen = set(terms[: min(MOST_TOPICS, FEWEST_TOPICS + len(lines) // 4)])

    def lists(topic: Candidate) -> set[tuple[int, int]]:
        return {(m.line, first_of_list(lines[m.line].parse, m.head)) for m in topic.mentions}

    wanted = {place for topic in topics if topic.chance > LISTED_BESIDE for place in lists(topic)}
    taken = set()
    for topic in terms:
        for line, _, _, head in topic.mentions:
            parse = lines[line].parse
            is_listed = parse.roles[head] == "conj" or parse.under(head, "conj")
            if is_listed and (line, head) not in taken and (line, first_of_list(parse, head)) in wanted:
                taken.add((line, head))
                chosen |= {topic} if len(chosen) < 1.5 * MOST_TOPICS else set()
    return [topic for topic in topics if topic.heading is not None or topic in chosen]


def relate(stretch: Stretch, scores: np.ndarray) -> None:
    count = len(stretch.topics)
    parents, fellows, ordered = scores.reshape(count, count, 3).transpose(2, 0, 1) - 99 * np.eye(count)
    stretch.parents = np.exp(parents - np.logaddexp.reduce(parents, 1, keepdims=True))
    stretch.fellows, stretch.ordered = chances_of(fellows), chances_of(ordered)


def owners_of(pairs: np.ndarray, scores: np.ndarray) -> dict[int, dict[int, float]]:
    odds = np.exp(scores[:, 0].astype(float))
    totals, owners = np.bincount(pairs[:, 0], odds), defaultdict[int, dict[int, float]](dict)
    for (line, topic), chance in zip(pairs.tolist(), (odds / totals[pairs[:, 0]]).tolist(), strict=True):
        owners[line][topic] = chance
    return owners


def weigh(facts: Sequence[ScoredCut], scores: np.ndarray) -> None:
    for fact, (worth, soundness) in zip(facts, chances_of(scores).tolist(), strict=True):
        fact.worth, fact.soundness = worth, soundness
