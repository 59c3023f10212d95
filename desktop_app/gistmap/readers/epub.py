"""E-books (EPUB 2 and 3)."""

import posixpath
import re
from urllib.parse import unquote

from gistmap.core.decoding import decode
from gistmap.core.errors import GistmapError
from gistmap.readers import archive, faked_headings, markup
from gistmap.readers.passages import Extract, Passage, Request

_APPARATUS = {"cover", "title-page", "titlepage", "toc", "copyright-page", "colophon", "index", "bibliography", "loi"}
_EMPTY_ELEMENT = re.compile(r"<([A-Za-z][\w:]*)((?:\s[^<>]*)?)/>")  # An HTML parser would leave <title/> open.


def read(data: bytes, request: Request) -> Extract:
    passages: list[Passage] = []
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
                root = markup.parse(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", decode(files.read(path))))
                passages += markup.passages(root)
    faked_headings.promote(passages)
    notices = [f"Parts of this e-book are missing from its file ({missing} of them)."] * bool(missing)
    return Extract(passages, package.findtext(".//{http://purl.org/dc/elements/1.1/}title") or "", notices=notices)
