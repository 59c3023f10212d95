"""From an XMind sheet to a map."""

import json
from collections.abc import Mapping
from dataclasses import replace

from gistmap.core.mindmap import Foreign, Link, MindMap, Node, Side
from gistmap.formats.building import DEEP_FLOATING, Builder, number
from gistmap.formats.xmind import attachments, notes, topics
from gistmap.formats.xmind.notes import SHOWN, XML, Fields
from gistmap.formats.xmind.topics import ATTACHED, GROUP, PICTURE, XMIND

_BARE = {"id", "class", "title", "branch"}


def sheet(fields: Fields, files: Mapping[str, bytes]) -> MindMap:
    root, builder = fields.pop("rootTopic"), Builder()
    layout = topics.layout_of(root)
    stack: list[tuple[Fields, str | None, Side | None, int]] = [(root, None, None, 0)]
    bounded: set[str] = set()  # A boundary finds its topics by the ids in their markup.
    while stack:
        topic, parent, side, sums = stack.pop()
        children = _in_order(topic)
        bounded.update(topic.get(ATTACHED, ()))
        is_bare = _BARE.issuperset(topic) and parent is not None and side is None and topic.get("id") not in bounded
        node = topics.node_of(topic, files) if is_bare else _with_markup(topic, files, is_main=side is not None)
        key = builder.add(replace(node, sums=sums), parent, side)
        sides = _sides(root, children) if parent is None else [None] * len(children)
        stack += reversed([(child, key, side, sums) for (child, sums), side in zip(children, sides, strict=True)])
    links, loose = list[Link](), []
    for relationship in fields.get("relationships") or ():
        start, end = (builder.key(str(relationship.get(name))) for name in ("end1Id", "end2Id"))
        if start in builder.nodes and end in builder.nodes:
            label, foreign = str(relationship.get("title") or ""), Foreign(XMIND, json.dumps(relationship))
            links.append(Link(f"link{len(links)}", start, end, label, foreign=foreign))
        else:
            loose.append(relationship)
    topics.put(fields, relationships=loose)
    kept = attachments.in_use(files, json.dumps(fields, ensure_ascii=False))
    foreign = Foreign(XMIND, json.dumps(fields), ("links of boundaries",) * len(loose), tuple(kept.items()))
    return replace(builder.finish(links), name=str(fields.get("title") or ""), layout=layout, foreign=foreign)


def _with_markup(topic: Fields, files: Mapping[str, bytes], is_main: bool) -> Node:
    """The node holds its own attached files, so that they are pasted and deleted with it."""
    topics.put(topic, **{SHOWN: notes.shown(topic)})
    node = topics.node_of(topic, files)
    extras = (*topics.extras_of(topic), *[DEEP_FLOATING] * (topic.get(GROUP) == "detached" and not is_main))
    topics.put(topic, **{PICTURE: node.picture and topics.digest(node.picture)})
    text = json.dumps(topic, ensure_ascii=False)
    own = attachments.named_in(text, files)
    if text.count(name := topics.image_name(topic)) <= 1 + (XML in topic):  # Nothing but its picture names that file.
        own.pop(name, None)
    return replace(node, foreign=Foreign(XMIND, json.dumps(topic), extras, tuple(own.items())))


def _in_order(topic: Fields) -> list[tuple[Fields, int]]:
    """Takes its children out of it. A summary comes after the last that it sums up, with how many those are."""
    groups = topic.pop("children", None) or {}
    attached = groups.pop("attached", None) or []
    spans = {summary.get("topicId"): topics.span_of(summary) for summary in topic.get("summaries") or ()}
    if topic.get("boundaries"):
        topic[ATTACHED] = [child.get("id") for child in attached]
    places: list[tuple[float, Fields, int]] = [(place, child, 0) for place, child in enumerate(attached)]
    for group, children in groups.items():
        for child in children:
            child[GROUP] = group
            span = spans.get(child.get("id"), range(0)) if group == "summary" else range(0)
            span = range(span.start, min(span.stop, len(attached)))
            places.append((span[-1] + 0.5 if span else len(attached), child, len(span)))
    return [(child, sums) for _, child, sums in sorted(places, key=lambda place: place[0])]


def _sides(root: Fields, children: list[tuple[Fields, int]]) -> list[Side]:
    room = topics.on_the_right(root, sum(GROUP not in child for child, _ in children))
    sides: list[Side] = []
    for child, sums in children:
        room -= GROUP not in child
        is_right = number((child.get("position") or {}).get("x")) >= 0 if GROUP in child and not sums else room >= 0
        sides.append("right" if is_right else "left")
    return sides
