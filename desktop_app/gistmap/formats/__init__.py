"""Map files, one module a format. Private to gistmap."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.formats import freemind, xmind

WRITERS: dict[str, Callable[[MindMap], bytes]] = {".mm": freemind.write, ".xmind": xmind.write}


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise GistmapError(f"{path}: the ending names no map format. Use {' or '.join(WRITERS)}.")


def save(mindmap: MindMap, paths: Iterable[Path]) -> None:
    contents = {}
    for path in paths:
        check_suffix(path)
        contents[path] = WRITERS[path.suffix.lower()](mindmap)
    write_files(contents)
