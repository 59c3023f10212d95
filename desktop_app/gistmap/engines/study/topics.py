"""Where a text with no headings changes topic."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gistmap.engines.study.analysis import Analysis

MOST_CUTS = 300  # Only so many places are tried, the likeliest, so that a book takes no longer than a chapter.
# Tuned on the training textbooks with their headings removed.
BREAK_WEIGHT = 0.5
TOPIC_COST = 0.3


def topic_starts(analysis: Analysis, start: int, end: int, fewest: int, most: int) -> list[int]:
    """The first sentence of each topic. It is a paragraph's first too, unless there are hardly any paragraphs."""
    cuts = [i for i in range(start + 1, end) if analysis.placed[i].in_paragraph == 0]
    if len(cuts) < fewest - 1 or end - start > 12 * (len(cuts) + 1):
        cuts = list(range(start + 1, end))
    return best_split(analysis, [start, *cuts, end], fewest, most)


def best_split(analysis: Analysis, edges: Sequence[int], fewest: int, most: int) -> list[int]:
    """Of the ways to split at `edges`, the one whose runs each share most words and start at likely breaks."""
    inner = sorted(sorted(edges[1:-1], key=lambda i: -analysis.breaks[min(i, len(analysis.breaks) - 1)])[:MOST_CUTS])
    places = np.array([edges[0], *inner, edges[-1]])
    count, size = len(places) - 1, places[-1] - places[0]
    members = np.searchsorted(places, np.arange(places[0], places[-1]), "right") - 1
    units = sparse.csr_array((np.ones(size), (members, np.arange(size))), shape=(count, size))
    units = units @ analysis.vectors[places[0] : places[-1]]
    sums = np.pad((units @ units.T).toarray().cumsum(0).cumsum(1), (1, 0))
    squares = sums.diagonal()[:, None] + sums.diagonal() - 2 * sums
    lengths = places - places[:, None]
    # The length of a run's summed vectors, less more for each topic the smaller its share of the text.
    cohesion = np.sqrt(squares.clip(0)) + np.log(np.maximum(1, lengths) / size)
    opening = np.r_[0, BREAK_WEIGHT * analysis.breaks[places[1:-1]] - TOPIC_COST, 0]
    gains = np.where(lengths > 0, cohesion + opening[:, None], -np.inf).round(5)
    best, choices, totals = np.r_[0, np.full(count, -np.inf)], [], []
    for _ in range(min(most, count)):
        choices.append((best[:, None] + gains).argmax(0))
        best = (best[:, None] + gains).max(0)
        totals.append(best[-1])
    least = min(fewest, count)
    starts = [count]
    for choice in reversed(choices[: least + int(np.argmax(totals[least - 1 :]))]):
        starts.append(choice[starts[-1]])
    return places[starts[:0:-1]].tolist()
