"""XMind: `.xmind`, a zip of JSON or, up to XMind 8, of XML.

An XMind 8 file stays one. Any other has the map in both forms, so that every XMind opens it.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.core.workbook import Workbook
from gistmap.formats import limits, losses
from gistmap.formats.building import own_markup
from gistmap.formats.format import BROKEN_ZIP, MISSHAPEN, Format
from gistmap.formats.losses import NODE_FEATURES
from gistmap.formats.xmind import attachments, legacy, modern, reading, writing
from gistmap.formats.xmind.refreshing import refreshed
from gistmap.formats.xmind.topics import XMIND

_PASSWORD = "it is protected by a password. Open it in XMind and save a copy with none."


def read(data: bytes, path: Path) -> MindMap:
    try:
        files = _unpacked(data)
        if "content.json" in files:  # The content.xml beside it is a decoy, or gistmap's copy for XMind 8.
            files.pop("styles.xml", None)
        found = modern.sheets_in(files) if "content.json" in files else legacy.sheets_in(files)
        maps = [reading.sheet(sheet, files) for sheet in found]
        return replace(Workbook(tuple(maps)).as_map(), notices=())
    except (*BROKEN_ZIP, *MISSHAPEN) as error:
        raise GistmapError("this is not an XMind file, or it is damaged or cut short. Open another copy.") from error


def _unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        limits.check_bytes(sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise GistmapError(_PASSWORD)
        files = {member.filename: archive.read(member) for member in members}
    if any(b"encryption-data" in files.get(name, b"") for name in attachments.MANIFESTS):
        raise GistmapError(_PASSWORD)
    return files


def write(mindmap: MindMap, path: Path) -> bytes:
    maps = Workbook.of(mindmap).sheets
    kept = (foreign for foreign in losses.kept(mindmap) if foreign.format == XMIND)
    files: dict[str, bytes] = {}
    for name, data in (member for foreign in kept for member in foreign.files):
        files.setdefault(name, data)
    used: set[str] = set()
    written = [writing.XMindSheet(sheet, files, used) for sheet in maps]
    files = attachments.with_comments_on(files, used)
    if any(map(_is_legacy, maps)):
        text = legacy.content(written, files)
        return _packed(legacy.members(text, attachments.in_use(files, text)))
    text = modern.content(written)
    files = attachments.in_use(files, text)
    # XMind 8 is told of nothing but its own members, so that it leaves no stale content.json when it saves.
    shared = attachments.named_in(text, files)
    return _packed(modern.members(text, files) | legacy.members(legacy.content(written, shared), shared))


def _is_legacy(sheet: MindMap) -> bool:
    return f'"{legacy.BOOK}"' in (own_markup(sheet, XMIND) or "")


def _edit_losses(sheet: MindMap) -> Iterator[str]:
    yield from losses.tree_losses(sheet, NODE_FEATURES)
    yield from writing.edit_losses(sheet, any(map(_is_legacy, Workbook.of(sheet).sheets)))


def _packed(members: Mapping[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same map gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


FORMAT = Format(
    "XMind",
    write,
    read,
    (*NODE_FEATURES, "cross links", "other sheets", "sides in order"),
    (XMIND,),
    edit_losses=_edit_losses,
    refreshed=refreshed,
    is_dressed=True,
)
