"""The map as the window draws it, in a file."""

from pathlib import Path

from gistmap.core.mindmap import MindMap
from gistmap.drawing import booklet, headless, images
from gistmap.drawing.layout import Layout


def write_png(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return images.png(Layout(mindmap))


def write_svg(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return images.svg(Layout(mindmap))


def write_pdf(mindmap: MindMap, path: Path) -> bytes:
    headless.application()
    return booklet.printed(mindmap, booklet.Setup()).pdf()
