"""Every change that a person can make to a map. Each returns a new map, or the same one if nothing changes."""

from dataclasses import replace
from itertools import count, pairwise

from gistmap.core.mindmap import Branch, MindMap, Node, Side, settled, worded


def unused_id(mindmap: MindMap) -> str:
    return next(key for n in count(len(mindmap.nodes)) if (key := f"own{n}") not in mindmap.nodes)


def add(mindmap: MindMap, key: str, text: str, parent: str) -> MindMap:
    return _attach(mindmap, Node(key, text, typed=True, pinned=True), parent, None)


def add_after(mindmap: MindMap, key: str, text: str, sibling: str) -> MindMap:
    parent, branch = mindmap.parents[sibling], mindmap.nodes[sibling].branch
    index = mindmap.nodes[parent].children.index(sibling) + 1
    return move(add(mindmap, key, text, parent), key, parent, index, branch.side if branch else None)


def rename(mindmap: MindMap, key: str, text: str) -> MindMap:
    node = mindmap.nodes[key]
    return mindmap if text == node.text else mindmap.changed(worded(replace(node, text=text, typed=True), mindmap.kind))


def fold(mindmap: MindMap, key: str, folded: bool) -> MindMap:
    node = mindmap.nodes[key]
    if folded == node.folded or (folded and (key == mindmap.root or not node.children)):
        return mindmap
    return mindmap.changed(replace(node, folded=folded))


def delete(mindmap: MindMap, key: str) -> MindMap:
    """Remove a node and all below it. The centre stays."""
    if key == mindmap.root:
        return mindmap
    gone = {node.id: node for node, _ in mindmap.walk(key)}
    nodes = {k: node for k, node in _detach(mindmap, key).nodes.items() if k not in gone}
    return replace(mindmap, nodes=nodes, deleted=mindmap.deleted | {k for k, node in gone.items() if node.source})


def move(mindmap: MindMap, key: str, parent: str, index: int | None = None, side: Side | None = None) -> MindMap:
    """`index` counts the parent's other children. `side` applies under the centre."""
    if key in mindmap.lineage(parent):
        return mindmap
    node = mindmap.nodes[key]
    kept = node.branch if parent == mindmap.root else None
    moved = _attach(_detach(mindmap, key), replace(node, branch=kept, pinned=True), parent, index)
    if side and (branch := moved.nodes[key].branch):
        return moved.changed(replace(moved.nodes[key], branch=Branch(side, branch.colour)))
    return moved


def reroot(mindmap: MindMap, key: str) -> MindMap:
    """Turn the tree about a node. Every node and every edge stays."""
    if key == mindmap.root:
        return mindmap
    nodes = dict(mindmap.nodes)
    for main in nodes[mindmap.root].children:
        nodes[main] = replace(nodes[main], branch=None)
    for below, above in pairwise(mindmap.lineage(key)):
        nodes[below] = replace(nodes[below], children=(*nodes[below].children, above), folded=False, pinned=True)
        others = tuple(child for child in nodes[above].children if child != below)
        nodes[above] = replace(nodes[above], children=others, folded=False, pinned=True)
    return settled(replace(mindmap, nodes=nodes, root=key))


def _detach(mindmap: MindMap, key: str) -> MindMap:
    parent = mindmap.nodes[mindmap.parents[key]]
    others = tuple(child for child in parent.children if child != key)
    return mindmap.changed(replace(parent, children=others, folded=parent.folded and bool(others)))


def _attach(mindmap: MindMap, node: Node, parent: str, index: int | None) -> MindMap:
    children = list(mindmap.nodes[parent].children)
    children.insert(len(children) if index is None else index, node.id)
    return settled(mindmap.changed(node, replace(mindmap.nodes[parent], children=tuple(children), folded=False)))
