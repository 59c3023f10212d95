"""The changes that a person can make to a map's shape and words. Each returns a new map."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from gistmap.core.branches import settled
from gistmap.core.mindmap import MindMap, Node, Point, Side, retyped


def unused_ids(mindmap: MindMap) -> Iterator[str]:
    return (key for n in count(len(mindmap.nodes)) if (key := f"own{n}") not in mindmap.nodes)


def add(
    mindmap: MindMap, key: str, text: str, parent: str, index: int | None = None, side: Side | None = None
) -> MindMap:
    return attach(mindmap.changed(Node(key, text, typed=True)), [key], parent, index, side)


def add_beside(mindmap: MindMap, key: str, text: str, sibling: str, *, before: bool = False) -> MindMap:
    parent, branch = mindmap.parents[sibling], mindmap.nodes[sibling].branch
    index = mindmap.nodes[parent].children.index(sibling) + (not before)
    return add(mindmap, key, text, parent, index, branch.side if branch else None)


def add_above(mindmap: MindMap, key: str, text: str, child: str) -> MindMap:
    """Between a node and its parent."""
    old, parent = mindmap.nodes[child], mindmap.nodes[mindmap.parents[child]]
    return mindmap.changed(
        Node(key, text, children=(child,), branch=old.branch, typed=True, pinned=True, at=old.at),
        replace(old, branch=None, at=None, pinned=True),
        replace(parent, children=tuple(key if other == child else other for other in parent.children)),
    )


def rename(mindmap: MindMap, key: str, text: str) -> MindMap:
    return mindmap.changed(retyped(mindmap.nodes[key], text))


def fold(mindmap: MindMap, keys: Collection[str], folded: bool) -> MindMap:
    nodes = (mindmap.nodes[key] for key in keys if key != mindmap.root)
    changed = [replace(node, folded=folded) for node in nodes if node.children and node.folded != folded]
    return mindmap.changed(*changed) if changed else mindmap


def fold_to(mindmap: MindMap, top: str, level: int | None) -> MindMap:
    """Show just so many levels below `top`, or all."""
    depths = {node.id: depth for node, depth in mindmap.walk(top)}
    opened = fold(mindmap, [key for key in depths if level is None or depths[key] < level], False)
    return fold(opened, [key for key in depths if depths[key] == level], True)


def delete(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    """Remove nodes and all below them. The centre stays."""
    tops = mindmap.tops(key for key in keys if key != mindmap.root)
    nodes = dict(_detach(mindmap, tops).nodes)
    gone = [nodes.pop(node.id) for top in tops for node, _ in mindmap.walk(top)]
    return replace(
        mindmap,
        nodes=nodes,
        deleted=mindmap.deleted | {node.id for node in gone if node.source},
        links=tuple(link for link in mindmap.links if link.start in nodes and link.end in nodes),
        subject=mindmap.subject if mindmap.subject in nodes or not mindmap.subject else mindmap.root,
    )


def move(
    mindmap: MindMap, keys: Collection[str], parent: str, index: int | None = None, side: Side | None = None
) -> MindMap:
    """`index` counts the parent's other children. `side` applies under the centre."""
    if not set(keys).isdisjoint(mindmap.lineage(parent)):
        return mindmap
    tops = mindmap.tops(keys)
    return attach(_detach(mindmap, tops), tops, parent, index, side)


def set_afloat(mindmap: MindMap, key: str, at: Point) -> MindMap:
    if key == mindmap.root:
        return mindmap
    place = mindmap.nodes[mindmap.root].children.index(key) if mindmap.nodes[key].at else None
    moved = move(mindmap, [key], mindmap.root, place, "right" if at[0] >= 0 else "left")
    return moved.changed(replace(moved.nodes[key], at=(round(at[0]), round(at[1]))))


def reorder(mindmap: MindMap, keys: Collection[str], step: int, *, by_side: bool) -> MindMap:
    """Swap each node with the sibling before (-1) or after (1) it. `by_side` passes over the other side's."""
    chosen = set(keys) - {mindmap.root}
    nodes = dict(mindmap.nodes)
    for parent in {mindmap.parents[key] for key in chosen}:
        family = list(nodes[parent].children)
        columns: dict[object, list[int]] = defaultdict(list)
        for place, node in enumerate(map(nodes.__getitem__, family)):
            if not node.at:
                columns[by_side and node.branch and node.branch.side].append(place)
        for places in columns.values():
            for ahead, place in pairwise(places[::-step]):
                if (key := family[place]) in chosen and family[ahead] not in chosen:
                    family[ahead], family[place] = key, family[ahead]
                    nodes[key] = replace(nodes[key], pinned=True)
        nodes[parent] = replace(nodes[parent], children=tuple(family))
    return replace(mindmap, nodes=nodes)


def promote(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    """Make the nodes the next siblings of the first one's parent."""
    tops = mindmap.tops(key for key in keys if mindmap.parents.get(key, mindmap.root) != mindmap.root)
    if not tops:
        return mindmap
    parent = mindmap.nodes[mindmap.parents[tops[0]]]
    above = mindmap.nodes[mindmap.parents[parent.id]]
    index = [key for key in above.children if key not in tops].index(parent.id) + 1
    return move(mindmap, tops, above.id, index, parent.branch.side if parent.branch else None)


def demote(mindmap: MindMap, keys: Collection[str], *, by_side: bool) -> MindMap:
    """Make the nodes the last children of the sibling before the first one."""
    tops = mindmap.tops(key for key in keys if key != mindmap.root)
    if not tops:
        return mindmap
    family, own = mindmap.nodes[mindmap.parents[tops[0]]].children, mindmap.nodes[tops[0]].branch
    for other in map(mindmap.nodes.__getitem__, reversed(family[: family.index(tops[0])])):
        if not other.at and not (by_side and own and other.branch and other.branch.side != own.side):
            return move(mindmap, tops, other.id)
    return mindmap


def reroot(mindmap: MindMap, key: str) -> MindMap:
    """Turn the tree about a node. Every node and every edge stays, and what floats goes on floating."""
    if key == mindmap.root:
        return mindmap
    path = mindmap.lineage(key)
    nodes, old = dict(mindmap.nodes), mindmap.nodes[mindmap.root]
    afloat = [other for other in old.children if nodes[other].at and other != path[-2]]
    nodes[old.id] = replace(old, children=tuple(c for c in old.children if not nodes[c].at or c == path[-2]))
    for main in nodes[old.id].children:
        nodes[main] = replace(nodes[main], branch=None, at=None)
    if at := mindmap.nodes[path[-2]].at:  # The new centre was in a floating topic, so the old one floats in its turn.
        others = tuple(child for child in nodes[old.id].children if child != path[-2])
        nodes[old.id] = replace(old, children=others, pinned=True, at=(-at[0], -at[1]))
        afloat.append(path.pop())
    for below, above in pairwise(path):
        nodes[below] = replace(nodes[below], children=(*nodes[below].children, above), folded=False, pinned=True)
        others = tuple(child for child in nodes[above].children if child != below)
        nodes[above] = replace(nodes[above], children=others, folded=False, pinned=True)
    nodes[key] = replace(nodes[key], children=(*nodes[key].children, *afloat), folded=False, sums=0)
    return settled(replace(mindmap, nodes=nodes, root=key))


def attach(
    mindmap: MindMap, keys: Sequence[str], parent: str, index: int | None = None, side: Side | None = None
) -> MindMap:
    """Hang nodes that have no parent, as the person's own placing."""
    family = list(mindmap.nodes[parent].children)
    place = len(family) if index is None else index
    family[place:place] = keys
    nodes = (mindmap.nodes[key] for key in keys)
    placed = (replace(n, branch=n.branch if parent == mindmap.root else None, pinned=True, at=None) for n in nodes)
    result = settled(mindmap.changed(*placed, replace(mindmap.nodes[parent], children=tuple(family), folded=False)))
    if side is None or parent != mindmap.root:
        return result
    mains = (result.nodes[key] for key in keys)
    return result.changed(*(replace(n, branch=replace(n.branch, side=side)) for n in mains if n.branch))


def _detach(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    leaving, changed = set(keys), []
    for parent in map(mindmap.nodes.__getitem__, {mindmap.parents[key] for key in leaving}):
        others = tuple(child for child in parent.children if child not in leaving)
        changed.append(replace(parent, children=others, folded=parent.folded and bool(others)))
    return mindmap.changed(*changed)
