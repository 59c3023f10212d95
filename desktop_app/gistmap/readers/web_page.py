"""Saved web pages. Trafilatura says where the article is, and the page's own markup gives its structure."""

import re
import warnings
from collections import Counter

from gistmap.core.decoding import decode
from gistmap.language.words import word_count
from gistmap.readers import faked_headings, markup
from gistmap.readers.not_prose import is_closed
from gistmap.readers.passages import Extract, Request

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we never use, misses an optional package.
    import trafilatura

SHORTEST_PROSE = 60  # Shorter texts are in menus too.
_SITE_NAME = re.compile(r"\s[|·–—-]\s(?!.*\s[|·–—-]\s).*")
_CHROME = re.compile(
    r"(?:^|[\s_-])(?<!with.)(?<!has.)(?:nav(?:box|bar|igation)?|menu|breadcrumbs?|toc|editsection|infobox|hatnote|noprint|reflist|thumb|"
    r"catlinks|cookies?|share|comments|related|sidebar|footer|sr-only|visually-hidden|ambox|shortdescription)(?:$|[\s_-])"
)


def read(data: bytes, request: Request) -> Extract:
    text = decode(data)
    root = markup.parse(text)
    stated = (root.findtext(".//title") or "")[:500].strip()
    names = [" ".join("".join(heading.itertext()).split()) for heading in root.iter("h1")]
    title = next((name for name in names if name and name in stated), _SITE_NAME.sub("", stated))
    held = _prose_held(root, "".join((trafilatura.extract(text, include_comments=False) or "").split()))
    article = _article(root, held)
    weight, linked = _weights(article)
    for element in list(article.iterdescendants()):
        is_chrome = element.tag in ("aside", "form") or _CHROME.search(f"{element.get('class')} {element.get('role')}")
        is_menu = element.tag in ("ul", "ol") and linked[element] > 0.9 * weight[element]
        if is_menu or (is_chrome and 2 * held[element] < weight[element] < weight[article] / 2):
            element.clear(keep_tail=True)
    passages = markup.passages(article)
    faked_headings.promote(passages)
    # What is left of the site's own labels and links is short, and is no sentence.
    prose = [p for p in passages if p.level or p.depth or word_count(p.text) > 12 or is_closed(p.text.strip())]
    return Extract(prose or passages, title)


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


def _weights(root: markup.Element) -> tuple[Counter[markup.Element], Counter[markup.Element]]:
    """How much text lies under each element, and how much of that is in links."""
    weight: Counter[markup.Element] = Counter()
    linked: Counter[markup.Element] = Counter()
    for element in reversed(list(root.iter())):
        below = sum(weight[child] + len((child.tail or "").strip()) for child in element)
        weight[element] = len((element.text or "").strip()) + below
        linked[element] = weight[element] if element.tag == "a" else sum(linked[child] for child in element)
    return weight, linked
