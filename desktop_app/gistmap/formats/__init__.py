"""Map files, one module or package a format. Private to gistmap."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gistmap.core import plugins
from gistmap.core.content import dressed
from gistmap.core.errors import GistmapError, one_of
from gistmap.core.files.atomic import write_files
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import report
from gistmap.core.workbook import Workbook
from gistmap.formats import limits, losses
from gistmap.formats.building import each_sheet
from gistmap.formats.format import KEPT_IS_DAMAGED, MISSHAPEN, Format

NATIVE = ".gistmap"


def working() -> dict[str, Format]:
    """By suffix."""
    found = {}
    for name in plugins.names(plugins.FORMATS):
        with suppress(GistmapError):
            found[f".{name}"] = plugins.load(plugins.FORMATS, name, Format)
    return found


def readable() -> list[str]:
    return [suffix for suffix, format in working().items() if format.read]


def format_of(path: Path) -> Format:
    if (name := _name(path)) not in (names := plugins.names(plugins.FORMATS)):
        raise GistmapError(f"{path}: the ending names no map format. Use {one_of(f'.{name}' for name in names)}.")
    found: Format = plugins.load(plugins.FORMATS, name, Format)
    return found


def left_out(mindmap: MindMap, path: Path, *, with_document: bool = False) -> str:
    """A sentence on what the file would lack, if anything."""
    format = format_of(path)
    lacks = [losses.listed(counts)] if (counts := losses.losses(mindmap, format)) else []
    if with_document and Workbook.of(mindmap).documents and path.suffix.lower() != NATIVE:
        lacks.append("the source document and the nodes' ties to it")
    lack = f"{path.name} cannot hold {', nor '.join(lacks)}." if lacks else ""
    return f"{lack} {format.caution(mindmap)}".strip()


def save(mindmap: MindMap, paths: Sequence[Path]) -> None:
    contents = contents_of(mindmap, paths)
    report("Writing the file", 0)  # The last chance to cancel.
    write_files(contents, inside={path.parent for path in paths})
    remove_leftovers(paths)


def remove_leftovers(paths: Sequence[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # The map itself is saved.
            for leftover in format_of(path).leftovers(path):
                leftover.unlink()


def contents_of(mindmap: MindMap, paths: Sequence[Path]) -> dict[Path, bytes]:
    """The bytes of each of these files, and of any that a format keeps beside its own."""
    contents: dict[Path, bytes] = {}
    for path in paths:
        written = _written(mindmap, path)
        contents |= written if isinstance(written, Mapping) else {path: written}
    return contents


def _written(mindmap: MindMap, path: Path) -> bytes | Mapping[Path, bytes]:
    """What a reader only keeps it does not check, so damage to that shows first here."""
    format = format_of(path)
    depths = (depth for sheet in Workbook.of(mindmap).sheets for _, depth in sheet.walk())
    if format.read and path.suffix.lower() != NATIVE and max(depths) > limits.DEPTH:  # It would not open again.
        raise GistmapError(
            f"{path}: this map is nested past the limit of {limits.DEPTH:,} levels. Save it as {NATIVE}."
        )
    if format.is_dressed:
        mindmap = each_sheet(mindmap, lambda sheet: dressed(sheet, with_icons=True))
    try:
        with plugins.blamed(plugins.FORMATS, _name(path)):
            return format.write(_refreshed(mindmap) if path.suffix.lower() == NATIVE else mindmap, path)
    except MISSHAPEN as error:
        if any(foreign.format in format.keeps for foreign in losses.kept(mindmap)):
            raise GistmapError(KEPT_IS_DAMAGED) from error
        raise


def _refreshed(mindmap: MindMap) -> MindMap:
    kinds = {foreign.format for foreign in losses.kept(mindmap)}
    for format in working().values() if kinds else ():
        with suppress(GistmapError, *MISSHAPEN):  # Damaged markup must not keep the map from being saved.
            mindmap = format.refreshed(mindmap) if kinds.intersection(format.keeps) else mindmap
    return mindmap


def load(path: Path) -> MindMap:
    if (read := format_of(path).read) is None:
        raise GistmapError(f"{path}: gistmap writes this format, and does not read it. Choose a map.")
    try:
        limits.check_bytes(path.stat().st_size, limits.NATIVE_BYTES if path.suffix.lower() == NATIVE else limits.BYTES)
        if not (data := path.read_bytes()):
            raise GistmapError("the file is empty. Open another copy of it.")
        with plugins.blamed(plugins.FORMATS, _name(path)):
            mindmap = read(data, path)
    except OSError as error:
        raise GistmapError(f"{path}: cannot open the file ({error.strerror}). Check its name and folder.") from error
    except GistmapError as error:
        raise GistmapError(f"{path}: {error}") from error
    if path.suffix.lower() != NATIVE and (unshown := losses.unshown(mindmap)):
        notice = f"Not shown here, and kept when you save as {path.suffix.lower()}: {losses.listed(unshown)}."
        return replace(mindmap, notices=(*mindmap.notices, notice))
    return mindmap


def _name(path: Path) -> str:
    return path.suffix.lower()[1:]
