"""One line's words in Markdown, cut into segments that tell which characters of the source show as which."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from gistmap.core.mindmap import Node, Style
from gistmap.core.text import scripts
from gistmap.formats import rich_text
from gistmap.formats.markup import storable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

EMPHASES = {"bold": ("**", "b"), "italic": ("*", "i"), "struck": ("~~", "s")}
SCRIPTS = {"sup": scripts.superscript, "sub": scripts.subscript}
_KINDS = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "struck", "del": "struck"}
_MARKUP = re.compile(r"[\\`*_\[<&~]")
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~#|]")
_BLOCK_MARK = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+=>#]|\*(?: |$)|\$\$$))")  # What comes before the mark.
_MATHS = re.compile(r"\$(?![\s$])(?:\\.|[^$\\\n]){1,999}(?<!\s)\$(?!\d)")  # Pandoc's rule, which spares prices.
_UNSEEN = re.compile(r"[^\S \n]")  # Markdown would drop these, or break a line at them.
_MARGINS = re.compile(r"^ +|(?<! ) +$")


class Segment(NamedTuple):
    kind: str  # Text, escape, code, comment, html (or maths), image, autolink, link, or a key of EMPHASES or SCRIPTS.
    source: str
    text: str = ""
    nesting: int = 0  # 1 opens a link or an emphasis, and -1 closes it.
    url: str = ""


def node_of(source: str) -> Node:
    if not _MARKUP.search(source):
        return Node("", source)
    parts = segments(source)
    text, runs = rich_text.joined([(part.text, style) for part, style in zip(parts, styles(parts), strict=False)])
    url = next((part.url for part in parts if part.url), "")
    if len(runs) == 1 and runs[0].end - runs[0].start == len(text):
        return Node("", text, style=runs[0].style, url=url)
    return Node("", text, url=url, runs=runs)


def styles(parts: Iterable[Segment]) -> Iterator[Style]:
    """The emphasis before each segment, and after the last."""
    depths, style = Counter[str](), Style()
    for part in parts:
        yield style
        if part.kind in EMPHASES:
            depths[part.kind] = max(0, depths[part.kind] + part.nesting)
            style = Style(bold=depths["bold"] > 0, italic=depths["italic"] > 0, struck=depths["struck"] > 0)
    yield style


def segments(source: str) -> list[Segment]:
    found: list[Segment] = []
    opened: dict[str, int] = {}  # Where in `found` the tag of a script is, until it is closed.
    for part in _tokens(source):
        tag = re.fullmatch(r"<(/?)(\w+) ?/?>", part.source) if part.kind == "html" else None
        name, closes = (tag[2].lower(), bool(tag[1])) if tag else ("", False)
        if part.kind == "html" and part.source.startswith("<!--"):  # It hides the space before it too.
            space = ""
            if found and (last := found[-1]).kind == "text":
                space = last.source[len(last.source.rstrip(" ")) :]
                found[-1] = last._replace(source=last.source.removesuffix(space), text=last.text.removesuffix(space))
            part = Segment("comment", space + part.source)
        elif name in _KINDS:
            part = Segment(_KINDS[name], part.source, nesting=-1 if closes else 1)
        elif name == "br":
            part = Segment("escape", part.source, "\n")
        elif name in SCRIPTS and not closes:
            opened = {name: len(found)}
        elif name in opened:
            whole = [*found[opened[name] :], part]
            del found[opened.pop(name) :]
            part = Segment(name, joined(whole), SCRIPTS[name]("".join(inner.text for inner in whole[1:-1])))
        found.append(part)
    return found


def joined(parts: Iterable[Segment]) -> str:
    return "".join(part.source for part in parts)


def _tokens(source: str) -> Iterator[Segment]:
    from markdown_it.common.utils import unescapeAll

    place, tokens = 0, iter(_parser().inline.parse(source, _parser(), {}, []))
    for token in tokens:
        kind, text, url = "text", token.content, str(token.attrs.get("href", ""))
        if token.markup == "autolink":
            kind, text, token = "autolink", next(tokens).content, next(tokens)
        elif token.type == "image":
            kind, text = "image", unescapeAll(text)
        elif token.nesting:
            kind = _KINDS.get(token.tag, "link")
        elif token.type != "text":
            kind = {"code_inline": "code", "html_inline": "html"}.get(token.type, "escape")
        end = token.meta.get("end", place + len("[" if kind == "link" else token.markup or text))
        if end > place:
            yield Segment(kind, source[place:end], text, token.nesting * (kind != "autolink"), url)
        place = end


def source_of(node: Node) -> str:
    pieces = rich_text.pieces_of(node.text, node.runs)
    text = "".join(_emphasised(literal(words), style, is_whole=False) for words, style in pieces)
    text = _emphasised(guarded(without_maths(text)), node.style)
    return f"[{text}]({destination(node.url)})" if node.url else text


def destination(url: str) -> str:
    address = re.sub(r"[\\<>&$]", r"\\\g<0>", storable(url).replace("\n", ""))
    return address if re.fullmatch(r"[^\s()\x7f]+", address) else f"<{address}>"


def literal(text: str, newline: str = "<br>") -> str:
    """Source that shows as this text within a line."""
    return _UNSEEN.sub(_references, _SPECIAL.sub(r"\\\g<0>", storable(text))).replace("\n", newline)


def without_maths(source: str) -> str:
    """Between dollar signs, the backslashes and tags of `literal` would show."""
    is_changed = "$" in source and any(re.search(r"[\\<&]", maths) for maths in _MATHS.findall(source))
    return source.replace("$", "\\$") if is_changed else source


def guarded(source: str, before: str = "") -> str:
    """Source that keeps its outer spaces, and that starts no block unless the source `before` an edit did."""
    source = _MARGINS.sub(_references, source)
    return source if _BLOCK_MARK.match(before) else _BLOCK_MARK.sub(r"\g<0>\\", source)


def _references(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in match[0])


def _emphasised(text: str, style: Style, *, is_whole: bool = True) -> str:
    """Stars work only beside the right neighbours, so a stretch within a text takes HTML's tags."""
    for kind, (mark, tag) in EMPHASES.items():
        if text and getattr(style, kind):
            is_safe = is_whole and text[0].isalnum() and text[-1].isalnum()
            text = f"{mark}{text}{mark}" if is_safe else f"<{tag}>{text}</{tag}>"
    return text


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark").enable("strikethrough").disable("newline")
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    parser.validateLink = bool  # type: ignore[method-assign, assignment]
    for name in ("link", "image", "autolink", "backticks"):
        parser.inline.ruler.at(name, _with_end(getattr(rules_inline, name.removesuffix("s"))))
    parser.inline.ruler.before("escape", "maths", _maths)
    return parser


def _maths(state: Any, silent: bool) -> bool:
    """A formula shows as it was typed, as an unknown tag does: its backslashes and stars are LaTeX's."""
    if match := _MATHS.match(state.src, state.pos, state.posMax):
        state.pos = match.end()
        if not silent:
            state.push("html_inline", "", 0).content = match[0]
    return bool(match)


def _with_end(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """The length of a link, an image or a code span does not follow from markdown-it's token."""

    def noting(state: Any, silent: bool) -> bool:
        count = len(state.tokens)
        if (matched := rule(state, silent)) and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting
