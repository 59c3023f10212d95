"""Tells prose from captions, code, contents lists, references and the index."""

import re
from collections.abc import Iterator, Sequence

from gistmap.language.sentences import ends_sentence
from gistmap.language.words import LETTERS, word_count
from gistmap.readers.omissions import APPARATUS, CAPTIONS, CODE, Omissions
from gistmap.readers.passages import Passage

_NUMBERED = r"(?:[\dA-Z]{1,2}[\d.]*\s+)?"
REFERENCES = re.compile(
    _NUMBERED + "(?i:references?|bibliograph(?:y|ie)|(?:works|literature) cited|références|referencias|bibliografía|"
    "literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|参考文献):?"
)
_APPARATUS = re.compile(
    _NUMBERED + "(?i:(?:table of |brief )?contents|list of (?:figures|tables)|index|see also|external links|"
    "further reading|citations|sources|(?:foot|end)notes|notes|author details|sommaire|table des matières|voir aussi|"
    "[íi]ndice(?: de contenidos?)?|contenidos?|véase también|inhalt(?:sverzeichnis)?|weblinks|目次|目录|索引):?"
)
_AMBIGUOUS = re.compile(_NUMBERED + "(?i:notes|sources|references?|index):?")
_CITES = re.compile(r"\(\d{4}[a-z]?\)|, \d{4}\.|\d{4}[,;] ?\d|\bet al\b|https?://|\bpp?\. ?\d|[, ]\d{1,3}$")
_REFERENCE = re.compile(r"\b(?:1[5-9]|20)\d\d\b|\bet al\b|https?://|\bpp?\. ?\d")
_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura)?\.?|table(?:au)?|tabla|tabelle|abb(?:ildung|\.)|listing|exhibit|[図表图]) ?[A-Z]?\.?\d[\d.-]*"
    r"(?:\s*[:.–—|](?!\d)|\s+(?=[A-Z(])|$)"
)
_CREDIT = re.compile(
    r"(?i:(?:CC )?(?:image|photo|picture)s? (?:by|courtesy|credit|source|from))\b"
    r"|(?:Copyright )?©|Sources? ?: ?(?:[A-Z]|http|www)"
)
_CONTENTS_LINE = re.compile(r"(?:[.·…] ?){5}\s*[\divx]{1,4}(?:\s|$)")
_CODE = re.compile(
    r"\s*(?:(?:>>>|[$>]) |#include\b|(?:def|class) \w+[(:]|(?:import|from) [\w.]+(?:$| import | as )|[{}]"
    r"|[A-Za-z_][\w.\[\]'\"]{0,60} ?(?:[-+*/]?=|<-) ?\S|[A-Za-z_][\w.]{0,60}\(.*\)[;:]?$"
    r"|(?:if|elif|while|for) .*[=<>(\[].*[:{]$)"
)
_ADDRESS = re.compile(r"\S*(?:https?://|www\.|\w@\w)\S*")


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text) or (_CREDIT.match(text) and (word_count(text) < 8 or not ends_sentence(text))))


def is_closed(text: str) -> bool:
    """Whether the text ends a sentence or leads into a list."""
    return ends_sentence(text) or text.endswith(":")


def is_scrap(text: str, *, on_slide: bool = False) -> bool:
    """A table's cell, a diagram's label or a formula: a few words that are no sentence."""
    words = LETTERS.findall(text)
    if 2 * sum(map(len, words)) < len(text) - text.count(" "):
        return True
    return word_count(text) < (2 if ends_sentence(text) else 4 if on_slide or text.endswith(":") else 6)


def only_prose(passages: Sequence[Passage], omitted: Omissions) -> list[Passage]:
    """Keep the prose and headings. A document with no prose keeps every passage."""
    kept, dropped = [], Omissions()
    for passage in _outside_apparatus(passages, dropped):
        if kind := _stray_kind(passage):
            dropped.add(kind, [passage.text])
        else:
            kept.append(passage)
    if all(passage.level for passage in kept):
        return list(passages)
    omitted.update(dropped)
    return kept


def without_code(passages: Sequence[Passage], omitted: Omissions) -> list[Passage]:
    """Drop passages in a typewriter face, unless most of the document is set in one."""
    prose = [passage for passage in passages if passage.level or not passage.code]
    if 4 * sum(len(p.text) for p in prose) <= sum(len(p.text) for p in passages):
        return list(passages)
    omitted.add(CODE, (passage.text for passage in passages if passage.code and not passage.level))
    return prose


def _stray_kind(passage: Passage) -> str | None:
    text = passage.text
    if is_caption(text):
        return CAPTIONS
    if _CONTENTS_LINE.search(text):
        return APPARATUS
    if passage.level:
        return None
    is_open = text.endswith(")") or not ends_sentence(text)
    if not passage.depth and is_open and _CODE.match(text[:300]) and not _reads_as_words(text):
        return CODE
    is_address = text.count(" ") < 4 and any(_ADDRESS.fullmatch(word[:200]) for word in text.split())
    return "addresses" if is_address else None


def _reads_as_words(text: str) -> bool:
    """A student's note, such as "osmosis = diffusion of water", has a run of plain words outside any quotes."""
    return bool(re.search(r"= ?[^\W\d_]+ [^\W\d_]+(?: |$)|^[A-Z][^\W\d_]+ = [^\W\d_]+$", text[:300]))


def _outside_apparatus(passages: Sequence[Passage], omitted: Omissions) -> Iterator[Passage]:
    start = 0
    while start < len(passages):
        heading, end = passages[start], start + 1
        if heading.level and (REFERENCES.fullmatch(heading.text) or _APPARATUS.fullmatch(heading.text)):
            while end < len(passages) and not _closes(passages[end], heading):
                end += 1
            # "References" and "Index" are also topics in programming, and "Notes" may be a student's own.
            section = [passage.text for passage in passages[start + 1 : end]]
            is_topic = 2 * sum(len(text) for text in section if _is_prose(text)) > sum(map(len, section))
            cites = 3 * sum(bool(_CITES.search(text)) for text in section) >= len(section)
            if not is_topic and (cites or not _AMBIGUOUS.fullmatch(heading.text)):
                omitted.add(APPARATUS, section)
                start = end
                continue
        yield from passages[start:end]
        start = end


def _closes(passage: Passage, heading: Passage) -> bool:
    is_divider = len(passage.text) == 1 or passage.text[-1].isdigit()  # A letter of an index, or a line of contents.
    return 0 < passage.level <= heading.level or (passage.level > 0 and not is_divider and heading.page is None)


def _is_prose(text: str) -> bool:
    return ends_sentence(text) and len(text) > 50 and not _REFERENCE.search(text)
