"""Where an arrow key leads."""

import math

from gistmap.drawing.layout import Layout, Shape

SIGHT = 1500  # How far off a node that is no relative can be reached.


def neighbour(layout: Layout, shape: Shape, across: int, down: int) -> Shape:
    """A relative that lies that way if there is one, and otherwise whatever is nearest."""
    if layout.map.is_concept:
        return _nearest(shape, layout.tops, across, down)
    if shape.flow in ("both", "left", "right") and across:
        if shape.parent and across != shape.direction:
            return shape.parent
        if children := [child for child in shape.children if child.direction == across]:
            return min(children, key=lambda child: abs(child.y - shape.y))
        return _nearest(shape, [top for top in layout.tops if top.node.id != shape.node.id], across, down)
    if shape.flow == "outline" and across:
        return (shape.parent if across < 0 else next(iter(shape.children), None)) or shape
    if shape.flow in ("list", "outline") and shape.parent and down:
        if (line := _next_line(shape, down)) or shape.flow == "outline":
            return line or shape
        return _nearest(shape, layout.tops, across, down)
    if shape.parent and (sibling := _nearest(shape, shape.parent.children, across, down, shape.flow)) is not shape:
        return sibling
    if shape.flow == "outline":
        return next(iter(shape.children), shape) if down > 0 else shape
    near = list(layout.within(shape.rect.adjusted(-SIGHT, -SIGHT, SIGHT, SIGHT)))
    return _nearest(shape, [*near, *layout.tops], across, down, shape.flow if shape.parent and down else None)


def _next_line(shape: Shape, down: int) -> Shape | None:
    """In an indented list."""
    if down > 0 and shape.block.children:
        return shape.children[0]
    while (parent := shape.parent) and parent.flow != "row":
        family, place = parent.children, parent.block.children.index(shape.block) + down
        if place < 0:
            return parent
        if place < len(family):
            shape = family[place]
            while down < 0 and shape.block.children:
                shape = shape.children[-1]
            return shape
        shape = parent
    return parent if down < 0 else None


def _nearest(shape: Shape, others: list[Shape], across: int, down: int, flow: str | None = None) -> Shape:
    def cost(other: Shape) -> float:
        ahead, aside = (other.x - shape.x) * across + (other.y - shape.y) * down, abs(other.y - shape.y)
        room = (shape.block.width + other.block.width if across else shape.block.height + other.block.height) / 2
        if ahead < room - 1 or flow not in (None, other.flow):
            return math.inf
        if down:
            aside = max(0, abs(other.x - shape.x) - (shape.block.width + other.block.width) / 2)
        return ahead - room + 3 * aside + 40 * (other.look is not shape.look)

    best = min(others, key=cost, default=shape)
    return best if cost(best) < math.inf else shape
