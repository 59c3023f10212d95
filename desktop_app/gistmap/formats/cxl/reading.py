"""From `.cxl` to a concept map, which keeps the whole file for `writing` to change."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, product
from pathlib import Path

from gistmap.core import concepts
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import PLAIN, Foreign, Link, MindMap, Node, Point, Style
from gistmap.formats import limits, markup
from gistmap.formats.building import Builder, number
from gistmap.formats.markup import Element

CXL = "cxl"
SCALE = 1.5  # CmapTools' type is smaller than ours.


@dataclass
class Phrase:
    """A linking phrase, or a connection straight from concept to concept."""

    label: str = ""
    starts: list[str] = field(default_factory=list)
    ends: list[str] = field(default_factory=list)
    part: Element = None  # None for a straight connection.
    connections: dict[str, tuple[str, str]] = field(default_factory=dict)  # By id, each with the ids at its ends.


class Cmap:
    def __init__(self, top: Element) -> None:
        self.top = top
        self.concepts = {part.get("id"): part for part in top.iterfind("{*}map/{*}concept-list/{*}concept")}
        self.looks = {part.get("id"): part for part in top.iterfind("{*}map/*/{*}concept-appearance")}
        found = top.iterfind("{*}map/*/{*}linking-phrase")
        self.phrases = {part.get("id"): Phrase(part.get("label", ""), part=part) for part in found}
        for part in top.iterfind("{*}map/*/{*}connection"):
            key, start, end = (part.get(name) for name in ("id", "from-id", "to-id"))
            if start in self.concepts and end in self.concepts:
                self.phrases[key] = Phrase("", [start], [end])
                continue
            for own, other, side in ((end, start, "starts"), (start, end, "ends")):
                if phrase := self.phrases.get(own):
                    phrase.connections[key] = start, end
                    getattr(phrase, side).extend([other] * (other in self.concepts))
        limits.check_nodes(len(self.concepts) + sum(len(p.starts) * len(p.ends) for p in self.phrases.values()))
        xs, ys = ([number(look.get(axis)) for look in self.looks.values()] or [0] for axis in "xy")
        self.origin: Point = (min(xs) + max(xs)) // 2, min(ys) - concepts.TOP // SCALE

    def node(self, key: str) -> Node:
        part, look = self.concepts[key], dict(self.looks[key].attrib) if key in self.looks else {}
        fill, ink, face = (
            _colour(look.get("background-color")),
            _colour(look.get("font-color")),
            look.get("font-style", ""),
        )
        at = [round((number(look.get(axis)) - start) * SCALE) for axis, start in zip("xy", self.origin, strict=True)]
        return Node(
            Builder.key(key),
            part.get("label", ""),
            "\n".join(filter(None, (part.get("short-comment"), part.get("long-comment")))),
            typed=True,
            style=Style("", fill, ink, "bold" in face, "italic" in face) if look else PLAIN,
            at=(at[0], at[1]) if look else None,
        )

    def links(self, key: str) -> Iterator[Link]:
        phrase = self.phrases[key]
        for place, (start, end) in enumerate(product(phrase.starts, phrase.ends)):
            yield Link(f"{key} {place}", Builder.key(start), Builder.key(end), phrase.label)


def read(data: bytes, path: Path) -> MindMap:
    limits.check_nodes(data.count(b"<concept "))
    top = markup.parse(data, "cmap", "a CmapTools file")
    if top.find("{*}map") is None:
        raise GistmapError("this file has no map in it. Export it from CmapTools again.")
    _tell_apart(top)
    cmap = Cmap(top)
    links = [link for key in cmap.phrases for link in cmap.links(key)]
    heights = Counter(link.start for link in links) + Counter(key for link in links for key in (link.start, link.end))
    nodes = sorted((cmap.node(key) for key in cmap.concepts), key=lambda node: -heights[node.id])
    extras = ["loose phrases" for phrase in cmap.phrases.values() if not (phrase.starts and phrase.ends)]
    extras += ["resources" for _ in top.iterfind(".//{*}resource")] + ["images" for _ in top.iterfind(".//{*}image")]
    mindmap = concepts.of_graph(top.findtext("{*}res-meta/{*}title") or "", nodes, links)
    return replace(_in_rows(mindmap), foreign=Foreign(CXL, markup.whole_text_of(top), tuple(extras)))


def _tell_apart(top: Element) -> None:
    """Parts with the same id, or none, would hide each other. Nothing leads to a connection, so any id will do."""
    ids = [part.get("id") for name in ("concept", "linking-phrase") for part in top.iterfind(f"{{*}}map/*/{{*}}{name}")]
    if not all(ids) or len(used := set(ids)) < len(ids):
        raise GistmapError("a concept or a phrase in it has no id of its own. Export it from CmapTools again.")
    stated = set(top.xpath("//@id"))
    unused = (key for n in count(1) if (key := f"k{n}") not in stated)
    for part in top.iterfind("{*}map/*/{*}connection"):
        if not part.get("id") or part.get("id") in used:
            part.set("id", next(unused))
        used.add(part.get("id"))


def _in_rows(mindmap: MindMap) -> MindMap:
    """Concepts that the file gives no place go below the others."""
    bottom = max((node.at[1] for node in mindmap.nodes.values() if node.at), default=-concepts.TOP)
    depths: dict[str | None, int] = {None: 0}
    rows: dict[int, list[Node]] = defaultdict(list)
    for key, parent in concepts.spanning(mindmap).items():
        depths[key] = depths[parent] + 1
        rows[depths[key]] += [mindmap.nodes[key]] * (mindmap.nodes[key].at is None)
    places = (
        (n, (240 * i - 120 * (len(row) - 1), bottom + 180 * depth))
        for depth, row in rows.items()
        for i, n in enumerate(row)
    )
    return mindmap.changed(*(replace(node, at=at) for node, at in places))


def _colour(value: str | None) -> str:
    channels = [int(number(part)) for part in (value or "").split(",")]
    is_opaque = len(channels) >= 3 and channels[3:] != [0] and all(0 <= channel < 256 for channel in channels)
    return f"#{bytes(channels[:3]).hex()}" if is_opaque else ""
