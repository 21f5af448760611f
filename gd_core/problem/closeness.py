"""When θ is close enough to the exact solution."""

from typing import Any

import numpy as np

from gd_core.arrays import Floats, allow_overflow
from gd_core.problem.least_squares import LeastSquares

TOLERANCE = 1e-4  # of sd(y), for the root mean square gap between predictions
NEAR_BEST = 0.01  # of the best cost: near enough for a method that jitters
_COEFFICIENT_TOLERANCE = 2e-6
_NEGLIGIBLE = 1e-3  # of sd(y), for a coefficient's effect on the predictions


def _y_scale(problem: LeastSquares) -> float:
    """sd(y), with a floor for a y that is constant, or constant to the last few digits of a float."""
    deviation, size = problem.summary.y_deviation, abs(problem.summary.y_shift)
    return max(deviation, 1e-10 * size) if deviation else 0.01 * (size or 1)


def converged_excess(problem: LeastSquares) -> float:
    """The largest `problem.excess` that counts as converged."""
    return problem.rows * (TOLERANCE * _y_scale(problem)) ** 2


def good_enough_excess(problem: LeastSquares) -> float:
    """The largest `problem.excess` that a method that jitters need reach."""
    return max(converged_excess(problem), NEAR_BEST * problem.least_error_sum)


@allow_overflow
def shortfall(problem: LeastSquares, thetas: Floats) -> Any:
    """At most 1 where θ has converged and every coefficient that matters is right to five digits."""
    summary, gaps = problem.summary, problem.from_minimum(thetas)
    exact = np.abs(np.append(problem.exact.intercept, problem.exact.coefficients))
    sizes = np.where(summary.constant, np.abs(summary.means), summary.deviations)
    floors = _NEGLIGIBLE * _y_scale(problem) / np.append(1.0, sizes)
    # Far from the origin the intercept is a small difference of large terms, and has fewer digits to give.
    floors[0] = max(floors[0], 1e-6 * exact[1:] @ np.abs(summary.means))
    digits = np.abs(problem.unscale(gaps)) / (_COEFFICIENT_TOLERANCE * np.maximum(exact, floors))
    return np.maximum(digits.max(axis=-1), np.sqrt(problem.excess(thetas) / converged_excess(problem)))
