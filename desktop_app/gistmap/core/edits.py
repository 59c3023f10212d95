"""The changes that a person can make to a map's shape and words. Each returns a new map."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise, takewhile

from gistmap.core.branches import settled
from gistmap.core.mindmap import FormerChild, MindMap, Node, Point, Side, origin, retyped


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


def toggle_sentences(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    """Each of these facts as its whole sentence or, if all are that already, as it was drafted."""
    facts = [
        (node, node.citation) for node in map(mindmap.nodes.__getitem__, keys) if node.role == "fact" and node.citation
    ]
    if short := [retyped(node, citation.text) for node, citation in facts if node.text != citation.text]:
        return mindmap.changed(*short)
    return mindmap.changed(*(replace(retyped(node, citation.phrase), typed=False) for node, citation in facts))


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
    """Remove nodes and all below them. The centre stays. One of several documents goes with its last node."""
    tops = mindmap.tops(key for key in keys if key != mindmap.root)
    nodes = dict(_detach(mindmap, tops).nodes)
    gone = [nodes.pop(node.id) for top in tops for node, _ in mindmap.walk(top)]
    uncited = {c.document for node in gone for c in node.citations} if len(mindmap.documents) > 1 else set()
    uncited -= {c.document for node in nodes.values() for c in node.citations} if uncited else set()
    rest = replace(
        mindmap,
        nodes=nodes,
        documents=tuple(document for document in mindmap.documents if document.id not in uncited),
        deleted=mindmap.deleted | {node.id for node in gone if node.citation or origin(node, mindmap.documents)},
        links=tuple(link for link in mindmap.links if link.start in nodes and link.end in nodes),
        subject=mindmap.subject if mindmap.subject in nodes or not mindmap.subject else mindmap.root,
    )
    return rebracketed(mindmap, rest)


def move(
    mindmap: MindMap, keys: Collection[str], parent: str, index: int | None = None, side: Side | None = None
) -> MindMap:
    """`index` counts the parent's other children. `side` applies under the centre."""
    if not set(keys).isdisjoint(mindmap.lineage(parent)):
        return mindmap
    tops = mindmap.tops(keys)
    return rebracketed(mindmap, _insert(_detach(mindmap, tops), tops, parent, index, side), tops)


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
    return rebracketed(mindmap, replace(mindmap, nodes=nodes), chosen)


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
    """Every node and every edge stays, and what floats goes on floating.

    Each node on the way remembers its children, so that going back restores their order, sides and colours.
    """
    if key == mindmap.root:
        return mindmap
    main = mindmap.nodes[mindmap.lineage(key)[-2]]
    for former in main.former_children if main.at else ():
        # If the tree that now has the centre once floated, it floats by the same node again.
        if former.floated and former.id in mindmap.parents and not mindmap.nodes[mindmap.lineage(former.id)[-2]].at:
            mindmap = _with_path_reversed(mindmap, former.id)
            break
    return _with_path_reversed(mindmap, key)


def _with_path_reversed(mindmap: MindMap, key: str) -> MindMap:
    path, nodes, old = mindmap.lineage(key), dict(mindmap.nodes), mindmap.nodes[mindmap.root]
    afloat = [other for other in old.children if nodes[other].at and other != path[-2]]
    gained: dict[str, list[str]] = {below: [above] for below, above in pairwise(path)} | {old.id: []}
    lost = {above: {below} for below, above in pairwise(path)} | {key: set(), old.id: {path[-2], *afloat}}
    if at := nodes[path[-2]].at:  # The new centre was in a floating topic, so the old one floats in its turn.
        afloat += gained[path[-2]]
        gained[path[-2]] = []
    gained[key] += afloat
    for main in set(old.children) - set(afloat):
        nodes[main] = replace(nodes[main], branch=None, at=None)
    for step in path:
        family = _family(mindmap, mindmap.nodes[step], gained[step])
        staying = {*mindmap.nodes[step].children, *gained[step]} - lost[step]
        children = tuple(child.id for child in family if child.id in staying)
        nodes[step] = replace(nodes[step], children=children, former_children=family, folded=False, pinned=True, sums=0)
    if at:
        nodes[old.id] = replace(nodes[old.id], at=(-at[0], -at[1]))
    mains = set(nodes[key].children)
    for step in path:
        for former in nodes[step].former_children:
            if former.id in gained[step]:
                child = nodes[former.id]
                nodes[child.id] = replace(child, sums=former.sums, folded=former.folded and bool(child.children))
            if step == key and former.branch and former.id in mains:
                nodes[former.id] = replace(nodes[former.id], branch=former.branch)
    return settled(replace(mindmap, nodes=nodes, root=key))


def _family(mindmap: MindMap, parent: Node, gained: Sequence[str]) -> tuple[FormerChild, ...]:
    """The children and the nodes that join them. One that was a child before returns behind its old neighbour."""
    known = {former.id: former for former in parent.former_children}
    present, joining = set(parent.children), set(gained)
    returning: dict[str | None, list[FormerChild]] = {}  # By the child that they follow.
    behind = None
    for former in parent.former_children:
        if former.id in joining or (former.floated and former.id not in present):  # Floating topics follow the centre.
            returning.setdefault(behind, []).append(former)
        elif former.id in present:
            behind = former.id
    family = returning.get(None, [])
    for child in map(mindmap.nodes.__getitem__, parent.children):
        branch = child.branch or (known[child.id].branch if child.id in known else None)
        family += [
            FormerChild(child.id, branch, child.folded, child.sums, bool(child.at)),
            *returning.get(child.id, ()),
        ]
    newcomers = (mindmap.nodes[key] for key in gained if key not in known)
    return (*family, *(FormerChild(n.id, n.branch, n.folded) if n.at else FormerChild(n.id) for n in newcomers))


def attach(
    mindmap: MindMap, keys: Sequence[str], parent: str, index: int | None = None, side: Side | None = None
) -> MindMap:
    """Hang nodes that have no parent, as the person's own placing."""
    return rebracketed(mindmap, _insert(mindmap, keys, parent, index, side), keys)


def _insert(mindmap: MindMap, keys: Sequence[str], parent: str, index: int | None, side: Side | None) -> MindMap:
    family = list(mindmap.nodes[parent].children)
    place = len(family) if index is None else index
    family[place:place] = keys
    nodes = (mindmap.nodes[key] for key in keys)
    placed = (replace(n, branch=n.branch if parent == mindmap.root else None, pinned=True, at=None) for n in nodes)
    result = settled(mindmap.changed(*placed, replace(mindmap.nodes[parent], children=tuple(family), folded=False)))
    if side and parent == mindmap.root:
        mains = (result.nodes[key] for key in keys)
        result = result.changed(*(replace(n, branch=replace(n.branch, side=side)) for n in mains if n.branch))
    return result


def rebracketed(before: MindMap, after: MindMap, moved: Collection[str] = ()) -> MindMap:
    """Each summary keeps its members when their siblings change. A node that is put between them joins them.

    A summary that has no member left becomes an ordinary topic.
    """
    changed, moved = [], set(moved)
    for summary in [node for node in after.nodes.values() if node.sums and node.id in before.parents]:
        old, ahead = set(members(before, summary.id)), _ahead(after, summary.id)
        stayed = {key for key in old if (key in moved) == (summary.id in moved)}
        first = next((place for place, key in enumerate(ahead) if key in stayed), len(ahead))
        while first and ahead[first - 1] in old:
            first -= 1
        if old and len(ahead) - first != summary.sums:
            changed.append(replace(summary, sums=len(ahead) - first))
    return after.changed(*changed) if changed else after


def members(mindmap: MindMap, summary: str) -> list[str]:
    return _ahead(mindmap, summary)[-mindmap.nodes[summary].sums :]


def _ahead(mindmap: MindMap, summary: str) -> list[str]:
    """The siblings before a summary that it could bracket: those on its side that neither float nor summarise."""
    family, own = mindmap.nodes[mindmap.parents[summary]].children, mindmap.nodes[summary].branch
    siblings = map(mindmap.nodes.__getitem__, takewhile(summary.__ne__, family))
    return [n.id for n in siblings if not (n.at or n.sums or (own and n.branch and n.branch.side != own.side))]


def _detach(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    leaving, changed = set(keys), []
    for parent in map(mindmap.nodes.__getitem__, {mindmap.parents[key] for key in leaving}):
        others = tuple(child for child in parent.children if child not in leaving)
        changed.append(replace(parent, children=others, folded=parent.folded and bool(others)))
    return mindmap.changed(*changed)
