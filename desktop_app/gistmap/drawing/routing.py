"""The way that each link takes between its nodes, and the place of its label."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice, pairwise, product
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from gistmap.core.mindmap import Link, Point
from gistmap.drawing import shared_labels
from gistmap.drawing.geometry import Curve, Edges, along, edges_of, span_of, touching, way_out
from gistmap.drawing.labels import caption_room, caption_size
from gistmap.drawing.layout import Layout
from gistmap.drawing.layouts.arrangement import Shape

MOST_CAREFUL = 80  # With more links than this, each takes the shortest way.
MOST_OBSTACLES = 400
STEADY = 80  # A link keeps its way until its ends have moved this far from each other.
DETOUR = 250  # The length that a link will go to miss one obstacle, or to keep one more stretch in sight.
STEPS = 24
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIRECT = (0, 0)  # In place of a side: the link aims at the node's middle, and its pull bows it sideways.
_MIDDLE_FIRST = sorted(range(5, STEPS - 4), key=lambda step: abs(step - STEPS / 2))


class Way(NamedTuple):
    leaving: Point  # The side of the node.
    arriving: Point
    pull: float
    step: int = STEPS // 2  # Where the label is.


class Route(NamedTuple):
    link: Link
    path: QPainterPath
    caption: QRectF  # Where its label is, or would be.
    is_solid: bool = False


def routes(layout: Layout) -> list[Route]:
    if layout.routes is None:
        found = layout.routes = list(_through_shared_labels(layout))
        grouped = {route.link.id for route in found}
        for link in () if layout.outline else (link for link in layout.map.shown_links if link.id not in grouped):
            start, end = layout.nearest_shown(link.start), layout.nearest_shown(link.end)
            if not (start and end) or start.subtree is end.subtree:
                continue
            if child := next((s for s in (start, end) if s.parent and layout.on_stems.get(s.node.id) is link), None):
                found.append(_along_stem(link, child))
            else:
                found.append(_route(layout, link, start.rect, end.rect, found))
    return layout.routes


def bounds(layout: Layout) -> QRectF:
    """The area of all that is drawn, links included."""
    return reduce(QRectF.united, (route.path.boundingRect() | route.caption for route in routes(layout)), layout.bounds)


def _through_shared_labels(layout: Layout) -> Iterator[Route]:
    for links, hub in shared_labels.groups(layout):
        for link in links:
            start, end = (edges_of(layout[key].rect) for key in (link.start, link.end))
            path = QPainterPath(QPointF(*way_out(start, middle := hub.center().toTuple())))
            path.lineTo(hub.center())
            path.lineTo(*way_out(end, middle))
            yield Route(link, path, hub, is_solid=True)


def _along_stem(link: Link, child: Shape) -> Route:
    room, (width, height) = caption_room(link.label), caption_size(link.label)
    near = QPointF(child.x - child.arrangement.direction * (child.subtree.width / 2 + 1), child.y)
    far = near - QPointF(child.arrangement.direction * room, 0)
    start, end = (far, near) if link.end == child.node.id else (near, far)
    path, middle = QPainterPath(start), start + (end - start) * ((width / 2 + 3) / room)
    path.lineTo(end)
    return Route(link, path, QRectF(middle.x() - width / 2, middle.y() - height / 2, width, height), is_solid=True)


def _route(layout: Layout, link: Link, start: QRectF, end: QRectF, earlier: list[Route]) -> Route:
    size, span = caption_size(link.label), end.center() - start.center()
    is_careful = len(layout.map.links) <= MOST_CAREFUL

    def taken(way: Way) -> Route:
        curve = _curve(edges_of(start), edges_of(end), way)
        path, (x, y) = QPainterPath(QPointF(*curve[0])), along(curve, way.step / STEPS)
        path.cubicTo(*(QPointF(*point) for point in curve[1:]))
        return Route(link, path, QRectF(x - size[0] / 2, y - size[1] / 2, *size), layout.map.is_graph)

    if (before := layout.link_ways.get(link)) and (before[0] - span).manhattanLength() < STEADY:
        route = taken(before[1])
        overlaps = (other for other in earlier if other.link.label and other.caption.intersects(route.caption))
        if not (is_careful and link.label and any(chain(layout.within(route.caption), overlaps))):
            return route
    far = max(200, 0.4 * span.manhattanLength())
    obstacles = [edges_of(start), edges_of(end)]
    if is_careful:
        obstacles += [edges_of(route.caption) for route in earlier if route.link.label]
        obstacles += islice(_obstacles(layout, (start | end).adjusted(-far, -far, far, far)), MOST_OBSTACLES)
    ways = [Way(*choice) for choice in product(_SIDES, _SIDES, (45, 120, far) if is_careful else (45,))]
    if layout.map.is_graph:
        ways = [Way(_DIRECT, _DIRECT, bow) for bow in (0, 30, -30, 70, -70, 130, -130)]
    way = _best({way: _curve(edges_of(start), edges_of(end), way) for way in ways}, size, obstacles)
    layout.link_ways[link] = span, way
    return taken(way)


def _obstacles(layout: Layout, area: QRectF) -> Iterator[Edges]:
    """The boxes that a link avoids: each node, and the middle of each stem."""
    for shape in layout.within(area):
        yield edges_of(shape.rect)
        if parent := shape.parent:
            index = parent.subtree.children.index(shape.subtree)
            (x1, y1), (x2, y2) = parent.arrangement.stem_ends(parent.subtree, index)
            x, y = parent.x + (x1 + x2) / 2, parent.y + (y1 + 2 * y2) / 3
            yield x - 14, y - 8, x + 14, y + 8


def _best(curves: dict[Way, Curve], caption: Point, obstacles: list[Edges]) -> Way:
    """The short curve that passes under the fewest obstacles, and has a free stretch for its label."""
    rough = {way: [along(curve, step / 6) for step in range(7)] for way, curve in curves.items()}
    lengths = {way: sum(map(math.dist, track, track[1:])) for way, track in rough.items()}
    best, lowest = next(iter(curves)), math.inf
    for way in sorted(curves, key=lengths.__getitem__):
        # A bow costs extra, because a bowed line leaves by the corners and so may be shorter than a straight one.
        cost = lengths[way] + 3 * (abs(way.pull) if way.leaving == _DIRECT else max(0, caption[0] + 30 - lengths[way]))
        if cost >= lowest:
            continue
        track = [along(curves[way], step / STEPS) for step in range(STEPS + 1)]
        near, hit = touching(span_of(track), obstacles), set()
        if way.leaving == _DIRECT:  # A direct line cannot turn back under its own ends, which are the first obstacles.
            near = [edges for edges in near if edges not in obstacles[:2]]
        for stretch in pairwise(track):
            hit.update(under := touching(span_of(stretch), near))
            cost += DETOUR * bool(under)
            if cost + DETOUR * len(hit) >= lowest:
                break
        else:
            boxes = ((step, span_of([track[step]], (caption[0] + 8, caption[1] + 16))) for step in _MIDDLE_FIRST)
            free = next((step for step, box in boxes if not touching(box, obstacles)), None)
            if (cost := cost + DETOUR * (len(hit) + 10 * (free is None and caption[0] > 20))) < lowest:
                best, lowest = way._replace(step=free or way.step), cost
    return best


def _curve(start: Edges, end: Edges, way: Way) -> Curve:
    def port(edges: Edges, side: Point, out: float) -> Point:
        left, top, right, bottom = edges
        across, down = side[0] * ((right - left) / 2 + out), side[1] * ((bottom - top) / 2 + out)
        return (left + right) / 2 + across, (top + bottom) / 2 + down

    leaving, arriving, pull, _ = way
    if leaving == _DIRECT:
        (x0, y0), (x1, y1) = port(start, _DIRECT, 0), port(end, _DIRECT, 0)
        bow = pull / max(1, math.hypot(x1 - x0, y1 - y0))
        over = (x0 + x1) / 2 - bow * (y1 - y0), (y0 + y1) / 2 + bow * (x1 - x0)
        first, last = way_out(start, over), way_out(end, over)
        x, y = (first[0] + last[0]) / 2 - bow * (y1 - y0), (first[1] + last[1]) / 2 + bow * (x1 - x0)
        inner = [((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (first, last)]
        return first, inner[0], inner[1], last
    return port(start, leaving, 2), port(start, leaving, pull), port(end, arriving, pull), port(end, arriving, 3)
