"""Where a text with no headings changes topic, and how sure that is."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gistmap.engines.study.analysis import Analysis

MOST_CUTS = 300  # Only so many places are tried, the likeliest, so that a book takes no longer than a chapter.
# Tuned on the training textbooks with their headings removed, each scored by a ranker that had not seen it.
BREAK_WEIGHT = 0.5
TOPIC_COST = 0.3
TEMPERATURE = 0.7


class Topic(NamedTuple):
    start: int
    end: int
    belonging: np.ndarray  # For each sentence, from 0 to 1: how far other good splits agree on its company.


def topics_of(analysis: Analysis, start: int, end: int, fewest: int, most: int) -> list[Topic]:
    """Runs of paragraphs, or of sentences if there are hardly any paragraphs, that each share their words."""
    cuts = [i for i in range(start + 1, end) if analysis.placed[i].in_paragraph == 0]
    if len(cuts) < fewest - 1 or end - start > 12 * (len(cuts) + 1):
        cuts = list(range(start + 1, end))
    places = np.array([start, *sorted(sorted(cuts, key=lambda i: -analysis.breaks[i])[:MOST_CUTS]), end])
    gains, lengths = _gains(analysis, places), np.diff(places)
    fewest, most = min(fewest, len(lengths)), min(most, len(lengths))
    edges = _best_split(gains, fewest, most)
    owners = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    chosen, likely = owners[:, None] == owners, _together(gains / TEMPERATURE, fewest, most)
    belonging = np.repeat((likely * chosen) @ lengths / (np.maximum(likely, chosen) @ lengths), lengths)
    return [Topic(a, b, belonging[a - start : b - start]) for a, b in pairwise(places[edges].tolist())]


def _gains(analysis: Analysis, places: np.ndarray) -> np.ndarray:
    """Of a topic from each place to each later one."""
    size = places[-1] - places[0]
    members = np.repeat(np.arange(len(places) - 1), np.diff(places))
    units = sparse.csr_array((np.ones(size), (members, np.arange(size)))) @ analysis.vectors[places[0] : places[-1]]
    sums = np.pad((units @ units.T).toarray().cumsum(0).cumsum(1), (1, 0))
    lengths = places - places[:, None]
    # The length of the topic's summed vectors, less the more the smaller its share of the text.
    cohesion = np.sqrt((sums.diagonal()[:, None] + sums.diagonal() - 2 * sums).clip(0)) + np.log(lengths.clip(1) / size)
    opening = np.r_[0, BREAK_WEIGHT * analysis.breaks[places[1:-1]] - TOPIC_COST, 0]
    return np.where(lengths > 0, cohesion + opening[:, None], -np.inf).round(5)


def _best_split(gains: np.ndarray, fewest: int, most: int) -> list[int]:
    best, choices, totals = np.r_[0, np.full(len(gains) - 1, -np.inf)], [], []
    for _ in range(most):
        choices.append((best[:, None] + gains).argmax(0))
        best = (best[:, None] + gains).max(0)
        totals.append(best[-1])
    edges = [len(gains) - 1]
    for choice in reversed(choices[: fewest + int(np.argmax(totals[fewest - 1 :]))]):
        edges.append(choice[edges[-1]])
    return edges[::-1]


def _together(gains: np.ndarray, fewest: int, most: int) -> np.ndarray:
    """The chance that two units are in one topic, over all splits weighted by their gains (forward and backward)."""
    total = np.logaddexp.reduce
    before = [np.r_[0, np.full(len(gains) - 1, -np.inf)]]  # By the number of topics up to each place, and after it.
    after = [before[0][::-1]]
    for _ in range(most):
        before.append(total(before[-1][:, None] + gains, 0))
        after.append(total(gains + after[-1], 1))
    whole = total([sums[-1] for sums in before[fewest:]])
    runs = np.sum(
        [
            np.exp(before[n][:, None] + gains + total(after[max(0, fewest - n - 1) : most - n], 0) - whole)
            for n in range(most)
        ],
        axis=0,
    )
    covering = np.triu(runs.cumsum(0)[:, ::-1].cumsum(1)[:, ::-1][:-1, 1:])
    return np.maximum(covering, covering.T)
