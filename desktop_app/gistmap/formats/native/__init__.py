"""The `.gistmap` file: a map, the person's decisions, and its document. See docs/file-format.md."""

import io
import json
import zipfile
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from gistmap.core import file_registry
from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap, Picture
from gistmap.formats import limits
from gistmap.formats.format import ALL, BROKEN_ZIP, MISSHAPEN, Format
from gistmap.formats.native import documents, maps

VERSION = 1
_MAP, _DOCUMENT = "map.json", "document.json"


def write(mindmap: MindMap) -> bytes:
    members: dict[Picture | bytes, str] = {}

    def plain(value: object) -> object:
        if isinstance(value, Picture):
            return members.setdefault(value, f"pictures/{len(members)}{value.suffix}")
        if isinstance(value, bytes):
            return members.setdefault(value, f"kept/{len(members)}")
        return maps.fields_of(value)

    if mindmap.document and (original := mindmap.document.original) and Path(original.path).is_absolute():
        file_registry.remember("originals", original.sha256, Path(original.path))
    file = io.BytesIO(_packed(mindmap.document))
    with zipfile.ZipFile(file, "a") as archive:
        sheets = {"place": mindmap.place, "others": list(map(maps.packed, mindmap.others))}
        _add(archive, _MAP, json.dumps({"version": VERSION} | maps.packed(mindmap) | sheets, default=plain))
        for member, name in members.items():
            archive.writestr(zipfile.ZipInfo(name), member if isinstance(member, bytes) else member.data)
    return file.getvalue()


@lru_cache(maxsize=2)
def _packed(document: Document | None) -> bytes:
    """An archive of the document alone. It is most of the file, and no edit changes it."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        if document:
            _add(archive, _DOCUMENT, json.dumps(documents.packed(document)))
    return file.getvalue()


def _add(archive: zipfile.ZipFile, name: str, content: str) -> None:
    # The entry has no date, so that the same map gives the same bytes.
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read(data: bytes) -> MindMap:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()), limits.NATIVE_BYTES)
            content = json.loads(archive.read(_MAP))
            if content["version"] > VERSION:
                raise GistmapError("a newer gistmap saved this map. Update gistmap to open it.")
            member = cache(archive.read)
            mindmap, *others = (maps.unpacked(sheet, member) for sheet in (content, *content.get("others", ())))
            mindmap = replace(
                mindmap, others=tuple(others), place=range(len(others) + 1).index(content.get("place", 0))
            )
            if _DOCUMENT in archive.namelist():
                return replace(mindmap, document=documents.unpacked(json.loads(archive.read(_DOCUMENT))))
            return mindmap
    except (*BROKEN_ZIP, *MISSHAPEN) as error:
        raise GistmapError("this map is damaged or cut short. Open another copy of it.") from error


FORMAT = Format("gistmap", lambda mindmap, path: write(mindmap), lambda data, path: read(data), ALL)
