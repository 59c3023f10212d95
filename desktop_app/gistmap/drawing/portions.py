"""A map that is too large for one page or slide, as several that each fit."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, islice

from PySide6.QtCore import QRectF

from gistmap.core import concepts
from gistmap.core.branches import colour_of
from gistmap.core.mindmap import Branch, MindMap, Node
from gistmap.core.progress import report, report_again
from gistmap.drawing import routing
from gistmap.drawing.layout import Layout

Fits = Callable[[MindMap], bool]


@dataclass(frozen=True)
class Portion:
    map: MindMap
    trail: tuple[str, ...]  # The texts above its top.
    continued: frozenset[str] = frozenset()  # The nodes whose children are in later portions.


def within(*rooms: tuple[float, float]) -> Fits:
    def fits(mindmap: MindMap) -> bool:
        def is_inside(area: QRectF) -> bool:
            return any(area.width() <= width and area.height() <= height for width, height in rooms)

        report_again()
        return is_inside((layout := Layout(mindmap)).bounds) and is_inside(routing.bounds(layout))

    return fits


def portions(mindmap: MindMap, fits: Fits, *, overview: bool, small_branch: int = 0) -> list[Portion]:
    """With an `overview`, each main branch of more than `small_branch` nodes starts a portion."""
    mindmap = concepts.as_tree(mindmap, whole=False) if mindmap.is_graph else mindmap
    root, found = mindmap.nodes[mindmap.root], []
    waiting, done = deque([root]), 0
    while waiting:
        report("Splitting the map", done / len(mindmap.nodes))
        top = waiting.popleft()
        trail = tuple(mindmap.nodes[key].text for key in reversed(mindmap.lineage(top.id)[1:4]))
        later: list[Node] = []
        for shown in _filled(mindmap, top, fits, small_branch if overview and top is root else None):
            nodes = map(mindmap.nodes.__getitem__, shown)
            cut = [node for node in nodes if node.children and not node.folded and node.children[0] not in shown]
            found.append(Portion(_part(mindmap, top, shown), trail, frozenset(node.id for node in cut)))
            later += cut
            done += len(shown)
        waiting.extendleft(reversed(later))
    return found


def _filled(mindmap: MindMap, top: Node, fits: Fits, small_branch: int | None) -> list[dict[str, None]]:
    """The top's children in runs that fit, each with as many levels as would fit by themselves."""

    def keys(run: list[list[str]]) -> dict[str, None]:
        return dict.fromkeys(chain.from_iterable(run))

    branches, runs = [_levels(mindmap, top, child, fits, small_branch) for child in top.children], []
    while branches:
        count = _most(len(branches), lambda n: fits(_part(mindmap, top, keys(branches[:n]))))
        runs.append(branches[:count])
        del branches[:count]
    while len(runs) > 1:  # The last two are evened out, so that no branch is left alone at the end.
        fewer, more = runs[-2][:-1], [runs[-2][-1], *runs[-1]]
        if len(keys(more)) > len(keys(fewer)) or not fits(_part(mindmap, top, keys(more))):
            break
        runs[-2:] = fewer, more
    return list(map(keys, runs)) or [{}]


def _levels(mindmap: MindMap, top: Node, child: str, fits: Fits, small_branch: int | None) -> list[str]:
    levels = [[child]]
    if small_branch is not None and len(list(islice(mindmap.walk(child), small_branch + 1))) > small_branch:
        return [child]
    while len(levels) <= 12 and sum(map(len, levels)) < 500:
        below = [k for key in levels[-1] if not mindmap.nodes[key].folded for k in mindmap.nodes[key].children]
        if not below:
            break
        levels.append(below)

    def shown(count: int) -> list[str]:
        return [key for level in levels[:count] for key in level]

    count = _most(len(levels), lambda n: fits(_part(mindmap, top, dict.fromkeys(shown(n)))))
    # One level more would cut a bushy branch into a portion for each leaf. Better that it has portions of its own.
    is_bushy = count < len(levels) and sum(bool(mindmap.nodes[key].children) for key in levels[count - 1]) > 2
    return shown(1 if is_bushy else count)


def _most(limit: int, holds: Callable[[int], bool]) -> int:
    """The largest count for which it holds, and at least 1. It tries small counts first, as they are cheap."""
    low, high = 1, 2
    while high <= limit and holds(high):
        low, high = high, 2 * high
    return low + bisect_left(range(low + 1, min(high, limit + 1)), True, key=lambda count: not holds(count))


def _part(mindmap: MindMap, top: Node, shown: dict[str, None]) -> MindMap:
    children = tuple(key for key in top.children if key in shown)
    nodes = {top.id: replace(top, branch=None, at=None, folded=False, children=children)}
    if top.id != mindmap.root:
        nodes[top.id] = replace(nodes[top.id], style=replace(top.style, colour=colour_of(mindmap, top.id)))
    mains = set(nodes[top.id].children)
    for node in map(mindmap.nodes.__getitem__, shown):
        side = node.branch.side if node.branch else "right"
        branch = Branch(side, colour_of(mindmap, node.id)) if node.id in mains else None
        children = node.children if node.folded else tuple(key for key in node.children if key in shown)
        nodes[node.id] = replace(node, branch=branch, at=None, children=children)
        if node.folded:
            nodes.update((key, replace(mindmap.nodes[key], children=(), folded=False)) for key in children)
    links = tuple(link for link in mindmap.shown_links if link.start in nodes and link.end in nodes)
    is_whole_top = top.id == mindmap.root and len(mains) == len(top.children)
    return MindMap(nodes, top.id, links=links, layout="balanced" if is_whole_top else "rightward")
