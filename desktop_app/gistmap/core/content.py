"""The changes that a person can make to what nodes hold, and to the links between them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from gistmap.core.mindmap import Link, MindMap, retyped, step_numbers


def amend(mindmap: MindMap, keys: Collection[str], **fields: Any) -> MindMap:
    """Set a note, a picture or a web address."""
    return mindmap.changed(*(replace(mindmap.nodes[key], **fields) for key in keys))


def restyle(mindmap: MindMap, keys: Collection[str], **fields: Any) -> MindMap:
    nodes = (mindmap.nodes[key] for key in keys)
    return mindmap.changed(*(replace(node, style=replace(node.style, **fields)) for node in nodes))


def toggle_icon(mindmap: MindMap, keys: Collection[str], icon: str) -> MindMap:
    """Off if all the nodes have it, and otherwise on."""
    nodes = [mindmap.nodes[key] for key in keys]
    if lacking := [node for node in nodes if icon not in node.icons]:
        return mindmap.changed(*(replace(node, icons=(*node.icons, icon)) for node in lacking))
    return mindmap.changed(*(replace(n, icons=tuple(other for other in n.icons if other != icon)) for n in nodes))


def dressed(mindmap: MindMap, *, with_icons: bool) -> MindMap:
    """A notes map for a file that knows no facts or steps: drafted topics are bold, and each step shows its number."""
    has_facts, changed = any(node.role == "fact" for node in mindmap.nodes.values()), {}
    for node in mindmap.nodes.values():
        if has_facts and node.role in ("topic", "heading") and node.citations and not node.foreign:
            changed[node.id] = replace(node, style=replace(node.style, bold=True))
    for parent in mindmap.nodes.values():
        for key, number in step_numbers(map(mindmap.nodes.__getitem__, parent.children)).items():
            node = changed.get(key, mindmap.nodes[key])
            numbered = replace(node, icons=(str(number), *node.icons))
            changed[key] = numbered if with_icons else retyped(node, f"{number}. {node.text}")
    return mindmap.changed(*changed.values()) if changed else mindmap


def unused_link_ids(mindmap: MindMap) -> Iterator[str]:
    used = {link.id for link in mindmap.links}
    return (key for n in count(len(used)) if (key := f"link{n}") not in used)


def join(mindmap: MindMap, key: str, start: str, end: str) -> MindMap:
    return mindmap if start == end else replace(mindmap, links=(*mindmap.links, Link(key, start, end)))


def relabel(mindmap: MindMap, key: str, label: str) -> MindMap:
    links = (replace(k, label=label, typed=True) if k.id == key and k.label != label else k for k in mindmap.links)
    return replace(mindmap, links=tuple(links))


def reverse(mindmap: MindMap, key: str) -> MindMap:
    links = (replace(k, start=k.end, end=k.start, typed=True) if k.id == key else k for k in mindmap.links)
    return replace(mindmap, links=tuple(links))


def unlink(mindmap: MindMap, key: str) -> MindMap:
    """In a concept map, no proposal joins that pair again."""
    gone = {pair_id(link.start, link.end) for link in mindmap.links if link.id == key and mindmap.is_graph}
    return replace(
        mindmap, links=tuple(link for link in mindmap.links if link.id != key), deleted=mindmap.deleted | gone
    )


def pair_id(one: str, other: str) -> str:
    return "|".join(sorted((one, other)))


def matching(mindmap: MindMap, pattern: re.Pattern[str]) -> list[str]:
    """The nodes whose text or own note has it, in the map's order."""
    return [node.id for node, _ in mindmap.walk() if pattern.search(node.text) or pattern.search(node.note)]


def substitute(mindmap: MindMap, keys: Collection[str], pattern: re.Pattern[str], new: str) -> MindMap:
    changed = []
    for node in map(mindmap.nodes.__getitem__, keys):
        text, note = (pattern.sub(lambda match: new, old) for old in (node.text, node.note))
        changed.append(replace(retyped(node, text), note=note))
    return mindmap.changed(*changed)
