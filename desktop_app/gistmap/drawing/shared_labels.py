"""Links that share one label, as in CmapTools: every concept of one set has the same link to each of another."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QLineF, QPointF, QRectF

from gistmap.core.mindmap import Link, Point
from gistmap.drawing.geometry import Edges, edges_of, pierced, span_of, touching
from gistmap.drawing.labels import caption_size
from gistmap.drawing.layout import Layout

SMALLEST_GROUP = 3  # Fewer links each keep their own label.
MOST_CLEARED = 200  # With more concepts than this, a label stays in the middle even if something else is there.
CROSSING_COST = 160  # How far a label may move to keep one of its lines out of a concept.
_NUDGES = sorted(product(range(-240, 241, 40), range(-180, 181, 30)), key=lambda step: math.hypot(*step))


def groups(layout: Layout) -> Iterator[tuple[list[Link], QRectF]]:
    """Each group of links, and the free place nearest to its middle for its label."""
    found = _grouped(layout) if layout.map.is_graph and not layout.outline else []
    taken = [edges_of(shape.rect) for shape in layout.tops] if found else []
    for links in found:
        starts, ends = {link.start for link in links}, {link.end for link in links}
        middles = [sum((layout[key].rect.center() for key in keys), QPointF()) / len(keys) for keys in (starts, ends)]
        (x, y), (width, height) = QLineF(*middles).center().toTuple(), caption_size(links[0].label)
        if len(taken) < MOST_CLEARED:
            partners = [(layout[key].x, layout[key].y) for key in starts | ends]
            x, y = _clearest((x, y), (width + 36, height + 36), partners, taken)
        taken.append(span_of([(x, y)], (width, height)))
        yield links, QRectF(x - width / 2, y - height / 2, width, height)


def _clearest(middle: Point, room: Point, partners: list[Point], taken: list[Edges]) -> Point:
    best, lowest = middle, math.inf
    for across, down in _NUDGES:
        if (cost := math.hypot(across, down)) >= lowest:
            break
        if not touching(span_of([at := (middle[0] + across, middle[1] + down)], room), taken):
            cost += CROSSING_COST * (sum(pierced(at, partner, taken) for partner in partners) - len(partners))
            best, lowest = (at, cost) if cost < lowest else (best, lowest)
    return best


def _grouped(layout: Layout) -> list[list[Link]]:
    """A proposed link joins no group, as it has its own sentence and a place that was made for its label."""
    by_start: dict[tuple[str, str], list[Link]] = defaultdict(list)
    found: dict[tuple[str, frozenset[str]], list[Link]] = defaultdict(list)
    for link in layout.map.shown_links:
        if link.typed and link.label and link.start != link.end and layout.get(link.start) and layout.get(link.end):
            by_start[link.label, link.start].append(link)
    for (label, _), links in by_start.items():
        found[label, frozenset(link.end for link in links)] += links
    return [links for links in found.values() if len(links) >= SMALLEST_GROUP]
