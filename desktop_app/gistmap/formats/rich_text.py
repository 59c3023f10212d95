"""A node's text and its runs, to and from the HTML that map editors keep."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from lxml import etree

from gistmap.core.mindmap import PLAIN, Run, Style
from gistmap.core.text.scripts import subscript, superscript
from gistmap.formats.building import colour
from gistmap.formats.markup import Element, storable

BLOCKS = frozenset("p div li tr h1 h2 h3 h4 h5 h6 pre blockquote dt dd ul ol table hr".split())
CELLS = ("td", "th")
UNSHOWN = ("head", "style", "script", "")  # The last is the name of a comment.
EMPHASIS = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "s": "struck", "strike": "struck"}
SCRIPTS = {"sup": superscript, "sub": subscript}
KEEP_SPACES = "white-space: pre-wrap"
_LOOSE_SPACES = re.compile(r"([ \t\r\n]{2,}|[\t\r\n]|^ | \Z)")

Piece = tuple[str, Style]


@dataclass(slots=True)
class Fragment:
    """Some of the HTML's text, or a mark such as the end of a line or a picture, and what gistmap shows for it."""

    shown: str
    raw: str
    ancestors: tuple[Element, ...]  # From the root down. A mark's own element is the last.
    style: Style = PLAIN
    keeps_spaces: bool = False
    ends_line: bool = False


def from_html(html: Element, *, scripts: bool = True) -> tuple[str, tuple[Run, ...]]:
    return joined([(part.shown, PLAIN if part.ends_line else part.style) for part in fragments(html, scripts)])


def fragments(html: Element, scripts: bool = True, verbatim: Collection[str] = ("pre",)) -> list[Fragment]:
    """All of the HTML, in order. White space counts inside the `verbatim` elements."""
    found: list[Fragment] = []
    line: list[Fragment] = []  # Those of the current line that show something.
    stack = [(Fragment("", "", ()), 0)]  # For each open element, an empty fragment in it, and the count before it.

    def add(raw: str, shown: str) -> None:
        outer = stack[-1][0]
        if shown == " " and not outer.keeps_spaces and (not line or line[-1].shown.endswith(" ")):
            shown = ""
        found.append(Fragment(shown, raw, outer.ancestors, outer.style, outer.keeps_spaces))
        line.extend(found[-1:] if shown else ())

    def add_text(text: str | None) -> None:
        for number, raw in enumerate([text] if stack[-1][0].keeps_spaces else _LOOSE_SPACES.split(text or "")):
            if raw:
                add(raw, " " if number % 2 else raw)

    def end_line(even_empty: bool) -> None:
        if line and line[-1].shown == " " and not line[-1].keeps_spaces:
            line[-1].shown = ""
        if line or even_empty:
            found.append(replace(stack[-1][0], shown="\n", ends_line=True))
            line.clear()

    walk = etree.iterwalk(html, ("start", "end", "comment", "pi"))
    for event, part in walk:
        tag, (outer, start) = name_of(part), stack[-1]
        if event == "start":
            if tag in BLOCKS:
                end_line(False)
            keeps = outer.keeps_spaces or tag in verbatim or bool(re.search("space: *pre", part.get("style", "")))
            stack.append((Fragment("", "", (*outer.ancestors, part), styled(outer.style, part), keeps), len(found)))
            if tag in CELLS:
                add("", " ")
            if tag in UNSHOWN:
                walk.skip_subtree()
            else:
                add_text(part.text)
            continue
        if event == "end":
            if tag in BLOCKS or tag == "br" or part is html:
                end_line(tag == "br" or (tag == "p" and len(part) == 0))
            if len(found) == start:
                add("", "")
            if scripts and tag in SCRIPTS:
                found[start:] = _shifted(found[start:], tag)
            stack.pop()
        else:
            found.append(Fragment("", "", (*outer.ancestors, part)))
        if part is not html:
            add_text(part.tail)
    for last in [part for part in found if part.ends_line][-1:]:
        last.shown = ""
    return found


def name_of(part: Element) -> str:
    return part.tag.rpartition("}")[2].lower() if isinstance(part.tag, str) else ""


def _shifted(parts: list[Fragment], tag: str) -> list[Fragment]:
    """The fragments of a `sup` or a `sub` show raised or lowered characters, or else follow a sign."""
    words = [part for part in parts if part.shown.strip()]
    text = "".join(part.shown for part in parts).strip()
    if not words:
        return parts
    if len(whole := SCRIPTS[tag](text)) == len(text):
        for part in words:
            part.shown = SCRIPTS[tag](part.shown)
        return parts
    first, last = (next(n for n, part in enumerate(parts) if part is word) for word in (words[0], words[-1]))
    sign, close = (whole[:1], "") if len(whole) == len(text) + 1 else (whole[:2], ")")
    opening, closing = replace(words[0], shown=sign, raw=""), replace(words[-1], shown=close, raw="")
    return [*parts[:first], opening, *parts[first : last + 1], *[closing] * len(close), *parts[last + 1 :]]


def joined(pieces: Sequence[Piece]) -> tuple[str, tuple[Run, ...]]:
    texts, runs, end = [], [], 0
    for style, same in groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1]):
        texts.append("".join(words for words, _ in same))
        start, end = end, end + len(texts[-1])
        if style != PLAIN:
            runs.append(Run(start, end, style))
    return "".join(texts), tuple(runs)


def pieces_of(text: str, runs: Sequence[Run]) -> Iterator[Piece]:
    place = 0
    for run in (*runs, Run(len(text), len(text), PLAIN)):
        yield from (
            (words, s)
            for words, s in ((text[place : run.start], PLAIN), (text[run.start : run.end], run.style))
            if words
        )
        place = run.end


def to_html(text: str, runs: Sequence[Run] = ()) -> Element:
    html = etree.Element("html")
    etree.SubElement(html, "head")
    body = etree.SubElement(html, "body")
    line = etree.SubElement(body, "p")
    for words, style in pieces_of(text, runs):
        for number, part in enumerate(storable(words).split("\n")):
            line = etree.SubElement(body, "p") if number else line
            if part:
                _append(line, part, style)
    for line in body:
        if re.search(r"^ | $|  |\t", "".join(line.itertext())):  # type: ignore[arg-type]
            line.set("style", KEEP_SPACES)
    return html


def _append(line: Element, words: str, style: Style) -> None:
    inner = etree.SubElement(line, "font", color=style.ink) if style.ink else line
    for tag, is_on in (("b", style.bold), ("i", style.italic), ("strike", style.struck)):
        inner = etree.SubElement(inner, tag) if is_on else inner
    if inner is line and (last := next(reversed(line), None)) is not None:  # `len` would count them all.
        last.tail = (last.tail or "") + words
    else:
        inner.text = (inner.text or "") + words


def styled(style: Style, part: Element) -> Style:
    """The style inside the element, given that around it."""
    tag, css = name_of(part), part.get("style", "")
    if tag not in EMPHASIS and not part.attrib:
        return style
    stated = re.search(r"(?<![-\w])color: *(#\w+)", css)
    if ink := colour(stated[1] if stated else part.get("color")):
        style = replace(style, ink=ink)
    return replace(
        style,
        bold=style.bold or EMPHASIS.get(tag) == "bold" or "bold" in css,
        italic=style.italic or EMPHASIS.get(tag) == "italic" or "italic" in css,
        struck=style.struck or EMPHASIS.get(tag) == "struck" or "line-through" in css,
    )
