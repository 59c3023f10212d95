"""Boxes and curves as plain numbers, which are much quicker than Qt's to try by the thousand."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from gistmap.core.mindmap import Point

Edges = tuple[float, float, float, float]  # Left, top, right, bottom.
Curve = tuple[Point, Point, Point, Point]


def way_out(edges: Edges, towards: Point) -> Point:
    """Where a line from the middle leaves the box."""
    left, top, right, bottom = edges
    x, y = (left + right) / 2, (top + bottom) / 2
    across, down = towards[0] - x, towards[1] - y
    share = 1 / max(1e-6, abs(across) / (right - x + 2), abs(down) / (bottom - y + 2))
    return x + share * across, y + share * down


def along(curve: Curve, share: float) -> Point:
    rest = 1 - share
    a, b, c, d = rest**3, 3 * rest**2 * share, 3 * rest * share**2, share**3
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = curve
    return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3


def edges_of(rect: QRectF) -> Edges:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def span_of(points: Sequence[Point], size: Point = (0, 0)) -> Edges:
    xs, ys = zip(*points, strict=True)
    return min(xs) - size[0] / 2, min(ys) - size[1] / 2, max(xs) + size[0] / 2, max(ys) + size[1] / 2


def touching(box: Edges, obstacles: list[Edges]) -> list[Edges]:
    left, top, right, bottom = box
    return [o for o in obstacles if o[1] < bottom and top < o[3] and o[0] < right and left < o[2]]


def pierced(start: Point, end: Point, obstacles: list[Edges]) -> int:
    """How many of the obstacles a straight line runs through."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    return sum(
        abs(across * (top + bottom - 2 * y) - down * (left + right - 2 * x))
        < abs(across) * (bottom - top) + abs(down) * (right - left)
        for left, top, right, bottom in touching(span_of([start, end]), obstacles)
    )
