"""The prose of an HTML tree."""

import re
from typing import Any

from lxml import etree

from gistmap.readers import limits
from gistmap.readers.passages import Passage, Run, passage_of

Element = Any  # lxml's own class is private.

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "dl"}
_BLOCKS = {*_HEADINGS, *_LISTS, *"p div li dt dd td th tr blockquote section article summary hr body".split()}
_NOT_PROSE = set(
    "pre script style title nav footer figure figcaption caption svg annotation noscript template button select "
    "textarea iframe audio video s del rt rp".split()
)
_APPARATUS = set(
    "noteref footnote footnotes endnotes pagebreak toc index bibliography titlepage copyright-page".split()
)
_CITATION = re.compile(r"\s*\[[^\[\]]{1,30}\]\s*")


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    # With no element there would be no tree.
    return limits.within_nesting(etree.fromstring(html.encode(errors="replace") + b"<p>", parser))


def passages(root: Element) -> list[Passage]:
    found: list[Passage] = []
    runs: list[Run] = []

    def close(level: int, depth: int) -> None:
        if any(run.text.strip() for run in runs):
            found.append(passage_of(runs, level=level, depth=depth))
        runs.clear()

    def visit(element: Element, level: int, depth: int, bold: bool, italic: bool) -> None:
        tag = element.tag
        if tag in _BLOCKS or tag in ("pre", "table"):
            close(level, depth)
        if _is_left_out(element):
            return
        level = _HEADINGS.get(tag, level)
        depth += tag in _LISTS or tag == "dd"
        bold, italic = bold or tag in ("b", "strong", "dfn"), italic or tag in ("i", "em")
        runs.append(Run(" " if tag == "br" else element.text or "", bold, italic))
        for child in element:
            visit(child, level, depth, bold, italic)
            runs.append(Run(child.tail or "", bold, italic))
        if tag in _BLOCKS:
            close(level, depth)

    visit(root, 0, 0, False, False)
    close(0, 0)
    return found


def _is_left_out(element: Element) -> bool:
    if element.tag == "sup":  # A footnote's mark is a link, or in brackets. An exponent is neither.
        return element.find("a") is not None or bool(_CITATION.fullmatch("".join(element.itertext())))
    if element.tag == "table":  # Short cells are data. Long ones are prose that was laid out in a table.
        return not any("".join(cell.itertext()).count(" ") >= 8 for cell in element.iter("td"))
    roles = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "").split()
    return (
        element.tag in _NOT_PROSE or not _APPARATUS.isdisjoint(roles) or "caption" in element.get("class", "").split()
    )
