"""From a map to an XMind sheet, for either generation to spell out."""

import json
from collections.abc import Collection, Iterator, MutableMapping
from dataclasses import replace

from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.workbook import title_of
from gistmap.formats.building import DEEP_FLOATING, as_tree, file_ids, has_extra, own_markup
from gistmap.formats.markup import storable
from gistmap.formats.xmind import notes, topics
from gistmap.formats.xmind.notes import SHOWN, XML, Fields
from gistmap.formats.xmind.topics import ATTACHED, BALANCED, GROUP, PICTURE, XMIND

_OF_ONE_GENERATION = ("formatted notes", "numberings", "comments", "equations or tasks")


class XMindSheet:
    def __init__(self, mindmap: MindMap, files: MutableMapping[str, bytes], used: set[str]) -> None:
        """Its pictures go into `files`, and its ids into `used`."""
        self.map, self._files = as_tree(mindmap), files
        self._ids = file_ids((node.id for node, _ in self.map.walk()), "topic{}".format, used)
        self._used = used
        self.fields: Fields = _kept(mindmap) or {"class": "sheet"}
        self._claim(self.fields, f"sheet-{self._ids[self.map.root]}")
        if mindmap.name or not mindmap.foreign:
            self.fields["title"] = storable(title_of(mindmap))
        self.topics = {key: self._topic(key) for key in self._ids}  # Each one's fields, and its children by group.
        links = [self._relationship(number, link) for number, link in enumerate(self.map.shown_links)]
        topics.put(self.fields, relationships=[*links, *loose_links(self.fields, used)])

    def _claim(self, fields: Fields, fresh: str) -> Fields:
        """Give it an id that nothing else has. A pasted copy comes with that of its original."""
        own = str(fields.get("id") or fresh)
        fields["id"] = own if own not in self._used else f"{own}-{len(self._used)}"
        self._used.add(fields["id"])
        return fields

    def _topic(self, key: str) -> tuple[Fields, dict[str, list[str]]]:
        node = self.map.nodes[key]
        topic = _kept(node) or {"id": "", "class": "topic", "title": ""}
        if node.branch and not own_markup(node, XMIND):  # What gistmap draws by itself, XMind has to be told.
            node = replace(node, style=replace(node.style, colour=node.style.colour or node.branch.colour))
        is_copy, topic["id"] = topic.get("id") != self._ids[key], self._ids[key]
        is_in_place = _odd_group(node) == "detached"
        topics.update(topic, replace(node, at=topics.node_of(topic, {}).at) if is_in_place else node, self._files)
        groups = self._grouped(topic, node, is_copy)
        if key == self.map.root:
            self._put_layout(topic, groups.get("attached", []))
        topics.put(topic, **dict.fromkeys((GROUP, SHOWN, PICTURE)))
        return topic, groups

    def _grouped(self, topic: Fields, parent: Node, is_copy: bool) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {"attached": []}
        attached, summaries = groups["attached"], []
        old = {summary.get("topicId"): summary for summary in topic.get("summaries") or ()}
        for node in map(self.map.nodes.__getitem__, parent.children):
            group = "detached" if node.at else "summary" if node.sums and attached else _odd_group(node) or "attached"
            if group == "summary":
                own, span = self._ids[node.id], f"({max(0, len(attached) - node.sums)},{len(attached) - 1})"
                summary = old.get(_kept(node).get("id"), {}) | {"range": span, "topicId": own}
                summaries.append(self._claim(summary, f"summary-{own}"))
            groups.setdefault(group, []).append(node.id)
        topics.put(topic, summaries=summaries)
        before = topic.pop(ATTACHED, [])
        if boundaries := topic.get("boundaries"):
            after = [(is_copy and _kept(self.map.nodes[key]).get("id")) or self._ids[key] for key in attached]
            topics.put(topic, boundaries=[self._claim(one, "boundary") for one in _moved(boundaries, before, after)])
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
        fields = self._claim(_kept(link) or {"controlPoints": {"0": {}, "1": {}}}, f"{self.fields['id']}-link{number}")
        return relabelled(fields, link.label) | {"end1Id": self._ids[link.start], "end2Id": self._ids[link.end]}


def relabelled(relationship: Fields, label: str) -> Fields:
    if label != (relationship.get("title") or ""):
        spans = (old := relationship.get("attributedTitle")) and notes.spans_edited(old, storable(label))
        topics.put(relationship, title=storable(label), attributedTitle=spans, titleUnedited=None)
    return relationship


def loose_links(sheet: Fields, ids: Collection[str]) -> list[Fields]:
    """The relationships that gistmap does not show, such as those of boundaries, while both their ends are there."""
    return [one for one in sheet.get("relationships", ()) if one.get("end1Id") in ids and one.get("end2Id") in ids]


def edit_losses(sheet: MindMap, is_legacy: bool) -> Iterator[str]:
    for node in sheet.nodes.values():
        yield from (extra for extra in ("attached files", "jump links") if node.url and has_extra(node, extra))
        yield from ["styles of single words"] * bool(is_legacy and node.runs)
        if not (node.foreign and node.foreign.extras and (topic := _kept(node))):
            continue
        if (XML in topic) != is_legacy:  # It was pasted from the other generation.
            yield from (extra for extra in node.foreign.extras if extra in _OF_ONE_GENERATION)
        elif node.exported_note != notes.text_of(topic) and not notes.update(topic, node.exported_note):
            yield "layouts of edited notes"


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
