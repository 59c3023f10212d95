"""To `.cxl`. A map that came from one changes only what the person changed."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path

from lxml import etree

from gistmap.core import concepts
from gistmap.core.mindmap import Link, MindMap, Node, Point
from gistmap.core.text import diffs
from gistmap.formats import markup
from gistmap.formats.building import each_sheet, file_ids, number, own_markup
from gistmap.formats.cxl.reading import CXL, SCALE, Cmap
from gistmap.formats.losses import title_losses
from gistmap.formats.markup import Element, drop, put

_CMAP, _DC = "http://cmap.ihmc.us/xml/cmap/", "http://purl.org/dc/elements/1.1/"
_LISTS = ("concept", "linking-phrase", "connection", "concept-appearance", "linking-phrase-appearance")
_EMPTY = (
    f'<cmap xmlns="{_CMAP}" xmlns:dc="{_DC}"><res-meta/><map>{"".join(f"<{n}-list/>" for n in _LISTS)}</map></cmap>'
)
MARGIN = 90


def write(mindmap: MindMap, path: Path) -> bytes:
    kept = own_markup(mindmap, CXL)
    graph = concepts.as_graph(mindmap)
    writer = _CmapWriter(Cmap(markup.element(kept or _EMPTY)), graph)
    top = writer.cmap.top
    writer.put_title()
    writer.put_concepts()
    writer.put_links()
    etree.indent(top, "    ")
    return etree.tostring(top.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def edit_losses(mindmap: MindMap) -> Iterator[str]:
    """A concept has one style for all its text, and none that strikes it out."""
    yield from title_losses(mindmap, ("notes", "colours", "emphasis"))
    for node in mindmap.nodes.values():
        if not (mindmap.is_graph and node.id == mindmap.root):
            yield from ["struck-out texts"] * node.style.struck + ["partly styled texts"] * bool(node.runs)


def refreshed(mindmap: MindMap) -> MindMap:
    def fresh(sheet: MindMap) -> MindMap:
        if not (sheet.foreign and (kept := own_markup(sheet, CXL))):
            return sheet
        writer = _CmapWriter(Cmap(markup.element(kept)), concepts.as_graph(sheet))
        writer.put_title()
        writer.erase_words()
        return replace(sheet, foreign=replace(sheet.foreign, markup=markup.whole_text_of(writer.cmap.top)))

    return each_sheet(mindmap, fresh)


class _CmapWriter:
    def __init__(self, cmap: Cmap, graph: MindMap) -> None:
        self.cmap, self._graph = cmap, graph
        self._nodes = [graph.nodes[key] for key in graph.nodes[graph.root].children]
        used = {part.get("id") for part in cmap.top.iter(etree.Element)}
        others = used - cmap.concepts.keys()
        self._ids = file_ids((node.id for node in self._nodes), lambda n: f"c{n}-{len(used)}", others)
        self._unused = (key for n in count(1) if (key := f"k{n}") not in used and key not in others)
        self._lists = {name: cmap.top.find(f"{{*}}map/{{*}}{name}-list") for name in _LISTS}
        xs, ys = zip(*(node.at or (0, 0) for node in self._nodes), strict=True) if self._nodes else ((0,), (0,))
        # CmapTools cannot scroll to a place left of or above its corner.
        is_inside = cmap.looks and min(cmap.origin[0] + min(xs) / SCALE, cmap.origin[1] + min(ys) / SCALE) >= 0
        self._origin = cmap.origin if is_inside else (MARGIN - min(xs) / SCALE, MARGIN / 2 - min(ys) / SCALE)

    def tag(self, name: str) -> str:
        return str(self.cmap.top.tag).replace("}cmap", "}" + name) if "}" in self.cmap.top.tag else name

    def put_title(self) -> None:
        top, title = self.cmap.top, markup.storable(self._graph.nodes[self._graph.root].text)
        if title != (top.findtext("{*}res-meta/{*}title") or ""):
            markup.child(markup.child(top, self.tag("res-meta")), f"{{{_DC}}}title").text = title

    def erase_words(self) -> None:
        """What was deleted stays as an empty element, as the map's places and its links' ids count from them all."""
        cmap, nodes = self.cmap, {self._ids[node.id]: node for node in self._nodes}
        gone = {key: part for key, part in cmap.concepts.items() if key not in nodes}
        for key in cmap.concepts.keys() & nodes.keys():
            _put_words(cmap.concepts[key], cmap.node(key), nodes[key])
        shown = {link.id: link.label for link in self._graph.links}
        for key, phrase in cmap.phrases.items():
            if phrase.part is not None and (own := list(cmap.links(key))):
                if not (labels := [shown[link.id] for link in own if link.id in shown]):
                    gone[key] = phrase.part
                elif phrase.label not in labels:
                    phrase.part.set("label", markup.storable(labels[0]))
        for key, part in gone.items():
            part.clear()
            part.set("id", key)
        self._remove_resources(gone.keys())

    def put_concepts(self) -> None:
        cmap = self.cmap
        for node in self._nodes:
            key = self._ids[node.id]
            was = cmap.node(key) if key in cmap.concepts else Node("", "")
            part = cmap.concepts[key] if key in cmap.concepts else self._add("concept", id=key, label="")
            look = cmap.looks[key] if key in cmap.looks else self._add("concept-appearance", id=key)
            _put_words(part, was, node)
            if node.at != was.at or self._origin != cmap.origin:
                look.attrib.update(self._place(node.at or (0, 0)))
            _put_style(look, was, node)
        self._remove(cmap.concepts.keys() - set(self._ids.values()))

    def put_links(self) -> None:
        """A phrase stays for as many of its links as it can still stand for, and the others get new ones."""
        links = {link.id: link for link in self._graph.shown_links if self._ids.keys() >= {link.start, link.end}}
        stale = set()
        for key, phrase in self.cmap.phrases.items():
            own = list(self.cmap.links(key))
            same = [now for k in own if (now := links.get(k.id)) and (now.start, now.end) == (k.start, k.end)]
            is_relabelled = same and phrase.part is not None and all(link.label != phrase.label for link in same)
            label = same[0].label if is_relabelled else phrase.label
            same = [link for link in same if link.label == label]
            # A phrase joins each of its starts to each of its ends.
            ends, counts = {link.end for link in same}, Counter(start for start, _ in {(k.start, k.end) for k in same})
            same = [links.pop(link.id) for link in same if counts[link.start] == len(ends)]
            if is_relabelled:
                phrase.part.set("label", markup.storable(label))
            if own and not same:
                stale |= {key, *phrase.connections}
            elif len(same) < len(own):
                used = {pair for k in same for pair in ((self._ids[k.start], key), (key, self._ids[k.end]))}
                stale |= {connection for connection, pair in phrase.connections.items() if pair not in used}
        self._remove(stale)
        if self._origin != self.cmap.origin:
            for look in self.cmap.top.iterfind("{*}map/*/{*}linking-phrase-appearance"):
                for axis, new, old in zip("xy", self._origin, self.cmap.origin, strict=True):
                    look.set(axis, str(round(number(look.get(axis)) + new - old)))
        for link in links.values():
            self._add_link(link)

    def _add_link(self, link: Link) -> None:
        stops = [self._ids[link.start], self._ids[link.end]]
        if link.label:
            stops.insert(1, phrase := next(self._unused))
            self._add("linking-phrase", id=phrase, label=markup.storable(link.label))
            (x1, y1), (x2, y2) = (self._graph.nodes[key].at or (0, 0) for key in (link.start, link.end))
            self._add("linking-phrase-appearance", id=phrase, **self._place(((x1 + x2) / 2, (y1 + y2) / 2)))
        for start, end in pairwise(stops):
            self._add("connection", **{"id": next(self._unused), "from-id": start, "to-id": end})

    def _add(self, name: str, **attributes: str) -> Element:
        if self._lists[name] is None:
            self._lists[name] = etree.SubElement(self.cmap.top.find("{*}map"), self.tag(f"{name}-list"))
        return etree.SubElement(self._lists[name], self.tag(name), attributes)

    def _place(self, at: Point) -> dict[str, str]:
        return {axis: str(round(start + own / SCALE)) for axis, start, own in zip("xy", self._origin, at, strict=True)}

    def _remove(self, ids: set[str]) -> None:
        """And the connections that lead to them, with their looks and their resources."""
        parts = self.cmap.top.findall("{*}map/*/*")
        ids = ids | {part.get("id") for part in parts if {part.get("from-id"), part.get("to-id")} & ids}
        self._remove_resources(ids)
        drop([part for part in parts if part.get("id") in ids])

    def _remove_resources(self, ids: Collection[str]) -> None:
        """The resources of these parts, and the images that no other part shows."""
        top = self.cmap.top
        looks = top.findall("{*}map/*//*[@background-image]")
        images = {look.get("background-image") for look in looks}
        images -= {
            look.get("background-image") for look in (*looks, *top.findall("{*}map")) if look.get("id") not in ids
        }
        drop([image for image in top.iterfind("{*}map/*/{*}image") if image.get("id") in images])
        drop([group for group in top.iterfind("{*}map/*/{*}resource-group") if group.get("parent-id") in ids])


def _put_words(part: Element, was: Node, node: Node) -> None:
    if node.text != was.text:
        part.set("label", markup.storable(node.text))
    if node.exported_note != was.note:
        _put_note(part, was.note, node.exported_note)


def _put_note(part: Element, old: str, note: str) -> None:
    """The note is the short comment and then the long one, and the line break between them moves with an edit."""
    short, long = part.get("short-comment", ""), part.get("long-comment", "")
    place = diffs.moved([len(short) + 1], diffs.changes(old, note))[0] - 1
    if short and long and 0 < place < len(note) - 1 and note[place] == "\n":
        short, long = note[:place], note[place + 1 :]
    else:
        short, long = ("", note) if long and note != short else (note, "")
    put(part, "short-comment", short)
    put(part, "long-comment", long)


def _put_style(look: Element, was: Node, node: Node) -> None:
    old, new = was.style, node.style
    for name, before, after in (
        ("background-color", old.fill, new.fill),
        ("font-color", old.ink, new.ink),
        ("border-color", "", new.colour),
    ):
        if after != before:
            put(look, name, after and ",".join(map(str, [*bytes.fromhex(after[1:]), 255])))
    if (new.bold, new.italic) != (old.bold, old.italic):
        put(look, "font-style", "|".join(["bold"] * new.bold + ["italic"] * new.italic))
