"""Places for concepts: the general above the specific, with short links, few crossings and room for every label.

Stress majorization (Gansner et al., 2004) gives the rough shape. Then each concept in turn takes the best of many
places near its own, judged by all that it would cover or cross.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gistmap.core.concepts import CONCEPT_TYPE, LABEL_TYPE, TOP, size_of, spanning
from gistmap.core.mindmap import Link, MindMap, Node

KIND_OF = re.compile(r"is an?|is one of the|(?:is an?|are|are a) (?:kind|type|form)s? of")
STEP = np.array([260.0, 145.0])  # The length of a link that lies level, and of one that hangs.
DROP = 60  # How far a concept should be below a more general one that it is linked to.
AREA = 42_000  # For each concept.
ASPECT = 1.75
TRIES = 48
REPAIRS = 3  # Rounds in which only the concepts with faults look for a place, and look further.
# What each fault costs, in pixels of link. Set by looking at maps of 10 to 40 concepts.
OVERLAP, THROUGH_CONCEPT, THROUGH_LABEL, CROSSING, TOO_HIGH, OUTSIDE = 1500, 700, 250, 350, 4, 2.5


@dataclass
class _Graph:
    halves: np.ndarray  # Half the width and height of each concept.
    ends: np.ndarray  # Of each link, the more general first.
    captions: np.ndarray  # Half the size of its label.
    slopes: np.ndarray  # How surely its first end is the more general, from 0 to 1.
    free: np.ndarray  # Whether a concept may move.


def placed(mindmap: MindMap, *, pruning: bool = False) -> MindMap:
    """Pinned concepts stay where they are. The same map always gets the same places.

    `pruning` drops proposed links that are in the way of others, as far as the map stays connected.
    """
    nodes = [mindmap.nodes[key] for key in mindmap.nodes[mindmap.root].children]
    numbers = {node.id: number for number, node in enumerate(nodes)}
    links = [k for k in mindmap.shown_links if numbers.keys() >= {k.start, k.end} and k.start != k.end]
    graph = _graph(nodes, links, numbers)
    if not graph.free.any():
        return mindmap
    chance, fixed = np.random.default_rng(0), np.array([node.at or (0, 0) for node in nodes], float)
    parents = {numbers[key]: numbers[parent] if parent else None for key, parent in spanning(mindmap).items()}
    shapes = _rough(graph, parents, chance)
    shapes -= np.stack([shapes[..., 0].mean(1), shapes[..., 1].min(1) - TOP], 1)[:, None]
    shapes = np.where(graph.free[:, None], shapes, fixed)
    if not pruning and all(node.at for node in nodes):  # As it stands may be better than any new shape.
        shapes = np.concatenate([fixed[None], shapes])
    places = min(shapes, key=lambda shape: CROSSING * _tangles(graph, shape).sum() + _outside(shape, len(shape)).sum())
    _refine(graph, places, chance, 0.15)
    dropped = set()
    while pruning and len(links) > len(nodes) and (worst := _spare(graph, places, links)) is not None:
        dropped.add(links.pop(worst).id)
        graph = _graph(nodes, links, numbers)
    _refine(graph, places, chance, 1)
    for _ in range(REPAIRS):
        for node in np.flatnonzero(graph.free).tolist():
            if _faults(graph, places, node, places[[node]])[0]:
                _move(graph, places, node, chance.normal(0, 200, (4 * TRIES, 2)), 1)
    if graph.free.all():
        low, high = (places - graph.halves).min(0), (places + graph.halves).max(0)
        places -= ((low[0] + high[0]) / 2, low[1] - TOP / 2)
    moved = (replace(node, at=tuple(at)) for node, at in zip(nodes, places.round().tolist(), strict=True))
    return replace(mindmap.changed(*moved), links=tuple(link for link in mindmap.links if link.id not in dropped))


def _graph(nodes: list[Node], links: list[Link], numbers: dict[str, int]) -> _Graph:
    pairs = np.array([(numbers[link.end], numbers[link.start]) for link in links], int).reshape(-1, 2)
    is_kind = np.array([bool(KIND_OF.fullmatch(link.label)) for link in links], bool)
    ends = np.where(is_kind[:, None], pairs, np.sort(pairs))
    boxes = [size_of(node.text, CONCEPT_TYPE) for node in nodes]
    captions = [size_of(link.label, LABEL_TYPE) if link.label else (20, 20) for link in links]
    by_rank = (np.log2((ends[:, 1] + 2) / (ends[:, 0] + 2)) - 0.4).clip(0, 0.7)
    return _Graph(
        halves=np.array(boxes).reshape(-1, 2) / 2 + (14, 16),
        ends=ends,
        captions=np.array(captions).reshape(-1, 2) / 2 + 3,
        slopes=np.where(is_kind | (ends[:, 0] == 0), 1, by_rank),
        free=np.array([not (node.pinned and node.at) for node in nodes], bool),
    )


def _spare(graph: _Graph, places: np.ndarray, links: list[Link]) -> int | None:
    """The link that is most in the way, of those whose ends are connected without it."""
    tangles = _tangles(graph, places)
    for number in sorted(np.flatnonzero(tangles).tolist(), key=lambda n: (-tangles[n], links[n].strength)):
        others = np.delete(graph.ends, number, 0)
        _, groups = connected_components(coo_array((np.ones(len(others)), others.T), (len(places),) * 2))
        if not links[number].typed and len(set(groups[graph.ends[number]])) == 1:
            return int(number)
    return None


def _tangles(graph: _Graph, places: np.ndarray) -> np.ndarray:
    """For each link, how many links and concepts it crosses."""
    starts, ends = places[graph.ends[:, 0], None], places[graph.ends[:, 1], None]
    through = _pierces(starts, ends, places, graph.halves - 10).sum(1) - 2
    return _cross(starts, ends, starts[:, 0], ends[:, 0]).sum(1) + through


def _outside(places: np.ndarray, size: int) -> np.ndarray:
    """The cost of leaving a frame with a projector's shape."""
    height = np.sqrt(AREA * (size + 2) / ASPECT)
    beside, below = np.abs(places[:, 0]) - ASPECT * height / 2, places[:, 1] - TOP - 0.9 * height
    return OUTSIDE * (beside.clip(0) + below.clip(0))


def _rough(graph: _Graph, parents: dict[int, int | None], chance: np.random.Generator) -> np.ndarray:
    """Several shapes, each grown from a tree with its branches in another order."""
    size, (upper, lower) = len(graph.halves), graph.ends.T
    hops = np.full((size, size), np.inf)
    hops[upper, lower] = hops[lower, upper] = 1
    np.fill_diagonal(hops, 0)
    for via in range(size):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops = np.where(np.isfinite(hops), hops, 3) ** 0.8
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    shapes = np.stack([_tree(parents, chance) for _ in range(max(2, min(24, 20_000 // size**2 + 4)))])
    below = np.zeros((len(lower), size))
    below[range(len(lower)), lower], below[range(len(upper)), upper] = 1, -1
    for _ in range(60 if size > 1 else 0):
        apart = shapes[:, :, None] - shapes[:, None]
        wanted = shapes[:, None] + apart * (hops / (np.hypot(apart[..., 0], apart[..., 1]) + 1e-6))[..., None]
        shapes = 0.3 * shapes + 0.7 * (weights[..., None] * wanted).sum(2) / weights.sum(1)[:, None]
        lack = graph.slopes * (0.6 - shapes[:, :, 1] @ below.T).clip(0)
        shapes[:, :, 1] += 0.6 * (lack @ below) / np.sqrt(np.abs(below).sum(0).clip(1))
    return shapes * STEP


def _tree(parents: dict[int, int | None], chance: np.random.Generator) -> np.ndarray:
    ways: dict[int | None, tuple[float, ...]] = {None: ()}
    for node, parent in parents.items():
        ways[node] = (*ways[parent], chance.random())
    places = np.zeros((len(parents), 2))
    for column, node in enumerate(sorted(parents, key=ways.__getitem__)):
        places[node] = column / 3, len(ways[node])
    return places + chance.normal(0, 0.01, places.shape)


def _refine(graph: _Graph, places: np.ndarray, chance: np.random.Generator, first_strictness: float) -> None:
    """While faults cost little, concepts can pass each other on their way to better places."""
    sweeps = max(4, min(14, 560 // len(places)))
    for reach, strictness in zip(np.geomspace(220, 20, sweeps), np.geomspace(first_strictness, 1, sweeps), strict=True):
        for node in chance.permutation(np.flatnonzero(graph.free)):
            steps = chance.normal(0, reach, (TRIES, 2)) * chance.choice([0.3, 1, 2], (TRIES, 1))
            _move(graph, places, node, steps, strictness)


def _move(graph: _Graph, places: np.ndarray, node: int, steps: np.ndarray, strictness: float) -> None:
    offered = places[node] + np.vstack([(0, 0), steps])
    offered[:, 1] = offered[:, 1].clip(TOP)
    costs = strictness * _faults(graph, places, node, offered) + _strain(graph, places, node, offered)
    places[node] = offered[costs.round(3).argmin()]


def _strain(graph: _Graph, places: np.ndarray, node: int, offered: np.ndarray) -> np.ndarray:
    own = (graph.ends == node).any(1)
    run = places[graph.ends[own].sum(1) - node] - offered[:, None]
    drop = run[..., 1] * np.where(graph.ends[own, 0] == node, 1, -1)
    lengths = np.hypot(0.75 * run[..., 0], run[..., 1])
    costs = 0.4 * lengths + lengths**2 / 500 + TOO_HIGH * graph.slopes[own] * (DROP - drop).clip(0)
    return costs.sum(1) + _outside(offered, len(places))


def _faults(graph: _Graph, places: np.ndarray, node: int, offered: np.ndarray) -> np.ndarray:
    """The axes are: the place on offer, the node's own link or box, the other link or box, and x and y."""
    own = (graph.ends == node).any(1)
    partners, rest = graph.ends[own].sum(1) - node, np.arange(len(places)) != node
    starts, ends = places[graph.ends[~own, 0]], places[graph.ends[~own, 1]]
    middles = np.vstack([places[rest], (starts + ends) / 2])
    halves = np.vstack([graph.halves[rest], graph.captions[~own]])
    here, there = offered[:, None], places[partners][None]
    own_middles = np.concatenate([here, (here + there) / 2], 1)
    own_halves = np.vstack([graph.halves[node], graph.captions[own]])

    cost = _overlaps(own_middles[:, :, None], own_halves[:, None], middles, halves).sum((1, 2))
    among = _overlaps(own_middles[:, :, None], own_halves[:, None], own_middles[:, None], own_halves)
    cost += (among * np.triu(np.ones(among.shape[1:]), 1)).sum((1, 2))

    prices = np.where(np.arange(len(middles)) < rest.sum(), THROUGH_CONCEPT, THROUGH_LABEL)
    is_partner = np.arange(len(middles)) == (partners - (partners > node))[:, None]
    cost += (_pierces(here[:, :, None], there[:, :, None], middles, halves) * prices * ~is_partner).sum((1, 2))
    own_prices = np.where(np.arange(len(own_halves)) == 0, THROUGH_CONCEPT, THROUGH_LABEL)
    cost += (_pierces(starts, ends, own_middles[:, :, None], own_halves[:, None]) * own_prices[:, None]).sum((1, 2))
    sisters = _pierces(here[:, :, None], there[:, :, None], own_middles[:, None, 1:], own_halves[1:])
    cost += THROUGH_LABEL * (sisters & ~np.eye(len(partners), dtype=bool)).sum((1, 2))
    cost += CROSSING * _cross(here[:, :, None], there[:, :, None], starts, ends).sum((1, 2))
    return cost


def _overlaps(middles: np.ndarray, halves: np.ndarray, others: np.ndarray, other_halves: np.ndarray) -> np.ndarray:
    """It grows with the depth, which shows the way out."""
    depth = halves + other_halves - np.abs(middles - others)
    least = np.minimum(depth[..., 0], depth[..., 1])
    return np.where(least > 0, OVERLAP * (1 + least / 30), 0)


def _pierces(starts: np.ndarray, ends: np.ndarray, middles: np.ndarray, halves: np.ndarray) -> np.ndarray:
    half, off = (ends - starts) / 2, (starts + ends) / 2 - middles
    x, y, width, height = np.abs(half[..., 0]), np.abs(half[..., 1]), halves[..., 0], halves[..., 1]
    is_near = (np.abs(off[..., 0]) < x + width) & (np.abs(off[..., 1]) < y + height)
    return is_near & (np.abs(_turn(half, off)) < width * y + height * x)


def _cross(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Links that only share an end do not."""
    return (_turn(b - a, c - a) * _turn(b - a, d - a) < -1) & (_turn(d - c, a - c) * _turn(d - c, b - c) < -1)


def _turn(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
