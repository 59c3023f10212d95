"""The `.gistmap` file: a workbook's sheets and documents. See docs/file-format.md."""

import io
import json
import zipfile
from functools import cache, lru_cache
from pathlib import Path

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.files import registry
from gistmap.core.mindmap import MindMap, Picture
from gistmap.core.workbook import Workbook
from gistmap.formats import limits
from gistmap.formats.format import ALL, BROKEN_ZIP, MISSHAPEN, Format
from gistmap.formats.native import documents, maps
from gistmap.formats.native.migrations import MIGRATIONS, VERSION

_MAP = "map.json"


def write(mindmap: MindMap) -> bytes:
    members: dict[Picture | bytes, str] = {}

    def plain(value: object) -> object:
        if isinstance(value, Picture):
            return members.setdefault(value, f"pictures/{len(members)}{value.suffix}")
        if isinstance(value, bytes):
            return members.setdefault(value, f"kept/{len(members)}")
        return maps.fields_of(value)

    book = Workbook.of(mindmap)
    for original in filter(None, (document.original for document in book.documents)):
        if Path(original.path).is_absolute():
            registry.remember("originals", original.sha256, Path(original.path))
    names = {document: f"documents/{number}.json" for number, document in enumerate(book.documents)}
    file = io.BytesIO(_packed(book.documents))
    with zipfile.ZipFile(file, "a") as archive:
        sheets = [maps.packed(sheet, names) for sheet in book.sheets]
        _add(archive, _MAP, json.dumps({"version": VERSION, "current": book.current, "sheets": sheets}, default=plain))
        for member, name in members.items():
            archive.writestr(zipfile.ZipInfo(name), member if isinstance(member, bytes) else member.data)
    return file.getvalue()


@lru_cache(maxsize=2)
def _packed(cited: tuple[Document, ...]) -> bytes:
    """An archive of the documents alone. They are most of the file, and no edit changes them."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, document in enumerate(cited):
            _add(archive, f"documents/{number}.json", json.dumps(documents.packed(document)))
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
            for version in range(saved_by := content["version"], VERSION):
                content = MIGRATIONS[version](content, member, archive.namelist())
            document = cache(lambda key, name: documents.unpacked(key, json.loads(member(name))))
            sheets = tuple(maps.unpacked(sheet, member, document) for sheet in content["sheets"])
            if saved_by == 1:  # It read the exponents of a .mm as plain digits.
                from gistmap.formats.freemind.reading import with_scripts

                sheets = tuple(sheet.changed(*map(with_scripts, sheet.nodes.values())) for sheet in sheets)
            return Workbook(sheets, range(len(sheets)).index(content["current"])).as_map()
    except (*BROKEN_ZIP, *MISSHAPEN) as error:
        raise GistmapError("this map is damaged or cut short. Open another copy of it.") from error


FORMAT = Format("gistmap", lambda mindmap, path: write(mindmap), lambda data, path: read(data), ALL)
