"""Saved web pages. Trafilatura says where the article is, and the page's own markup gives its structure."""

import re
import textwrap
import warnings
from collections import Counter

from lxml import etree

from gistmap.core.files.decoding import decode
from gistmap.language.sentences import ends_sentence
from gistmap.language.words import word_count
from gistmap.readers import markdown, omissions
from gistmap.readers.markup import html_text
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Extract, Passage, Request
from gistmap.readers.structure import implicit_headings
from gistmap.readers.structure.prose_filter import is_closed

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we never use, misses an optional package.
    import trafilatura

Weights = Counter[html_text.Element]

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SENTENCE = re.compile(r"\w \w+ \w+[.!?]\s")
SHORTEST_PROSE = 60  # Shorter texts are in menus too.
_SITE_NAME = re.compile(r"\s[|·–—-]\s(?!.*\s[|·–—-]\s).*")
_CHROME = re.compile(
    r"(?:^|[\s_-])(?<!with.)(?<!has.)(?:nav(?:box|bar|igation)?|menu|breadcrumbs?|toc|editsection|infobox|hatnote|noprint|reflist|thumb|"
    r"catlinks|cookies?|share|comments|related|sidebar|footer|sr-only|visually-hidden|ambox|shortdescription)(?:$|[\s_-])"
)


def read(data: bytes, request: Request) -> Extract:
    omitted = Omissions()
    root = html_text.parse(decode(data), omitted)
    for slide in root.xpath("//section[@data-markdown][not(.//section)]"):  # reveal.js renders these in the browser.
        source = next(iter(slide.xpath("textarea | script")), slide)
        text = textwrap.dedent("".join(source.xpath(".//text()[not(ancestor::aside)]")))
        html, kept = markdown.html_of(text, omitted, is_reveal=True), slide.findall("aside")
        slide.text, slide[:] = None, [*html_text.parse(html, omitted).iterfind("body/*"), *kept]
    stated = (root.findtext(".//title") or "")[:500].strip()
    headings = (html_text.passages(heading, Omissions()) for heading in root.iter("h1"))
    names = [" ".join(word for passage in found for word in passage.text.split()) for found in headings]
    title = next((name for name in names if name and name in stated), _SITE_NAME.sub("", stated))
    weight, linked = _weights(root)
    held = _prose_held(root, weight, linked)
    decks = root.xpath("//*[contains(@class, 'reveal')]/*[@class = 'slides']")
    article = decks[0] if len(decks) == 1 else _article(root, held)
    omitted["the page around the article"] += _unlinked_beside(article, weight, linked)
    for element in list(article.iterdescendants()):
        is_side = _is_chrome(element) and 2 * held[element] < weight[element] < weight[article] / 2
        if is_side or _is_menu(element, weight, linked):
            omitted["boxes beside the article"] += weight[element] - linked[element]
            element.clear(keep_tail=True)
    passages = html_text.passages(article, omitted)
    implicit_headings.promote(passages)
    return Extract(_without_labels(passages, omitted), title, omitted=omitted)


def _is_chrome(element: html_text.Element) -> bool:
    names = f"{element.get('class')} {element.get('role')}"
    is_apart = element.tag in ("aside", "form", "nav", "footer") or _CHROME.search(names)
    return bool(is_apart) and not html_text.is_speaker_note(element)


def _is_menu(element: html_text.Element, weight: Weights, linked: Weights) -> bool:
    if element.tag in ("p", "div") and all(child.tag in ("a", "br") for child in element):
        share = 0.4 if len(element.findall("a")) > 1 else 0.7  # "Next: Ice, Previous: Snow" has words between.
        return linked[element] > share * weight[element] and not is_closed("".join(element.itertext()).strip())
    return element.tag in ("ul", "ol") and linked[element] > 0.9 * weight[element]


def _unlinked_beside(article: html_text.Element, weight: Weights, linked: Weights) -> int:
    """How much text outside the article is neither a link nor marked as the site's own."""
    holders = (article, *article.iterancestors())
    others = (other for holder in holders for way in (True, False) for other in holder.itersiblings(preceding=way))
    return sum(weight[other] - linked[other] for other in others if other.tag != "head" and not _is_chrome(other))


def _without_labels(passages: list[Passage], omitted: Omissions) -> list[Passage]:
    """A site's own labels are short and hold no sentence. Such lines are the text itself if they are much of it."""
    prose = [
        i
        for i, p in enumerate(passages)
        if p.level or p.depth or word_count(p.text) > 12 or is_closed(p.text.strip()) or _SENTENCE.search(p.text)
    ]
    kept = omissions.length(passages[i].text for i in prose)
    if kept <= (1 - omissions.MUCH) * omissions.length(passage.text for passage in passages):
        return passages
    # Labels gather above and below the text. Within it, only a word or two is taken for one.
    start = next((i for i in prose if passages[i].level != 1), 0)
    wanted = {*prose, *(i for i in range(start, prose[-1]) if word_count(passages[i].text) > 2)}
    omitted.add(omissions.LABELS, (passage.text for i, passage in enumerate(passages) if i not in wanted))
    return [passage for i, passage in enumerate(passages) if i in wanted]


def _prose_held(root: html_text.Element, weight: Weights, linked: Weights) -> Weights:
    """How much of the article's text lies in the paragraphs under each element."""
    page = etree.tostring(root, encoding="unicode", method="html")
    extracted = "".join((trafilatura.extract(page, include_comments=False) or "").split())
    pieces = {extracted[i : i + 30] for i in range(len(extracted))}
    held: Weights = Counter()
    headed = set()  # The elements that have had a heading among their children so far.
    for element in root.iter("p", "li", "dd", *_HEADINGS):
        if element.tag in _HEADINGS:
            headed.add(element.getparent())
            continue
        text, holders = "".join("".join(element.itertext()).split()), list(element.iterancestors())
        # Trafilatura passes over short lines. They are the author's under a heading, or as items that are sentences.
        is_written = not headed.isdisjoint(holders[:3]) or (element.tag != "p" and ends_sentence(text))
        if (len(text) >= SHORTEST_PROSE and text[:30] in pieces) or (
            is_written and 2 * linked[element] < weight[element] and not any(map(_is_chrome, (element, *holders[:-2])))
        ):
            held.update(dict.fromkeys(holders, len(text)))
    return held


def _article(root: html_text.Element, held: Weights) -> html_text.Element:
    """The smallest element that holds nearly all of it."""
    holders = [
        element
        for element, size in held.items()
        if size >= 0.95 * held[root] and element.tag not in ("ul", "ol", "dl", "li", "dd")
    ]
    smallest = max(holders, key=lambda element: len(list(element.iterancestors())), default=root)
    return (
        next(smallest.iterancestors("article", "main"), smallest)
        if smallest.tag not in ("article", "main")
        else smallest
    )


def _weights(root: html_text.Element) -> tuple[Weights, Weights]:
    """How much text lies under each element, and how much of that is in links."""
    weight: Weights = Counter()
    linked: Weights = Counter()
    for element in reversed(list(root.iter())):
        below = sum(weight[child] + len((child.tail or "").strip()) for child in element)
        weight[element] = 0 if element.tag in ("script", "style") else len((element.text or "").strip()) + below
        linked[element] = (
            weight[element] if element.tag == "a" and element.get("href") else sum(linked[child] for child in element)
        )
    return weight, linked
