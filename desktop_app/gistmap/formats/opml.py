"""OPML, the outliners' format."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import Foreign, MindMap, Node
from gistmap.formats import limits, markup
from gistmap.formats.building import Builder, as_tree, nested, own_markup
from gistmap.formats.format import Format
from gistmap.formats.markup import Element, put

OPML = "opml"
_TITLE = "<title/>"  # The markup of a centre that the file has only as its title.
_KNOWN = {"text", "_note", "url", "type"}


def read(data: bytes, path: Path) -> MindMap:
    limits.check_nodes(data.count(b"<outline") - 1)
    top, builder = markup.parse(data, "opml", "an OPML outline"), Builder()
    if (body := top.find("body")) is None:
        raise GistmapError("this outline has no body. Open another copy of it.")
    tops = body.findall("outline")
    title = Node("", top.findtext("head/title") or "", foreign=Foreign(OPML, _TITLE))
    centre = None if len(tops) == 1 else builder.add(title, None)
    stack = [(part, centre) for part in reversed(tops)]
    while stack:
        part, parent = stack.pop()
        children = part.findall("outline")
        own = markup.shell(part, *children) if len(part) > len(children) or {*part.attrib} - {"text", "_note"} else None
        foreign = (
            None
            if own is None
            else Foreign(OPML, markup.text_of(own), ("private attributes",) * bool({*own.attrib} - _KNOWN))
        )
        key = builder.add(replace(_node(part), foreign=foreign), parent)
        stack += ((child, key) for child in reversed(children))
    kept = markup.shell(top, body)
    kept.append(markup.shell(body, *tops))
    return replace(builder.finish(), foreign=Foreign(OPML, markup.text_of(kept)))


def _node(part: Element) -> Node:
    return Node("", part.get("text", part.get("title", "")), part.get("_note", ""), url=part.get("url", ""))


def write(mindmap: MindMap, path: Path) -> bytes:
    top = markup.element(own_markup(mindmap, OPML) or '<opml version="2.0"/>')
    tree = as_tree(mindmap)
    root = tree.nodes[tree.root]
    is_title = own_markup(root, OPML) == _TITLE and len(root.children) != 1 and not (root.exported_note or root.url)
    if is_title or top.find("head/title") is None:
        markup.child(markup.child(top, "head"), "title").text = markup.storable(root.text)
    top.remove(body := markup.child(top, "body"))
    (opening, closing), (body_opening, body_closing) = markup.around(top), markup.around(body)
    outlines = (
        text for key in (root.children if is_title else [root.id]) for text in nested(key, partial(_parts, tree))
    )
    return "\n".join(
        ['<?xml version="1.0" encoding="UTF-8"?>', opening, body_opening, *outlines, body_closing, closing, ""]
    ).encode()


def _parts(mindmap: MindMap, key: str) -> Iterator[str | list[str]]:
    node, kept = mindmap.nodes[key], own_markup(mindmap.nodes[key], OPML)
    part = markup.element(kept) if kept and kept != _TITLE else etree.Element("outline")
    was = _node(part)
    if node.text != was.text:  # Mubu keeps a second copy, which it would show in place of the new text.
        put(part, "_mubu_text", "")
    part.set("text", markup.storable(node.text))
    if node.exported_note != was.note:
        put(part, "_note", node.exported_note)
    if node.url != was.url:
        put(part, "url", node.url)
        put(part, "type", node.url and "link")
    if node.children:
        opening, closing = markup.around(part)
        yield from (opening, list(node.children), closing)
    else:
        yield markup.text_of(part)


FORMAT = Format("OPML outline", write, read, ("notes", "web links"), (OPML,))
