"""Markdown outlines: headings and list items are nodes, and any other text is the note of the node before it.

The blocks are found here, because markdown-it drops whatever is nested past its own limit.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from gistmap.core.decoding import decode
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import Foreign, MindMap, Node
from gistmap.formats import limits
from gistmap.formats.building import Builder, as_tree, own_markup
from gistmap.formats.format import Format
from gistmap.formats.markdown import inline

MD = "md"
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?")
_CLOSING = re.compile(r"(?:^|[ \t])#+$")  # Hashes that end a heading are not its words.
_ITEM = re.compile(r"(?!(?: *[-*]){3,}$)([ \t]*)([-*+]|\d{1,9}[.)])(?:[ \t]+(.*))?")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_ITEMS = 7  # The level of a list at the margin, which is below every heading.
_CODE = "    "  # Text indented by this much more than its node is a block of code.


@dataclass
class _Block:
    level: int
    marker: str  # Hashes, a bullet or a number. None for a centre that the file does not have.
    source: str
    rest: list[str] = field(default_factory=list)


def read(data: bytes, path: Path) -> MindMap:
    text = decode(data)
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    before, *blocks = _blocks(text[len(front) :].split("\n"))
    if not blocks:
        raise GistmapError("there is no heading or list here. To draft a map of it, use `gistmap map`.")
    if all(block.level > blocks[0].level for block in blocks[1:]):
        front += "\n".join(before.rest).strip("\n")
    else:
        blocks.insert(0, replace(before, source=inline.escaped(path.stem)))
    builder, above = Builder(), list[tuple[int, str]]()
    for block in blocks:
        while above and above[-1][0] >= block.level:
            above.pop()
        above.append((block.level, builder.add(_node(block), above[-1][1] if above else None)))
    return replace(builder.finish(), foreign=Foreign(MD, front, ("preambles",) * bool(front)))


def _blocks(lines: list[str]) -> list[_Block]:
    blocks, fence = [_Block(0, "", "")], ""
    for line in (line.rstrip(" \t") for line in lines):
        rest = blocks[-1].rest
        if fence:
            fence = "" if fence in line and not line.strip().strip(fence[0]) else fence
            rest.append(line)
        elif match := _FENCE.match(line):
            fence = match[1]
            rest.append(line)
        elif match := _HEADING.fullmatch(line):
            blocks.append(_Block(len(match[1]), match[1], _CLOSING.sub("", match[2] or "").rstrip(" \t")))
        elif re.fullmatch("={3,}|-{3,}", line) and rest and rest[-1][:1].isalnum() and not "".join(rest[-2:-1]):
            blocks.append(_Block(level := 1 + (line[0] == "-"), "#" * level, rest.pop()))
        elif match := _ITEM.fullmatch(line):
            blocks.append(_Block(_ITEMS + len(match[1].expandtabs(4)), match[2], match[3] or ""))
        else:
            rest.append(line)
        limits.check_nodes(len(blocks) - 2)
    return blocks


def _node(block: _Block) -> Node:
    rest = textwrap.dedent("\n".join(block.rest)).strip("\n")
    margin = block.level - _ITEMS + len(block.marker) + 1 if block.level >= _ITEMS else 0
    if all(line.expandtabs(4).startswith(" " * margin + _CODE) for line in block.rest if line):
        rest = textwrap.indent(rest, _CODE)
    node = replace(inline.node_of(block.source), note=_note(rest))
    is_bare = block.marker == "-" and not rest and inline.source_of(node) == block.source
    return node if is_bare else replace(node, foreign=Foreign(MD, json.dumps([block.marker, block.source, rest])))


def _note(rest: str) -> str:
    """A quotation is read as words, and anything else is kept as it was typed."""
    lines = rest.split("\n")
    if not all(line.startswith(">") for line in lines):
        return textwrap.dedent(rest)
    return "\n".join(inline.node_of(re.sub(r"(?<!\\)((?:\\\\)*)\\$", r"\1", line[1:].strip())).text for line in lines)


def write(mindmap: MindMap, path: Path) -> bytes:
    front = own_markup(mindmap, MD)
    text = "\n".join([*([front.rstrip("\n"), ""] if front else ()), *_lines(as_tree(mindmap))])
    return (text.strip("\n") + "\n").encode()


def _lines(mindmap: MindMap) -> Iterator[str]:
    levels: dict[str | None, int] = {None: 0}  # Of the nodes that are headings.
    latest: dict[str | None, int] = {}  # The level of a node's last child that is a heading.
    margins: dict[str | None, str] = {}  # Of a list item's children.
    is_apart = True
    for node, depth in mindmap.walk():
        parent = mindmap.parents.get(node.id)
        marker, source, rest = json.loads(own_markup(node, MD) or '["-", "", ""]')
        was = inline.node_of(source)
        if (node.text, node.runs, node.style, node.url) != (was.text, was.runs, was.style, was.url):
            marker, source = marker or "#", inline.source_of(node)
        if node.exported_note != _note(rest):
            rest = _quoted(node.exported_note)
        # After a heading, a list item would belong to it, so its later siblings are headings too.
        is_heading = parent in latest or (levels.get(parent, 6) < 6 and (marker.startswith("#") or not depth))
        margin = "" if is_heading else margins.get(parent, "")
        if not marker and not depth and len(node.children) > 1:
            levels[node.id] = 0
        elif is_heading:
            level = max(levels[parent] + 1, min(marker.count("#"), latest.get(parent, 6)))
            levels[node.id] = latest[parent] = level
            source += " #" * bool(_CLOSING.search(source))
            yield from [""] * (not is_apart) + [f"{'#' * level} {source}".rstrip(" "), ""]
            is_apart = True
        else:
            marker = marker if marker and not marker.startswith("#") else "-"
            source = source if _ITEM.fullmatch(f"{marker} {source}") else inline.source_of(node)  # Or it is a rule.
            yield f"{margin}{marker} {source}".rstrip(" ")
            margin, is_apart = margins.setdefault(node.id, margin + " " * (len(marker) + 1)), False
        if rest:
            rest = rest if _stays_a_note(textwrap.indent(rest, margin)) else _quoted(node.exported_note)
            yield from [""] * (not is_apart and not rest.startswith(">")) + [textwrap.indent(rest, margin)]
            yield from [""] * (is_apart := is_apart or not rest.startswith(">"))


def _quoted(note: str) -> str:
    """Each line ends in Markdown's hard break."""
    return "> " + "\\\n> ".join(map(inline.escaped, note.split("\n"))) if note.strip() else ""


def _stays_a_note(rest: str) -> bool:
    """At a new margin a line may become a heading, and a fence that was never closed would swallow later nodes."""
    return [block.marker for block in _blocks([*rest.split("\n"), "+"])] == ["", "+"]


FORMAT = Format("Markdown outline", write, read, ("notes", "web links", "emphasis"), (MD,))
