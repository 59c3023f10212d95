"""Which sentences can stand as a node, and how an author's lists nest them."""

import re

from gistmap.core.document import Document, Heading, Paragraph, Sentence
from gistmap.language.sentences import ends_sentence, is_whole

_OPEN_ENDS = {"en": "a an the and or as that of to by is are".split(), "fr": ["et", "ou", "de"], "es": ["y", "o", "de"]}
_GLOSSARY_ENTRY = re.compile(r"[^:.]{2,40}: [A-Z]")


def standing_sentences(document: Document) -> set[int]:
    """Where each starts. None is half a sentence or a repeat, unless the document has nothing else."""
    paragraphs = [block for block in document.blocks if isinstance(block, Paragraph)]
    prose = [sentence for paragraph in paragraphs if not paragraph.depth for sentence in paragraph.sentences]
    punctuated = 2 * sum(ends_sentence(sentence.text) for sentence in prose) > len(prose)
    holders = {parent.start for parent in list_parents(document).values() if parent}
    notes = is_notes(document)
    firsts: dict[str, int] = {}
    standing = set()
    for paragraph in paragraphs:
        for sentence in paragraph.sentences:
            text = sentence.text
            if paragraph.depth:  # An item may start in lower case, and needs no full stop.
                stands = notes or sentence.start in holders or _is_whole_item(text, document.language)
            else:
                stands = bool(is_whole(text) or _GLOSSARY_ENTRY.match(text)) and (ends_sentence(text) or not punctuated)
            is_first = firsts.setdefault(text.casefold(), sentence.start) == sentence.start
            if stands and (is_first or (notes and paragraph.depth > 1)):
                standing.add(sentence.start)
    return standing or set(firsts.values())


def _is_whole_item(text: str, language: str) -> bool:
    """One that starts in lower case and has a full stop, or that ends in a small word, is half of a sentence."""
    if ends_sentence(text):
        return is_whole(text)
    last = text.rpartition(" ")[2]
    return is_whole(text[:1].upper() + text[1:]) and last not in _OPEN_ENDS.get(language, ())


def is_notes(document: Document) -> bool:
    """Whether it is an outline of short items, which is a map already."""
    items = [block for block in document.blocks if isinstance(block, Paragraph) and block.depth]
    is_listed = sum(len(item.sentences) for item in items) >= 0.8 * len(document.sentences)
    return is_listed and not any(item.sentences[0].page for item in items)


def list_parents(document: Document) -> dict[int, Sentence | None]:
    """By where it starts, each sentence of a list with the item that holds it. An outermost item has None."""
    parents: dict[int, Sentence | None] = {}
    above: list[Paragraph] = []
    for block in document.blocks:
        if isinstance(block, Heading) or not block.depth:
            above = []
            continue
        above = [item for item in above if item.depth < block.depth]
        first, *rest = block.sentences
        parents[first.start] = above[-1].sentences[0] if above else None
        parents.update({sentence.start: first for sentence in rest})
        above.append(block)
    return parents


def is_label(item: str) -> bool:
    """Whether a list's item is short enough to be its own key phrase."""
    return len(item.split()) <= 6 and len(item) <= (50 if " " in item else 20)
