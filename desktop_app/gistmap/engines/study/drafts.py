"""A whole map, in the shape that suits its document: an outline, a report, or teaching material."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

from gistmap.core.citations import passage_name
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import CENTRE
from gistmap.engines.draft import Entry, centre
from gistmap.engines.prose import is_notes
from gistmap.engines.sections import homes_of, sections_of
from gistmap.engines.sizes import FEWEST_NODES, MOST_NOTES
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.parent_assignment import assign_parents
from gistmap.engines.study.selection import Choice, Constraints, Selector
from gistmap.engines.study.skeleton import skeleton
from gistmap.engines.study.story import story_links

FILLER = -3.2  # Terms below this score mostly read as filler.


def draft(analysis: Analysis, kind: str, size: int, constraints: Constraints, *, padded: bool = True) -> list[Entry]:
    """Unless `padded`, a map of key phrases ends early where the good ones run out."""
    top = title_entry(analysis)
    if is_notes(analysis.document):
        return [top, *islice(_outline(analysis), size - 1)]
    if analysis.features is not None and KINDS[kind].shows_sentences:
        return list(islice(_report(analysis, top, constraints), size))
    names = [top.citation.phrase, top.citation.phrase.partition(" (")[0]]  # "Mercury (planet)" is Mercury.
    whole = skeleton(analysis)
    choices = list(
        islice(Selector(analysis, kind, whole, replace(constraints, said=[*names, *constraints.said])), size - 1)
    )
    if not padded and not KINDS[kind].shows_sentences:
        choices = _worthwhile(choices, max(FEWEST_NODES, size // 2))
    return [top, *assign_parents(analysis, choices, whole, CENTRE)]


def _worthwhile(choices: list[Choice], fewest: int) -> list[Choice]:
    """Up to where good ideas are furthest ahead of filler."""
    leads = list(accumulate((1 if choice.idea.score >= FILLER else -1 for choice in choices), initial=0))
    return choices[: max(range(min(fewest, len(choices)), len(leads)), key=leads.__getitem__)]


def title_entry(analysis: Analysis) -> Entry:
    """The title, or else the subject."""
    document, glossary, count = analysis.document, analysis.glossary, len(analysis.sentences)
    subject = None if document.title or is_notes(document) else glossary.subject(0, count, count)
    top = centre(document.title or (subject.label if subject else Path(document.name).stem))
    top = replace(top, citation=replace(top.citation, phrase=ideas.shortened(top.citation.phrase)))
    term = glossary.terms.get(glossary.key(top.citation.phrase))
    return (
        replace(top, citation=replace(top.citation, definition=analysis.sentences[term.homes[0]].text)) if term else top
    )


def _outline(analysis: Analysis) -> Iterator[Entry]:
    """Every line in its author's nesting, level by level."""
    lines, labels = _lines(analysis), Labels(analysis.glossary)
    # Each label is checked against all before it, so only the lines that are asked for get one.
    for start in range(0, len(lines), MOST_NOTES):
        batch = lines[start : start + MOST_NOTES]
        in_order = sorted((idea for _, idea in batch if idea.role != "heading"), key=lambda idea: idea.sentence)
        labelled = {idea.id: ideas.labelled(analysis, idea, labels) for idea in in_order}
        yield from (labelled.get(idea.id, idea).entry(parent) for parent, idea in batch)


def _lines(analysis: Analysis) -> list[tuple[str, ideas.Idea]]:
    """Each heading and sentence with the id of its parent, by level and then in reading order."""
    sections = sections_of(analysis.document)
    homes = homes_of(sections)
    lines = [(s.parent.id, ideas.of_heading(analysis, s.heading)) for s in sections if s.heading and s.parent]
    for index, sentence in enumerate(analysis.sentences):
        holder = analysis.holders.get(index)
        parent = homes[sentence.start] if holder is None else passage_name(analysis.sentences[holder])
        lines.append((parent, ideas.of_sentence(analysis, index)))
    lines.sort(key=lambda line: line[1].citation.start)
    levels = {CENTRE: 0}
    for parent, idea in lines:
        levels[idea.id] = levels[parent] + 1
    return sorted(lines, key=lambda line: levels[line[1].id])


def _report(analysis: Analysis, top: Entry, constraints: Constraints) -> Iterator[Entry]:
    """With no title, the lead is the centre. Under a title it is the first branch, and its children stand beside it."""
    labels = Labels(analysis.glossary, [top.citation.phrase, *constraints.said])
    refused = [i for i, sentence in enumerate(analysis.sentences) if passage_name(sentence) in constraints.refused]
    ids: dict[int | None, str] = {None: CENTRE}
    for index, parent in story_links(analysis, refused):
        idea = ideas.of_sentence(analysis, index)
        ids[index] = CENTRE if parent is None else idea.id
        if parent is None and not analysis.document.title:
            yield Entry(CENTRE, None, replace(idea.citation, phrase=top.citation.phrase), "title")
            continue
        if parent is None:
            yield top
        yield ideas.labelled(analysis, idea, labels).entry(ids[parent])
