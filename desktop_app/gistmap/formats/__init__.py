"""Map files, one module a format. Private to gistmap."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.formats import freemind, native, xmind

NATIVE = ".gistmap"
WRITERS: dict[str, Callable[[MindMap], bytes]] = {".mm": freemind.write, ".xmind": xmind.write, NATIVE: native.write}


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise GistmapError(f"{path}: the ending names no map format. Use {' or '.join(WRITERS)}.")


def save(mindmap: MindMap, paths: Iterable[Path]) -> None:
    contents = {}
    for path in paths:
        check_suffix(path)
        contents[path] = WRITERS[path.suffix.lower()](mindmap)
    write_files(contents)


def load(path: Path) -> MindMap:
    try:
        if path.suffix.lower() != NATIVE:
            raise GistmapError(f"gistmap opens only its own maps. Choose a {NATIVE} file.")
        if path.stat().st_size > native.MOST_BYTES:
            raise GistmapError(f"this is past the limit of {native.MOST_BYTES // 10**6} MB. Open another map.")
        return native.read(path.read_bytes())
    except OSError as error:
        raise GistmapError(f"{path}: cannot open the file ({error.strerror}). Check its name and folder.") from error
    except GistmapError as error:
        raise GistmapError(f"{path}: {error}") from error
