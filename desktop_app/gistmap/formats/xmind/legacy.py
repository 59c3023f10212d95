"""XMind 8 and earlier: `content.xml`. Its elements are read into the modern shape, and follow its changes."""

import mimetypes
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any

from lxml import etree

from gistmap.formats import limits, markup
from gistmap.formats.building import nested
from gistmap.formats.markup import Element, drop, put, storable
from gistmap.formats.xmind import notes, topics
from gistmap.formats.xmind.notes import XML, Fields
from gistmap.formats.xmind.topics import BALANCED
from gistmap.formats.xmind.writing import XMindSheet

BOOK = "~book"  # On a sheet, the whole file's element as it was, less its sheets.
DEEPEST = 680  # libxml2 takes 2,048 levels, and each level of topics is three.
_CONTENT, _STYLE, _MANIFEST = (
    f"{{urn:xmind:xmap:xmlns:{name}}}" for name in ("content:2.0", "style:2.0", "manifest:1.0")
)
_PREFIXES = {
    "fo": "http://www.w3.org/1999/XSL/Format",
    "svg": "http://www.w3.org/2000/svg",
    "xhtml": "http://www.w3.org/1999/xhtml",
    "xlink": "http://www.w3.org/1999/xlink",
}
_SVG, _XHTML, _XLINK = (f"{{{_PREFIXES[prefix]}}}" for prefix in ("svg", "xhtml", "xlink"))
_ATTRIBUTES = {"id": "id", "branch": "branch", "href": f"{_XLINK}href", "structureClass": "structure-class"}
_ATTRIBUTES |= {"end1Id": "end1", "end2Id": "end2", "range": "range", "topicId": "topic-id", "markerId": "marker-id"}
LISTS = {  # Each is an element that holds others.
    "markers": ("marker-refs", "marker-ref"),
    "summaries": ("summaries", "summary"),
    "boundaries": ("boundaries", "boundary"),
    "relationships": ("relationships", "relationship"),
}
_NEW_BOOK = f'<xmap-content xmlns="{_CONTENT[1:-1]}" version="2.0"/>'

Styles = dict[str, Fields]  # The properties of each, by its id.


def sheets_in(files: Mapping[str, bytes]) -> list[Fields]:
    limits.check_nodes(files["content.xml"].count(b"<topic ") - 1)
    book = markup.parse(files["content.xml"], "xmap-content", "an XMind file", DEEPEST)
    styles, sheets = _styles(_style_book(files)), book.findall("{*}sheet")
    comments = markup.parse(files["comments.xml"], "comments", "an XMind file") if "comments.xml" in files else ()
    commented = {comment.get("object-id") for comment in comments}
    found, rest = [], markup.text_of(markup.shell(book, *sheets))
    for sheet in sheets:
        root: Fields = {}
        found.append(
            _fields(markup.shell(sheet, top := sheet.find("{*}topic")), styles) | {"rootTopic": root, BOOK: rest}
        )
        stack = [(top, root)]
        while stack:
            part, topic = stack.pop()
            topic |= _fields(markup.shell(part, *part.findall("{*}children")), styles)
            topics.put(topic, comments=[""] * (part.get("id") in commented))
            for group in part.iterfind("{*}children/{*}topics"):
                for child in group.iterfind("{*}topic"):
                    stack.append((child, inner := {}))  # type: ignore[var-annotated]
                    topic.setdefault("children", {}).setdefault(group.get("type", "attached"), []).append(inner)
    return found


def _fields(part: Element, styles: Styles) -> Fields:
    def inner(path: str, read: Callable[[Element], object]) -> object:
        return None if (found := part.find(path)) is None else read(found)

    fields: Fields = {XML: markup.text_of(part)}
    topics.put(fields, **{key: part.get(name) for key, name in _ATTRIBUTES.items()})
    topics.put(
        fields, style=(own := styles.get(part.get("style-id"))) and {"properties": own}, title=part.findtext("{*}title")
    )
    if len(part) > bool(fields.get("title")):
        topics.put(
            fields,
            notes=inner("{*}notes/{*}plain", lambda plain: {"plain": {"content": plain.text or ""}}),
            image=inner("{*}img", lambda image: {"src": image.get(f"{_XHTML}src")}),
            position=inner("{*}position", lambda place: {axis: place.get(_SVG + axis) for axis in "xy"}),
            extensions=inner(
                ".//{*}right-number",
                lambda n: [{"provider": BALANCED, "content": [{"name": "right-number", "content": n.text}]}],
            ),
            numbering=inner("{*}numbering", lambda numbering: True),
            labels=[label.text for label in part.iterfind("{*}labels/{*}label")],
            **{
                key: [_fields(one, styles) for one in part.iterfind(f"{{*}}{a}/{{*}}{b}")]
                for key, (a, b) in LISTS.items()
            },
        )
    return fields


def _style_book(files: Mapping[str, bytes]) -> Element:
    if "styles.xml" in files:
        return markup.parse(files["styles.xml"], "xmap-styles", "an XMind file")
    return etree.Element(f"{_STYLE}xmap-styles", nsmap={None: _STYLE[1:-1], **_PREFIXES}, version="2.0")  # type: ignore[dict-item]


def _styles(book: Element) -> Styles:
    def prefixed(name: str) -> str:
        return next(
            (name.replace(f"{{{uri}}}", f"{prefix}:") for prefix, uri in _PREFIXES.items() if uri in name), name
        )

    found = book.iterfind("{*}styles/{*}style/{*}topic-properties")
    return {own.getparent().get("id"): {prefixed(name): value for name, value in own.attrib.items()} for own in found}


class _XmlWriter:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.style_book = _style_book(files)
        self._styles = _styles(self.style_book)
        self._style_ids = {_frozen(own): key for key, own in reversed(self._styles.items())}
        self._unused_ids = (key for number in count() if (key := f"gistmap{number}") not in self._styles)
        self.has_new_styles = False

    def parts(self, sheet: XMindSheet, key: str) -> Iterator[str | list[str]]:
        topic, groups = sheet.topics[key]
        opening, closing = markup.around(self.element(topic, "topic"))
        yield _undeclared(opening) + "<children>" * bool(groups)
        for group, keys in groups.items():
            yield from (f'<topics type="{group}">', keys, "</topics>")
        yield "</children>" * bool(groups) + closing

    def element(self, fields: Fields, tag: str) -> Element:
        fresh = partial(etree.Element, _CONTENT + tag, nsmap={None: _CONTENT[1:-1], **_PREFIXES})  # type: ignore[dict-item]
        part = markup.element(fields[XML]) if XML in fields else fresh()
        was = _fields(part, self._styles) if XML in fields else {}
        for key in sorted(fields.keys() | was.keys()):
            if (value := fields.get(key)) != was.get(key):
                self.put(part, key, value, fields)
        return part

    def put(self, part: Element, key: str, value: Any, fields: Fields) -> None:
        def anew(tag: str) -> Element:
            drop(part.findall("{*}" + tag.rpartition("}")[2]))
            return etree.SubElement(part, tag) if value else etree.Element(tag)

        if key in _ATTRIBUTES:
            put(part, _ATTRIBUTES[key], str(value or ""))
        elif key in LISTS:
            anew(_CONTENT + LISTS[key][0]).extend(self.element(one, LISTS[key][1]) for one in fields.get(key) or ())
        elif key == "title":
            title = part.find("{*}title")
            (anew(f"{_CONTENT}title") if title is None else title).text = storable(str(value or ""))
        elif key == "notes":
            etree.SubElement(anew(f"{_CONTENT}notes"), f"{_CONTENT}plain").text = storable(notes.plain_of(fields))
        elif key == "image":
            anew(f"{_XHTML}img").set(f"{_XHTML}src", storable(str((value or {}).get("src", ""))))
        elif key == "position":
            anew(f"{_CONTENT}position").attrib.update(
                {_SVG + axis: str(value[axis]) for axis in "xy" if axis in (value or ())}
            )
        elif key == "style":
            properties = topics.properties_of(fields)
            put(part, "style-id", self._style_id(properties) if properties else "")
        elif key == "labels":
            labels = anew(f"{_CONTENT}labels")
            for label in [value] if isinstance(value, str) else value or ():
                etree.SubElement(labels, f"{_CONTENT}label").text = storable(str(label))
        elif key == "extensions" and (entry := topics.right_number(fields)):
            if (right := part.find(".//{*}right-number")) is None:
                extension = etree.SubElement(
                    markup.child(part, f"{_CONTENT}extensions"), f"{_CONTENT}extension", provider=BALANCED
                )
                right = etree.SubElement(etree.SubElement(extension, f"{_CONTENT}content"), f"{_CONTENT}right-number")
            right.text = str(entry["content"])

    def _style_id(self, properties: Fields) -> str:
        if found := self._style_ids.get(_frozen(properties)):
            return found
        key = self._style_ids[_frozen(properties)] = next(self._unused_ids)
        style = etree.SubElement(
            markup.child(self.style_book, f"{_STYLE}styles"), f"{_STYLE}style", id=key, type="topic"
        )
        own = etree.SubElement(style, f"{_STYLE}topic-properties")
        for name, value in properties.items():
            prefix, _, local = name.rpartition(":")
            if re.fullmatch(r"[A-Za-z][\w-]*", local, re.A):
                put(own, f"{{{_PREFIXES[prefix]}}}{local}" if prefix in _PREFIXES else local, str(value))
        self._styles[key], self.has_new_styles = properties, True
        return key


def with_current_xml(fields: Fields, *keys: str) -> Fields:
    """Bring these parts of the element that it keeps up to date. They are not styles, so they need no others."""
    if XML in fields:
        part, writer = markup.element(fields[XML]), _XmlWriter({})
        was = _fields(part, {})
        for key in keys:
            if fields.get(key) != was.get(key):
                writer.put(part, key, fields.get(key), fields)
        fields[XML] = markup.text_of(part)
    return fields


def _frozen(properties: Fields) -> frozenset[tuple[str, str]]:
    return frozenset((name, str(value)) for name, value in properties.items())


def content(sheets: Sequence[XMindSheet], files: dict[str, bytes]) -> str:
    """Any new styles go into `files`."""
    writer = _XmlWriter(files)
    book = markup.element(next((sheet.fields[BOOK] for sheet in sheets if BOOK in sheet.fields), _NEW_BOOK))
    whole = etree.Element(book.tag, book.attrib, {**_PREFIXES, **book.nsmap})
    whole.extend(book)
    opening, closing = markup.around(whole)
    parts = ['<?xml version="1.0" encoding="UTF-8" standalone="no"?>', opening]
    for sheet in sheets:
        own = writer.element(sheet.fields, "sheet")
        start, _, rest = _undeclared("".join(markup.around(own))).partition(">")
        parts += [f"{start}>", *nested(sheet.map.root, partial(writer.parts, sheet)), rest]
    if writer.has_new_styles:
        files["styles.xml"] = etree.tostring(writer.style_book, encoding="UTF-8", xml_declaration=True)
    return "".join([*parts, closing])


def members(text: str, files: dict[str, bytes]) -> dict[str, bytes]:
    written = {"content.xml": text.encode(), **files}
    manifest = etree.Element(f"{_MANIFEST}manifest", nsmap={None: _MANIFEST[1:-1]})  # type: ignore[dict-item]
    for name in dict.fromkeys([*written, "META-INF/manifest.xml"]):
        kind = "text/xml" if name.endswith(".xml") else mimetypes.guess_type(name)[0] or ""
        etree.SubElement(manifest, f"{_MANIFEST}file-entry", {"full-path": storable(name), "media-type": kind})
    return written | {"META-INF/manifest.xml": etree.tostring(manifest, encoding="UTF-8", xml_declaration=True)}


def _undeclared(text: str) -> str:
    """Less the namespaces in its first tag, which the whole file declares."""
    tag, mark, rest = text.partition(">")
    for prefix, uri in {"": _CONTENT[1:-1], **{f":{prefix}": uri for prefix, uri in _PREFIXES.items()}}.items():
        tag = tag.replace(f' xmlns{prefix}="{uri}"', "")
    return tag + mark + rest
