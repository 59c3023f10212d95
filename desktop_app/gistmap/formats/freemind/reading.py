"""From `.mm`. Each node keeps its own element, less its children, for `writing` to change as little as it can."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import PLAIN, Foreign, Link, MindMap, Node, Picture, Run, Side, Style
from gistmap.formats import icons, limits, markup, rich_text
from gistmap.formats.building import DEEP_FLOATING, Builder, colour, number
from gistmap.formats.markup import Element

MM = "mm"
FLOATING, SUMMARY, GROUP, PICTURE = "FreeNode", "SummaryNode", "FirstGroupNode", "ExternalObject"
LARGEST_PICTURE = 20_000_000
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp", ".ico", ".tif", ".tiff")
_WITHIN = ("#", "menuitem:", "execute:")  # Such a link means something only to Freeplane.
_BARE = {"ID", "TEXT", "FOLDED"}
_SIDES: dict[str, Side] = {"left": "left", "top_or_left": "left", "right": "right", "bottom_or_right": "right"}
_EXTRAS = {"cloud": "clouds", "attribute": "attributes"}
_SHOWN = ("edge", "font", "icon", "richcontent", "hook", "arrowlink", "linktarget", "attribute_layout")
_IDLE_HOOKS = re.compile(f"{FLOATING}|{SUMMARY}|{GROUP}|{PICTURE}|NodeNote|MapStyle|Automatic|AlwaysUnfolded")


def read(data: bytes, path: Path) -> MindMap:
    limits.check_nodes(data.count(b"<node ") - 1)
    top = markup.parse(data, "map", "a FreeMind or Freeplane map")
    if not (roots := top.findall("node")):
        raise GistmapError("this map has no nodes. Open another copy of it.")
    topics = list(roots)
    for part in topics:  # A node inside any other element is no topic, so no link can end there.
        topics += part.findall("node")
    known = {part.get("ID") for part in topics} - {None, ""}
    builder, links = Builder(), list[Link]()
    stack: list[tuple[Element, str | None, int, int]] = [(roots[0], None, 0, 0)]
    while stack:
        part, parent, depth, sums = stack.pop()
        children = part.findall("node") + (roots[1:] if depth == 0 else [])
        arrows = [arrow for arrow in part.iterfind("arrowlink") if arrow.get("DESTINATION") in known]
        key = builder.add(_node(part, children + arrows, path.parent, depth, sums), parent, side_of(part))
        for arrow in arrows:
            foreign = Foreign(
                MM,
                markup.text_of(arrow),
                ("end labels of links",) * len({*arrow.attrib} & {"SOURCE_LABEL", "TARGET_LABEL"}),
            )
            links.append(
                Link(
                    f"link{len(links)}",
                    key,
                    builder.key(arrow.get("DESTINATION")),
                    arrow.get("MIDDLE_LABEL", ""),
                    foreign=foreign,
                )
            )
        stack += reversed([(child, key, depth + 1, sums) for child, sums in _summed(children, depth == 0)])
    rest = markup.shell(top, *roots)
    extras = tuple("further central topics" for part in rest if "rootnode" in str(part.tag))
    return replace(builder.finish(links), foreign=Foreign(MM, markup.text_of(rest), extras))


def _node(part: Element, leaving: list[Element], folder: Path, depth: int, sums: int) -> Node:
    if depth > 1 and len(part) == len(leaving) and _BARE.issuperset(part.attrib) and not _is_html(part.get("TEXT", "")):
        return Node(part.get("ID", ""), part.get("TEXT", ""), folded=part.get("FOLDED") == "true")
    own = markup.shell(part, *leaving)
    node = content_of(own)
    picture = _picture(folder, address) if (address := picture_address(own)) else None
    extras = (*_extras(own), *["missing pictures"] * bool(address and not picture))
    extras += (DEEP_FLOATING,) * bool(node.at and depth > 1)
    return replace(node, picture=picture, sums=sums, foreign=Foreign(MM, markup.text_of(own), extras))


def content_of(part: Element) -> Node:
    text, runs = (
        _rich(rich[0])
        if (rich := rich_parts(part, "NODE"))
        else _text(part.get("TEXT", part.get("LOCALIZED_TEXT", "")))
    )
    notes = (_rich(note)[0] for note in note_parts(part))
    font, edge = (dict(found.attrib) if (found := part.find(tag)) is not None else {} for tag in ("font", "edge"))
    emphasis = (font.get(name) == "true" for name in ("BOLD", "ITALIC", "STRIKETHROUGH"))
    style = Style(colour(edge.get("COLOR")), colour(part.get("BACKGROUND_COLOR")), colour(part.get("COLOR")), *emphasis)
    across, down = (number(part.get(f"{name}_QUANTITY", part.get(name))) for name in ("HGAP", "VSHIFT"))
    return Node(
        part.get("ID", ""),
        text,
        "\n".join(note for note in notes if note.strip()),
        folded=part.get("FOLDED") == "true",
        style=PLAIN if style == PLAIN else style,
        icons=tuple(icons.ours(MM, icon.get("BUILTIN", "")) for icon in part.iterfind("icon")),
        url="" if (url := part.get("LINK", "")).startswith(_WITHIN) else url,
        at=(-across if side_of(part) == "left" else across, down) if hooks(part, FLOATING) else None,
        runs=runs,
    )


def side_of(part: Element) -> Side | None:
    return _SIDES.get(part.get("POSITION"))


def hooks(part: Element, name: str) -> list[Element]:
    return [hook for hook in part.iterfind("hook") if name in hook.get("NAME", "")]


def rich_parts(part: Element, kind: str) -> list[Element]:
    return [rich for rich in part.iterfind("richcontent") if rich.get("TYPE", "NODE") == kind]


def note_parts(part: Element) -> list[Element]:
    return rich_parts(part, "NOTE") + hooks(part, "NodeNote")


def picture_address(part: Element) -> str:
    if found := hooks(part, PICTURE):
        return str(found[0].get("URI", ""))
    html = (
        rich[0]
        if (rich := rich_parts(part, "NODE"))
        else etree.HTML(text)
        if _is_html(text := part.get("TEXT", ""))
        else None
    )
    return "" if html is None else next((image.get("src", "") for image in html.iter("{*}img")), "")


def beside(folder: Path, address: str) -> Path | None:
    """A map may come from anyone, so it reaches only pictures in its own folder and below."""
    relative = Path(unquote(address))
    is_plain = not re.search(r"^[/\\]|:|\x00|(?:^|[/\\])\.", unquote(address).removeprefix("./"))
    return folder / relative if is_plain and relative.suffix.lower() in PICTURES else None


def _picture(folder: Path, address: str) -> Picture | None:
    with suppress(OSError, RuntimeError):  # The second is for a loop of symbolic links.
        path = beside(folder, address)
        if path and path.resolve().is_relative_to(folder.resolve()) and 0 < path.stat().st_size <= LARGEST_PICTURE:
            return Picture(path.read_bytes(), path.suffix.lower())
    return None


def _is_html(text: str) -> bool:
    return text.lstrip()[:6].lower() == "<html>"


def _text(text: str) -> tuple[str, tuple[Run, ...]]:
    return rich_text.from_html(etree.HTML(text)) if _is_html(text) else (text, ())


def _rich(holder: Element) -> tuple[str, tuple[Run, ...]]:
    plain = holder.find("text")
    return rich_text.from_html(holder) if plain is None else _text(plain.text or "")


def _summed(children: list[Element], by_side: bool) -> Iterator[tuple[Element, int]]:
    """A summary brackets its siblings back to the start of their group, or to the summary before it."""
    counts: dict[Side | None, int] = {}
    for part in children:
        side = side_of(part) if by_side else None
        names = {hook.get("NAME") for hook in part.iterfind("hook")} if len(part) else ()
        count = 0 if GROUP in names else counts.get(side, 0)
        yield part, max(1, count) if SUMMARY in names else 0
        counts[side] = 0 if SUMMARY in names else count + (FLOATING not in names)


def _extras(part: Element) -> Iterator[str]:
    for inner in part.iterchildren(etree.Element):
        if inner.tag not in _SHOWN:
            yield _EXTRAS.get(inner.tag, "other elements")
        elif inner.tag == "hook" and not _IDLE_HOOKS.search(inner.get("NAME", "")):
            yield "plugin settings"
    yield from ("details" for _ in rich_parts(part, "DETAILS"))
    yield from (
        "formatted notes" for note in note_parts(part) if note.xpath(".//b|.//i|.//a|.//li|.//img|.//table|.//font")
    )
    yield from ("laid-out texts" for rich in rich_parts(part, "NODE") if rich.xpath(".//table|.//li|.//a"))
    if "ENCRYPTED_CONTENT" in part.attrib:
        yield "password-protected subtrees"
    if part.get("LINK", "").startswith(_WITHIN):
        yield "jump links"
    if {"STYLE_REF", "LOCALIZED_STYLE_REF"} & {*part.attrib}:
        yield "named styles"
