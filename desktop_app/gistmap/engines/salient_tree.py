"""Algorithm 1 of Wei et al. (2019): from a governing matrix to a tree of sentences."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans

THRESHOLD = 0.4  # The paper's T.

Salience = Callable[[np.ndarray], np.ndarray]  # From a group's matrix to a score for each of its sentences.


def row_sums(matrix: np.ndarray) -> np.ndarray:
    return matrix.sum(axis=1)


def pagerank(matrix: np.ndarray, damping: float = 0.85) -> np.ndarray:
    """LexRank's salience (Erkan and Radev, 2004)."""
    totals = matrix.sum(axis=1, keepdims=True)
    steps = np.where(totals > 0, matrix / np.where(totals > 0, totals, 1), 1 / len(matrix))
    return np.linalg.solve(np.eye(len(matrix)) - damping * steps.T, np.full(len(matrix), (1 - damping) / len(matrix)))


def salient_tree(matrix: np.ndarray, salience: Salience, size: int, *, rooted: bool) -> dict[int, int | None]:
    """The parent of each of the `size` most salient sentences, parents first.

    If `rooted`, one sentence is the root. Otherwise a heading is, and all that hang from it have the parent None.
    """
    parents: dict[int, int | None] = {}
    groups: list[tuple[np.ndarray, int | None]] = [(np.arange(len(matrix)), None)]
    for turn, (group, parent) in enumerate(groups):
        within = matrix[np.ix_(group, group)]
        best = int(np.argmax(salience(within).round(6)))
        if len(group) == 1 or (rooted if turn == 0 else within[best].sum() / len(group) > THRESHOLD):
            parents[int(group[best])] = parent
            parent, group = int(group[best]), np.delete(group, best)
        groups += [(part, parent) for part in _split(matrix, group) if len(part)]
    kept = set(np.argsort(-salience(matrix).round(6), kind="stable")[:size].tolist())
    nearest: dict[int | None, int | None] = {None: None}  # The closest kept sentence at or above each one.
    for sentence, parent in parents.items():
        nearest[sentence] = sentence if sentence in kept else nearest[parent]
    return {sentence: nearest[parent] for sentence, parent in parents.items() if sentence in kept}


def _split(matrix: np.ndarray, group: np.ndarray) -> list[np.ndarray]:
    rows = matrix[group].astype(float).round(4)  # So that the last digits of a device's arithmetic change nothing.
    rows[np.arange(len(group)), group] = rows.max(axis=1)  # The zero diagonal would set like rows apart.
    if len(group) <= 2 or (rows == rows[0]).all():
        return np.array_split(group, 2)
    sides = KMeans(2, n_init=1, random_state=0).fit_predict(rows)
    return [group[sides == 0], group[sides == 1]]
