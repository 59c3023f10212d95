"""From a map to an XMind sheet, for either generation to spell out."""

import json
from collections.abc import MutableMapping
from dataclasses import replace

from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.sheets import title_of
from gistmap.formats.building import DEEP_FLOATING, as_tree, file_ids, own_markup
from gistmap.formats.markup import storable
from gistmap.formats.xmind import topics
from gistmap.formats.xmind.topics import ATTACHED, BALANCED, GROUP, XMIND, Fields


class Sheet:
    def __init__(self, mindmap: MindMap, files: MutableMapping[str, bytes], used: set[str]) -> None:
        """Its pictures go into `files`, and its ids into `used`."""
        self.map, self._files = as_tree(mindmap), files
        self._ids = file_ids((node.id for node, _ in self.map.walk()), "topic{}".format, used)
        self.fields: Fields = _kept(mindmap) or {"class": "sheet"}
        self.fields.setdefault("id", f"sheet-{self._ids[self.map.root]}")
        if mindmap.name or not mindmap.foreign:
            self.fields["title"] = storable(title_of(mindmap))
        links = [self._relationship(number, link) for number, link in enumerate(self.map.shown_links)]
        topics.put(self.fields, relationships=[*links, *self.fields.get("relationships", ())])

    def topic(self, key: str) -> tuple[Fields, dict[str, list[str]]]:
        """Its own fields, and its children by group."""
        node = self.map.nodes[key]
        topic = _kept(node) or {"id": "", "class": "topic", "title": ""}
        if node.branch and not own_markup(node, XMIND):  # What gistmap draws by itself, XMind has to be told.
            node = replace(node, style=replace(node.style, colour=node.style.colour or node.branch.colour))
        topic["id"] = self._ids[key]
        is_in_place = _odd_group(node) == "detached"
        topics.update(topic, replace(node, at=topics.node_of(topic, {}).at) if is_in_place else node, self._files)
        groups = self._grouped(topic, node)
        if key == self.map.root:
            self._put_layout(topic, groups.get("attached", []))
        topic.pop(GROUP, None)
        return topic, groups

    def _grouped(self, topic: Fields, parent: Node) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {"attached": []}
        attached, summaries = groups["attached"], []
        old = {summary.get("topicId"): summary for summary in topic.get("summaries") or ()}
        for node in map(self.map.nodes.__getitem__, parent.children):
            group = "detached" if node.at else "summary" if node.sums and attached else _odd_group(node) or "attached"
            if group == "summary":
                own, span = self._ids[node.id], f"({max(0, len(attached) - node.sums)},{len(attached) - 1})"
                summaries.append(old.get(own, {"id": f"summary-{own}"}) | {"range": span, "topicId": own})
            groups.setdefault(group, []).append(node.id)
        topics.put(topic, summaries=summaries)
        if before := topic.pop(ATTACHED, None):
            topics.put(topic, boundaries=_moved(topic["boundaries"], before, [self._ids[key] for key in attached]))
        return {group: keys for group, keys in groups.items() if keys}

    def _put_layout(self, topic: Fields, attached: list[str]) -> None:
        branches = (self.map.nodes[key].branch for key in attached)
        right = sum(branch.side == "right" for branch in branches if branch)
        is_new = not own_markup(self.map.nodes[self.map.root], XMIND)
        is_resided = self.map.layout == "balanced" and (is_new or right != topics.on_the_right(topic, len(attached)))
        if is_new or is_resided or topics.layout_of(topic) != self.map.layout:
            topic["structureClass"] = topics.LAYOUTS[self.map.layout]
        if is_resided:
            if (entry := topics.right_number(topic)) is None:
                entry = {"name": "right-number"}
                topic.setdefault("extensions", []).append({"provider": BALANCED, "content": [entry]})
            entry["content"] = str(right)

    def _relationship(self, number: int, link: Link) -> Fields:
        fresh = {"id": f"{self.fields['id']}-link{number}", "controlPoints": {"0": {}, "1": {}}}
        fields = _kept(link) or fresh
        if link.label != (fields.get("title") or ""):
            topics.put(fields, title=storable(link.label), attributedTitle=None, titleUnedited=None)
        return fields | {"end1Id": self._ids[link.start], "end2Id": self._ids[link.end]}


def _kept(owner: Node | Link | MindMap) -> Fields:
    fields: Fields = json.loads(own_markup(owner, XMIND) or "{}")
    return fields


def _odd_group(node: Node) -> str | None:
    """gistmap shows these as plain children."""
    extras = node.foreign.extras if node.foreign and not node.at else ()
    return "callout" if "callout shapes" in extras else "detached" if DEEP_FLOATING in extras else None


def _moved(boundaries: list[Fields], before: list[str], after: list[str]) -> list[Fields]:
    """A boundary stays around those of its topics that are left."""
    places, kept = {key: place for place, key in enumerate(after)}, []
    for boundary in boundaries:
        span = topics.span_of(boundary)
        if not span or before == after:
            kept.append(boundary)
        elif left := [places[key] for key in before[span.start : span.stop] if key in places]:
            kept.append(boundary | {"range": f"({min(left)},{max(left)})"})
    return kept
