"""A node's text and its runs, to and from the HTML that FreeMind and Freeplane keep."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lxml import etree

from gistmap.core.mindmap import PLAIN, Run, Style
from gistmap.formats.building import colour
from gistmap.formats.markup import Element, storable

_BLOCKS = frozenset("p div li tr h1 h2 h3 h4 h5 h6 pre blockquote dt dd ul ol table hr".split())
_EMPHASIS = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "s": "struck", "strike": "struck"}
_SPACES = re.compile("[ \t\r\n]+")
_KEEP_SPACES = "white-space: pre-wrap"

Piece = tuple[str, Style]


def from_html(html: Element) -> tuple[str, tuple[Run, ...]]:
    lines: list[list[Piece]] = [[]]
    stack = [(PLAIN, False)]

    def add(text: str | None) -> None:
        style, keeps_spaces = stack[-1]
        if text and not keeps_spaces:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if not lines[-1] or lines[-1][-1][0].endswith(" ") else text
        if text:
            lines[-1].append((text, style))

    def end_line(even_empty: bool) -> None:
        if lines[-1] and not stack[-1][1]:
            lines[-1][-1] = lines[-1][-1][0].rstrip(" "), lines[-1][-1][1]
        if lines[-1] or even_empty:
            lines.append([])

    walk = etree.iterwalk(html, ("start", "end", "comment", "pi"))
    for event, part in walk:
        tag = part.tag.rpartition("}")[2].lower() if isinstance(part.tag, str) else ""
        if event == "start":
            if tag in _BLOCKS or tag == "br":
                end_line(tag == "br")
            stack.append(
                (_styled(stack[-1][0], tag, part), stack[-1][1] or tag == "pre" or "pre" in part.get("style", ""))
            )
            if tag in ("head", "style", "script"):
                walk.skip_subtree()
            else:
                add(f" {part.text or ''}" if tag in ("td", "th") else part.text)
            continue
        if event == "end":
            if tag in _BLOCKS:
                end_line(tag == "p" and len(part) == 0)
            stack.pop()
        add(part.tail if part is not html else None)
    end_line(False)
    return joined([piece for line in lines[:-1] for piece in (("\n", PLAIN), *line)][1:])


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
            line.set("style", _KEEP_SPACES)
    return html


def _append(line: Element, words: str, style: Style) -> None:
    inner = etree.SubElement(line, "font", color=style.ink) if style.ink else line
    for tag, is_on in (("b", style.bold), ("i", style.italic), ("strike", style.struck)):
        inner = etree.SubElement(inner, tag) if is_on else inner
    if inner is line and (last := next(reversed(line), None)) is not None:  # `len` would count them all.
        last.tail = (last.tail or "") + words
    else:
        inner.text = (inner.text or "") + words


def _styled(style: Style, tag: str, part: Element) -> Style:
    css = part.get("style", "")
    stated = re.search(r"(?<![-\w])color: *(#\w+)", css)
    if ink := colour(stated[1] if stated else part.get("color")):
        style = replace(style, ink=ink)
    return replace(
        style,
        bold=style.bold or _EMPHASIS.get(tag) == "bold" or "bold" in css,
        italic=style.italic or _EMPHASIS.get(tag) == "italic" or "italic" in css,
        struck=style.struck or _EMPHASIS.get(tag) == "struck" or "line-through" in css,
    )
