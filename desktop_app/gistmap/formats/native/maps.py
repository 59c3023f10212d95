"""A map as JSON. A field at its default is left out."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, replace
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any, cast

from gistmap.core.document import Document
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import LAYOUTS, FormerChild, MindMap, Node
from gistmap.formats.native.checks import are_sane, require, typed
from gistmap.formats.native.migrations import Json, Member


def packed(mindmap: MindMap, members: Mapping[Document, str]) -> Json:
    """The values that are still objects are for `fields_of`. The nodes are a flat list, with the centre first."""
    plain = {name: value for name, value in fields_of(mindmap).items() if name != "root"}
    lists = {"nodes": [node for node, _ in mindmap.walk()], "deleted": sorted(mindmap.deleted)}
    return plain | lists | {"kind": mindmap.kind, "documents": {d.id: members[d] for d in mindmap.documents}}


def fields_of(value: Any) -> dict[str, Any]:
    return {
        name: own
        for name, default in _defaults(type(value))  # type: ignore[arg-type]
        if (own := getattr(value, name)) is not default and own != default
    }


@cache
def _defaults(kind: type) -> list[tuple[str, Any]]:
    return [(field.name, field.default if field.default is not MISSING else object()) for field in fields(kind)]


def unpacked(saved: Json, member: Member, document: Callable[[str, str], Document]) -> MindMap:
    """`document` gives the document with this id that this member holds."""
    for owner in (saved, *saved["nodes"], *saved.get("links", ())):
        if name := owner.get("picture"):
            owner["picture"] = {"data": member(name), "suffix": PurePosixPath(name).suffix}
        if foreign := owner.get("foreign"):
            foreign["files"] = [(name, member(stored)) for name, stored in foreign.get("files", ())]
    nodes = list(map(_checked, typed(saved["nodes"], list[Node])))
    plain = {f.name: f.type for f in fields(MindMap) if f.name in saved.keys() - {"nodes", "root", "documents"}}
    sheet = MindMap({}, nodes[0].id, **{name: typed(saved[name], cast(Any, kind)) for name, kind in plain.items()})
    # Parents come first, so it is a tree if each later node was promised once by an earlier one.
    promised, seen, mains = {sheet.root}, set(), set(nodes[0].children)
    for node in nodes:
        promised.remove(node.id)
        seen.add(node.id)
        for child in node.children:
            require(child not in seen and child not in promised)
            promised.add(child)
    require(not promised and all(bool(n.branch) == (n.id in mains) and (n.branch or not n.at) for n in nodes))
    require(all(link.start in seen and link.end in seen for link in sheet.links))
    require(sheet.kind in KINDS and sheet.layout in LAYOUTS and (sheet.subject is None or sheet.subject in seen))
    require(are_sane([sheet.weakest, *(link.strength for link in sheet.links)]))
    require(not sheet.is_graph or all(node.at and not node.children for node in nodes[1:]))
    cited = tuple(document(key, name) for key, name in saved["documents"].items())
    return replace(sheet, nodes={node.id: node for node in nodes}, documents=cited)


def _checked(node: Node) -> Node:
    styles = (node.style, *(run.style for run in node.runs))
    places: tuple[Node | FormerChild, ...] = (node, *node.former_children)
    colours = [colour for style in styles for colour in (style.colour, style.fill, style.ink) if colour]
    require(all(re.fullmatch("#[0-9a-f]{6}", c) for c in (*colours, *(p.branch.colour for p in places if p.branch))))
    edges = [0, *(edge for run in node.runs for edge in (run.start, run.end)), len(node.text)]
    require(all(a <= b for a, b in pairwise(edges)) and are_sane(node.at or ()) and all(p.sums >= 0 for p in places))
    # A note that only repeats the passage is not the person's own, and an export would have it twice.
    return replace(node, note="") if node.note and node.note == node.citation_text else node
