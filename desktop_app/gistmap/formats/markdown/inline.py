"""One node's words in Markdown."""

import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from gistmap.core.mindmap import PLAIN, Node, Style
from gistmap.formats import rich_text
from gistmap.formats.markup import storable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = re.compile(r"[\\`*_\[<&~]")
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~#|]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=\d{3})[.)](?= |$)")
_UNSEEN = re.compile(r"^\s+|(?<!\s)\s+$|[^\S \n]")  # Markdown would drop these, or break a line at them.
_TAGS = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "struck"}


def node_of(source: str) -> Node:
    if not _MARKUP.search(source):
        return Node("", source)
    pieces, style, url = [], PLAIN, ""
    for token in _parser().parseInline(source)[0].children or ():
        tag = re.fullmatch(r"<(/?)(\w+) ?/?>", token.content) if token.type == "html_inline" else None
        name, opens = (tag[2].lower(), not tag[1]) if tag else (token.tag, token.nesting > 0)
        if name in _TAGS:
            style = replace(style, **{_TAGS[name]: opens})  # type: ignore[arg-type]
        elif name == "a":
            url = url or str(token.attrGet("href") or "")
        else:
            pieces.append(("\n" if name == "br" else token.content, style))
    text, runs = rich_text.joined(pieces)
    if len(runs) == 1 and runs[0].end - runs[0].start == len(text):
        return Node("", text, style=runs[0].style, url=url)
    return Node("", text, url=url, runs=runs)


def source_of(node: Node) -> str:
    pieces = rich_text.pieces_of(node.text, node.runs)
    text = _emphasised(
        "".join(_emphasised(escaped(words), style, is_whole=False) for words, style in pieces), node.style
    )
    address = re.sub(r"[\\<>&]", r"\\\g<0>", storable(node.url).replace("\n", ""))
    return f"[{text}](<{address}>)" if address else text


def escaped(text: str) -> str:
    plain = _SPECIAL.sub(r"\\\g<0>", storable(text))
    return _UNSEEN.sub(lambda match: "".join(f"&#{ord(c)};" for c in match[0]), plain.replace("\n", "<br>"))


def _emphasised(text: str, style: Style, *, is_whole: bool = True) -> str:
    """Stars work only beside the right neighbours, so a stretch within a text takes HTML's tags."""
    for is_on, mark, tag in ((style.bold, "**", "b"), (style.italic, "*", "i"), (style.struck, "~~", "s")):
        if is_on and text:
            is_safe = is_whole and text[0].isalnum() and text[-1].isalnum()
            text = f"{mark}{text}{mark}" if is_safe else f"<{tag}>{text}</{tag}>"
    return text


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    parser.validateLink = bool  # type: ignore[method-assign, assignment]
    return parser
