"""Training and held-out cost of the exact solution, as the penalty, the degree or the rows vary."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, allow_overflow
from gd_core.engine.progress import Progress, part_of
from gd_core.problem.least_squares import LeastSquares

_ROUND_VALUES = {10: (1, 1.5, 2, 3, 5, 7), 20: (1, 2, 5), 30: (1, 3)}  # in each, for up to this many decades
_MOST_POWER = 100  # of ten, for a penalty


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """Neither cost includes the penalty."""

    values: Floats
    training_costs: Floats
    held_out_costs: Floats

    @property
    def best(self) -> float:
        """The value with the lowest held-out cost."""
        return float(self.values[np.argmin(self.held_out_costs)])


def ridge_ladder(problem: LeastSquares) -> Floats:
    """Round penalties, from one that changes little to one that flattens the fit."""
    squares = problem.unpenalised.curvatures / problem.weight
    highest = min(math.ceil(math.log10(squares[0])) + 1, _MOST_POWER)
    decades = min(max(highest - math.floor(math.log10(squares[-1])) + 2, 1), max(_ROUND_VALUES))
    values = next(values for most, values in _ROUND_VALUES.items() if decades <= most)
    return np.array(
        [float(f"{value}e{power}") for power in range(highest - decades, highest) for value in values]
    )


@allow_overflow
def ridge_curve(problem: LeastSquares, ridges: Floats) -> ValidationCurve:
    """The problem has to hold rows out. No row is read again."""
    assert problem.held_out is not None
    thetas = problem.ridge_path(ridges)
    return ValidationCurve(ridges, problem.unpenalised.cost(thetas), problem.held_out.cost(thetas))


def validation_curve(
    values: Sequence[float], problem_at: Callable[[float], LeastSquares], progress: Progress | None = None
) -> ValidationCurve:
    """For a setting that changes the columns or the rows. Each problem has to hold rows out."""
    costs = []
    for done, value in enumerate(values, 1):
        problem = problem_at(value)
        assert problem.held_out is not None
        costs.append(
            [problem.unpenalised.cost(problem.exact_theta), problem.held_out.cost(problem.exact_theta)]
        )
        part_of(progress, 0, 1)(done / len(values))
    return ValidationCurve(np.array(values, dtype=float), *np.array(costs).T)
