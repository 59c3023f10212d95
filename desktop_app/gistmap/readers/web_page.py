"""Saved web pages. Trafilatura says where the article is, and the page's own markup gives its structure."""

import re
from collections import Counter

import trafilatura

from gistmap.core.decoding import decode
from gistmap.language.sentences import ends_sentence
from gistmap.language.words import word_count
from gistmap.readers import faked_headings, markup
from gistmap.readers.passages import Extract, Passage, Request

SHORTEST_PROSE = 60  # Shorter texts are in menus too.
_SITE_NAME = re.compile(r"\s[|·–—-]\s(?!.*\s[|·–—-]\s).*")
_CHROME = re.compile(
    r"(?:^|[\s_-])(?<!with.)(?<!has.)(?:nav(?:box|bar|igation)?|menu|breadcrumbs?|toc|editsection|infobox|hatnote|noprint|reflist|thumb|"
    r"catlinks|cookies?|share|comments|related|sidebar|footer|sr-only|visually-hidden|ambox|shortdescription)(?:$|[\s_-])"
)


def read(data: bytes, request: Request) -> Extract:
    return from_text(decode(data))


def from_text(text: str) -> Extract:
    root = markup.parse(text)
    stated = (root.findtext(".//title") or "")[:500].strip()
    names = [" ".join("".join(heading.itertext()).split()) for heading in root.iter("h1")]
    title = next((name for name in names if name and name in stated), _SITE_NAME.sub("", stated))
    held = _prose_held(root, "".join((trafilatura.extract(text, include_comments=False) or "").split()))
    article = _article(root, held)
    weight = _weight(article)
    for element in list(article.iterdescendants()):
        is_chrome = element.tag in ("aside", "form") or _CHROME.search(f"{element.get('class')} {element.get('role')}")
        if (is_chrome and 2 * held[element] < _weight(element) < weight / 2) or _is_menu(element):
            element.clear(keep_tail=True)
    passages: list[Passage] = markup.passages(article)
    faked_headings.promote(passages)
    # What is left of the site's own labels and links is short, and is no sentence.
    prose = [p for p in passages if p.level or p.depth or word_count(p.text) > 12 or _is_said(p.text.strip())]
    return Extract(prose or passages, title)


def _is_said(text: str) -> bool:
    return ends_sentence(text) or text.endswith(":")


def _prose_held(root: markup.Element, extracted: str) -> Counter[markup.Element]:
    """How much of the extracted text lies in the paragraphs under each element."""
    pieces = {extracted[i : i + 30] for i in range(len(extracted))}
    held: Counter[markup.Element] = Counter()
    for paragraph in root.iter("p", "li"):
        text = "".join("".join(paragraph.itertext()).split())
        if len(text) >= SHORTEST_PROSE and text[:30] in pieces:
            held.update(dict.fromkeys(paragraph.iterancestors(), len(text)))
    return held


def _article(root: markup.Element, held: Counter[markup.Element]) -> markup.Element:
    """The smallest element that holds nearly all of it."""
    holders = [
        element for element, size in held.items() if size >= 0.95 * held[root] and element.tag not in ("ul", "ol")
    ]
    smallest = max(holders, key=lambda element: len(list(element.iterancestors())), default=root)
    return (
        next(smallest.iterancestors("article", "main"), smallest)
        if smallest.tag not in ("article", "main")
        else smallest
    )


def _weight(element: markup.Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _is_menu(element: markup.Element) -> bool:
    return element.tag in ("ul", "ol") and sum(map(_weight, element.iter("a"))) > 0.9 * _weight(element)
