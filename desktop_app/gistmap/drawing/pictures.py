"""The icons and pictures in nodes."""

import re
from functools import lru_cache

from PySide6.QtCore import QByteArray, QSizeF, Qt
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer

from gistmap.core.files.icons import icon_path
from gistmap.core.mindmap import Node, Picture
from gistmap.drawing.style import Tier
from gistmap.drawing.thread_cache import thread_cache

NOTE, URL = "note", "url"  # The icons that mark a node with a note or a web link.
ICON_GAP = 3
LARGEST = QSizeF(200, 140)  # On the map.
_SHARPNESS = 4  # Pixels kept for each unit of the map, which is enough at the largest zoom and in print.


def marks_of(node: Node) -> list[str]:
    return [NOTE] * bool(node.note) + [URL] * bool(node.url)


def icon_step(tier: Tier) -> float:
    return tier.type_size + 2 + ICON_GAP


@thread_cache
def icon(name: str) -> QSvgRenderer:
    return QSvgRenderer(icon_path(name))


@lru_cache(maxsize=100)
def image(picture: Picture) -> tuple[QImage, QSizeF]:
    """The pixels, and their size on the map. A picture that Qt cannot read is a grey square."""
    # An SVG that names other files is not read, because Qt would open them.
    names_files = b"<svg" in picture.data and re.search(rb"href\s*=\s*.(?!#|data:)", picture.data)
    pixels = QImage() if names_files else QImage.fromData(QByteArray(picture.data))
    if pixels.isNull():
        pixels = QImage(40, 40, QImage.Format.Format_RGB32)
        pixels.fill(Qt.GlobalColor.lightGray)
    keep = Qt.AspectRatioMode.KeepAspectRatio
    size = QSizeF(pixels.size()).scaled(LARGEST.boundedTo(QSizeF(pixels.size())), keep)
    if pixels.width() > _SHARPNESS * size.width():
        pixels = pixels.scaled((size * _SHARPNESS).toSize(), keep, Qt.TransformationMode.SmoothTransformation)
    return pixels, size
