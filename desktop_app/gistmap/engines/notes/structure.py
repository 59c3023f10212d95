"""From a stretch's scored topics to a tree: one node for one thing, whole sets, and a parent for each."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import mode

import numpy as np

from gistmap.engines.notes.features.candidates import Candidate, TopicMention
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.notes.features.scoring import Stretch
from gistmap.engines.notes.features.topic_features import first_of_list, mentions_by_line
from gistmap.engines.notes.note import Group, PlannedNote
from gistmap.engines.notes.outline import LARGEST_GROUP
from gistmap.language.english.cuts import YEAR

# These were tuned on reference maps of the training data, half of them held out from the model.
SAME_PLACES = 0.7  # Two phrases are one topic if this share of the shorter one's mentions overlaps the longer.
LISTED_SET = 0.2  # How likely the members of a sentence's list must be to form a set.
LISTED_TOPICS = 0.35  # A list of three or more is a set too if its members are this likely to be topics.
SCATTERED_SET = 0.22  # The same for topics that no sentence lists.
SEQUENCE = 0.6  # How likely a set must be to have an order, unless a sentence lists its members as stages.
CLEAR_PARENT = 0.15  # Below this chance, a topic hangs from a heading and not from another topic.
PARENT_CHANCE = 0.2  # A topic that is less likely than this is no parent.
CLOSE = 1000  # In characters, from "three causes" to the first of them.

_STAGES = re.compile(r"\b(?:stages|steps|(?:series|sequence) of phases)\b")
_COUNTS = "two three four five six seven eight nine ten".split()
_BETWEEN_MEMBERS = re.compile(r"(?: \([^()]*\))?(,|,? and|,? or) (?:the |an? )?")
_OTHER_NAME = re.compile(r"(?:, or|,? \(?(?:also|sometimes|often) (?:called|known as)) (?:the |an? )?“?")


def topic_notes(stretch: Stretch, known: Mapping[int, PlannedNote], done: Collection[int]) -> dict[int, PlannedNote]:
    """By the number of each topic that is kept.

    `known` has the topics that are notes already, such as headings. The lines in `done` are in the map as they stand.
    """
    kept = [n for n in _distinct(stretch, known) if n in known or _is_name(stretch.lines, stretch.topics[n], done)]
    notes = {number: known.get(number) or _note(stretch.lines, stretch.topics[number]) for number in kept}
    units, sequenced = _sets(stretch, notes, known), set[PlannedNote | None]()  # A parent has one sequence at most.
    for members in sorted(units, key=lambda members: -max(stretch.topics[m].chance for m in members)):
        own = [notes[member] for member in members]
        placed = next((note for note in own if note.parent), None)
        parent = placed.parent if placed else _parent(stretch, notes, known, members)
        for note in own:
            note.parent = parent
        if len(members) > 1:
            is_sequence = _is_sequence(stretch, members) and parent not in sequenced
            if placed and placed.group:  # The author's own order holds, and the other members follow it.
                is_sequence = placed.group.is_sequence or (is_sequence and set(own) == set(placed.group.members))
                own = placed.group.members + [note for note in own if note not in placed.group.members]
            sequenced |= {parent} if is_sequence else set()
            Group(own, is_sequence)
    return notes


def _is_name(lines: Sequence[ParsedLine], topic: Candidate, done: Collection[int]) -> bool:
    """A phrase with a finite verb, such as "define a class", a comparative or "Step 2" names nothing."""
    line, start, end, _ = topic.home
    is_adjective = lines[line].parse.tags[start:end] == ["JJR"]
    is_number = lines[line].parse.words[start] == "step" and lines[line].parse.tags[end - 1] == "CD"
    return (
        line not in done
        and not is_adjective
        and not is_number
        and {"VB", "VBZ", "VBD"}.isdisjoint(lines[line].parse.tags[start:end])
    )


def _is_sequence(stretch: Stretch, members: list[int]) -> bool:
    """A history need not tell events in the order in which they happened, so there the years must agree."""
    topics = [stretch.topics[member] for member in members]
    listing = frozenset.intersection(*(topic.lines for topic in topics))
    if len(members) > 2 and any(_STAGES.search(stretch.lines[line].passage.text) for line in listing):
        return True
    if stretch.ordered[np.ix_(members, members)].sum() <= SEQUENCE * len(members) * (len(members) - 1):
        return False
    parses = [stretch.lines[topic.home.line].parse for topic in topics]
    if not any("VBD" in parse.tags for parse in parses):
        return len(members) > 2 or all(topic.heading is None for topic in topics)
    years = [[word for word in parse.words if YEAR.fullmatch(word) and word.isdecimal()] for parse in parses]
    return all(len(own) == 1 for own in years) and all(a < b for a, b in pairwise(years))


def announced_count(text: str) -> int:
    """The number in "three causes" or "four-step process", or else 0."""
    first = re.split("[ -]", text.lower())[0]
    return _COUNTS.index(first) + 2 if first in _COUNTS and text[1:].islower() else 0


def adopt_counted(topics: Iterable[PlannedNote], items: Sequence[PlannedNote]) -> None:
    """A topic such as "three causes" takes the author's list of three that follows it closely under a heading."""
    groups = list(dict.fromkeys(item.group for item in items if item.group))
    for topic in (topic for topic in topics if announced_count(topic.text)):
        for members in (group.members for group in groups if len(group.members) == announced_count(topic.text)):
            is_free = members[0].parent is not None and members[0].parent.role in ("title", "heading")
            if is_free and 0 < members[0].start - topic.start < CLOSE and set(members).isdisjoint(topic.lineage):
                for member in members:
                    member.parent = topic
                break


def _note(lines: Sequence[ParsedLine], topic: Candidate) -> PlannedNote:
    line, home = lines[topic.home.line], topic.home
    start, end = (line.passage.start + at for at in (line.spans[home.start][0], line.spans[home.end - 1][1]))
    label = _label(lines, topic)
    priority = -1 if announced_count(label) else topic.chance  # "Three causes" joins a map only to hold the three.
    return PlannedNote(label, "topic", line.passage, start, end, topic.key, priority)


def _label(lines: Sequence[ParsedLine], topic: Candidate) -> str:
    """Its fullest name, spelt as at its home, with the capitals that it mostly has inside a sentence."""

    def wording(mention: TopicMention) -> str:
        text = lines[mention.line].wording(range(mention.start, mention.end))
        return text + "." * bool(re.search(r"[A-Z]\.[A-Z]$", text))

    named = [m for m in (topic.home, *topic.mentions) if " ".join(lines[m.line].stems[m.start : m.end]) == topic.key]
    first = wording(named[0] if named else topic.home)
    inside = [wording(mention) for mention in named if mention.start and wording(mention).lower() == first.lower()]
    return mode(inside) if inside else first


def _distinct(stretch: Stretch, known: Mapping[int, PlannedNote]) -> list[int]:
    """Of topics that are cuts of one phrase, or two names for one thing, the likeliest."""
    topics, overlaps, rivals = stretch.topics, defaultdict[tuple[int, int], int](int), defaultdict(set)
    for index, mentions in mentions_by_line(topics).items():
        line = stretch.lines[index]
        for a, one in mentions:
            for b, other in mentions:
                if a != b and one.start < other.end and other.start < one.end:
                    overlaps[a, b] += 1
                elif one.end <= other.start and _is_other_name(line, one, other):
                    rivals[a].add(b)
                    rivals[b].add(a)
    for (a, b), count in overlaps.items():
        if count >= SAME_PLACES * max(len(topics[a].mentions), len(topics[b].mentions)):
            rivals[a].add(b)
    kept = dict.fromkeys(known)
    for number in sorted(range(len(topics)), key=lambda number: -topics[number].chance):
        is_part = sum(
            overlaps.get((number, other), 0) for other in kept if len(topics[other].key) > len(topics[number].key)
        )
        if (
            not rivals[number] & kept.keys()
            and is_part < len(topics[number].mentions)
            and topics[number].heading is None
        ):
            kept[number] = None
    return list(kept)


def _is_other_name(line: ParsedLine, one: TopicMention, other: TopicMention) -> bool:
    between = line.passage.text[line.spans[one.end - 1][1] : line.spans[other.start][0]]
    is_listed = line.parse.roles[one.head] == "conj" or bool(line.parse.under(other.head, "conj"))
    return bool(_OTHER_NAME.fullmatch(between)) and not is_listed


def _sets(stretch: Stretch, notes: Mapping[int, PlannedNote], known: Mapping[int, PlannedNote]) -> list[list[int]]:
    """Each topic but the title once, alone or in a set. A sentence's lists come first, and are never broken up."""
    links = (stretch.fellows + stretch.fellows.T) / 2
    free = [
        number for number in notes if notes[number].role != "title" and (number not in known or notes[number].parent)
    ]
    free = list({notes[number]: number for number in reversed(free)}.values())

    def strength(members: list[int]) -> float:
        return float(links[np.ix_(members, members)].sum()) / (len(members) * (len(members) - 1))

    def can_join(members: list[int]) -> bool:
        return len(members) <= LARGEST_GROUP and len({notes[m].parent for m in members} - {None}) < 2

    counting = [number for number in free if number not in known and announced_count(notes[number].text)]
    free, units, taken = [number for number in free if number not in counting], [], set[int]()
    for members in sorted(_lists(stretch, free), key=lambda members: -strength(members) * len(members) ** 0.5):
        is_likely = (
            len(members) > 2 and np.median([stretch.topics[member].chance for member in members]) > LISTED_TOPICS
        )
        if (is_likely or strength(members) > LISTED_SET) and not taken & set(members) and can_join(members):
            units.append(members)
            taken.update(members)
    units += [[number] for number in free if number not in taken]
    shares = np.zeros((len(units), len(links)))
    for row, members in zip(shares, units, strict=True):
        row[members] = 1 / len(members)
    between = shares @ links @ shares.T - 9 * np.eye(len(units))
    closed = [len(members) > 2 for members in units]  # A list of three or more has all its members already.
    between[closed] = between[:, closed] = -9
    while units and between.max() > SCATTERED_SET:
        a, b = np.unravel_index(between.argmax(), between.shape)
        if not can_join(joined := units[a] + units[b]):
            between[a, b] = between[b, a] = -9
            continue
        between[a] = between[:, a] = (between[a] * len(units[a]) + between[b] * len(units[b])) / len(joined)
        between[b] = between[:, b] = between[a, a] = -9
        units[a], units[b] = sorted(joined, key=lambda number: notes[number].start), []
    return [members for members in units if members] + [[number] for number in counting]


def _lists(stretch: Stretch, numbers: Sequence[int]) -> Iterator[list[int]]:
    """Each "A, B and C" of which every member is a topic."""
    topics = [stretch.topics[number] for number in numbers]
    for index, mentions in mentions_by_line(topics).items():
        parse, lists = stretch.lines[index].parse, defaultdict(list)
        for run in _runs(stretch.lines[index], sorted(mentions, key=lambda pair: -topics[pair[0]].chance)):
            yield [numbers[number] for number in run]
        for word in range(len(parse.words)):
            lists[first_of_list(parse, word)].append(word)
        for heads in (heads for heads in lists.values() if len(heads) > 1):
            named = [[(topics[n].chance, numbers[n], m) for n, m in mentions if m.head == head] for head in heads]
            if all(named):
                best = [max(options) for options in named]
                is_apart = all(a[2].end <= b[2].start for a, b in pairwise(best))
                if is_apart and len(members := [number for _, number, _ in best]) == len(set(members)):
                    yield members


def _runs(line: ParsedLine, mentions: list[tuple[int, TopicMention]]) -> Iterator[list[int]]:
    """Three topics or more with only commas and a last "and" between them, which the parser often misreads."""
    apart: list[tuple[int, TopicMention]] = []
    for number, mention in mentions:
        if all(mention.end <= other.start or other.end <= mention.start for _, other in apart):
            apart.append((number, mention))
    apart.sort(key=lambda pair: pair[1].start)
    run = apart[:1]
    for (_, before), (number, mention) in pairwise(apart):
        between = _BETWEEN_MEMBERS.fullmatch(
            line.passage.text[line.spans[before.end - 1][1] : line.spans[mention.start][0]]
        )
        run = [*run, (number, mention)] if between else [(number, mention)]
        if between and between[1] != ",":
            is_whole = line.parse.words[run[0][1].start - 1] != ","  # Else a member that is no topic comes first.
            if is_whole and len(run) == len({number for number, _ in run}) > 2:
                yield [number for number, _ in run]
            run = run[-1:]


def _parent(
    stretch: Stretch, notes: Mapping[int, PlannedNote], known: Mapping[int, PlannedNote], members: list[int]
) -> PlannedNote:
    weights = [stretch.topics[member].chance + 0.05 for member in members]
    chances = np.average(stretch.parents[members], 0, weights)
    own = {notes[member] for member in members}

    def fits(number: int) -> bool:
        if own.intersection(notes[number].lineage) or notes[number].role == "fact":
            return False
        if count := announced_count(notes[number].text):  # "Three causes" has just those three, or is left out.
            are_listed = all(stretch.topics[number].lines & stretch.topics[member].lines for member in members)
            return number in known or (count == len(members) and are_listed)
        return number in known or (chances[number] > CLEAR_PARENT and stretch.topics[number].chance > PARENT_CHANCE)

    return notes[max(filter(fits, notes), key=lambda number: chances[number])]
