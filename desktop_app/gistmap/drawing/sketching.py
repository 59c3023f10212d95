"""A large map from so far off that no text can be read: lines and bars, kept for each small branch."""

from collections import defaultdict

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPen

from gistmap.drawing.blocks import Block
from gistmap.drawing.layout import Layout
from gistmap.drawing.stems import ends
from gistmap.drawing.style import Theme, hue

SMALL_BRANCH = 150

Sketch = dict[str, list[QLineF]]  # By colour.


def sketch(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    base, colour = painter.transform(), ""
    for shape in layout.reaching(visible, larger_than=SMALL_BRANCH):
        block = shape.block
        if "sketch" not in block.drawn:
            block.drawn["sketch"] = _lines(block, whole=block.size <= SMALL_BRANCH)
        painter.translate(shape.x, shape.y)
        for own, lines in block.drawn["sketch"].items():
            if own != colour:
                painter.setPen(QPen(hue(colour := own, theme), 0))
            painter.drawLines(lines)
        painter.setTransform(base)
    painter.restore()


def _lines(top: Block, *, whole: bool) -> Sketch:
    lines: Sketch = defaultdict(list)
    pending = [(top, 0.0, 0.0)]
    for block, x, y in pending:
        lines[block.setting.colour].append(QLineF(x - block.width / 2, y, x + block.width / 2, y))
        for index, (child, (across, down)) in enumerate(zip(block.children, block.offsets, strict=True)):
            (x1, y1), (x2, y2) = ends(block, index)
            lines[child.setting.colour].append(QLineF(x + x1, y + y1, x + x2, y + y2))
            if whole:
                pending.append((child, x + across, y + down))
    return lines
