"""Taking a new proposal without overruling the person."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gistmap.core.branches import settled
from gistmap.core.kinds import PLAIN_TREE
from gistmap.core.mindmap import MindMap, Node, worded

Rank = Callable[[Node], tuple[int, ...]]  # Where a node goes among its siblings.


def _reading_order(node: Node) -> tuple[int, ...]:
    return (node.citation.start if node.citation else -1,)


def merge(current: MindMap, proposal: MindMap, rank: Rank = _reading_order) -> MindMap:
    """The proposal, less what the person deleted, with what they typed or placed left where it is."""
    own = decided(current)
    kept = current.with_ancestors([current.root, *own, *{proposal.root} & current.nodes.keys()])
    parents = {key: current.parents[key] for key in kept if key != current.root}
    nodes: dict[str, Node] = {}
    shown: set[int | str] = set()
    for node, _ in current.walk():
        if node.id in kept:  # Of several terms from one sentence, only the first shows the sentence.
            start = node.citation.start if node.citation and node.citation.span and not node.typed else node.id
            nodes[node.id] = worded(node, PLAIN_TREE if start in shown else proposal.kind)
            shown.add(start)
    for node, _ in proposal.walk():
        old = current.nodes.get(node.id)
        if old and node.id in kept:
            if node.id not in own:
                nodes[node.id] = replace(old, text=node.text, citations=node.citations)
        elif node.id not in current.deleted and proposal.parents.get(node.id) in nodes:
            parents[node.id] = proposal.parents[node.id]
            nodes[node.id] = replace(node, folded=bool(old and old.folded), branch=old.branch if old else None)
    children: dict[str, list[Node]] = defaultdict(list)
    for key, parent in parents.items():
        children[parent].append(nodes[key])
    # The main branches that the person has not touched are balanced afresh when they change.
    afresh = {node.id for node in children[current.root]} != set(current.nodes[current.root].children)
    for key, node in nodes.items():
        order = ordered(children[key], current.nodes[key].children if key in current.nodes else (), rank)
        branch = node.branch if parents.get(key) == current.root and (key in own or not afresh) else None
        nodes[key] = replace(node, children=order, folded=node.folded and bool(order), branch=branch)
    return settled(replace(current, nodes=nodes, kind=proposal.kind, notices=proposal.notices))


def decided(mindmap: MindMap) -> set[str]:
    """The nodes that the person has touched."""
    linked = {end for link in mindmap.links if link.typed for end in (link.start, link.end)}
    return linked | {key for key, node in mindmap.nodes.items() if node.is_decided}


def ordered(children: list[Node], before: tuple[str, ...], rank: Rank = _reading_order) -> tuple[str, ...]:
    """Old siblings stay in their order, and new ones go in by their rank."""
    places = {key: i for i, key in enumerate(before)}
    old = sorted((node for node in children if node.id in places), key=lambda node: places[node.id])
    new = sorted((node for node in children if node.id not in places), key=rank, reverse=True)
    order = []
    for node in old:
        while new and rank(new[-1]) < rank(node):
            order.append(new.pop())
        order.append(node)
    return tuple(node.id for node in order + new[::-1])
