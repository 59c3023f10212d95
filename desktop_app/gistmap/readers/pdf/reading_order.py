"""Reading order: lines are stacked into blocks, and the page is cut between blocks, columns before rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gistmap.readers.pdf.lines import Line

OPEN_BLOCKS = 60  # The most that a line is compared with, so that a page of scattered labels stays quick.


@dataclass(eq=False)
class TextBlock:
    lines: list[Line]
    left: float
    top: float
    right: float
    bottom: float


def blocks_of(lines: Sequence[Line], leading: float) -> list[TextBlock]:
    """In reading order. `leading` is the document's usual step from line to line, in type sizes."""
    ordered = []
    stack = [_stack(lines, leading)]
    while stack:
        group = stack.pop()
        parts = _columns(group)
        if len(parts) == 1:
            parts = _bands(group)
        if len(parts) > 1:
            stack += reversed(parts)
        else:
            ordered += sorted(group, key=lambda block: (block.top, block.left))
    return ordered


def _stack(lines: Sequence[Line], leading: float) -> list[TextBlock]:
    blocks: list[TextBlock] = []
    open_blocks: list[TextBlock] = []
    reach = max(1.45, 1.15 * leading)
    for line in sorted(lines, key=lambda line: (round(line.baseline), line.left)):
        open_blocks = [b for b in open_blocks[-OPEN_BLOCKS:] if line.top - b.bottom < (reach - 1) * b.lines[-1].size]
        above = [b for b in open_blocks if b.left < line.right and line.left < b.right and _alike(b.lines[-1], line)]
        if len(above) == 1:
            block = above[0]
            block.lines.append(line)
            block.left, block.right = min(block.left, line.left), max(block.right, line.right)
            block.bottom = line.bottom
        else:
            blocks.append(TextBlock([line], line.left, line.top, line.right, line.bottom))
            open_blocks = [*(block for block in open_blocks if block not in above), blocks[-1]]
    return blocks


def _alike(upper: Line, lower: Line) -> bool:
    return abs(upper.size - lower.size) <= 0.12 * upper.size


def _columns(blocks: list[TextBlock]) -> list[list[TextBlock]]:
    return _cut(blocks, lambda block: (block.left, block.right))


def _bands(blocks: list[TextBlock]) -> list[list[TextBlock]]:
    """Rows of blocks. Those that share a gutter stay together, or a gap in both columns would interleave them."""
    bands: list[list[TextBlock]] = []
    columns: list[list[TextBlock]] = []  # Of the last band.
    for row in _cut(blocks, lambda block: (block.top + 1, block.bottom - 1)):
        joined = _columns([*map(_hull, columns), *row])
        opens = len(columns) > 1 or (columns and len(joined) == len(_columns(row)) and len(bands[-1]) == 1)
        if opens and len(joined) > 1:
            bands[-1] += row
            columns = joined
        else:
            bands.append(row)
            columns = _columns(row)
    return bands


def _hull(blocks: list[TextBlock]) -> TextBlock:
    return TextBlock([], min(block.left for block in blocks), 0, max(block.right for block in blocks), 0)


def _cut(blocks: list[TextBlock], extent: Callable[[TextBlock], tuple[float, float]]) -> list[list[TextBlock]]:
    parts: list[list[TextBlock]] = []
    reached = 0.0
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        if not parts or start > reached:
            parts.append([])
            reached = end
        parts[-1].append(block)
        reached = max(reached, end)
    return parts or [[]]
