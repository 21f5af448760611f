"""The rate and the epochs that a path shows, for an exercise that does not give them."""

from dataclasses import replace

import numpy as np

from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.factors import rounded
from gd_core.homework.loops.slips import RESCALING, RIGHT, Loop, single_slips, usual_forms
from gd_core.homework.loops.trials import Trials
from gd_core.homework.matching import SOLVED, Matcher
from gd_core.homework.printout import Reading
from gd_core.homework.solving import Solver, Unknown
from gd_core.homework.starts import likely_starts
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares

_MOST_DIGITS = 10
_ROUGH_DIGITS = 2


def rate_shown(problem: LeastSquares, plan: Plan, reading: Reading, epochs: int | None) -> float:
    """The roundest rate at which some loop prints the path, or else the one that comes nearest."""
    plan = plan.with_rate(1 / problem.curvatures[0] if plan.rule.linear else 0.1)
    trials, path = Trials(Exercise(problem, plan)), reading.lead
    opening = replace(
        path, typed=path.typed[:2], counters=None if path.counters is None else path.counters[:2]
    )
    nearest = 1.0
    for series, total in ((path, epochs), (replace(opening, gap=None), 2)):
        matcher = Matcher(trials, Reading((series,)), total)
        solver = Solver(matcher)
        likely = solver.likely_factors() if solver.numbers else []
        if likely and (rate := _solved_rate(matcher, solver, likely)):
            return rate
        nearest = likely[0] if likely else nearest
    return rounded(abs(nearest) * plan.rate, _ROUGH_DIGITS)


def _solved_rate(matcher: Matcher, solver: Solver, likely: list[float]) -> float | None:
    exercise = matcher.exercise
    seeds = [(factor,) * exercise.width for factor in likely]
    singles = filter(matcher.shows, usual_forms(single_slips(exercise.problem, exercise.plan)))
    slipped = [loop for loop in singles if RESCALING.isdisjoint(loop.slips)]
    starts = [Loop(start=start) for start in likely_starts(matcher, RIGHT)]
    for bases, unknown in (
        ([RIGHT], Unknown.FACTOR),
        (slipped, Unknown.FACTOR),
        (starts, Unknown.START_AND_FACTOR),
        ([RIGHT], Unknown.EACH_FACTOR),
    ):
        solved = solver.solved([loop.with_factors(seed) for seed in seeds for loop in bases], unknown)
        for match in matcher.matches(solved, SOLVED)[:1] if solved else []:
            return _roundest(matcher, match.loop)
    return None


def _roundest(matcher: Matcher, loop: Loop) -> float | None:
    """Where the entries of θ move at different rates, the last one that moves sets the rate."""
    factors = np.array(loop.factors)
    moving = factors[np.abs(factors) > 1e-4 * np.abs(factors).max()]
    if not len(moving):
        return None
    rate = abs(float(moving[-1])) * matcher.exercise.plan.rate
    rates = [rounded(rate, digits) for digits in range(1, _MOST_DIGITS + 1)]
    tried = [
        loop.with_factors(np.where(factors == moving[-1], factors * each / rate, factors)) for each in rates
    ]
    # A solved start suits the solved rate best, so it is enough for a round one to come very near.
    near = [each for each in rates if loop.start and abs(each / rate - 1) < 1e-3]
    fitting = [rates[tried.index(match.loop)] for match in matcher.matches(tried, SOLVED)]
    return min([*near, *fitting, rate], key=lambda each: len(f"{each:.15e}".partition("e")[0].rstrip("0")))
