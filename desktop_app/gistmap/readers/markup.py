"""The prose of an HTML tree."""

import re
from typing import Any

from lxml import etree

from gistmap.language.sentences import ends_sentence
from gistmap.language.words import word_count
from gistmap.readers import limits, typed_layout
from gistmap.readers.passages import Passage, Run, passage_of

Element = Any  # lxml's own class is private.

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "dl"}
_BLOCKS = {*_HEADINGS, *_LISTS, *"p div li dt dd td th tr blockquote section article summary hr body pre table".split()}
_NOT_PROSE = set(
    "script style title nav footer figcaption caption svg annotation noscript template button select "
    "textarea iframe audio video s del rt rp".split()
)
_APPARATUS = set(
    "noteref footnote footnotes endnotes pagebreak toc index bibliography titlepage copyright-page".split()
)
_SIGNS = re.compile(r"[={}<>$#_\\]|\w\(")
_CITATION = re.compile(r"\s*\[[^\[\]]{1,30}\]\s*")


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    return etree.Element("html") if root is None else limits.within_nesting(root)


def passages(root: Element) -> list[Passage]:
    found: list[Passage] = []
    runs: list[Run] = []
    rows: list[Element] = []

    def close(level: int, depth: int) -> None:
        for line in [runs] if level else typed_layout.lines_of(runs):
            found.append(passage_of(line, level=level, depth=depth))
            found[-1].row = rows[-1] if rows else None
        runs.clear()

    def visit(element: Element, level: int, depth: int, bold: bool, italic: bool) -> None:
        tag = element.tag
        if tag in _BLOCKS:
            close(level, depth)
        if _is_left_out(element):
            return
        level = _HEADINGS.get(tag, level)
        depth += tag in _LISTS or tag == "dd"
        bold, italic = bold or tag in ("b", "strong", "dfn"), italic or tag in ("i", "em")
        runs.append(Run(typed_layout.BREAK if tag == "br" else element.text or "", bold, italic))
        rows.extend([element] * (tag == "tr"))
        for child in element:
            visit(child, level, depth, bold, italic)
            runs.append(Run(child.tail or "", bold, italic))
        if tag in _BLOCKS:
            close(level, depth)
        if tag == "tr":
            rows.pop()

    visit(root, 0, 0, False, False)
    close(0, 0)
    typed_layout.nest_bullets(found)
    return list(typed_layout.from_tables([passage for passage in found if passage.text.strip()]))


def _is_left_out(element: Element) -> bool:
    if element.tag == "sup":  # A footnote's mark is a link, or in brackets. An exponent is neither.
        return element.find("a") is not None or bool(_CITATION.fullmatch("".join(element.itertext())))
    if element.tag == "pre" and element.find("code") is None:  # Code, unless it is plainly a typed letter or essay.
        text = "".join(element.itertext())
        return not (ends_sentence(text.strip()) and word_count(text) > 6 * text.strip().count("\n") + 6) or bool(
            _SIGNS.search(text)
        )
    if element.tag in ("pre", "figure"):
        return element.find(".//blockquote") is None
    roles = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "").split()
    return (
        element.tag in _NOT_PROSE or not _APPARATUS.isdisjoint(roles) or "caption" in element.get("class", "").split()
    )
