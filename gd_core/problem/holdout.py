"""Rows that are kept out of scaling and descent, to show how a fit does on rows that it has not seen."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gd_core.arrays import HUGE, Floats, Ints, allow_overflow
from gd_core.errors import Fault, InputError
from gd_core.options import Cost, HoldoutFrom
from gd_core.problem.compression import Compression, Rows
from gd_core.problem.model import Model, Score, score_on

FEWEST_TRAINING_ROWS = 2


class Split(NamedTuple):
    training: Compression
    held: Compression | None


def split(
    X: Floats, y: Floats, degree: int, intercept: bool, holdout: Any, source: HoldoutFrom, seed: int
) -> Split:
    """Both parts keep the file's order, and share the training rows' basis."""
    count = _held_count(holdout, len(y))
    if not count:
        return Split(Compression(Rows(X, y), degree, intercept), None)
    is_held = _held_mask(len(y), count, source, seed)
    training = Compression(Rows(X, y, np.flatnonzero(~is_held)), degree, intercept)
    held = Compression(Rows(X, y, np.flatnonzero(is_held)), degree, intercept, training.functions.origin)
    return Split(training, held)


def _held_count(holdout: Any, rows: int) -> int:
    """A count as it is, or a share as the nearest count, and at least 1."""
    size = float(holdout) if isinstance(holdout, Real) else math.nan
    if holdout is None or size == 0:
        return 0
    if not (0 < size < 1 or (size >= 1 and size.is_integer())):
        raise InputError(Fault.BAD_HOLDOUT, value=holdout)
    count = int(size) if size >= 1 else max(1, math.floor(size * rows + 0.5))
    if rows - count < FEWEST_TRAINING_ROWS:
        most = max(rows - FEWEST_TRAINING_ROWS, 0)
        raise InputError(Fault.HOLDOUT_TOO_LARGE, held=count, rows=rows, most=most)
    return count


def _held_mask(rows: int, count: int, source: HoldoutFrom, seed: int) -> NDArray[np.bool_]:
    """At random, each row draws a lot and the lowest are held, so a larger hold-out contains a smaller."""
    if source is HoldoutFrom.END:
        return np.arange(rows) >= rows - count
    # A stream of its own: that of the bare seed may be the very one that generated the data's x.
    lots = np.random.default_rng([seed, 0, 1]).random(rows)
    return np.asarray(lots <= np.partition(lots, count - 1)[count - 1])


class HeldOut:
    """Their cost is in the problem's convention, with m their own count, and never has a penalty."""

    def __init__(self, summary: Compression, cost: Cost, to_weights: Callable[[Any], Floats]) -> None:
        self._summary, self._to_weights, self._weight = summary, to_weights, cost.weight(len(summary.rows))

    @property
    def rows(self) -> Ints:
        """Their indices in the X that was given."""
        return self._summary.rows.numbers

    @property
    def X(self) -> Floats:
        return self._summary.X

    @property
    def y(self) -> Floats:
        return self._summary.y

    @allow_overflow
    def cost(self, thetas: Any) -> Any:
        """For one θ or for any array of them, as quickly at any row count. It stops at HUGE."""
        summary = self._summary
        errors = self._to_weights(thetas) @ summary.basis.T - summary.unshifted_target
        return np.fmin(self._weight * np.sum(errors**2, axis=-1) / 2, HUGE)

    def score(self, model: Model) -> Score:
        """R² is measured against the mean of these rows."""
        return score_on(self.X, self.y, model, self._weight, self._summary.y_deviation)
