"""The prose of an HTML tree."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lxml import etree

from gistmap.core.text.scripts import subscript, superscript
from gistmap.language.sentences import ends_sentence
from gistmap.language.words import word_count
from gistmap.readers import limits, omissions
from gistmap.readers.markup import css, html_formulas
from gistmap.readers.notation import symbol_fonts
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Passage, TextRun, passage_of
from gistmap.readers.structure import manual_layout

Element = Any  # lxml's own class is private.

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "dl"}
_BLOCKS = {*_HEADINGS, *_LISTS, *"p div li dt dd td th tr blockquote section article summary hr body pre table".split()}
_NOT_PROSE = set(
    "script style title nav footer svg annotation noscript template button select "
    "textarea iframe audio video rt rp".split()
)
_ROLES = {
    **dict.fromkeys(("noteref", "pagebreak", "titlepage", "copyright-page"), ""),
    **dict.fromkeys(("footnote", "footnotes", "endnotes"), omissions.FOOTNOTES),
    **dict.fromkeys(("toc", "index", "bibliography"), omissions.APPARATUS),
}
_STRUCK = {"s", "del", "strike"}
_PANELS = {"slide", "tab-pane", "collapse"}
_SHIFTS = {"sup": 1, "sub": -1}
_SHIFT = "data-gistmap-shift"  # On an element that CSS raises or lowers.
_SIGNS = re.compile(r"[={}<>$#_\\]|\w\(")


class _Context(NamedTuple):
    """The formatting that a text inherits from the elements around it."""

    level: int = 0
    depth: int = 0
    bold: bool = False
    italic: bool = False
    shift: int = 0
    font: str = ""
    row: Element = None
    is_speaker_note: bool = False


def parse(html: str, omitted: Omissions, sheets: Callable[[str], str] = lambda href: "") -> Element:
    """The tree as a browser shows it: with no hidden or struck-out text, and with its formulas as LaTeX.

    `sheets` gives the text of a style sheet that the page links to.
    """
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    if root is None:
        return etree.Element("html")
    html_formulas.replace(limits.within_nesting(root), omitted)
    texts = [
        sheet.text or "" if sheet.tag == "style" else sheets(sheet.get("href", ""))
        for sheet in root.iter("style", "link")
        if sheet.get("media", "all").lower() in ("all", "screen", "")
        and sheet.get("rel", "stylesheet").lower() == "stylesheet"
        and next(sheet.iterancestors("noscript"), None) is None
    ]
    _apply(css.styles(root, texts), root, omitted)
    return root


def _apply(styles: dict[Element, css.Style], root: Element, omitted: Omissions) -> None:
    """Turn each element's style into markup."""
    for element in list(root.iterdescendants()):
        style = styles.get(element, {})
        if element.tag in _STRUCK or css.is_struck(style) or _is_hidden(element, styles):
            omitted.add(omissions.HIDDEN, _texts(element))
            element.clear(keep_tail=True)
        elif style:
            if "font-family" in style:
                element.set("face", re.sub(r"[^\w ,]", "", style["font-family"]))
            if element.tag not in _BLOCKS and element.tag not in _SHIFTS and (shift := css.shift(style)):
                element.set(_SHIFT, "sup" if shift > 0 else "sub")


def _is_hidden(element: Element, styles: dict[Element, css.Style]) -> bool:
    if element.get("data-visibility") == "hidden":  # A slide that reveal.js skips.
        return True
    inner = (styles.get(each, {}) for each in element.iterdescendants())
    is_styled_away = element in styles and css.is_hidden(styles[element], inner)
    if not is_styled_away and element.get("hidden", "until-found") == "until-found":
        return False
    # A script shows these: a page once it has loaded, and a slide, a tab or a panel in its turn.
    is_page = element.tag in ("body", "main") or element.find(".//h1") is not None
    is_slide = element.tag == "section" and "slides" in " ".join(element.xpath("ancestor::*/@class")).split()
    is_panel = element.get("role") == "tabpanel" or not _PANELS.isdisjoint(element.get("class", "").split())
    return not (is_page or is_slide or is_panel or is_speaker_note(element))


def is_speaker_note(element: Element) -> bool:
    """Whether the element holds notes, as reveal.js, Pandoc and Quarto mark them."""
    classes = element.get("class", "").split()
    if "speaker-notes" in classes or (element.tag == "aside" and "notes" in classes):
        return True
    return "notes" in classes and any(
        not {"slide", "slides"}.isdisjoint(holder.get("class", "").split()) for holder in element.iterancestors()
    )


def passages(root: Element, omitted: Omissions) -> list[Passage]:
    found: list[Passage] = []
    runs: list[TextRun] = []

    def close(context: _Context) -> None:
        for line in [runs] if context.level else manual_layout.lines_of(runs):
            passage = passage_of(line, level=0 if context.is_speaker_note else context.level, depth=context.depth)
            passage.row, passage.is_speaker_note = context.row, context.is_speaker_note
            found.append(passage)
        runs.clear()

    def add(text: str | None, context: _Context) -> None:
        shown = symbol_fonts.decoded(text or "", context.font)
        runs.append(TextRun(shown, context.bold, context.italic, shift=context.shift))

    def visit(element: Element, outer: _Context) -> None:
        context = _within(outer, element)
        is_block = element.tag in _BLOCKS or context.is_speaker_note != outer.is_speaker_note
        if is_block:
            close(outer)
        if (kind := _left_out_as(element, context)) is not None:
            omitted.add(kind, _texts(element) if kind else ())
            return
        if outer.shift and context.shift and _own_shift(element):  # An exponent's own exponent.
            add((superscript if context.shift > 0 else subscript)("".join(element.itertext())), outer)
            return
        add(manual_layout.BREAK if element.tag == "br" else element.text, context)
        for child in element:
            visit(child, context)
            add(child.tail, context)
        if is_block:
            close(context)

    visit(root, _Context())
    close(_Context())
    manual_layout.nest_bullets(found)
    return list(manual_layout.from_tables([passage for passage in found if passage.text.strip()], omitted))


def _within(outer: _Context, element: Element) -> _Context:
    tag = element.tag
    return _Context(
        _HEADINGS.get(tag, outer.level),
        outer.depth + (tag in _LISTS or tag == "dd"),
        outer.bold or tag in ("b", "strong", "dfn"),
        outer.italic or tag in ("i", "em"),
        _own_shift(element) or outer.shift,
        element.get("face", outer.font),
        element if tag == "tr" else outer.row,
        outer.is_speaker_note or is_speaker_note(element),
    )


def _own_shift(element: Element) -> int:
    return _SHIFTS.get(element.tag) or _SHIFTS.get(element.get(_SHIFT), 0)


def _texts(element: Element) -> list[str]:
    return list(element.xpath(".//text()[not(parent::script or parent::style)]"))


def _left_out_as(element: Element, context: _Context) -> str | None:
    """The kind of text that it is, if it is not read. The kind is empty for what nobody would miss."""
    tag = element.tag
    if context.shift > 0 and (tag == "a" or (_own_shift(element) and element.getparent().tag == "a")):
        link = element if tag == "a" else element.getparent()
        is_mark = (
            "#" in link.get("href", "") and "".join(link.itertext()).strip() == "".join(element.itertext()).strip()
        )
        if is_mark:  # A footnote's mark is a link. An exponent is not.
            return ""
    if tag == "pre" and element.find("code") is None:  # Code, unless it is plainly a typed letter or essay.
        text = "".join(element.itertext())
        is_prose = ends_sentence(text.strip()) and word_count(text) > 6 * text.strip().count("\n") + 6
        return None if is_prose and not _SIGNS.search(text) else omissions.CODE
    if tag in ("pre", "figure") and element.find(".//blockquote") is None:
        return omissions.CODE if next(element.iter("pre"), None) is not None else "figures"
    if tag in ("figcaption", "caption") or "caption" in element.get("class", "").split():
        return omissions.CAPTIONS
    roles = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "").split()
    return next((_ROLES[role] for role in roles if role in _ROLES), "" if tag in _NOT_PROSE else None)
