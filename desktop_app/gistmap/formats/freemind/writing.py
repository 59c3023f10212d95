"""To `.mm`. A node that came from one is changed only where the person changed it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from gistmap.core.branches import CENTRE_COLOUR
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.formats import icons, markup, rich_text
from gistmap.formats.building import DEEP_FLOATING, as_tree, file_ids, has_extra, nested, own_markup
from gistmap.formats.freemind import reading
from gistmap.formats.freemind.reading import FLOATING, GROUP, MM, PICTURE, SUMMARY, hooks
from gistmap.formats.markup import Element, drop, put

VERSION = "0.9.0"  # The one that every FreeMind and Freeplane opens without a question.
_FORMULA = ("=", "'=", "\\latex")  # Freeplane would compute these.
_BASIC_PLANE = re.compile("[\x7f-\uffff]")
_MAP_STYLE = "MapStyle"
_EMPTY = Node("", "")


def write(mindmap: MindMap, path: Path) -> dict[Path, bytes]:
    top = markup.element(own_markup(mindmap, MM) or "<map/>")
    others = {name: value for name, value in top.attrib.items() if name != "version"}
    top.attrib.clear()
    top.attrib.update({"version": VERSION, **others})
    writer, (opening, closing) = _Writer(as_tree(mindmap), path), markup.around(top)
    text = "\n".join([opening, *nested(writer.map.root, writer.parts), closing, ""])
    # References survive whatever encoding Java assumes, but Freeplane reads emoji only as raw UTF-8.
    return writer.pictures | {path: _BASIC_PLANE.sub(lambda match: f"&#x{ord(match[0]):x};", text).encode()}


class _Writer:
    def __init__(self, mindmap: MindMap, path: Path) -> None:
        self.map, self._path = mindmap, path
        self.pictures: dict[Path, bytes] = {}
        self._ids = file_ids((node.id for node, _ in mindmap.walk()), "ID_{}".format, set(), r"[A-Za-z][\w.-]*")
        self._firsts: set[str] = set()  # Of the groups that summaries bracket.
        self._links: dict[str, list[Link]] = defaultdict(list)
        for link in mindmap.shown_links:
            self._links[link.start].append(link)
        self._joined = {(self._ids[link.start], self._ids[link.end]) for link in mindmap.shown_links}

    def parts(self, key: str) -> Iterator[str | list[str]]:
        node = self.map.nodes[key]
        kept = own_markup(node, MM)
        part = markup.element(kept) if kept else etree.Element("node")
        part.set("ID", self._ids[key])
        was = reading.content_of(part) if kept else _EMPTY
        node = node if kept else self._dressed(node)
        _put_text(part, was, node)
        _put_style(part, was, node)
        _put_place(part, was, node)
        if kept or node.picture:
            self._put_picture(part, node)
        if kept or node.sums or key in self._firsts:
            self._put_summary(part, node)
        if kept or key == self.map.root:
            self._put_map_style(part, key)
        self._put_links(part, key)
        self._find_groups(node)
        opening, closing = markup.around(part)
        yield from (opening, list(node.children), closing) if node.children else (markup.text_of(part),)

    def _dressed(self, node: Node) -> Node:
        """What gistmap draws by itself, the other editors have to be told."""
        style = replace(node.style, colour=node.style.colour or node.branch.colour) if node.branch else node.style
        if node.source and (node.branch or node.id == self.map.root):
            style = replace(style, bold=True, ink=style.ink or CENTRE_COLOUR)
        return node if style is node.style else replace(node, style=style)

    def _put_picture(self, part: Element, node: Node) -> None:
        """The format holds only the address of one. A file that is there already is never written over."""
        address, picture = reading.picture_address(part), node.picture
        path = reading.beside(self._path.parent, address) if address else None
        if picture is None:
            if address and not has_extra(node, "missing pictures"):
                _drop_picture(part, node)
        elif path and path.suffix.lower() == picture.suffix and not path.exists() and path not in self.pictures:
            self.pictures[path] = picture.data
        elif not (path and picture.data == (self.pictures.get(path) or (path.is_file() and path.read_bytes()))):
            _drop_picture(part, node)
            # Another ending could name a program, and would not be read again. Editors go by the content.
            suffix = picture.suffix if picture.suffix in reading.PICTURES else ".png"
            name = f"{self._path.stem}_files/{hashlib.sha256(picture.data).hexdigest()[:12]}{suffix}"
            self.pictures[self._path.parent / name] = picture.data
            etree.SubElement(part, "hook", URI=quote(name), NAME=PICTURE)

    def _find_groups(self, parent: Node) -> None:
        sides: dict[object, list[str]] = defaultdict(list)
        for node in map(self.map.nodes.__getitem__, parent.children):
            before = sides[node.branch and node.branch.side]
            if node.sums:
                self._firsts.update(before[-node.sums :][:1] if node.sums < len(before) else ())
                before.clear()
            elif not node.at:
                before.append(node.id)

    def _put_summary(self, part: Element, node: Node) -> None:
        if node.id == self.map.root:  # It has no siblings, whatever it had before it was made the centre.
            drop(hooks(part, SUMMARY))
            return
        if node.id in self._firsts and not hooks(part, GROUP):
            etree.SubElement(part, "hook", NAME=GROUP)
        if node.sums and not hooks(part, SUMMARY):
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
        drop([end for end in part.iterfind("linktarget") if (end.get("SOURCE"), self._ids[key]) not in self._joined])
        for link in self._links.get(key, ()):
            part.append(arrow := markup.element(own_markup(link, MM) or "<arrowlink/>"))
            arrow.set("DESTINATION", self._ids[link.end])
            put(arrow, "MIDDLE_LABEL", link.label)


def _drop_picture(part: Element, node: Node) -> None:
    drop(hooks(part, PICTURE))
    if reading.picture_address(part):  # It is in the text.
        _write_text(part, node)


def _put_text(part: Element, was: Node, node: Node) -> None:
    if (node.text, node.runs) != (was.text, was.runs) or was is _EMPTY:
        _write_text(part, node)
    if (note := node.exported_note) != was.note:
        drop(reading.note_parts(part))
        if note.strip():
            etree.SubElement(part, "richcontent", TYPE="NOTE").append(rich_text.to_html(note))
    if node.url != was.url:
        put(part, "LINK", node.url)


def _write_text(part: Element, node: Node) -> None:
    text = markup.storable(node.text)
    drop(reading.rich_parts(part, "NODE"))
    for name in ("TEXT", "LOCALIZED_TEXT", "OBJECT"):
        put(part, name, "")
    if node.runs or text.lstrip().lower().startswith("<html"):  # In TEXT this would be taken for markup.
        etree.SubElement(part, "richcontent", TYPE="NODE").append(rich_text.to_html(node.text, node.runs))
    else:
        part.set("TEXT", text)
    if text.startswith(_FORMULA):
        part.set("FORMAT", "NO_FORMAT")


def _put_style(part: Element, was: Node, node: Node) -> None:
    old, new = was.style, node.style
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


def _put_place(part: Element, was: Node, node: Node) -> None:
    if node.folded != was.folded and (node.children or not was.folded):
        put(part, "FOLDED", "true" if node.folded else "")
    if node.branch and node.branch.side != reading.side_of(part):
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
