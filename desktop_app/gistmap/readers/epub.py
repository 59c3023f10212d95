"""E-books (EPUB 2 and 3)."""

import posixpath
import re
from functools import partial
from urllib.parse import unquote
from zipfile import ZipFile

from gistmap.core.errors import GistmapError
from gistmap.core.files.decoding import decode
from gistmap.readers import limits
from gistmap.readers.markup import archive, html_text
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Extract, Passage, Request
from gistmap.readers.structure import implicit_headings

_APPARATUS = {"cover", "title-page", "titlepage", "toc", "copyright-page", "colophon", "index", "bibliography", "loi"}
_EMPTY_ELEMENT = re.compile(r"<([A-Za-z][\w:]*)((?:\s[^<>]*)?)/>")  # An HTML parser would leave <title/> open.


def read(data: bytes, request: Request) -> Extract:
    passages: list[Passage] = []
    omitted = Omissions()
    with archive.opened(data, "e-book") as files:
        name = archive.xml(files, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        package = archive.xml(files, name)
        locked = set()
        if "META-INF/encryption.xml" in files.namelist():  # Often only of fonts.
            locks = archive.xml(files, "META-INF/encryption.xml").iter("{*}CipherReference")
            locked = {unquote(lock.get("URI", "")) for lock in locks}
        items = {item.get("id"): item for item in package.iter("{*}item")}
        guide = {ref.get("href") for ref in package.iter("{*}reference") if ref.get("type") in _APPARATUS}
        spine = dict.fromkeys(ref.get("idref") for ref in package.iter("{*}itemref") if ref.get("linear") != "no")
        present, seen = set(files.namelist()), set()
        missing = sum(key not in items for key in spine)
        for done, item in enumerate(items[key] for key in spine if key in items):
            request.progress("Reading", done / len(spine))
            href = item.attrib["href"]
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(href)))
            if path in locked:
                raise GistmapError("this e-book is locked by its publisher (DRM). Ask them for an unlocked copy.")
            if path not in present:
                missing += 1
                continue
            if path in seen:
                continue
            seen.add(path)
            is_title_page = re.search(r"title[-_]?page", href, re.I)
            if href not in guide and "nav" not in item.get("properties", "").split() and not is_title_page:
                html = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", decode(files.read(path)))
                passages += html_text.passages(html_text.parse(html, omitted, partial(_sheet, files, path)), omitted)
    implicit_headings.promote(passages)
    notices = [f"Parts of this e-book are missing from its file ({missing} of them)."] * bool(missing)
    title = package.findtext(".//{http://purl.org/dc/elements/1.1/}title") or ""
    return Extract(passages, title, notices=notices, omitted=omitted)


def _sheet(files: ZipFile, chapter: str, href: str) -> str:
    """A style sheet that a chapter links to. Its selectors and properties are ASCII."""
    name = posixpath.normpath(posixpath.join(posixpath.dirname(chapter), unquote(href)))
    if name not in files.NameToInfo:
        return ""
    limits.check(files.getinfo(name).file_size, limits.TEXT_BYTES, " of text")
    return files.read(name).decode("utf-8-sig", "replace")
