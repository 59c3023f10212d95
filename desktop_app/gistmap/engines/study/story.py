"""The map of a news report: a tree grown from its lead, by the links that people drew in such maps."""

from collections.abc import Collection, Iterator

import numpy as np

from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.parent_assignment import MOST_CHILDREN
from gistmap.inference.governing import GoverningModel
from gistmap.inference.odds import chances_of
from gistmap.inference.rankers import Features

LOOK_BACK, LEAD = 8, 3  # A sentence may hang from one of so many before it, or from the opening ones.
# Chosen by cross-validation on the news maps.
MOST_DEPTH = 5
FROM_THE_LEAD = 0.015  # What a link gains by starting at the lead.
LATENESS = 0.005  # What it loses for each sentence before its child.


def link_features(analysis: Analysis, mrd: GoverningModel | None) -> tuple[np.ndarray, np.ndarray, Features]:
    """The parent and child of each candidate link, and what the network sees of it."""
    assert analysis.features is not None
    order = np.flatnonzero(analysis.standing)
    pairs = [(p, c) for c in range(len(order)) for p in range(c) if p < LEAD or c - p <= LOOK_BACK]
    ranks = np.array(pairs, int).reshape(-1, 2).T
    above, below = order[ranks]
    cosines = (analysis.vectors @ analysis.vectors.T).toarray()
    governs = np.zeros(len(above))
    if mrd:
        governs = mrd.probabilities([sentence.text for sentence in analysis.sentences], above, below)
    paragraphs = np.cumsum([placed.in_paragraph == 0 for placed in analysis.placed])
    columns = [
        *(ranks[0] == place for place in range(LEAD)),
        *(ranks[1] - ranks[0] == gap for gap in (1, 2, 3)),
        np.log(below - above),
        paragraphs[above] == paragraphs[below],
        np.log1p(paragraphs[below] - paragraphs[above]),
    ]
    for values in (cosines[above, below], governs):
        most = np.zeros(len(cosines))
        np.maximum.at(most, below, values)
        given = np.bincount(above, values, len(cosines)) / np.maximum(1, np.bincount(above, minlength=len(cosines)))
        columns += [values, values - most[below], given[above], given[below]]
    own = np.column_stack([analysis.features, analysis.salience, analysis.breaks, cosines[order[0]]])
    features = {"links": np.array(columns).T, "parents": own[above], "children": own[below]}
    return above, below, {name: values.astype(np.float32) for name, values in features.items()}


def story_links(analysis: Analysis, refused: Collection[int] = ()) -> Iterator[tuple[int, int | None]]:
    """Each sentence with its parent, the lead first and then the likeliest link that reaches a new sentence."""
    lead = int(analysis.standing.argmax())
    yield lead, None
    if analysis.standing.sum() < 2:
        return
    above, below, features = link_features(analysis, analysis.models.mrd)
    (logits,) = analysis.models.story("links", features)
    chances = chances_of(logits)
    gains = chances + FROM_THE_LEAD * (above == lead) - LATENESS * below
    allowed = ~np.isin(below, list(refused))
    shown = np.arange(len(analysis.sentences)) == lead
    children, depths = np.zeros((2, len(shown)))
    while (open_links := shown[above] & ~shown[below] & allowed).any():
        crowding = 2 * ((children[above] >= MOST_CHILDREN + (above == lead)) | (depths[above] >= MOST_DEPTH))
        best = np.where(open_links, gains - crowding, -np.inf).round(4).argmax()
        shown[below[best]] = True
        children[above[best]] += 1
        depths[below[best]] = depths[above[best]] + 1
        yield int(below[best]), int(above[best])
