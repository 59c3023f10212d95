"""An author's lists and numbered steps as notes. A short list comes whole and in order, or is read as prose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

from gistmap.engines.notes.features.candidates import LONGEST_TOPIC
from gistmap.engines.notes.features.scoring import Stretch
from gistmap.engines.notes.note import Group, PlannedNote
from gistmap.engines.notes.outline import LARGEST_GROUP
from gistmap.engines.study.glossary import Glossary
from gistmap.language.english.cuts import LONGEST, SHORT, length

# The priorities of a list of sentences and of a list of short items, before what the model finds in them.
LONG_ITEMS, SHORT_ITEMS = 0.15, 0.4
LONGEST_LABEL = 4  # In words. A longer item is a fact, unless other items hang from it.
SOUND = 0.6  # How likely a cut must be to be true and read well, to stand for a long item.
_EXPLAINED = re.compile(r"([^:—–.,]{2,45}?)(?:: | [—–-] |—)(\S.*)")
_STEP = re.compile(r"(?:Step|Stage|Phase) (\d)[.:] ?")
_TRIMMINGS = re.compile(r"^[-–•*] +|(?:[,;]? (?:and|or))?[.,;: ]*$")
_BRACKETS = re.compile(r" \([^()]*\)")
_ADDRESS = re.compile(r"https?:|www\.|\S@\S")


@dataclass
class Listing:
    heading: int  # Lines of the stretch.
    holder: int | None  # The item that it is nested in, or the sentence that leads to it with a colon.
    members: list[int] = field(default_factory=list)
    is_sequence: bool = False


def item_notes(
    stretch: Stretch, headings: Mapping[int, PlannedNote], glossary: Glossary, *, is_outline: bool
) -> dict[int, list[PlannedNote]]:
    """By line, an item's note and then any that explains it. In an outline, every item has one, however long."""
    listings = [*_bullets(stretch, is_outline=is_outline), *_steps(stretch)]
    holders, found = {listing.holder for listing in listings}, dict[int, list[PlannedNote]]()
    promise = defaultdict[int, float](float)
    for line, value in (
        *((f.line, f.worth**0.5) for f in stretch.facts),
        *((t.home.line, t.chance) for t in stretch.topics),
    ):
        promise[line] = max(promise[line], value)
    for listing in listings:
        holder, members = listing.holder, listing.members
        items = [_item(stretch, index, glossary, holds=index in holders, whole=is_outline) for index in members]
        if not all(items) or not (is_outline or len(items) <= LARGEST_GROUP):
            continue
        if median(len(notes[0].text.split()) for notes in items) > LONGEST_LABEL:  # Then none of them is a mere label.
            for index, notes in zip(members, items, strict=True):
                if index not in holders and len(notes) == 1:
                    notes[0].role, notes[0].key = "fact", ""
        elif not is_outline:
            for notes in items:
                notes[0].role = "topic" if len(notes[0].text.split()) <= LONGEST_TOPIC else notes[0].role
        is_short = all(len(notes[0].text.split()) <= SHORT * 2 / 3 for notes in items) and len(items) > 2
        priority = (SHORT_ITEMS if is_short or listing.is_sequence else LONG_ITEMS) + sum(
            map(promise.__getitem__, members)
        ) / len(members) / 2
        if holder is not None and holder not in found:  # Without what leads to it, a list means nothing.
            lead = _item(stretch, holder, glossary, holds=True, whole=False)[:1]
            if not lead or len(lead[0].text.split()) > SHORT:
                continue
            found[holder], lead[0].parent, lead[0].priority = lead, headings[listing.heading], priority
        for index, notes in zip(members, items, strict=True):
            notes[0].parent, found[index] = headings[listing.heading] if holder is None else found[holder][0], notes
            for note in notes:
                note.priority = priority
        if listing.is_sequence:  # The line before a step may be just its number.
            found |= {index - 1: [] for index in members if _STEP.fullmatch(stretch.lines[index - 1].passage.text)}
        if 1 < len(items) <= LARGEST_GROUP:
            Group([notes[0] for notes in items], listing.is_sequence)
    return found


def _bullets(stretch: Stretch, *, is_outline: bool) -> list[Listing]:
    """Outer lists come before those within them. A slide that repeats an item, or asks a question, adds nothing."""
    listings: dict[int, Listing] = {}
    heading, before, above, said = 0, 0, list[tuple[int, int]](), set[tuple[int, str]]()
    for index, line in enumerate(stretch.lines):
        text = _BRACKETS.sub("", line.passage.text).rstrip(". ")
        if not line.paragraph or not line.paragraph.depth:
            heading, before, above = index if line.is_heading else heading, index, []
            continue
        if line.paragraph.sentences[0] is not line.passage:
            continue
        above = [(depth, item) for depth, item in above if depth < line.paragraph.depth]
        if is_outline or not (_ADDRESS.search(text) or text.endswith("?") or (heading, text) in said):
            is_led = before != heading and stretch.lines[before].passage.text.endswith(":")
            holder = above[-1][1] if above else before if is_led else None
            listings.setdefault(above[-1][1] if above else before, Listing(heading, holder)).members.append(index)
            said.add((heading, text))
        above.append((line.paragraph.depth, index))
    return list(listings.values())


def _steps(stretch: Stretch) -> Iterator[Listing]:
    """Paragraphs that start "Step 1.", "Step 2." and so on."""
    listing, heading = Listing(0, None), 0
    for index, line in enumerate(stretch.lines):
        step = _STEP.match(line.passage.text) if line.paragraph and not line.paragraph.depth else None
        if line.is_heading or (step and step[1] == "1"):
            yield from [listing] * (len(listing.members) > 1)
            heading = index if line.is_heading else heading
            listing = Listing(heading, None, is_sequence=True)
        if step and int(step[1]) == len(listing.members) + 1:
            is_alone = step.end() == len(line.passage.text) and line.paragraph and len(line.paragraph.sentences) > 1
            listing.members.append(min(index + bool(is_alone), len(stretch.lines) - 1))
    yield from [listing] * (len(listing.members) > 1)


def _item(stretch: Stretch, index: int, glossary: Glossary, *, holds: bool, whole: bool) -> list[PlannedNote]:
    """It is empty if the line cannot be made short enough."""
    line = stretch.lines[index]
    passage = line.passage
    text = passage.text if whole else _TRIMMINGS.sub("", _STEP.sub("", passage.text, 1)) or passage.text

    def note(words: str, *, is_topic: bool) -> PlannedNote:
        start = passage.start + max(0, passage.text.find(words))
        key = glossary.key(words) if is_topic else ""
        return PlannedNote(
            words, "topic" if is_topic else "fact", passage, start, min(passage.end, start + len(words)), key
        )

    explained = None if whole else _EXPLAINED.fullmatch(text)
    label = len(explained[1].split()) if explained else 0
    if explained and label <= LONGEST_LABEL < len(text.split()) and not {"VBZ", "VB"} & {*line.parse.tags[1:label]}:
        topic, fact = note(explained[1], is_topic=True), note(explained[2], is_topic=False)
        fact.parent, fact.is_definition = topic, True
        return [topic, fact] if len(explained[2].split()) <= LONGEST else [topic]
    if len(text.split()) > SHORT and not whole:
        cuts = [fact for fact in stretch.facts if fact.line == index and fact.cut.about is None]
        cuts = [fact for fact in cuts if fact.soundness > SOUND and length(line.parse, fact.cut.words) <= SHORT]
        if cuts and not holds:
            text = line.wording(max(cuts, key=lambda fact: fact.worth).cut.words)
        elif len(text.split()) > LONGEST:
            return []
    return [note(text, is_topic=holds or len(text.split()) <= LONGEST_LABEL)]
