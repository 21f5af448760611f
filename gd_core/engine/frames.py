"""Which steps and epochs a run keeps, so that its memory does not grow with its length."""

import numpy as np

from gd_core.arrays import Ints

MOST_FRAMES = 1500
MOST_EPOCHS = 2000


def kept(last: int, most: int) -> Ints:
    """0 to `last`, or at most `most` + 1 of them: all at first, then ever fewer, but never a long gap."""
    if last <= most:
        return np.arange(last + 1)
    early, even = most // 6, most // 3
    widening = np.geomspace(early, last, most - early - even + 1)
    return distinct_steps(np.arange(early), widening.round(), np.linspace(early, last, even).round())


def between(first: int, last: int) -> Ints:
    """Evenly spread steps from `first` to `last`, for narrowing down where something happened."""
    return distinct_steps(np.linspace(first, last, min(last - first, 1000) + 1).round())


def distinct_steps(*parts: np.ndarray) -> Ints:
    """The distinct steps in these arrays, in order."""
    steps: Ints = np.sort(np.concatenate(parts).astype(np.int64), kind="stable")
    return steps.compress(np.append(True, steps[1:] != steps[:-1]))
