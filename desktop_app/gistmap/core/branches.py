"""The side and the colour of each main branch."""

from dataclasses import replace

from gistmap.core.mindmap import Branch, MindMap, Side

# Okabe and Ito's colours and two of Paul Tol's, all told apart with any common kind of colour blindness.
COLOURS = {
    "Blue": "#0072b2",
    "Red": "#d55e00",
    "Green": "#009e73",
    "Pink": "#cc79a7",
    "Orange": "#e69f00",
    "Indigo": "#332288",
    "Sky blue": "#56b4e9",
    "Wine": "#882255",
}
CENTRE_COLOUR = "#24303f"


def settled(mindmap: MindMap) -> MindMap:
    """Give each new main branch a side and a colour. The others keep theirs, so that nothing jumps."""
    mains = [mindmap.nodes[key] for key in mindmap.nodes[mindmap.root].children]
    if all(node.branch for node in mains):
        return mindmap
    weights = {node.id: 0 if node.at else _height(mindmap, node.id) for node in mains}
    load = {side: sum(weights[n.id] for n in mains if n.branch and n.branch.side == side) for side in ("left", "right")}
    used = [node.branch.colour for node in mains if node.branch]
    uses = {colour: used.count(colour) for colour in COLOURS.values()}
    half = sum(weights.values()) / 2
    placed = []
    side: Side = "right"
    for node in mains:
        if node.branch is None:
            if load["right"] + weights[node.id] / 2 > half:
                side = "left"  # New branches read down the right side, then down the left.
            colour = min(uses, key=uses.__getitem__)
            load[side] += weights[node.id]
            uses[colour] += 1
            placed.append(replace(node, branch=Branch(side, colour)))
    return mindmap.changed(*placed)


def colour_of(mindmap: MindMap, key: str) -> str:
    """The nearest colour that the person chose at or above the node, or else its main branch's."""
    for node in map(mindmap.nodes.__getitem__, mindmap.lineage(key)):
        if colour := node.style.colour or (node.branch and node.branch.colour):
            return colour
    return CENTRE_COLOUR


def _height(mindmap: MindMap, top: str) -> float:
    """Roughly how many lines a branch takes: its leaves are stacked, and long ones wrap."""
    lines, nodes = 0.0, [mindmap.nodes[top]]
    for node in nodes:
        if node.children:
            nodes += map(mindmap.nodes.__getitem__, node.children)
        else:
            lines += 1.5 + len(node.text) // 45
    return lines
