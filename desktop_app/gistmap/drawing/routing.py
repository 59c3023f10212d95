"""The way that each link takes between its nodes, and the place of its label."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from gistmap.core.mindmap import Link, Point
from gistmap.drawing.labels import label
from gistmap.drawing.layout import Layout
from gistmap.drawing.stems import ends
from gistmap.drawing.style import CAPTION

MOST_CAREFUL = 80  # With more links than this, each takes the shortest way.
MOST_OBSTACLES = 400
STEADY = 80  # A link keeps its way until its ends have moved this far from each other.
DETOUR = 250  # The length that a link will go to miss one obstacle, or to keep one more stretch in sight.
STEPS = 24
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_MIDDLE_FIRST = sorted(range(5, STEPS - 4), key=lambda step: abs(step - STEPS / 2))

Edges = tuple[float, float, float, float]  # Left, top, right, bottom.
Curve = tuple[Point, Point, Point, Point]


class Way(NamedTuple):
    leaving: Point  # The side of the node.
    arriving: Point
    pull: float
    step: int = STEPS // 2  # Where the label is.


@dataclass(frozen=True)
class Route:
    link: Link
    path: QPainterPath
    caption: QRectF  # Where its label is, or would be.


_ROUTES: WeakKeyDictionary[Layout, list[Route]] = WeakKeyDictionary()


def routes(layout: Layout) -> list[Route]:
    if layout not in _ROUTES:
        found = _ROUTES[layout] = list[Route]()
        for link in () if layout.outline else layout.map.links:
            start, end = layout.nearest_shown(link.start), layout.nearest_shown(link.end)
            if start and end and start.block is not end.block:
                found.append(_route(layout, link, start.rect, end.rect, found))
    return _ROUTES[layout]


def bounds(layout: Layout) -> QRectF:
    """Of all that is drawn."""
    whole = layout.bounds
    for route in routes(layout):
        whole = whole | route.path.boundingRect() | route.caption
    return whole


def caption_size(text: str) -> Point:
    words = label(text, CAPTION)
    return words.width + 2 * CAPTION.padding[0], words.height + 2 * CAPTION.padding[1]


def _route(layout: Layout, link: Link, start: QRectF, end: QRectF, earlier: list[Route]) -> Route:
    size, span, is_careful = (
        caption_size(link.label),
        end.center() - start.center(),
        len(layout.map.links) <= MOST_CAREFUL,
    )

    def taken(way: Way) -> Route:
        curve = _curve(_edges(start), _edges(end), way)
        path, (x, y) = QPainterPath(QPointF(*curve[0])), _along(curve, way.step / STEPS)
        path.cubicTo(*(QPointF(*point) for point in curve[1:]))
        return Route(link, path, QRectF(x - size[0] / 2, y - size[1] / 2, *size))

    if (before := layout.remembered.get(link)) and (before[0] - span).manhattanLength() < STEADY:
        route = taken(before[1])
        if not (is_careful and link.label and any(layout.within(route.caption))):
            return route
    far = max(200, 0.4 * span.manhattanLength())
    obstacles = [_edges(start), _edges(end)]
    if is_careful:
        obstacles += [_edges(route.caption) for route in earlier if route.link.label]
        obstacles += islice(_obstacles(layout, (start | end).adjusted(-far, -far, far, far)), MOST_OBSTACLES)
    ways = [Way(*choice) for choice in product(_SIDES, _SIDES, (45, 120, far) if is_careful else (45,))]
    way = _best({way: _curve(_edges(start), _edges(end), way) for way in ways}, size, obstacles)
    layout.remembered[link] = span, way
    return taken(way)


def _obstacles(layout: Layout, area: QRectF) -> Iterator[Edges]:
    """The nodes, and the middle of each stem."""
    for shape in layout.within(area):
        yield _edges(shape.rect)
        if parent := shape.parent:
            (x1, y1), (x2, y2) = ends(parent.block, parent.block.children.index(shape.block))
            x, y = parent.x + (x1 + x2) / 2, parent.y + (y1 + 2 * y2) / 3
            yield x - 14, y - 8, x + 14, y + 8


def _best(curves: dict[Way, Curve], caption: Point, obstacles: list[Edges]) -> Way:
    """The short curve that passes under the fewest obstacles, and has a free stretch for its label."""
    rough = {way: [_along(curve, step / 6) for step in range(7)] for way, curve in curves.items()}
    lengths = {way: sum(map(math.dist, track, track[1:])) for way, track in rough.items()}
    best, lowest = next(iter(curves)), math.inf
    for way in sorted(curves, key=lengths.__getitem__):
        if (cost := lengths[way] + 3 * max(0, caption[0] + 30 - lengths[way])) >= lowest:
            continue
        track = [_along(curves[way], step / STEPS) for step in range(STEPS + 1)]
        near, hit = _touching(_span(track), obstacles), set()
        for stretch in pairwise(track):
            hit.update(under := _touching(_span(stretch), near))
            cost += DETOUR * bool(under)
            if cost + DETOUR * len(hit) >= lowest:
                break
        else:
            boxes = ((step, _span([track[step]], caption)) for step in _MIDDLE_FIRST)
            free = next((step for step, box in boxes if not _touching(box, obstacles)), None)
            if (cost := cost + DETOUR * (len(hit) + 10 * (free is None))) < lowest:
                best, lowest = way._replace(step=free or way.step), cost
    return best


def _curve(start: Edges, end: Edges, way: Way) -> Curve:
    def port(edges: Edges, side: Point, out: float) -> Point:
        left, top, right, bottom = edges
        return (
            (left + right) / 2 + side[0] * ((right - left) / 2 + out),
            (top + bottom) / 2 + side[1] * ((bottom - top) / 2 + out),
        )

    leaving, arriving, pull, _ = way
    return port(start, leaving, 2), port(start, leaving, pull), port(end, arriving, pull), port(end, arriving, 3)


def _along(curve: Curve, share: float) -> Point:
    rest = 1 - share
    a, b, c, d = rest**3, 3 * rest**2 * share, 3 * rest * share**2, share**3
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = curve
    return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3


def _edges(rect: QRectF) -> Edges:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def _span(points: Sequence[Point], size: Point = (0, 0)) -> Edges:
    xs, ys = zip(*points, strict=True)
    return min(xs) - size[0] / 2, min(ys) - size[1] / 2, max(xs) + size[0] / 2, max(ys) + size[1] / 2


def _touching(box: Edges, obstacles: list[Edges]) -> list[Edges]:
    left, top, right, bottom = box
    return [o for o in obstacles if o[1] < bottom and top < o[3] and o[0] < right and left < o[2]]
