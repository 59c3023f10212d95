"""A whole map, in the shape that suits its document: an outline, a report, or teaching material."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

from gistmap.core.mindmap import CENTRE
from gistmap.engines.draft import Entry, centre, is_heading, node_id
from gistmap.engines.prose import is_notes
from gistmap.engines.sections import homes_of, sections_of
from gistmap.engines.sizes import FEWEST_NODES, MOST_NOTES
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.choosing import Choice, Chooser, Wishes
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.hanging import hang
from gistmap.engines.study.skeleton import skeleton
from gistmap.engines.study.story import story_links

FILLER = -3.2  # Terms below this score mostly read as filler.


def draft(analysis: Analysis, kind: str, size: int, wishes: Wishes, *, padded: bool = True) -> list[Entry]:
    """Unless `padded`, a map of key phrases ends early where the good ones run out."""
    top = title_entry(analysis)
    if is_notes(analysis.document):
        return [top, *islice(_outline(analysis), size - 1)]
    if analysis.features is not None and kind == "ssm":
        return list(islice(_report(analysis, top, wishes), size))
    names = [top.source.phrase, top.source.phrase.partition(" (")[0]]  # "Mercury (planet)" is Mercury.
    whole = skeleton(analysis)
    choices = list(islice(Chooser(analysis, kind, whole, replace(wishes, said=[*names, *wishes.said])), size - 1))
    if not padded and kind == "ksm":
        choices = _worthwhile(choices, max(FEWEST_NODES, size // 2))
    return [top, *hang(analysis, choices, whole, CENTRE)]


def _worthwhile(choices: list[Choice], fewest: int) -> list[Choice]:
    """Up to where good ideas are furthest ahead of filler."""
    leads = list(accumulate((1 if choice.idea.score >= FILLER else -1 for choice in choices), initial=0))
    return choices[: max(range(min(fewest, len(choices)), len(leads)), key=leads.__getitem__)]


def title_entry(analysis: Analysis) -> Entry:
    """The title, or else the subject."""
    document, glossary, count = analysis.document, analysis.glossary, len(analysis.sentences)
    subject = None if document.title or is_notes(document) else glossary.subject(0, count, count)
    top = centre(document.title or (subject.label if subject else Path(document.name).stem))
    top = replace(top, source=replace(top.source, phrase=ideas.shortened(top.source.phrase)))
    term = glossary.terms.get(glossary.key(top.source.phrase))
    return replace(top, source=replace(top.source, gloss=analysis.sentences[term.homes[0]].text)) if term else top


def _outline(analysis: Analysis) -> Iterator[Entry]:
    """Every line in its author's nesting, level by level."""
    lines, labels = _lines(analysis), Labels(analysis.glossary)
    # Each label is checked against all before it, so only the lines that are asked for get one.
    for start in range(0, len(lines), MOST_NOTES):
        batch = lines[start : start + MOST_NOTES]
        in_order = sorted((idea for _, idea in batch if not is_heading(idea.id)), key=lambda idea: idea.sentence)
        labelled = {idea.id: ideas.labelled(analysis, idea, labels) for idea in in_order}
        yield from (Entry(idea.id, parent, labelled.get(idea.id, idea).source) for parent, idea in batch)


def _lines(analysis: Analysis) -> list[tuple[str, ideas.Idea]]:
    """Each heading and sentence with the id of its parent, by level and then in reading order."""
    sections = sections_of(analysis.document)
    homes = homes_of(sections)
    lines = [(s.parent.id, ideas.of_heading(analysis, s.heading)) for s in sections if s.heading and s.parent]
    for index, sentence in enumerate(analysis.sentences):
        holder = analysis.holders.get(index)
        parent = homes[sentence.start] if holder is None else node_id(analysis.sentences[holder])
        lines.append((parent, ideas.of_sentence(analysis, index)))
    lines.sort(key=lambda line: line[1].source.start)
    levels = {CENTRE: 0}
    for parent, idea in lines:
        levels[idea.id] = levels[parent] + 1
    return sorted(lines, key=lambda line: levels[line[1].id])


def _report(analysis: Analysis, top: Entry, wishes: Wishes) -> Iterator[Entry]:
    """With no title, the lead is the centre. Under a title it is the first branch, and its children stand beside it."""
    labels = Labels(analysis.glossary, [top.source.phrase, *wishes.said])
    refused = [i for i, sentence in enumerate(analysis.sentences) if node_id(sentence) in wishes.refused]
    ids: dict[int | None, str] = {None: CENTRE}
    for index, parent in story_links(analysis, refused):
        idea = ideas.of_sentence(analysis, index)
        ids[index] = CENTRE if parent is None else idea.id
        if parent is None and not analysis.document.title:
            yield Entry(CENTRE, None, replace(idea.source, phrase=top.source.phrase))
            continue
        if parent is None:
            yield top
        yield Entry(idea.id, ids[parent], ideas.labelled(analysis, idea, labels).source)
