"""A topic in the shape that modern XMind gives it, to and from a node. XMind 8's are put in the same shape."""

import hashlib
import re
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from gistmap.core.mindmap import PLAIN, Node, Picture, Style
from gistmap.formats import icons, rich_text
from gistmap.formats.building import colour, number
from gistmap.formats.markup import storable
from gistmap.formats.xmind import notes
from gistmap.formats.xmind.notes import XML, Fields

XMIND = "xmind"
BALANCED = "org.xmind.ui.map.unbalanced"  # It has a count of the branches on the right.
LAYOUTS = {"balanced": BALANCED, "rightward": "org.xmind.ui.logic.right", "downward": "org.xmind.ui.org-chart.down"}
# Our own keys, which are never written: the group of children that it was in, and the ids of its attached children.
GROUP, ATTACHED = "~group", "~attached"
PICTURE = "~picture"  # The digest of its picture, which the node holds.
_WITHIN = ("xmind:", "xap:")
_FORMATTING = re.compile(
    "<(?:xhtml:)?(?:strong|em|li|a |img|span|table|su[bp]|u>)|fo:|'(?:style|href|image|attributes)"
)
_COLOURS = {"colour": "line-color", "fill": "svg:fill", "ink": "fo:color"}
_EMPHASIS = {
    "bold": ("fo:font-weight", "bold", "normal"),
    "italic": ("fo:font-style", "italic", "normal"),
    "struck": ("fo:text-decoration", "line-through", "none"),
}


def node_of(topic: Fields, files: Mapping[str, bytes]) -> Node:
    text = str(topic.get("title") or "")
    joined, runs = rich_text.joined([(str(p.get("text", "")), _style(p)) for p in topic.get("attributedTitle") or ()])
    source, place = image_name(topic), topic.get("position") or {}
    return Node(
        str(topic.get("id", "")),
        text,
        notes.text_of(topic),
        folded=topic.get("branch") == "folded",
        style=_style(properties_of(topic)),
        icons=tuple(icons.ours(XMIND, str(marker.get("markerId"))) for marker in topic.get("markers") or ()),
        picture=Picture(files[source], PurePosixPath(source).suffix.lower()) if source in files else None,
        url="" if (url := str(topic.get("href") or "")).startswith(_WITHIN) else url,
        at=(number(place.get("x")), number(place.get("y"))) if topic.get(GROUP) == "detached" else None,
        runs=runs if joined == text else (),
    )


def extras_of(topic: Fields) -> Iterator[str]:
    for key in ("labels", "boundaries", "comments"):
        yield from (key for _ in topic.get(key) or ())
    href, rich = str(topic.get("href")), str({k: v for k, v in (topic.get("notes") or {}).items() if k != "plain"})
    has = {
        "callout shapes": topic.get(GROUP) == "callout",
        "numberings": topic.get("numbering"),
        "attached files": href.startswith("xap:"),
        "jump links": href.startswith("xmind:"),
        "formatted notes": _FORMATTING.search(rich + topic.get(XML, "").partition("<notes")[2].partition("</notes")[0]),
        "equations or tasks": any("ui.map" not in str(more.get("provider")) for more in topic.get("extensions") or ()),
    }
    yield from (extra for extra, value in has.items() if value)


def update(topic: Fields, node: Node, files: MutableMapping[str, bytes]) -> None:
    """Change only what differs, so that the rest stays as XMind wrote it."""
    was = node_of(topic, files)
    if (node.text, node.runs) != (was.text, was.runs):
        put(topic, titleUnedited=None, attributedTitle=attributed(topic, node))
        topic["title"] = storable(node.text)
    if node.exported_note != was.note:
        notes.update(topic, node.exported_note)
    if node.folded != was.folded and (node.children or not was.folded):
        put(topic, branch=node.folded and "folded")
    if node.url != was.url:
        put(topic, href=storable(node.url))
    if node.icons != was.icons:
        put(topic, markers=[{"markerId": name} for name in icons.theirs(XMIND, node.icons)])
    if node.at != was.at:
        put(topic, position=node.at and {"x": round(node.at[0]), "y": round(node.at[1])})
    if node.style != was.style:
        style = {"id": f"style-{topic['id']}", "type": "topic"} | (topic.get("style") or {})
        topic["style"] = style | {"properties": _restyled(properties_of(topic), node.style)}
    if node.picture and topic.get(PICTURE) == digest(node.picture) and was.picture in (None, node.picture):
        files[image_name(topic)] = node.picture.data
    elif node.picture != was.picture or PICTURE in topic:
        name = node.picture and f"resources/{digest(node.picture)}{node.picture.suffix}"
        put(topic, image=name and {"src": f"xap:{name}"})
        files.update({name: node.picture.data} if name and node.picture else {})


def digest(picture: Picture) -> str:
    return hashlib.sha256(picture.data).hexdigest()


def attributed(topic: Fields, node: Node) -> list[Fields]:
    """The pieces of the node's text. Each keeps the font that its characters had."""
    old = topic.get("attributedTitle") or []
    if not old or "".join(str(span.get("text", "")) for span in old) != topic.get("title"):
        old = [{"text": node.text}] * bool(node.runs)
    if not old:
        return []
    styles = (style for words, style in rich_text.pieces_of(node.text, node.runs) for _ in storable(words))
    spans = []
    for span in notes.spans_edited(old, storable(node.text)):
        for style, same in groupby(zip(span.get("text", ""), styles, strict=False), lambda pair: pair[1]):
            spans.append(_restyled(span, style) | {"text": "".join(character for character, _ in same)})
    return spans


def put(fields: Fields, **values: Any) -> None:
    """An empty value removes its key."""
    for key, value in values.items():
        if value:
            fields[key] = value
        else:
            fields.pop(key, None)


def span_of(holder: Fields) -> range:
    """The children that a summary or a boundary is around. A boundary around the topic itself has none."""
    first, _, last = str(holder.get("range")).strip("()").partition(",")
    return range(int(first), int(last) + 1) if first.strip().isdecimal() and last.strip().isdecimal() else range(0)


def right_number(topic: Fields) -> Fields | None:
    entries = (
        e
        for more in topic.get("extensions") or ()
        if more.get("provider") == BALANCED
        for e in more.get("content") or ()
    )
    return next((entry for entry in entries if entry.get("name") == "right-number"), None)


def on_the_right(topic: Fields, branches: int) -> int:
    """XMind has no side for a branch, only a count of the first ones, which go on the right."""
    stated = number(entry.get("content")) if (entry := right_number(topic)) else -1
    return min(branches, int(stated)) if stated >= 0 else (branches + 1) // 2


def layout_of(topic: Fields) -> str:
    structure = str(topic.get("structureClass"))
    return "rightward" if structure.endswith(".right") else "downward" if "org-chart" in structure else "balanced"


def image_name(topic: Fields) -> str:
    return str((topic.get("image") or {}).get("src", "")).removeprefix("xap:")


def properties_of(topic: Fields) -> Fields:
    return (topic.get("style") or {}).get("properties") or {}


def _style(properties: Fields) -> Style:
    if not properties:
        return PLAIN
    style = Style(**{field: colour(properties.get(key)) for field, key in _COLOURS.items()})  # type: ignore[arg-type]
    weight, slant, line = (str(properties.get(key)) for key, _, _ in _EMPHASIS.values())
    return replace(
        style, bold=weight == "bold" or number(weight) >= 600, italic=slant == "italic", struck="line-through" in line
    )


def _restyled(properties: Fields, style: Style) -> Fields:
    was, result = _style(properties), dict(properties)
    put(
        result,
        **{
            key: getattr(style, field)
            for field, key in _COLOURS.items()
            if getattr(style, field) != getattr(was, field)
        },
    )
    for field, (key, on, off) in _EMPHASIS.items():
        if getattr(style, field) != getattr(was, field):
            result[key] = on if getattr(style, field) else off
    return result
