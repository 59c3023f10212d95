"""From Markdown to a map. Each node keeps its own lines, and the map keeps the rest of the file."""

import codecs
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from gistmap.core.errors import GistmapError
from gistmap.core.files.decoding import encoding_of
from gistmap.core.mindmap import Foreign, MindMap, Node
from gistmap.formats.building import Builder
from gistmap.formats.markdown import blocks, definitions, inline, notes
from gistmap.formats.markdown.blocks import MdBlock
from gistmap.formats.markdown.definitions import Definition

MARKDOWN = "markdown"
_FRONT_MATTER = re.compile(r"\ufeff*(?:---[ \r]*\n[\w -]+:.*\n(?:.*\n)*?---[ \r]*\n|\+\+\+\r?\n(?:.*\n)*?\+\+\+\r?\n)?")
_MARKS = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF8: "utf-8"}
_MARKS |= {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class FileLayout:
    """What a file has beside its nodes' lines."""

    encoding: str = "utf-8"
    newline: str = "\n"
    front: str = ""  # A byte order mark and front matter.
    top: str = MdBlock().dumps()  # The text around the centre.
    ending: str = "\n"  # What follows the last line that is not blank.
    bullet: str = "- "
    step: str = ""  # The indent of an item within an item.
    digest: str = ""  # Of the bytes that were read.
    is_exact: bool = True  # Its text encodes to those bytes again.
    definitions: Sequence[Definition] = ()


def read(data: bytes, path: Path) -> MindMap:
    # These codecs leave a byte order mark in the text, so that the same one is written back.
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None) or encoding_of(data)
    encoding = "utf-8" if encoding == "ascii" else encoding
    text = data.decode(encoding, "replace")
    layout = FileLayout(encoding, digest=sha256(data).hexdigest(), is_exact=text.encode(encoding, "replace") == data)
    if len(ends := set(re.findall(r"(?<!\r)\r*\n|\r(?!\r*\n)", text))) == 1:
        layout = replace(layout, newline=ends.pop())
    front, (top, *found), ending = parsed(text.replace(layout.newline, "\n"))
    if not found:
        raise GistmapError("there is no heading or list here. To draft a map of it, use `gistmap map`.")
    nested = next(((a, b) for a, b in pairwise(found) if a.is_item and b.parent == a.line), None)
    step = nested[1].prefix.removeprefix(blocks.indent_of(nested[0].prefix)) if nested else ""
    bullet = next(
        (block.prefix.lstrip() for block in found if block.source and block.prefix.strip() in "- * +".split()), "- "
    )
    if sum(block.parent == top.line for block in found) > 1:
        found.insert(0, replace(top, source=inline.source_of(Node("", path.stem))))
        top = MdBlock()
    builder, keys = Builder(), dict[int | None, str]()
    for block in found:
        keys[block.line] = builder.add(_node(block), keys.get(block.parent))
    layout = replace(layout, front=front, top=top.dumps(), ending=ending, bullet=bullet, step=blocks.indent_of(step))
    layout = replace(layout, definitions=definitions.found(mindmap := builder.finish()))
    extras = ("preambles",) * bool(front.strip("\ufeff") or top.has_note)
    return replace(mindmap, foreign=Foreign(MARKDOWN, json.dumps(asdict(layout)), extras))


def parsed(text: str) -> tuple[str, list[MdBlock], str]:
    """The front matter, the blocks and the blank end."""
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    end = text.find("\n", len(text.rstrip(blocks.BLANK + "\n")))
    end = len(text) if end < 0 else end
    return front, list(blocks.scanned(text[len(front) : end].split("\n"))), text[end:]


def _node(block: MdBlock) -> Node:
    shown, foreign = inline.node_of(block.source), Foreign(MARKDOWN, block.dumps())
    return Node(
        "", shown.text, notes.note_of(block), style=shown.style, url=shown.url, runs=shown.runs, foreign=foreign
    )
