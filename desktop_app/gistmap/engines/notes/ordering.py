"""The one order in which notes join a map, so that a smaller map is part of every larger one."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gistmap.core.progress import report_again
from gistmap.engines.notes.note import PlannedNote

# These were tuned on reference maps of the training data, half of them held out from the model.
MAIN = 1.5  # What a main heading gains.
NOISE = 0.05  # Below this priority, a note is in no map.
FIRST_FACT = 0.15  # A topic's best fact joins straight after it, if it has this priority.
NEXT_FACT = 0.85  # The share of its priority that a fact keeps for each fact that its topic has already.
OWED = 3.0  # So does the best note under a heading, as far as this many times its priority allows.
TOLD = 0.3  # How much of its best fact's priority a topic gains.
BARE = 0.7  # The share of its priority that a topic keeps if nothing hangs from it.
BARE_WORD = 0.5  # The same for a single common word that is in no set.
IN_SET = 1.4  # A set has this many times the mean priority of its members.
CROWDED = 0.9  # The share that a note keeps for each child past the eighth that its parent has.
MOST_CHILDREN = 8


class Step(NamedTuple):
    notes: tuple[PlannedNote, ...]  # One note, or a whole set.
    priority: float


def steps_of(title: PlannedNote, notes: Sequence[PlannedNote]) -> list[Step]:
    filled = _filled(notes)
    children = defaultdict[PlannedNote | None, list[PlannedNote]](list)
    for note in notes:
        children[note.parent].append(note)
    first_facts = {parent: fact for parent, own in children.items() if (fact := _first_fact(own))}
    joined, facts, sizes = {title}, Counter[PlannedNote | None](), Counter[PlannedNote | None]()
    turns, queue, steps = count(), list[tuple[float, int, PlannedNote]](), list[Step]()
    owed: dict[PlannedNote, float] = {}  # The priority of a note that a bare heading or topic waits for.

    def worth(note: PlannedNote) -> float:
        if note.role == "heading":
            return note.priority
        fact = first_facts.get(note)
        if fact:
            return note.priority + TOLD * fact.priority
        is_word = note.text.islower() and " " not in note.text and not note.group
        return note.priority * (1 if children[note] else BARE_WORD if is_word else BARE)

    def priority(note: PlannedNote) -> float:
        if note.group:
            own = sum(map(worth, note.fellows)) / len(note.fellows) * IN_SET
        else:
            own = note.priority * NEXT_FACT ** facts[note.parent] if note.role == "fact" else worth(note)
        if note.role != "heading":
            own *= CROWDED ** max(0, sizes[note.parent] + len(note.fellows) - MOST_CHILDREN)
        return max(own, owed.get(note, 0))

    def offer(note: PlannedNote) -> None:
        heapq.heappush(queue, (-priority(note), next(turns), note))

    def welcome(note: PlannedNote, urgency: float) -> None:
        """Offers its facts. The first of them, or else the best note under a heading, need not wait."""
        wanted = first_facts.get(note)
        if not wanted and note.role == "heading":
            wanted = max(children[note], key=priority, default=None)
        if wanted:
            owed[wanted] = min(urgency, OWED * priority(wanted))
        for child in children[note]:
            if child.role == "fact" or child is wanted:
                offer(child)

    welcome(title, 1)
    for note in notes:  # The facts of a topic wait for it, and a lower heading waits for a note that needs it.
        is_main = note.role == "heading" and note.parent is title and note in filled
        is_of_heading = note.role == "fact" and note.parent is not None and note.parent.role == "heading"
        if is_main and note.priority > FIRST_FACT:  # Every chapter of a book comes before the best topics of one.
            owed[note] = MAIN + note.priority
        if note.role == "topic" or is_main or is_of_heading:
            offer(note)
    while queue and -queue[0][0] > NOISE:
        report_again()
        urgency, _, note = heapq.heappop(queue)
        if note in joined:
            continue
        if priority(note) < -urgency - 1e-9:  # Others have joined beside it since it was offered.
            offer(note)
            continue
        for unit in _lacking(note, joined):
            steps.append(Step(tuple(unit), -urgency))
            joined.update(unit)
            for member in unit:
                sizes[member.parent] += 1
                facts[member.parent] += member.role == "fact"
            for member in unit:
                welcome(member, -urgency)
    return steps


def _first_fact(children: Sequence[PlannedNote]) -> PlannedNote | None:
    facts = (note for note in children if note.role == "fact" and note.priority > FIRST_FACT)
    return max(facts, key=lambda fact: (fact.is_definition, fact.priority), default=None)


def _lacking(note: PlannedNote, joined: set[PlannedNote]) -> Iterator[list[PlannedNote]]:
    return (above.fellows for above in reversed(note.lineage) if above not in joined)


def _filled(notes: Sequence[PlannedNote]) -> set[PlannedNote]:
    """The notes under which something was found. Any other heading leaves its set, unless it names a term."""
    filled = {
        above for note in notes if note.role != "heading" and note.priority > FIRST_FACT for above in note.lineage
    }
    for note in notes:
        if note.role == "heading" and note.group and note not in filled and not note.definition:
            note.group.members.remove(note)
            note.group = None
    return filled
