"""XMind: `.xmind`, a zip of JSON or, up to XMind 8, of XML. A file is saved in the generation that it came from."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gistmap.core import sheets
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.formats import limits
from gistmap.formats.format import BROKEN_ZIP, MISSHAPEN, Format
from gistmap.formats.losses import NODE_FEATURES
from gistmap.formats.xmind import legacy, modern, reading, writing
from gistmap.formats.xmind.topics import XMIND

_MANIFESTS = ("manifest.json", "META-INF/manifest.xml")
_STALE = ("content.json", "Thumbnails/")  # Written afresh, or a picture of the map as it was.
_PASSWORD = "it is protected by a password. Open it in XMind and save a copy with none."


def read(data: bytes, path: Path) -> MindMap:
    try:
        files = _unpacked(data)
        is_modern = "content.json" in files  # The content.xml beside it is a decoy.
        found = modern.sheets_in(files) if is_modern else legacy.sheets_in(files)
        kept = tuple((n, d) for n, d in files.items() if not n.startswith(_STALE) and (is_modern or n != "content.xml"))
        maps = [reading.sheet(sheet, files, kept) for sheet in found]
        return replace(sheets.bound(maps), notices=())
    except (*BROKEN_ZIP, *MISSHAPEN) as error:
        raise GistmapError("this is not an XMind file, or it is damaged or cut short. Open another copy.") from error


def _unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        limits.check_bytes(sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise GistmapError(_PASSWORD)
        files = {member.filename: archive.read(member) for member in members}
    if any(b"encryption-data" in files.get(name, b"") for name in _MANIFESTS):
        raise GistmapError(_PASSWORD)
    return files


def write(mindmap: MindMap, path: Path) -> bytes:
    maps = sheets.sheets_of(mindmap)
    files = next((dict(sheet.foreign.files) for sheet in maps if sheet.foreign and sheet.foreign.format == XMIND), {})
    used: set[str] = set()
    written = [writing.Sheet(sheet, files, used) for sheet in maps]
    is_legacy = any(legacy.XML in sheet.fields for sheet in written)
    return _packed((legacy if is_legacy else modern).members(written, files))


def _packed(members: Mapping[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same map gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


FORMAT = Format("XMind", write, read, (*NODE_FEATURES, "cross links", "other sheets", "sides in order"), (XMIND,))
