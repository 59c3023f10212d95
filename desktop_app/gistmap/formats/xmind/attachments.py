"""The members of an archive beside its content. A picture or an attached file stays only while something names it."""

import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from lxml import etree

from gistmap.formats import markup

COMMENTS = "comments.xml"
MANIFESTS = ("manifest.json", "META-INF/manifest.xml")
_FOLDERS = ("resources/", "attachments/")
_STALE = ("content.json", "content.xml", *MANIFESTS, "Thumbnails/", "Revisions/")  # Or the map as it once was.
_NAMED = re.compile(r"""(?:resources|attachments)/[^"<>\\]+|(?<=xap:)[^"<>\\]+""")


def named_in(text: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files that this XML or JSON refers to."""
    names = (name for found in _NAMED.findall(text) for name in (found, unquote(found), found.partition("'")[0]))
    return {name: files[name] for name in names if name in files}


def in_use(files: Mapping[str, bytes], content: str) -> dict[str, bytes]:
    own = {name: data for name, data in files.items() if not name.startswith((*_STALE, *_FOLDERS))}
    settings = (data.decode(errors="replace") for name, data in own.items() if name.endswith((".xml", ".json")))
    return own | named_in('"'.join([content, *settings]), files)


def with_comments_on(files: dict[str, bytes], ids: Collection[str]) -> dict[str, bytes]:
    if COMMENTS not in files:
        return files
    comments = markup.parse(files[COMMENTS], "comments", "an XMind file")
    markup.drop(gone := [comment for comment in comments if comment.get("object-id") not in ids])
    return files | {COMMENTS: etree.tostring(comments, encoding="UTF-8", xml_declaration=True)} if gone else files
