"""A branch laid out by itself, with its top node at the origin. An edit rebuilds only the blocks above it.

Each child has a band or a column of its own, so nothing in a block can overlap.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gistmap.core.mindmap import Node, Point
from gistmap.drawing import pictures
from gistmap.drawing.labels import Label, caption_size, label
from gistmap.drawing.style import Tier

BADGE_RADIUS = 9
FAMILY_GAP = 2  # Above and below a node's children, so that cousins stand further apart than siblings.
INDENT = 28
COLUMN_GAP = 8
BRACKET = 30
ICON_GAP = 3
CAPTION_GAP = 18  # For the arrow beside a label on a stem.

# Where a node's children go: in a fan to one side or both, in a row beneath, or in an indented list.
Flow = Literal["both", "left", "right", "row", "list", "outline"]


class Setting(NamedTuple):
    """All that a block takes from above."""

    look: Tier
    level: int  # Its depth, as far as that changes its look.
    colour: str
    flow: Flow
    caption: str = ""  # The label of a link that runs along its stem.


@dataclass(eq=False, slots=True)
class Block:
    node: Node
    setting: Setting
    label: Label
    width: float  # Of the node.
    height: float
    left: float  # Of all in it.
    top: float
    right: float
    bottom: float
    size: int = 1
    children: list["Block"] = field(default_factory=list)
    offsets: list[Point] = field(default_factory=list)
    brackets: dict[int, Point] = field(default_factory=dict)  # By a summary's index, the top and bottom of its group.
    drawn: dict[object, Any] = field(default_factory=dict)  # Shapes that painting keeps between frames.


def marks_of(node: Node) -> list[str]:
    """The icons after its text."""
    return [pictures.NOTE] * bool(node.note) + [pictures.URL] * bool(node.url)


def icon_step(look: Tier) -> float:
    return look.type_size + 2 + ICON_GAP


def build(node: Node, setting: Setting, children: list[Block]) -> Block:
    look = setting.look
    text = label(node.text, look, node.style, node.runs)
    width, height = text.width + (len(node.icons) + len(marks_of(node))) * icon_step(look), text.height
    if node.picture:
        _, size = pictures.image(node.picture)
        width, height = max(width, size.width()), height + size.height() + look.padding[1]
    width, height = width + 2 * look.padding[0], height + 2 * look.padding[1]
    across = width / 2 + (2 * BADGE_RADIUS + 2 if node.children else 0)
    left = -across if setting.flow == "left" else -width / 2
    block = Block(node, setting, text, width, height, left, -height / 2, left + across + width / 2, height / 2)
    if setting.caption:
        block.bottom = max(block.bottom, caption_size(setting.caption)[1] / 2)
        block.top = -block.bottom
    if children:
        _ARRANGE[setting.flow](block, children)
        pairs = list(zip(block.children, block.offsets, strict=True))
        block.left = min(block.left, *[x + child.left for child, (x, _) in pairs])
        block.right = max(block.right, *[x + child.right for child, (x, _) in pairs])
        block.top = min(block.top, *[y + child.top - FAMILY_GAP for child, (_, y) in pairs])
        block.bottom = max(block.bottom, *[y + child.bottom + FAMILY_GAP for child, (_, y) in pairs])
        block.size += sum([child.size for child in children])
    return block


def caption_room(block: Block) -> float:
    return caption_size(block.setting.caption)[0] + CAPTION_GAP if block.setting.caption else 0


def _fan(block: Block, children: list[Block]) -> None:
    for flow, direction in (("right", 1), ("left", -1)):
        if side := [child for child in children if child.setting.flow == flow]:
            look, first = side[0].setting.look, len(block.children)
            places, brackets, height = _stacked(side, look.gap)
            reach = block.width / 2 + look.reach + min(60, height / 25)  # A tall fan needs room to open.
            block.offsets += [(direction * (reach + x), y - height / 2) for x, y in places]
            block.brackets |= {first + n: (a - height / 2, b - height / 2) for n, (a, b) in brackets.items()}
            block.children += side


def _stacked(side: list[Block], gap: float) -> tuple[list[Point], dict[int, Point], float]:
    """Outwards and downwards from the top of the stack. A summary stands beyond the siblings that it sums up."""
    places: list[Point] = []
    brackets: dict[int, Point] = {}
    y = 0.0
    for number, child in enumerate(side):
        if child.node.sums and (group := [n for n in range(number) if n not in brackets][-child.node.sums :]):
            top, bottom = places[group[0]][1] + side[group[0]].top, places[group[-1]][1] + side[group[-1]].bottom
            beside = (n for n in range(number) if places[n][1] + side[n].bottom > top)
            beyond = max(places[n][0] + max(side[n].right, -side[n].left) for n in beside)
            level = max((top + bottom) / 2, top - child.top)
            places.append((beyond + BRACKET + caption_room(child) + child.width / 2, level))
            brackets[number], y = (top, bottom), max(y, level + child.bottom + gap)
        else:
            places.append((caption_room(child) + child.width / 2, y - child.top))
            y += child.bottom - child.top + gap
    return places, brackets, y - gap


def _row(block: Block, children: list[Block]) -> None:
    width = sum(child.right - child.left for child in children) + COLUMN_GAP * (len(children) - 1)
    x, y = -width / 2, block.height / 2 + children[0].setting.look.reach + min(60, width / 40)
    for child in children:
        block.offsets.append((x - child.left, y + child.height / 2))
        x += child.right - child.left + COLUMN_GAP
    block.children = children


def _list(block: Block, children: list[Block]) -> None:
    x, y = INDENT - block.width / 2, block.height / 2 + FAMILY_GAP
    for child in children:
        y += child.setting.look.gap
        block.offsets.append((x + child.width / 2, y - child.top))
        y += child.bottom - child.top
    block.children = children


_ARRANGE = {"both": _fan, "left": _fan, "right": _fan, "row": _row, "list": _list, "outline": _list}
