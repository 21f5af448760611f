"""Step factors that have a usual cause."""

import math
from enum import StrEnum

from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


class FactorCause(StrEnum):
    RIGHT = "right"
    NEVER_UPDATED = "never-updated"
    SIGN = "sign"
    DOUBLED = "doubled"
    SUMMED = "summed"
    HALVED = "halved"
    AVERAGED_TWICE = "averaged-twice"
    BY_COLUMNS = "by-columns"  # divided by the number of columns, in place of m
    BY_ALL_CELLS = "by-all-cells"  # divided by the number of columns as well as m
    BY_ALL_ROWS = "by-all-rows"  # a mini-batch's sum, divided by the rows of the whole file
    BY_ONE_FEWER = "by-one-fewer"
    HALF_SUM = "half-sum"
    NO_RATE = "no-rate"
    RATE_TWICE = "rate-twice"
    MISTYPED_RATE = "mistyped-rate"


def usual_factors(problem: LeastSquares, plan: Plan) -> list[tuple[float, FactorCause]]:
    """Several causes may give one factor."""
    rows, columns = plan.batch_size, problem.size
    found = [(1.0, FactorCause.RIGHT), (0.0, FactorCause.NEVER_UPDATED), (-1.0, FactorCause.SIGN)]
    if not plan.rule.adaptive:  # such a rule cancels any factor in the gradient
        found += [(2.0, FactorCause.DOUBLED), (0.5, FactorCause.HALVED)]
        found += [(1 / rows, FactorCause.AVERAGED_TWICE), (rows / problem.rows, FactorCause.BY_ALL_ROWS)]
    if not plan.rule.adaptive and problem.convention.averaged and rows > 1:
        found += [(rows, FactorCause.SUMMED), (rows / columns, FactorCause.BY_COLUMNS)]
        found += [(1 / columns, FactorCause.BY_ALL_CELLS), (rows / (rows - 1), FactorCause.BY_ONE_FEWER)]
        found += [(rows / 2, FactorCause.HALF_SUM)]
    found += [(10.0**power, FactorCause.MISTYPED_RATE) for power in (1, -1, 2, -2)]
    found += [(1 / plan.rate, FactorCause.NO_RATE), (plan.rate, FactorCause.RATE_TWICE)]
    return [(factor, cause) for factor, cause in found if factor != 1 or cause is FactorCause.RIGHT]


def causes_of(factor: float, problem: LeastSquares, plan: Plan) -> list[FactorCause]:
    return [cause for usual, cause in usual_factors(problem, plan) if math.isclose(factor, usual)]


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
