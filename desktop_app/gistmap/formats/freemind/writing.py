"""To `.mm`. A node that came from one is changed only where the person changed it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from gistmap.core.branches import CENTRE_COLOUR
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.formats import icons, markup
from gistmap.formats.building import (
    DEEP_FLOATING,
    as_tree,
    each_sheet,
    file_ids,
    has_extra,
    nested,
    own_markup,
    with_markup,
)
from gistmap.formats.freemind import clones, reading, summaries, texts
from gistmap.formats.freemind.reading import PICTURE, hooks
from gistmap.formats.freemind.summaries import (
    END,
    FLOATING,
    GROUP,
    HOLDER,
    KEPT,
    MARKER,
    MM,
    START,
    SUMMARY,
    SummaryGroups,
    side_of,
)
from gistmap.formats.losses import NODE_FEATURES, tree_losses
from gistmap.formats.markup import Element, drop, put

VERSION = "0.9.0"  # The one that every FreeMind and Freeplane opens without a question.
_BASIC_PLANE = re.compile("[\x7f-\uffff]")
_MAY_NAME_PICTURES = re.compile(r"\.(mm|md|opml|html?|bak)", re.I)
_MAP_STYLE = "MapStyle"
_EMPTY = Node("", "")


def write(mindmap: MindMap, path: Path) -> dict[Path, bytes]:
    top = markup.element(own_markup(mindmap, MM) or "<map/>")
    others = {name: value for name, value in top.attrib.items() if name != "version"}
    top.attrib.clear()
    top.attrib.update({"version": VERSION, **others})
    writer, (opening, closing) = _FreeMindWriter(as_tree(mindmap), path), markup.around(top)
    text = "\n".join([opening, *nested(writer.map.root, writer.parts), closing])
    if clones.is_mentioned(text):
        clones.collapse(top := markup.element(text))
        text = markup.text_of(top)
    # References survive whatever encoding Java assumes, but Freeplane reads emoji only as raw UTF-8.
    return writer.pictures | {path: _BASIC_PLANE.sub(lambda match: f"&#x{ord(match[0]):x};", f"{text}\n").encode()}


def edit_losses(sheet: MindMap) -> Iterator[str]:
    yield from tree_losses(sheet, NODE_FEATURES)
    yield from clones.edit_losses(sheet)
    for parent in {sheet.parents.get(key) for key, node in sheet.nodes.items() if node.sums} - {None}:
        yield from ["overlaps of summaries"] * summaries.groups_of(sheet, sheet.nodes[str(parent)]).cut_short
    for node in sheet.nodes.values():
        yield from ["jump links"] * bool(node.url and has_extra(node, "jump links"))
        if (kept := own_markup(node, MM)) and re.search("<richcontent|<hook|&lt;html", kept, re.I):
            part = markup.element(kept)
            yield from texts.update(part, reading.content_of(part), node)


def refreshed(mindmap: MindMap) -> MindMap:
    def fresh(node: Node) -> Node:
        if not (node.foreign and (kept := own_markup(node, MM))):
            return node
        was = reading.content_of(part := markup.element(kept))
        is_edited = (was.text, was.note) != (node.text, node.exported_note) and (was.text or was.note)
        lost = texts.update(part, was, node) if is_edited else []
        if was.url:
            put(part, "LINK", node.url)
        shown = texts.image_addresses(part) if node.foreign.files else []
        return with_markup(
            node, markup.text_of(part), lost, files=tuple(f for f in node.foreign.files if f[0] in shown)
        )

    return each_sheet(mindmap, lambda sheet: sheet.changed(*map(fresh, sheet.nodes.values())))


def leftovers(path: Path) -> list[Path]:
    """The pictures that gistmap wrote beside this map, and that no map in its folder shows any more.

    One that is too large to be read is in no open map, so that Undo could not bring it back. It stays.
    """
    found = path.with_name(f"{path.stem}_files").glob("[0-9a-f]" * 12 + ".*")
    small = (one for one in found if one.is_file() and one.stat().st_size <= reading.LARGEST_PICTURE)
    pictures = [one for one in small if one.stem == _digest(one.read_bytes())]
    for other in path.parent.iterdir() if pictures else ():
        if _MAY_NAME_PICTURES.search(other.name) and other.is_file():
            named = set(re.findall(rb"[0-9a-f]{12}(?=\.)", other.read_bytes().replace(b"\0", b"")))  # UTF-16 too.
            pictures = [one for one in pictures if one.stem.encode() not in named]
    return pictures


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


class _FreeMindWriter:
    def __init__(self, mindmap: MindMap, path: Path) -> None:
        self.map, self._path = mindmap, path
        self.pictures: dict[Path, bytes] = {}
        self._ids = file_ids((node.id for node, _ in mindmap.walk()), "ID_{}".format, set(), r"[A-Za-z][\w.-]*")
        self._groups: dict[str, SummaryGroups] = {}  # That each node is among, if it has a summary as a sibling.
        self._used = set(self._ids.values())
        self._links: dict[str, list[Link]] = defaultdict(list)
        for link in mindmap.shown_links:
            self._links[link.start].append(link)
        self._arrows = {
            (self._ids[link.start], link.end, markup.element(kept).get("ID")): link
            for link in mindmap.shown_links
            if (kept := own_markup(link, MM))
        }

    def parts(self, key: str) -> Iterator[str | list[str]]:
        node = self.map.nodes[key]
        kept = own_markup(node, MM)
        part = markup.element(kept) if kept else etree.Element("node")
        part.set("ID", self._ids[key])
        was = reading.content_of(part) if kept else _EMPTY
        node = node if kept else self._dressed(node)
        if not kept:
            part.set("TEXT", "")
        texts.update(part, was, node)
        _put_style(part, was, node)
        _put_place(part, was, node, is_held := bool(kept and node.sums and part.find(HOLDER) is not None))
        if kept or node.picture:
            self._put_picture(part, node)
        for address, data in node.foreign.files if kept and node.foreign else ():
            if address in texts.image_addresses(part) and not self._is_stored_at(address, data):
                texts.readdress_images(part, address, self._stored_anew(data, Path(address).suffix.lower()))
        if kept or key in self._groups:
            self._put_summary(part, node, is_held)
        if kept or key == self.map.root:
            self._put_map_style(part, key)
        self._put_links(part, key)
        put(part, texts.SCRIPTS, "")
        if node.children:
            opening, closing = markup.around(part)
            yield from (opening, *self._children(node), closing)
        else:
            yield markup.text_of(part)

    def _children(self, parent: Node) -> Iterator[str | list[str]]:
        """With the blank nodes that Freeplane hides among them."""
        nodes = [self.map.nodes[key] for key in parent.children]
        if not any(node.sums or self._hidden(node, MARKER) or self._hidden(node, END) for node in nodes):
            yield list(parent.children)
            return
        groups = summaries.groups_of(self.map, parent)
        self._groups |= dict.fromkeys(parent.children, groups)

        def place(node: Node) -> object:
            holder = self._hidden(node, HOLDER) if node.sums else []
            return (markup.text_of(holder[0]), node.branch and node.branch.side) if holder else node.id

        for _, same in groupby(nodes, place):
            first, *others = same
            markers = self._hidden(first, MARKER) if first.id not in groups.inside else []
            markers += self._hidden(groups.starts[first.id], START) if first.id in groups.starts else []
            yield from ("".join(self._tags(marker, first)) for marker in markers)
            holders = self._hidden(first, HOLDER) if first.sums else []
            opening, closing = self._tags(holders[0], first) if holders else ("", "")
            yield from filter(None, (opening, [node.id for node in (first, *others)], closing))
            yield from ("".join(self._tags(end, node)) for node in (first, *others) for end in self._hidden(node, END))

    def _hidden(self, node: Node, tag: str) -> list[Element]:
        kept = own_markup(node, MM) or ""
        return list(markup.element(kept).iterfind(tag)) if tag in kept else []

    def _tags(self, hidden: Element, beside: Node) -> tuple[str, str]:
        hidden.tag = "node"
        self._claim_id(hidden)
        if not beside.branch:
            put(hidden, "POSITION", "")
        elif beside.branch.side != side_of(hidden):
            hidden.set("POSITION", beside.branch.side)
        return markup.around(hidden)

    def _claim_id(self, part: Element) -> None:
        """A pasted copy comes with the id of its original."""
        if "ID" in part.attrib:
            (own,) = file_ids([f"#{part.get('ID')}"], lambda n: f"ID_{len(self._used) + n}", self._used).values()
            part.set("ID", own)

    def _dressed(self, node: Node) -> Node:
        """What gistmap draws by itself, the other editors have to be told."""
        style = replace(node.style, colour=node.style.colour or node.branch.colour) if node.branch else node.style
        if node.citation and (node.branch or node.id == self.map.root):
            style = replace(style, bold=True, ink=style.ink or CENTRE_COLOUR)
        return node if style is node.style else replace(node, style=style)

    def _put_picture(self, part: Element, node: Node) -> None:
        """The format holds only the address of one."""
        address, picture = reading.picture_address(part), node.picture
        if picture is None:
            if address and not has_extra(node, "missing pictures"):
                _drop_picture(part)
        elif not (address.lower().endswith(picture.suffix) and self._is_stored_at(address, picture.data)):
            _drop_picture(part)
            etree.SubElement(part, "hook", URI=self._stored_anew(picture.data, picture.suffix), NAME=PICTURE)

    def _is_stored_at(self, address: str, data: bytes) -> bool:
        """Stores a picture there if it can. A file that is there already is never written over."""
        if (path := reading.beside(self._path.parent, address)) is None:
            return False
        if path.exists() and path not in self.pictures:
            return path.is_file() and path.read_bytes() == data
        return self.pictures.setdefault(path, data) == data

    def _stored_anew(self, data: bytes, suffix: str) -> str:
        # Another ending could name a program, and would not be read again. Editors go by the content.
        name = f"{self._path.stem}_files/{_digest(data)}{suffix if suffix in reading.PICTURES else '.png'}"
        self.pictures[self._path.parent / name] = data
        return quote(name)

    def _put_summary(self, part: Element, node: Node, is_held: bool) -> None:
        drop(list(part.iterchildren(*KEPT)))
        groups = self._groups.get(node.id) or SummaryGroups()
        summary = groups.starts.get(node.id) if node.id not in groups.unmarked else None
        if node.id in groups.inside:
            drop(hooks(part, GROUP))
        elif summary and not hooks(part, GROUP) and not self._hidden(summary, START):
            etree.SubElement(part, "hook", NAME=GROUP)
        if node.id == self.map.root or not node.sums:
            drop(hooks(part, SUMMARY))
        elif not is_held and not hooks(part, SUMMARY):
            etree.SubElement(part, "hook", NAME=SUMMARY)

    def _put_map_style(self, part: Element, key: str) -> None:
        """Freeplane keeps a map's styles in its centre, which may be another node now."""
        if key != self.map.root:
            drop(hooks(part, _MAP_STYLE))
        elif not hooks(part, _MAP_STYLE):
            kept = (own_markup(node, MM) or "" for node in self.map.nodes.values())
            found = (hook for own in kept if _MAP_STYLE in own for hook in hooks(markup.element(own), _MAP_STYLE))
            part.extend(islice(found, 1))

    def _put_links(self, part: Element, key: str) -> None:
        for end in part.findall("linktarget"):  # FreeMind repeats an arrow at the node that it points to.
            if (link := self._arrows.get((end.get("SOURCE"), key, end.get("ID")))) is None:
                drop([end])
            elif "MIDDLE_LABEL" in end.attrib:
                put(end, "MIDDLE_LABEL", link.label)
        for link in self._links.get(key, ()):
            part.append(arrow := markup.element(own_markup(link, MM) or "<arrowlink/>"))
            self._claim_id(arrow)
            arrow.set("DESTINATION", self._ids[link.end])
            put(arrow, "MIDDLE_LABEL", link.label)


def _drop_picture(part: Element) -> None:
    if found := hooks(part, PICTURE):
        drop(found)
    else:
        texts.drop_picture(part)


def _put_style(part: Element, was: Node, node: Node) -> None:
    old, new = was.style, node.style
    if node.url != was.url:
        put(part, "LINK", node.url)
    if node.icons != was.icons:
        drop(part.findall("icon"))
        part.extend(etree.Element("icon", BUILTIN=name) for name in icons.theirs(MM, node.icons))
    if new is old:
        return
    for name, before, after in (("COLOR", old.ink, new.ink), ("BACKGROUND_COLOR", old.fill, new.fill)):
        if after != before:
            put(part, name, after)
    if new.colour != old.colour:
        put(markup.child(part, "edge"), "COLOR", new.colour)
    for name, field in (("BOLD", "bold"), ("ITALIC", "italic"), ("STRIKETHROUGH", "struck")):
        if getattr(new, field) != getattr(old, field):
            if part.find("font") is None:  # FreeMind wants both of these.
                etree.SubElement(part, "font", NAME="SansSerif", SIZE="14" if node.branch else "12")
            put(part.find("font"), name, "true" if getattr(new, field) else "")


def _put_place(part: Element, was: Node, node: Node, is_held: bool) -> None:
    if node.folded != was.folded and (node.children or not was.folded):
        put(part, "FOLDED", "true" if node.folded else "")
    if node.branch and node.branch.side != side_of(part) and not is_held:
        part.set("POSITION", node.branch.side)
    if node.at != was.at and (node.branch or not has_extra(node, DEEP_FLOATING)):
        drop(hooks(part, FLOATING))
        for name in ("HGAP", "VSHIFT", "HGAP_QUANTITY", "VSHIFT_QUANTITY"):
            put(part, name, "")
        if node.at and node.branch:
            part.set("HGAP", str(round(node.at[0] if node.branch.side == "right" else -node.at[0])))
            part.set("VSHIFT", str(round(node.at[1])))
            etree.SubElement(part, "hook", NAME=FLOATING)
            markup.child(part, "edge").set("STYLE", "hide_edge")
        elif (edge := part.find("edge")) is not None:
            put(edge, "STYLE", "")
