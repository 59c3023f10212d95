"""Draft a mind map from a document, offline.

The names in `__all__` are the public interface. So are those of `gistmap.plugins`; any other submodule is private.
"""

import os
from pathlib import Path

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap

__all__ = ["Document", "GistmapError", "MindMap", "generate", "load", "read", "save"]


def read(
    path: str | os.PathLike[str], *, pages: str | None = None, password: str | None = None, speaker_notes: bool = False
) -> Document:
    """The document's title, headings, paragraphs and sentences. `pages` is written as "12-40" or "3,7-9"."""
    from gistmap import readers
    from gistmap.core.parts import parse_pages

    chosen = None if pages is None else parse_pages(pages)
    return readers.read_file(Path(path), pages=chosen, password=password or None, speaker_notes=speaker_notes)


def generate(
    source: str | os.PathLike[str] | Document,
    *,
    kind: str | None = None,
    nodes: int | None = None,
    engine: str | None = None,
    labels: str | None = None,
    device: str = "auto",
    model: str | os.PathLike[str] | None = None,
    speaker_notes: bool = False,
) -> MindMap:
    """Propose a map of at most `nodes` nodes. The options are those of `gistmap map`."""
    from gistmap import engines

    kind = kind or engines.default_kind(engine, labels)
    options = engines.Options(kind, nodes, engine, labels, device, None if model is None else Path(model))
    document = source if isinstance(source, Document) else read(source, speaker_notes=speaker_notes)
    return engines.propose([document], options)


def load(path: str | os.PathLike[str]) -> MindMap:
    """A map from a `.gistmap`, `.mm`, `.xmind`, `.opml`, `.cxl` or `.md` file."""
    from gistmap import formats

    return formats.load(Path(path))


def save(proposal: MindMap, path: str | os.PathLike[str]) -> str:
    """Write the map in the format that the path's suffix names. A failure leaves any old file whole.

    The result says what the format could not hold, and is empty if it holds everything.
    """
    from gistmap import formats

    formats.save(proposal, [Path(path)])
    return formats.left_out(proposal, Path(path))
