"""The map as the window draws it, in a PNG or an SVG file."""

import html
import math
import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFontInfo, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from gistmap.core.mindmap import MindMap
from gistmap.core.progress import report
from gistmap.drawing import headless, painting, routing
from gistmap.drawing.labels import Label, is_right_to_left
from gistmap.drawing.layout import Layout
from gistmap.drawing.style import TIERS, WHITE

MARGIN = 24
_MARK = "gistmapline"
SHARPNESS = 2
LEGIBLE_TYPE = 8  # In pixels.
LONGEST_SIDE, MOST_PIXELS = 30_000, 60_000_000  # Qt paints up to 32,767, and viewers refuse much more than this.


def laid_out(mindmap: MindMap) -> Layout:
    headless.application()
    report("Laying out the map", 0)
    layout = Layout(mindmap)
    report("Drawing the map", 0.3)
    return layout


def folded_away(mindmap: MindMap) -> Iterator[str]:
    yield from ["folded-away nodes"] * (len(mindmap.nodes) - sum(1 for _ in mindmap.walk(into_folds=False)))


def png_caution(mindmap: MindMap) -> str:
    size = TIERS[-1].type_size * png_scale(area_of(laid_out(mindmap)))
    if size >= LEGIBLE_TYPE:
        return ""
    return (
        f"This map is too large for a PNG: its text shrinks to {size:.1f} pixels, too small to read. "
        "Export it as .svg or .pdf, or fold some branches."
    )


def write_png(mindmap: MindMap, path: Path) -> bytes:
    return png(laid_out(mindmap))


def area_of(layout: Layout) -> QRectF:
    return routing.bounds(layout).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)


def png_scale(area: QRectF) -> float:
    sides = area.width(), area.height()
    return min(SHARPNESS, LONGEST_SIDE / max(sides), math.sqrt(MOST_PIXELS / math.prod(sides)))


def png(layout: Layout) -> bytes:
    area = area_of(layout)
    scale = png_scale(area)
    image = QImage((area.size() * scale).toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    image.fill(QColor(WHITE.paper))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-area.topLeft())
        painting.paint(painter, layout, area, WHITE)
    report("Compressing the picture", 0.8)
    file = QBuffer()
    image.save(file, "PNG")  # type: ignore[call-overload]
    return bytes(file.data().data())


def write_svg(mindmap: MindMap, path: Path) -> bytes:
    layout = laid_out(mindmap)
    area, file, generator = area_of(layout), QBuffer(), QSvgGenerator()
    generator.setOutputDevice(file)
    generator.setResolution(72)  # At this resolution, Qt writes font sizes in the units of the drawing.
    generator.setSize(area.size().toSize())
    generator.setViewBox(area)
    generator.setTitle("TITLE")
    generator.setDescription(" ")
    lines: list[str] = []

    def write(painter: QPainter, words: Label, corner: QPointF) -> None:
        """Qt would write each script of a line apart, and a browser would then turn Arabic's brackets round."""
        text, units = words.lines.text(), words.lines.text().encode("utf-16-le", "surrogatepass")
        if words.lines.formats():
            words.lines.draw(painter, corner)
            return
        painter.setFont(words.lines.font())
        for line in map(words.lines.lineAt, range(words.lines.lineCount())):
            start, length = 2 * line.textStart(), 2 * line.textLength()
            own = units[start : start + length].decode("utf-16-le", "replace")
            own = html.escape(f"\u2067{own.strip()}\u2069" if is_right_to_left(text) else own.rstrip())
            # The line's length is stated, so that it fits its node in any font.
            lines.append(f' textLength="{line.naturalTextWidth():.1f}" lengthAdjust="spacingAndGlyphs">{own}</text>')
            baseline = corner + line.naturalTextRect().topLeft() + QPointF(0, line.ascent())
            painter.drawText(baseline, f"{_MARK}{len(lines) - 1}")

    with QPainter(generator) as painter:
        family = QFontInfo(painter.font()).family()
        painter.fillRect(area, QColor(WHITE.paper))
        painting.paint(painter, layout, area, WHITE, write)
    # Qt opens a group for every change of pen, and names the font by an alias of its own.
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", bytes(file.data().data()).decode(errors="replace"))
    text = re.sub(r'(<[^<>]*font-family=")[^"]*', rf"\1{family}, sans-serif", text)
    text = text.replace("TITLE", html.escape(layout.map.nodes[layout.top].text), 1)
    text = re.sub(rf">{_MARK}(\d+)</text>", lambda match: lines[int(match[1])], text)
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\u2028\ufffe\uffff]", "", text).encode(errors="replace")
