"""A map as JSON. A field at its default is left out."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from functools import cache
from itertools import pairwise
from operator import index
from pathlib import PurePosixPath
from typing import Any, get_args

from gistmap.core.citations import Citation, Span
from gistmap.core.document import Document
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import (
    LAYOUTS,
    PLAIN,
    Branch,
    Foreign,
    FormerChild,
    Link,
    MindMap,
    Node,
    Picture,
    Role,
    Run,
    Style,
)
from gistmap.formats.native.checks import colour, numbers, require, texts
from gistmap.formats.native.migrations import Member


def packed(mindmap: MindMap) -> dict[str, Any]:
    """The values that are still objects are for `fields_of`."""
    return {
        "kind": mindmap.kind,
        "layout": mindmap.layout,
        "subject": mindmap.subject,
        "weakest": mindmap.weakest,
        "name": mindmap.name,
        "engine": mindmap.engine,
        "labels": mindmap.labels,
        "documents": [document.id for document in mindmap.documents],
        "foreign": mindmap.foreign,
        "nodes": [node for node, _ in mindmap.walk()],  # Flat, as JSON parsers limit nesting.
        "links": mindmap.links,
        "deleted": sorted(mindmap.deleted),
        "notices": mindmap.notices,
    }


def fields_of(value: Any) -> dict[str, Any]:
    return {
        name: own
        for name, default in _defaults(type(value))  # type: ignore[arg-type]
        if (own := getattr(value, name)) is not default and own != default
    }


@cache
def _defaults(kind: type) -> list[tuple[str, Any]]:
    return [(field.name, field.default if field.default is not MISSING else object()) for field in fields(kind)]


def unpacked(saved: dict[str, Any], member: Member, cited: Mapping[str, Document]) -> MindMap:
    nodes = [_node(part, member) for part in saved["nodes"]]
    root = nodes[0]
    # Parents come first, so it is a tree if each later node was promised once by an earlier one.
    promised, seen = {root.id}, set()
    for node in nodes:
        promised.remove(node.id)
        seen.add(node.id)
        for child in node.children:
            require(child not in seen and child not in promised)
            promised.add(child)
    mains = set(root.children)
    require(not promised and all(bool(n.branch) == (n.id in mains) and (n.branch or not n.at) for n in nodes))
    links = tuple(_link(part, member) for part in saved.get("links", ()))
    require(all(link.start in seen and link.end in seen for link in links))
    layout, subject = saved.get("layout", MindMap.layout), saved.get("subject")
    require(saved["kind"] in KINDS and layout in LAYOUTS and (subject is None or subject in seen))
    deleted, notices = frozenset(texts(saved["deleted"])), texts(saved["notices"])
    require(not KINDS[saved["kind"]].is_graph or all(node.at and not node.children for node in nodes[1:]))
    (weakest,), documents = numbers([saved.get("weakest", 0.0)]), tuple(cited[key] for key in saved["documents"])
    name, engine, labels = texts([saved.get(key, "") for key in ("name", "engine", "labels")])
    whole = MindMap(
        {node.id: node for node in nodes}, root.id, saved["kind"], deleted, notices, documents, links, layout
    )
    foreign = _foreign(saved, member)
    return replace(whole, subject=subject, weakest=weakest, name=name, engine=engine, labels=labels, foreign=foreign)


def _node(saved: dict[str, Any], member: Member) -> Node:
    get = saved.get
    key, text, note, url = texts([saved["id"], saved["text"], get("note", ""), get("url", "")])
    x, y = numbers(get("at") or [0, 0])
    node = Node(
        key,
        text,
        note,
        texts(get("children", [])),
        bool(get("folded")),
        _branch(saved),
        tuple(map(_citation, get("citations", ()))),
        bool(get("typed")),
        bool(get("pinned")),
        _style(saved["style"]) if get("style") else PLAIN,
        texts(get("icons", [])),
        Picture(member(saved["picture"]), PurePosixPath(saved["picture"]).suffix) if get("picture") else None,
        url,
        (x, y) if get("at") else None,
        tuple(_run(part, text) for part in get("runs", ())),
        max(0, index(get("sums", 0))),
        _foreign(saved, member),
        get("role", "topic"),
        tuple(map(_former_child, get("former_children", ()))),
    )
    require(node.role in get_args(Role) and all(one.end <= other.start for one, other in pairwise(node.runs)))
    # A note that only repeats the passage is not the person's own, and an export would have it twice.
    return replace(node, note="") if note and note == node.citation_text else node


def _branch(holder: dict[str, Any]) -> Branch | None:
    branch = Branch(**holder["branch"]) if holder.get("branch") else None
    require(not branch or (branch.side in ("left", "right") and colour(branch.colour)))
    return branch


def _former_child(saved: dict[str, Any]) -> FormerChild:
    (key,) = texts([saved["id"]])
    sums = max(0, index(saved.get("sums", 0)))
    return FormerChild(key, _branch(saved), bool(saved.get("folded")), sums, bool(saved.get("floated")))


def _citation(saved: dict[str, Any]) -> Citation:
    found = replace(Citation(**saved), span=Span(*map(index, saved["span"])) if saved.get("span") else None)
    texts([found.text, found.phrase, found.document, found.file, found.definition])
    require(isinstance(found.page or 0, int) and isinstance(found.is_guess, bool))
    return found


def _style(saved: dict[str, Any]) -> Style:
    style = Style(**saved)
    require(all(value == "" or colour(value) for value in (style.colour, style.fill, style.ink)))
    require(all(isinstance(value, bool) for value in (style.bold, style.italic, style.struck)))
    return style


def _run(saved: dict[str, Any], text: str) -> Run:
    require(0 <= index(saved["start"]) < index(saved["end"]) <= len(text))
    return Run(saved["start"], saved["end"], _style(saved["style"]))


def _foreign(holder: dict[str, Any], member: Member) -> Foreign | None:
    if not (saved := holder.get("foreign")):
        return None
    files = tuple((name, member(stored)) for name, stored in map(texts, saved.get("files", ())))
    format, markup = texts([saved["format"], saved["markup"]])
    return Foreign(format, markup, texts(saved.get("extras", [])), files)


def _link(saved: dict[str, Any], member: Member) -> Link:
    link = replace(Link(**saved), citation=_citation(saved["citation"]) if saved.get("citation") else None)
    numbers([link.strength])
    texts([link.id, link.start, link.end, link.label])
    return replace(link, foreign=_foreign(saved, member))
