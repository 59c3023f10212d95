"""Branches as the indented text and the nested lists that other programs copy and paste."""

import html
import re
from collections.abc import Iterator

from gistmap.core import fragments
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap

MOST_LINES = 100_000
_LINE = re.compile(r"(\s*)(?:(#{1,6}) +|([-*+•◦▪‣–]|o(?=\t)|\d{1,3}[.)])[ \t]+)?(.*)")
_HEADING = -10  # Any heading is above any other line.


def read(text: str) -> MindMap:
    """A cutting. Lines nest by their indents, under Markdown's headings, and lose their bullets."""
    lines = text.splitlines()
    if len(lines) > MOST_LINES:
        raise GistmapError(f"This text is past the limit of {MOST_LINES:,} lines. Paste a part of it.")
    return fragments.of_levels(_levels(lines))


def _levels(lines: list[str]) -> Iterator[tuple[int, str]]:
    for match in filter(None, map(_LINE.match, lines)):
        indent, hashes, bullet, words = match.groups()
        if words := words.strip():  # A list hangs from the line that leads into it.
            yield _HEADING + len(hashes) if hashes else 2 * len(indent.expandtabs(4)) + bool(bullet), words


def as_text(piece: MindMap) -> str:
    return "\n".join("\t" * (depth - 1) + " ".join(node.text.splitlines()) for node, depth in piece.walk() if depth)


def as_html(piece: MindMap) -> str:
    parts, level = [], 0
    for node, depth in piece.walk():
        if depth:
            parts.append("<ul>" if depth > level else "</li></ul>" * (level - depth) + "</li>")
            parts.append("<li>" + html.escape(node.text).replace("\n", "<br>"))
            level = depth
    return "".join(parts) + "</li></ul>" * level
