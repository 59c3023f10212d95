"""Freeplane's summaries. It hides the blank node that starts a group, and the one that holds the summary's topics.

Such a node is no topic here either. It is kept inside the markup of the summary topic, and written where that is.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby

from lxml import etree

from gistmap.core.mindmap import MindMap, Node, Side
from gistmap.formats import markup
from gistmap.formats.building import own_markup
from gistmap.formats.markup import Element

MM = "mm"
FLOATING, SUMMARY, GROUP = "FreeNode", "SummaryNode", "FirstGroupNode"
# The tags of the kept nodes: what holds a summary topic, what starts its group, any other marker just before a topic,
# and a marker that no topic follows.
HOLDER, START, MARKER, END = KEPT = ("gistmap-holder", "gistmap-start", "gistmap-marker", "gistmap-end")
_SIDES: dict[str, Side] = {"left": "left", "top_or_left": "left", "right": "right", "bottom_or_right": "right"}
_CONTENT = "richcontent|icon|arrowlink|attribute|hook[@URI]|@LINK|@LOCALIZED_TEXT|@ENCRYPTED_CONTENT"


@dataclass(slots=True)
class ChildElement:
    part: Element
    side: Side | None
    sums: int = 0
    hidden: list[Element] = field(default_factory=list)


def side_of(part: Element) -> Side | None:
    return _SIDES.get(part.get("POSITION"))


def children_of(parts: list[Element], by_side: bool, linked: Collection[str]) -> list[ChildElement]:
    """A summary brackets its siblings back to the start of their group, or to the summary before it."""
    groups: dict[Side | None, list[ChildElement]] = defaultdict(list)
    markers: dict[Side | None, list[Element]] = defaultdict(list)
    found = []
    for part in parts:
        side, names, inner = side_of(part) if by_side else None, _hooks(part), part.findall("node")
        group = groups[side]
        is_blank = bool(names) and not (part.get("TEXT") or part.get("ID") in linked or part.xpath(_CONTENT))
        if GROUP in names and (SUMMARY not in names or (is_blank and not inner)):
            group.clear()
        if is_blank and GROUP in names and not inner:
            markers[side].append(_kept(part, MARKER))
            continue
        is_holder = is_blank and SUMMARY in names and not any(_hooks(one) & {SUMMARY, GROUP, FLOATING} for one in inner)
        new = [ChildElement(one, side, hidden=[_kept(part, HOLDER)]) for one in inner] if is_holder else []
        new = new or [ChildElement(part, side)]
        new[0].hidden += markers.pop(side, ())
        if SUMMARY in names:
            for child in new:
                child.sums = max(1, len(group))
            if group and group[0].hidden:
                new[0].hidden.append(_kept(group[0].hidden.pop(), START))
            group.clear()
        elif FLOATING not in names:
            group += new
        found += new
    for side, rest in markers.items():
        last = next((child for child in reversed(found) if child.side == side), None)
        for marker in rest:
            marker.tag = END if last else "node"  # With no topic to keep it, it is a blank one itself.
        if last:
            last.hidden += rest
        else:
            found += (ChildElement(marker, side) for marker in rest)
    return found


@dataclass
class SummaryGroups:
    """Where the brackets go among one node's children."""

    starts: dict[str, Node] = field(default_factory=dict)  # The summary of the group that each node starts.
    inside: set[str] = field(default_factory=set)  # The rest of each group.
    unmarked: set[str] = field(default_factory=set)  # The starts that Freeplane finds without a mark.
    cut_short: int = 0  # Freeplane's brackets cannot overlap.


def groups_of(mindmap: MindMap, parent: Node) -> SummaryGroups:
    groups, sides = SummaryGroups(), defaultdict(list)
    for node in map(mindmap.nodes.__getitem__, parent.children):
        if not node.at:
            sides[node.branch and node.branch.side].append(node)
    for nodes in sides.values():
        before: list[str] = []
        count = 0
        for is_summary, run in groupby(nodes, lambda node: node.sums > 0):
            if not is_summary:
                count += len(before := [node.id for node in run])
            elif before:
                first, *rest = before[-(summary := next(run)).sums :]
                groups.starts[first] = summary
                groups.inside.update(rest)
                groups.unmarked.update([first] * (summary.sums >= len(before)))
                groups.cut_short += min(summary.sums, count) > len(before)
                # Freeplane takes a summary that follows another for a summary of summaries.
                groups.cut_short += sum(not own_markup(other, MM) for other in run)
    return groups


def _hooks(part: Element) -> set[str]:
    return {hook.get("NAME") for hook in part.iterfind("hook")} if len(part) else set()


def _kept(part: Element, tag: str) -> Element:
    copy = markup.shell(part, *part.iterchildren("node", etree.Comment))
    copy.tag = tag
    return copy
