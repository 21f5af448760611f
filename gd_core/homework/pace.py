"""The learning rate that a path shows, for an exercise that does not give it."""

import math
from dataclasses import replace

from gd_core.homework.explaining import Search
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.factors import rounded
from gd_core.homework.loops.trials import Trials
from gd_core.homework.matching import Matcher
from gd_core.homework.printout import Reading
from gd_core.homework.solving import Solver
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares

_NOBODYS_RATE = 1 / (3 * math.pi)  # against it, any path has a step factor
_FROZEN = 1e-4  # of the largest factor
_AS_GOOD = 1e-5  # a rounder rate within this share is taken in place of a solved one


def rate_shown(problem: LeastSquares, plan: Plan, reading: Reading, epochs: int | None) -> float:
    """The rate at which some loop prints the path, or at least its opening; or else the nearest."""
    plan = plan.with_rate(_NOBODYS_RATE / (problem.curvatures[0] if plan.rule.linear else 1))
    trials, path = Trials(Exercise(problem, plan)), reading.lead
    opening = replace(path.only(slice(2)), gap=None)
    for series, total in ((path, epochs), (opening, 2)):
        matcher = Matcher(trials, Reading((series,)), total)
        for suspect in Search(matcher).suspects():
            if rate := rate_of(suspect.loop.factors or (), plan):
                return rate
    solver = Solver(matcher)
    nearest = solver.likely_factors() if solver.numbers else []
    return rounded(abs(next(iter(nearest), 1)) * plan.rate, 2)


def rate_of(factors: tuple[float, ...], plan: Plan) -> float | None:
    """Where the entries of θ move at different rates, it is the roundest, or the last."""
    moving = [abs(factor) for factor in factors[::-1] if abs(factor) > _FROZEN * max(map(abs, factors))]
    rates = [factor * plan.rate for factor in moving]
    plain = (
        rounded(rate, digits)
        for digits in range(1, 5)
        for rate in rates
        if math.isclose(rounded(rate, digits), rate, rel_tol=_AS_GOOD)
    )
    return next(plain, rates[0] if rates else None)
