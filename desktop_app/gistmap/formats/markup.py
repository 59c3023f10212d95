"""XML as map editors really write it, and as they will take it back."""

import re
from copy import deepcopy
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.formats import limits
from gistmap.formats.format import KEPT_IS_DAMAGED

Element: TypeAlias = Any  # lxml's, whose stubs make every attribute `str | bytes`.

_FORBIDDEN = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_REFERENCES = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|(?:&#(?:x[0-9a-fA-F]{1,6}|\d{1,7});)+|&([A-Za-z]\w{1,31});", re.S
)
_OF_XML = (b"amp", b"lt", b"gt", b"quot", b"apos")


def storable(text: str) -> str:
    return _FORBIDDEN.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def parse(data: bytes, root: str, kind: str, deepest: int = limits.DEPTH) -> Element:
    """Strictly, as a parser that recovers can lose nodes without a word."""
    try:
        found = etree.fromstring(_REFERENCES.sub(_mended, data.removeprefix(b"\xef\xbb\xbf").lstrip()), _parser())
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise limits.too_deep(deepest) from error
        if "encoding" in str(error).lower():
            raise GistmapError("its text is not in the encoding that it should be in. Save it as UTF-8.") from error
        raise GistmapError(
            f"this is not {kind}, or it is damaged at line {error.lineno}. Open another copy."
        ) from error
    if etree.QName(found).localname != root:
        raise GistmapError(f"this is XML, but not {kind}. Check the ending of its name.")
    if (declared := found.getroottree().docinfo.internalDTD) and list(declared.iterentities()):  # type: ignore[union-attr]
        raise GistmapError(
            "it defines entities of its own, which gistmap does not expand. Save it again from its editor."
        )
    return found


def element(markup: str) -> Element:
    try:
        return etree.fromstring(markup, _parser())
    except (etree.XMLSyntaxError, ValueError) as error:
        raise GistmapError(KEPT_IS_DAMAGED) from error


def text_of(part: Element) -> str:
    return etree.tostring(part, encoding="unicode", with_tail=False)


def whole_text_of(top: Element) -> str:
    """With the comments before and after it."""
    return etree.tostring(top.getroottree(), encoding="unicode")


def around(part: Element) -> tuple[str, str]:
    """All of it but its end tag, and that."""
    part.text = part.text or ""
    opening, mark, name = text_of(part).rpartition("</")
    return opening, mark + name


def shell(part: Element, *leaving: Element) -> Element:
    """A copy with none of these children, and none of the white space between the others."""
    copy, left = part.makeelement(part.tag, part.attrib, part.nsmap), set(leaving)
    for child in part:
        if child not in left:
            copy.append(deepcopy(child))
            copy[-1].tail = None
    return copy


def put(part: Element, name: str, value: str) -> None:
    """An empty value removes the attribute."""
    if value:
        part.set(name, storable(value))
    else:
        part.attrib.pop(name, None)


def drop(parts: list[Element]) -> None:
    for part in parts:
        part.getparent().remove(part)


def child(part: Element, tag: str) -> Element:
    """The first with this tag, or a new one."""
    return found if (found := part.find(tag)) is not None else etree.SubElement(part, tag)


def _parser() -> etree.XMLParser:
    return etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)


def _mended(match: re.Match[bytes]) -> bytes:
    """HTML's entities, surrogate pairs and control characters are not XML, and editors write them all."""
    if match[0].startswith(b"<") or match[1] in _OF_XML:
        return match[0]
    if match[1]:
        if (text := html5.get(f"{match[1].decode()};")) is None:
            return match[0]
    else:
        codes = (int(code[1:], 16) if code[:1] == b"x" else int(code) for code in re.findall(rb"#(\w+)", match[0]))
        units = "".join(chr(min(code, 0x10FFFF)) for code in codes).encode("utf-16", "surrogatepass")
        text = storable(units.decode("utf-16", "ignore").replace("\r", ""))
    return "".join(f"&#{ord(character)};" for character in text).encode()
