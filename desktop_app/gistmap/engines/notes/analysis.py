"""Every note of a document, in the order in which they join its map. It is worked out once."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from gistmap.core.citations import passage_name
from gistmap.core.document import Document, Heading, Paragraph
from gistmap.core.progress import Progress, silent
from gistmap.engines.draft import Entry
from gistmap.engines.notes.facts import fact_notes
from gistmap.engines.notes.features.lines import read_lines, stretches
from gistmap.engines.notes.features.scoring import Stretch, scored
from gistmap.engines.notes.items import item_notes
from gistmap.engines.notes.note import PlannedNote
from gistmap.engines.notes.ordering import Step, steps_of
from gistmap.engines.notes.outline import LARGEST_GROUP, Outline, outline_of
from gistmap.engines.notes.structure import adopt_counted, announced_count, topic_notes
from gistmap.engines.prose import is_notes
from gistmap.engines.study.analysis import Analysis, analyse
from gistmap.engines.study.drafts import title_entry
from gistmap.engines.study.glossary import Glossary
from gistmap.engines.study.ideas import of_term
from gistmap.engines.study.models import Models

KNOWN = 0.3  # A topic with this priority is not brought in again by a later stretch.


@dataclass(eq=False)
class Plan:
    models: Models
    centre: Entry
    title: PlannedNote
    steps: list[Step]
    names: dict[PlannedNote, str]  # The id of each note's node.
    key: Callable[[str], str]  # The same for every spelling of a topic.


_PLANS: WeakKeyDictionary[Document, Plan] = WeakKeyDictionary()
_PLANNING = threading.Lock()  # The window's suggestions and its drafts are on two threads.


def plan_of(document: Document, models: Models, progress: Progress = silent) -> Plan:
    with _PLANNING:
        if document not in _PLANS or _PLANS[document].models != models:
            analysis = analyse(document, models, progress)
            centre, glossary = title_entry(analysis), analysis.glossary
            outline = outline_of(document, centre.citation.phrase, glossary)
            found = scored_stretches(document, outline, glossary, models, progress)
            notes = notes_of(found, outline, glossary, is_outline=is_notes(document))
            progress("Arranging the map", 1)
            steps = steps_of(outline.title, notes)
            names = {outline.title: centre.id} | _names(analysis, [note for step in steps for note in step.notes])
            _PLANS[document] = Plan(models, centre, outline.title, steps, names, glossary.key)
        return _PLANS[document]


def _names(analysis: Analysis, notes: Iterable[PlannedNote]) -> dict[PlannedNote, str]:
    """A heading or a term has the id that it has among key phrases, so that edits carry between the kinds of map."""
    names: dict[str, PlannedNote] = {}
    for note in notes:
        name, term = f"{note.role[0]}{note.start}-{note.end}", analysis.glossary.terms.get(note.key)
        if isinstance(note.passage, Heading):
            name = passage_name(note.passage)
        elif term and (shared := of_term(analysis, term).id) not in names:
            name = shared
        names[name] = note
    return {note: name for name, note in names.items()}


def scored_stretches(
    document: Document, outline: Outline, glossary: Glossary, models: Models, progress: Progress
) -> Iterator[Stretch]:
    blocks = (
        b for b in document.blocks if b.start in (outline.paragraphs if isinstance(b, Paragraph) else outline.headings)
    )
    teaching = replace(document, blocks=tuple(blocks))
    for passages in stretches(teaching):
        progress("Taking notes", share := passages[-1].start / len(document.text))
        lines = read_lines(teaching, passages, models.tagger, models.parser)
        with ThreadPoolExecutor(1) as pool:  # The encoder needs no Python lock, so the sentences are cut meanwhile.
            encoded = pool.submit(
                models.notes.encode, [line.parse.tokens for line in lines], [line.is_heading for line in lines]
            )
            for line in lines:
                progress("Taking notes", share)
                _ = line.cuts
        states = encoded.result()
        progress("Taking notes", share)  # Each report is a chance to cancel.
        stretch = scored(lines, states, glossary, models.notes.score)
        progress("Taking notes", share)
        yield stretch


def notes_of(found: Iterable[Stretch], outline: Outline, glossary: Glossary, *, is_outline: bool) -> list[PlannedNote]:
    notes = dict.fromkeys(note for note in outline.headings.values() if note is not outline.title)
    named = {note.key: note for note in (*reversed(notes), outline.title)}
    is_crowded = sum(note.parent is outline.title for note in notes) > LARGEST_GROUP
    for stretch in found:
        headings = {
            index: outline.headings.get(line.passage.start, outline.title)
            for index, line in enumerate(stretch.lines)
            if isinstance(line.passage, Heading)
        }
        items = item_notes(stretch, headings, glossary, is_outline=is_outline)
        listed = [note for own in items.values() for note in own]
        named = {note.key: note for note in reversed(listed) if note.key} | named
        known = {}
        for number, topic in enumerate(stretch.topics):
            if topic.heading is not None:
                known[number] = headings[topic.heading]
                known[number].priority = topic.chance
                if topic.mentions and topic.key in glossary.terms:
                    known[number].definition = stretch.lines[topic.home.line].passage.text
            elif topic.key in named:
                known[number] = named[topic.key]
        topics = topic_notes(stretch, known, items.keys())
        if is_crowded:
            _keep_off_the_centre(stretch, topics, outline)
        adopt_counted(topics.values(), listed)
        parents = {note.parent for note in (*listed, *topics.values())}
        topics = {n: t for n, t in topics.items() if n in known or t in parents or not announced_count(t.text)}
        notes |= dict.fromkeys([*listed, *topics.values(), *fact_notes(stretch, topics, items.keys())])
        named = {note.key: note for note in topics.values() if note.priority > KNOWN} | named
    notes.pop(outline.title, None)
    return list(notes)


def _keep_off_the_centre(stretch: Stretch, topics: dict[int, PlannedNote], outline: Outline) -> None:
    """Beside many main headings, the centre has no room for a section's topics."""
    for number, topic in topics.items():
        heading = stretch.lines[stretch.topics[number].home.line].heading
        if heading and topic.role == "topic" and topic.parent is outline.title:
            if topic.group and any(fellow.role == "heading" for fellow in topic.fellows):
                topic.group.members.remove(topic)
                topic.group = None
            for fellow in topic.fellows:
                fellow.parent = outline.headings[heading.start]
