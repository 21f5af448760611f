"""Step factors that have a usual cause, or are round."""

import math
from collections.abc import Iterator
from enum import StrEnum

from gd_core.homework.loops.slips import RIGHT, Loop, Slip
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
    AVERAGED_VELOCITY = "averaged-velocity"
    NO_RATE = "no-rate"
    RATE_TWICE = "rate-twice"
    MISTYPED_RATE = "mistyped-rate"


_SLIPS = {
    FactorCause.SIGN: Slip.WRONG_SIGN,
    FactorCause.DOUBLED: Slip.MSE_GRADIENT,
    FactorCause.SUMMED: Slip.SUMMED_GRADIENT,
}
_NEAR = 0.02  # a solved factor is tried at the usual and round values within this share of it
_NEGLIGIBLE = 1e-6  # of the largest factor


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
    if plan.rule.linear and plan.rule.inertia:
        found += [(1 - plan.rule.inertia, FactorCause.AVERAGED_VELOCITY)]
    found += [(10.0**power, FactorCause.MISTYPED_RATE) for power in (1, -1, 2, -2)]
    found += [(1 / plan.rate, FactorCause.NO_RATE), (plan.rate, FactorCause.RATE_TWICE)]
    return [(factor, cause) for factor, cause in found if factor != 1 or cause is FactorCause.RIGHT]


def causes_of(factor: float, problem: LeastSquares, plan: Plan) -> list[FactorCause]:
    return [cause for usual, cause in usual_factors(problem, plan) if math.isclose(factor, usual)]


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def by_name(loop: Loop, problem: LeastSquares, plan: Plan) -> Loop:
    """Some factors, when they are all that is wrong, are slips with names of their own."""
    if loop.slips != (Slip.STEP_FACTOR,) or len(factors := set(loop.factors or ())) != 1:
        return loop
    for cause in causes_of(factors.pop(), problem, plan):
        if cause in _SLIPS and (cause is not FactorCause.DOUBLED or problem.convention.halved):
            return loop._replace(slips=(_SLIPS[cause],), factors=None)
    return loop


def usual_factor_loops(problem: LeastSquares, plan: Plan, singly: bool) -> list[Loop]:
    """With one factor for all of θ and, if `singly`, for the intercept alone or the slopes alone."""
    slopes = problem.size - problem.intercept
    found = []
    for factor, _ in usual_factors(problem, plan)[1:]:
        found.append((factor,) * (1 + slopes))
        if singly and problem.intercept:
            found += [(factor,) + (1.0,) * slopes, (1.0,) + (factor,) * slopes]
    loops = [RIGHT.with_factors(factors) for factors in dict.fromkeys(found)]
    if plan.batch_size == problem.rows and not plan.rule.uses_curvature:
        # An update that is indented into the loop over the rows keeps its 1/m or 2/m.
        per_row = Loop((Slip.PER_ROW_UPDATES,))
        loops += [per_row.with_factors([share / problem.rows] * (1 + slopes)) for share in (1, 2)]
    return [loop for loop in loops if by_name(loop, problem, plan) == loop]


def plainer(loop: Loop, problem: LeastSquares, plan: Plan) -> Iterator[tuple[Loop, int]]:
    """The loop with usual or round factors in place of solved ones, and how many digits those have."""
    solved = loop.factors or ()
    usual = [factor for factor, _ in usual_factors(problem, plan)]

    def near(one: float, other: float) -> bool:
        return math.isclose(one, other, rel_tol=_NEAR, abs_tol=_NEGLIGIBLE * max(map(abs, solved)))

    nearest = [min(usual, key=lambda value: abs(value - factor)) for factor in solved]
    for digits in (1, 2):
        for unit in (1.0, plan.rate):  # the factor may be round, or the rate that it comes to
            plain = [rounded(factor * unit, digits) / unit for factor in solved]
            mixed = [
                one if near(one, each) else other
                for one, other, each in zip(nearest, plain, solved, strict=True)
            ]
            for factors in (mixed, plain):
                if set(factors) - {1} and all(map(near, factors, solved)):
                    yield by_name(loop.with_factors(factors), problem, plan), digits
