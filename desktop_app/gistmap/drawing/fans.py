"""Links that share one label, as in CmapTools: each of some concepts says the same of each of some others."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QRectF

from gistmap.core.mindmap import Link, Point
from gistmap.drawing.geometry import Edges, edges_of, pierced, span_of, touching
from gistmap.drawing.labels import caption_size
from gistmap.drawing.layout import Layout

LEAST = 3  # Fewer links each keep their own label.
MOST_CLEARED = 200  # With more concepts than this, a label stays in the middle even if something else is there.
THROUGH = 160  # How far a label goes to keep one of its lines out of a concept.
_NUDGES = sorted(product(range(-240, 241, 40), range(-180, 181, 30)), key=lambda step: math.hypot(*step))


def hubs(layout: Layout) -> Iterator[tuple[list[Link], QRectF]]:
    """Each fan, and the free place nearest to its middle for its label."""
    fans = _fans(layout) if layout.map.is_concept and not layout.outline else []
    taken = [edges_of(shape.rect) for shape in layout.tops] if fans else []
    for links in fans:
        starts, ends = {link.start for link in links}, {link.end for link in links}
        (x1, y1), (x2, y2) = _middle(layout, starts), _middle(layout, ends)
        (x, y), (width, height) = ((x1 + x2) / 2, (y1 + y2) / 2), caption_size(links[0].label)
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
            cost += THROUGH * (sum(pierced(at, partner, taken) for partner in partners) - len(partners))
            best, lowest = (at, cost) if cost < lowest else (best, lowest)
    return best


def _fans(layout: Layout) -> list[list[Link]]:
    """Proposed links are in none, as each has a sentence of its own and a place that was made for its label."""
    sheaves: dict[tuple[str, str], list[Link]] = defaultdict(list)
    fans: dict[tuple[str, frozenset[str]], list[Link]] = defaultdict(list)
    for link in layout.map.shown_links:
        if link.typed and link.label and link.start != link.end and layout.get(link.start) and layout.get(link.end):
            sheaves[link.label, link.start].append(link)
    for (label, _), links in sheaves.items():
        fans[label, frozenset(link.end for link in links)] += links
    return [links for links in fans.values() if len(links) >= LEAST]


def _middle(layout: Layout, keys: set[str]) -> Point:
    return sum(layout[key].x for key in keys) / len(keys), sum(layout[key].y for key in keys) / len(keys)
