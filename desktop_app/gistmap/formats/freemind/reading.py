"""From `.mm`. Each node keeps its own element, less its children, for `writing` to change as little as it can."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import PLAIN, Foreign, Link, MindMap, Node, Picture, Style
from gistmap.formats import icons, limits, markup
from gistmap.formats.building import DEEP_FLOATING, Builder, colour, number, own_markup, with_markup
from gistmap.formats.freemind import clones, summaries, texts
from gistmap.formats.freemind.summaries import FLOATING, GROUP, MM, SUMMARY, ChildElement, side_of
from gistmap.formats.markup import Element

PICTURE = "ExternalObject"
LARGEST_PICTURE = 20_000_000
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp", ".ico", ".tif", ".tiff")
_WITHIN = ("#", "menuitem:", "execute:")  # Such a link means something only to Freeplane.
_BARE = {"ID", "TEXT", "FOLDED"}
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
    if b"_ID" in data:
        clones.expand(topics)
    known = {part.get("ID") for part in topics} - {None, ""}
    linked = {arrow.get("DESTINATION") for arrow in top.iter("arrowlink")} & known
    builder, links = Builder(), list[Link]()
    pictures = cache(partial(_picture, path.parent))
    stack: list[tuple[ChildElement, str | None, int]] = [(ChildElement(roots[0], None), None, 0)]
    while stack:
        child, parent, depth = stack.pop()
        children = child.part.findall("node") + (roots[1:] if depth == 0 else [])
        arrows = [arrow for arrow in child.part.iterfind("arrowlink") if arrow.get("DESTINATION") in known]
        key = builder.add(_node(child, children + arrows, pictures, depth), parent, child.side)
        for arrow in arrows:
            label = arrow.attrib.pop("MIDDLE_LABEL", "")
            extras = ("end labels of links",) * len({*arrow.attrib} & {"SOURCE_LABEL", "TARGET_LABEL"})
            foreign = Foreign(MM, markup.text_of(arrow), extras)
            links.append(Link(f"link{len(links)}", key, builder.key(arrow.get("DESTINATION")), label, foreign=foreign))
        if children:
            stack += [(one, key, depth + 1) for one in reversed(summaries.children_of(children, depth == 0, linked))]
    rest = markup.shell(top, *roots)
    extras = tuple("further central topics" for part in rest if "rootnode" in str(part.tag))
    return replace(builder.finish(links), foreign=Foreign(MM, markup.text_of(rest), extras))


def _node(child: ChildElement, leaving: list[Element], pictures: Callable[[str], Picture | None], depth: int) -> Node:
    part, text = child.part, child.part.get("TEXT", "")
    is_bare = len(part) == len(leaving) and _BARE.issuperset(part.attrib) and not texts.is_html(text)
    if is_bare and depth > 1 and not child.hidden and not text.startswith(texts.FORMULA):
        return Node(part.get("ID", ""), text, folded=part.get("FOLDED") == "true")
    own = markup.shell(part, *leaving)
    own.set(texts.SCRIPTS, "true")
    node = content_of(own)
    picture = pictures(address) if (address := picture_address(own)) else None
    extras = (*_extras(own), *["missing pictures"] * bool(address and not picture))
    extras += (DEEP_FLOATING,) * bool(node.at and depth > 1)
    own.extend(child.hidden)
    for end in own.iterfind("linktarget[@MIDDLE_LABEL]"):  # The link has the label, and takes it along when deleted.
        end.set("MIDDLE_LABEL", "")
    kept = markup.text_of(own)
    inner = texts.image_addresses(own) if "img" in kept.lower() else []
    files = {
        name: found.data for name in inner if (name != address or inner.count(name) > 1) and (found := pictures(name))
    }
    return replace(node, picture=picture, sums=child.sums, foreign=Foreign(MM, kept, extras, tuple(files.items())))


def with_scripts(node: Node) -> Node:
    """A node of the first release, which read `10<sup>8</sup>` as 108."""
    if not re.search(r"su[bp]\b", kept := own_markup(node, MM) or "", re.I):
        return node
    if texts.update(part := markup.element(kept), content_of(part), replace(node, citations=())):
        return node  # It was edited since, in a way that its markup cannot take.
    part.set(texts.SCRIPTS, "true")
    raised = content_of(part)
    return with_markup(replace(node, text=raised.text, runs=raised.runs, note=raised.note), markup.text_of(part))


def content_of(part: Element) -> Node:
    text, runs = texts.text_of(part, texts.text_holder(part))
    font, edge = (dict(found.attrib) if (found := part.find(tag)) is not None else {} for tag in ("font", "edge"))
    emphasis = (font.get(name) == "true" for name in ("BOLD", "ITALIC", "STRIKETHROUGH"))
    style = Style(colour(edge.get("COLOR")), colour(part.get("BACKGROUND_COLOR")), colour(part.get("COLOR")), *emphasis)
    across, down = (number(part.get(f"{name}_QUANTITY", part.get(name))) for name in ("HGAP", "VSHIFT"))
    return Node(
        part.get("ID", ""),
        text,
        texts.note_of(part),
        folded=part.get("FOLDED") == "true",
        style=PLAIN if style == PLAIN else style,
        icons=tuple(icons.ours(MM, icon.get("BUILTIN", "")) for icon in part.iterfind("icon")),
        url="" if (url := part.get("LINK", "")).startswith(_WITHIN) else url,
        at=(-across if side_of(part) == "left" else across, down) if hooks(part, FLOATING) else None,
        runs=runs,
    )


def hooks(part: Element, name: str) -> list[Element]:
    return [hook for hook in part.iterfind("hook") if name in hook.get("NAME", "")]


def picture_address(part: Element) -> str:
    if found := hooks(part, PICTURE):
        return str(found[0].get("URI", ""))
    html = texts.html_in(texts.text_holder(part))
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


def _extras(part: Element) -> Iterator[str]:
    for inner in part.iterchildren(etree.Element):
        if inner.tag not in _SHOWN:
            yield _EXTRAS.get(inner.tag, "other elements")
        elif inner.tag == "hook" and not _IDLE_HOOKS.search(inner.get("NAME", "")):
            yield "plugin settings"
    yield from ("details" for _ in texts.rich_parts(part, "DETAILS"))
    yield from (
        "formatted notes"
        for note in texts.note_parts(part)
        if note.xpath(".//b|.//i|.//a|.//li|.//img|.//table|.//font")
    )
    yield from (
        "laid-out texts" for rich in texts.rich_parts(part, "NODE") if rich.xpath(".//table|.//li|.//a|(.//img)[2]")
    )
    if "ENCRYPTED_CONTENT" in part.attrib:
        yield "password-protected subtrees"
    if part.get("LINK", "").startswith(_WITHIN):
        yield "jump links"
    if {"STYLE_REF", "LOCALIZED_STYLE_REF"} & {*part.attrib}:
        yield "named styles"
