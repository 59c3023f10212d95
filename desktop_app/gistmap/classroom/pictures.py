"""The map as the window draws it, in a file."""

from collections.abc import Iterator
from pathlib import Path

from gistmap.core.mindmap import MindMap
from gistmap.drawing import booklet, headless, images
from gistmap.drawing.layout import Layout
from gistmap.drawing.style import TIERS

LEGIBLE_TYPE = 8  # In pixels.


def write_png(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return images.png(Layout(mindmap))


def write_svg(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return images.svg(Layout(mindmap))


def write_pdf(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return booklet.printed(mindmap, booklet.Setup()).pdf()


def folded_away(mindmap: MindMap) -> Iterator[str]:
    yield from ["folded-away nodes"] * (len(mindmap.nodes) - sum(1 for _ in mindmap.walk(into_folds=False)))


def png_caution(mindmap: MindMap) -> str:
    headless.application()
    size = TIERS[-1].type_size * images.png_scale(images.area_of(Layout(mindmap)))
    if size >= LEGIBLE_TYPE:
        return ""
    return (
        f"This map is too large for a PNG: its text shrinks to {size:.1f} pixels, too small to read. "
        "Export it as .svg or .pdf, or fold some branches."
    )
