"""OPML, the outliners' format."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import quote, unquote

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import Foreign, MindMap, Node
from gistmap.formats import limits, markup, rich_edits, rich_text
from gistmap.formats.building import Builder, as_tree, each_sheet, nested, own_markup, with_markup
from gistmap.formats.format import Format
from gistmap.formats.losses import tree_losses
from gistmap.formats.markup import Element, put

OPML = "opml"
_EMPTY = '<opml version="2.0">\n<head><title/></head>\n<body/>\n</opml>'
_TITLE = "<title/>"  # The markup of a centre that the file has only as its title.
_HOLDS = ("notes", "web links")
_KNOWN = {"text", "_note", "url", "type"}
_MUBU = ("_mubu_text", "_mubu_note")  # Mubu shows these copies of the text and the note, which are HTML.


def read(data: bytes, path: Path) -> MindMap:
    limits.check_nodes(data.count(b"<outline") - 1)
    top, builder = markup.parse(data, "opml", "an OPML outline"), Builder()
    if (body := top.find("body")) is None:
        raise GistmapError("this outline has no body. Open another copy of it.")
    tops = body.findall("outline")
    title = Node("", top.findtext("head/title") or "", foreign=Foreign(OPML, _TITLE))
    centre = None if len(tops) == 1 else builder.add(title, None)
    stack, keys = [(part, centre) for part in reversed(tops)], {}
    while stack:
        part, parent = stack.pop()
        keys[part] = builder.add(_node(part), parent)
        stack += ((child, keys[part]) for child in reversed(part.findall("outline")))
    for part, key in reversed(keys.items()):
        _hollow(part, keys)
        if len(part) or part.text or "text" not in part.attrib or {*part.attrib} - {"text", "_note"}:
            foreign = Foreign(OPML, markup.text_of(part), ("private attributes",) * bool({*part.attrib} - _KNOWN))
            builder.nodes[key] = replace(builder.nodes[key], foreign=foreign)
    _hollow(body, keys)
    return replace(builder.finish(), foreign=Foreign(OPML, markup.whole_text_of(top)))


def _node(part: Element) -> Node:
    return Node("", part.get("text", part.get("title", "")), part.get("_note", ""), url=part.get("url", ""))


def _hollow(part: Element, keys: Mapping[Element, str]) -> None:
    """Takes the outlines out. Among comments or other elements, each leaves an empty one with its node's id."""
    if part.text and part.text.isspace():
        part.text = None
    if not len(part):
        return
    if all(child in keys for child in part):
        del part[:]
    for child in part:
        child.tail = child.tail if (child.tail or "").strip() else None
        if child in keys:
            child.clear(keep_tail=True)
            child.set("id", keys[child])


def write(mindmap: MindMap, path: Path) -> bytes:
    kept = own_markup(mindmap, OPML)
    top, tree = markup.element(kept or _EMPTY), as_tree(mindmap)
    root = tree.nodes[tree.root]
    is_title = own_markup(root, OPML) == _TITLE and len(root.children) != 1 and not (root.exported_note or root.url)
    _put_title(top, root, is_new=not kept)
    step = (top.text or "").rpartition("\n")[2]
    depths = {node.id: depth + 2 - is_title for node, depth in tree.walk()} if step.isspace() else {}
    margins = {key: "\n" + step * min(depth, 50) for key, depth in depths.items()}
    body = markup.child(top, "body")
    pieces = list(_filled(body, root.children if is_title else (root.id,), "\n" + step * step.isspace(), margins))
    parts = partial(_parts, tree, margins)
    outlines = (text for p in pieces for text in ([p] if isinstance(p, str) else chain(*(nested(k, parts) for k in p))))
    body.clear(keep_tail=True)
    before, _, after = markup.whole_text_of(top).rpartition("<body/>")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{before}{"".join(outlines)}{after}\n'.encode()


def _put_title(top: Element, root: Node, *, is_new: bool = False) -> None:
    if (is_new or own_markup(root, OPML) == _TITLE) and root.text != (top.findtext("head/title") or ""):
        if top.find("head") is None:
            top.insert(0, etree.Element("head"))
        markup.child(top.find("head"), "title").text = markup.storable(root.text)


def _parts(mindmap: MindMap, margins: Mapping[str, str], key: str) -> Iterator[str | list[str]]:
    node, margin = mindmap.nodes[key], margins.get(key, "\n")
    yield margin
    yield from _filled(_element(node, []), node.children, margin, margins)


def _filled(
    part: Element, children: tuple[str, ...], margin: str, margins: Mapping[str, str]
) -> Iterator[str | list[str]]:
    """An element with these nodes in it. What else it holds stays before the node that it was before."""
    if not children and not len(part):
        yield markup.text_of(part)
        return
    inner = margins.get(children[0], "\n") if children else margin
    others, before, wanted = "", dict[str, str](), set(children)
    has_places = part.find("outline") is not None
    for child in list(part):
        if child.tag != "outline":
            others += inner + etree.tostring(child, encoding="unicode")
        elif child.get("id") in wanted:
            before[child.get("id")], others = others, ""
    del part[:]
    opening, closing = markup.around(part)
    yield opening + others * (not has_places)
    yield from (piece for key in children for piece in (before.get(key, ""), [key])) if before else [list(children)]
    yield others * has_places + margin + closing


def _element(node: Node, losses: list[str]) -> Element:
    kept = own_markup(node, OPML)
    if not (kept or node.exported_note or node.url):
        return etree.Element("outline", text=markup.storable(node.text))
    part = markup.element(kept) if kept and kept != _TITLE else etree.Element("outline", text="")
    was = _node(part)
    if node.text != was.text:
        for name in [name for name in ("text", "title") if part.get(name) == was.text] or ["text"]:
            part.set(name, markup.storable(node.text))
    if node.exported_note != was.note:
        put(part, "_note", node.exported_note)
    for name, old, new in zip(_MUBU, (was.text, was.note), (node.text, node.exported_note), strict=True):
        if old != new and (copy := unquote(part.get(name, ""))):
            html = _edited_html(copy, old, new)
            losses += ["styles of edited texts"] * (html is None and "<" in copy)
            put(part, name, quote(html or "", safe="=/"))
    if node.url != was.url:
        put(part, "url", node.url)
        if part.get("type", "link") == "link":
            put(part, "type", node.url and "link")
    return part


def _edited_html(html: str, old: str, new: str) -> str | None:
    whole = etree.HTML(f"<pre>{markup.storable(html)}</pre>")
    is_copy = rich_text.from_html(whole, scripts=False)[0].split() == old.split()
    if not is_copy or (edited := rich_edits.edited(whole, new, scripts=False)) is None:
        return None
    written = etree.tostring(edited, encoding="unicode", method="html")
    return written.partition("<pre>")[2].rpartition("</pre>")[0]


def edit_losses(mindmap: MindMap) -> list[str]:
    losses = list(tree_losses(mindmap, _HOLDS))
    for node in mindmap.nodes.values():
        if "_mubu_" in (own_markup(node, OPML) or ""):
            _element(node, losses)
    return losses


def refreshed(mindmap: MindMap) -> MindMap:
    def fresh_node(node: Node) -> Node:
        if own_markup(node, OPML) in (None, _TITLE):
            return node
        lost: list[str] = []
        return with_markup(node, markup.text_of(_element(node, lost)), lost)

    def fresh(sheet: MindMap) -> MindMap:
        if sheet.foreign and (kept := own_markup(sheet, OPML)):
            _put_title(top := markup.element(kept), sheet.nodes[sheet.root])
            sheet = replace(sheet, foreign=replace(sheet.foreign, markup=markup.whole_text_of(top)))
        return sheet.changed(*map(fresh_node, sheet.nodes.values()))

    return each_sheet(mindmap, fresh)


FORMAT = Format("OPML outline", write, read, _HOLDS, (OPML,), edit_losses=edit_losses, refreshed=refreshed)
