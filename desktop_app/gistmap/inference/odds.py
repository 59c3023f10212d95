"""Turning the networks' log odds into probabilities."""

import numpy as np
from numpy.typing import ArrayLike


def chances_of(log_odds: ArrayLike) -> np.ndarray:
    """The logistic function, in a form that cannot overflow. SciPy's would add its import to every first map."""
    return 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2))
