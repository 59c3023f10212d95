"""The author's headings as the upper levels of a notes map, without the parts that only retell or examine."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gistmap.core.document import Document, Heading, Paragraph
from gistmap.engines import headings
from gistmap.engines.notes.features.candidates import heading_key
from gistmap.engines.notes.note import Group, PlannedNote
from gistmap.engines.sections import NUMBERING, Section, sections_of
from gistmap.engines.study.glossary import Glossary
from gistmap.engines.study.ideas import shortened

LARGEST_GROUP = 8
MOST_GROUPED_SECTIONS = 40
_WORD = re.compile(r"[^\W\d_]+")
_ARTICLE = re.compile(r"^(?i:the|an?) (?=[A-Z])")


@dataclass
class Outline:
    title: PlannedNote
    headings: dict[int, PlannedNote] = field(default_factory=dict)  # By where each starts.
    paragraphs: set[int] = field(default_factory=set)  # Where those start that are to be read.


def outline_of(document: Document, title: str, glossary: Glossary) -> Outline:
    sections = sections_of(document)
    children: dict[Section | None, list[Section]] = {section: [] for section in (None, *sections)}
    for section in sections:
        children[section.parent].append(section)
    top = PlannedNote(title, "title", Heading(title, 0, 0), 0, 0, heading_key(glossary, title.partition(" (")[0]), 1)
    outline, stack = Outline(top), [(sections[0], top)]
    inside = Counter(word for s in document.sentences if not s.text.isupper() for word in _WORD.findall(s.text)[1:])
    spellings = {word.upper(): word for word, _ in reversed(inside.most_common())}
    while stack:
        section, note = stack.pop()
        outline.paragraphs.update(paragraph.start for paragraph in _teaching(section.paragraphs))
        kept, notes = _without_apparatus(section, children[section]), []
        for child in kept:
            assert child.heading
            text = shortened(_ARTICLE.sub("", NUMBERING.sub("", child.heading.text))).rstrip(":")
            text = _in_lower_case(text, spellings) if text.isupper() and " " in text else text
            own = PlannedNote(text, "heading", child.heading, child.heading.start, child.heading.end, parent=note)
            own.key = heading_key(glossary, text)
            # A heading that repeats its parent, or that holds the whole document, adds only a level.
            if own.key == note.key or (note is top and len(kept) == 1 and 4 * child.size > 3 * section.size):
                own = note
            else:
                notes.append(own)
            outline.headings[child.heading.start] = own
            stack.append((child, own))
        # A small map has room for only some main branches, and a book's for only some sections of each chapter.
        if 1 < len(notes) <= LARGEST_GROUP and note is not top and len(sections) <= MOST_GROUPED_SECTIONS:
            Group(notes)
    return outline


def _in_lower_case(heading: str, spellings: dict[str, str]) -> str:
    """A heading in capitals, with each word as the text mostly spells it. A short word that the text lacks stays."""
    text = _WORD.sub(lambda word: spellings.get(word[0], word[0].lower() if len(word[0]) > 4 else word[0]), heading)
    return text[0].upper() + text[1:]


def _without_apparatus(parent: Section, sections: list[Section]) -> list[Section]:
    """What follows a closing summary or glossary is apparatus too, whatever it is called."""
    kept, passed = [], parent.size - sum(section.size for section in sections)
    for section in sections:
        title = section.heading.text if section.heading else ""
        is_recap = headings.RECAP.fullmatch(title)
        is_named = is_recap or any(
            k.fullmatch(title) for k in (headings.NO_SUBJECT, headings.RETELLING, headings.ASIDE)
        )
        if is_recap and 2 * passed > parent.size and len(sections) - sections.index(section) <= LARGEST_GROUP:
            break
        if section.size and (2 * section.size > parent.size or not is_named):
            kept.append(section)
        passed += section.size
    return kept


def _teaching(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Without the options of a question, most of which are false, and without a list of aims."""
    is_option = False
    for before, paragraph in zip([None, *paragraphs], paragraphs, strict=False):
        if before and not before.depth:
            lead = before.sentences[-1].text
            is_option = bool(re.search(r"(?i)which\b.*\?$|_{3}|will be able to:?$", lead))
        if not (is_option and paragraph.depth):
            yield paragraph
