"""Learning rates that suit the data: one to set out with, and one quiet enough to end on."""

import math

import numpy as np

from gd_core.advice.stability import batch_share, elapsed_time, epoch_time, stride, time_to_reach
from gd_core.arrays import HUGE, column_norms
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.closeness import NEAR_BEST, good_enough_excess
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import EPSILON

_WATCHABLE = 0.2  # the share of the way that one step covers on an easy problem
_MOST_BOWLS = 10
_FEWEST_STEPS = 100  # of an automatic run in mini-batches


def rounded_down(value: float) -> float:
    """To two digits, so that the number on screen is the number that was used."""
    value = min(max(value, 1 / HUGE), HUGE)
    exponent = math.floor(math.log10(value)) - 1
    return float(f"{math.floor(value / 10.0**exponent * (1 + 1e-9))}e{exponent}")


def opening_rate(problem: LeastSquares, plan: Plan) -> float:
    """A rate that is safe, and slow enough to watch."""
    if plan.rule.uses_curvature:
        return 1.0
    if plan.rule.adaptive:
        return rounded_down(_adaptive_rate(problem, plan))
    share = batch_share(problem, plan)
    steepest, gentlest = problem.curvatures[0] * share, problem.curvatures[-1] * share
    rate = min(1 / steepest, _WATCHABLE / (gentlest * stride(plan.rule)))
    if plan.update is Update.SEQUENTIAL and plan.rule.inertia:  # the stagger feeds momentum's swings
        rate = min(rate, (1 - plan.rule.inertia) / (problem.hessian.diagonal().max() * share))
    if plan.batch_size < problem.rows:
        design = problem.table[:, :-1]
        longest_row = np.einsum("ij,ij->i", design, design).max() * _row_weight(problem, plan)
        rate = min(rate, 1 / (steepest + longest_row * stride(plan.rule)))
        # With many rows there is no hurry: spread the way over much of the first epoch, with less noise.
        rate = min(rate, 3 * time_needed(problem, plan) / epoch_time(problem, plan))
    return rounded_down(rate)


def time_needed(problem: LeastSquares, plan: Plan) -> float:
    """The time that noiseless descent takes to get well inside what a noisy method need reach."""
    needed = time_to_reach(problem, np.array(plan.start), good_enough_excess(problem) / 10)
    return max(needed, 1 / float(problem.curvatures[0]))


def arriving_rate(problem: LeastSquares, plan: Plan) -> float:
    """The least rate at which this plan's epochs and schedule still cover the distance."""
    time = elapsed_time(problem, plan.with_rate(1)) or math.inf
    if plan.rule.linear:
        return 1.5 * time_needed(problem, plan) / time
    steps = time / epoch_time(problem, plan) * plan.steps_per_epoch(problem.rows)
    return 20 * _distance(problem, plan) / steps


def _distance(problem: LeastSquares, plan: Plan) -> float:
    """How far an entry of θ has to go, or less if a stride that long would climb far out of the bowl."""
    bowl = math.sqrt(problem.excess(plan.start) / problem.rows) / _smallest_column(problem)
    return min(float(np.abs(problem.exact_theta - plan.start).max()), _MOST_BOWLS * bowl)


def quiet_rate(problem: LeastSquares, plan: Plan) -> float:
    """A rate at which the jitter of mini-batches adds well under NEAR_BEST to the cost."""
    mean_row = float(problem.hessian.trace()) / (problem.weight * problem.rows)
    rate = NEAR_BEST / (mean_row * _row_weight(problem, plan))
    if not plan.shuffles(problem.rows):  # a sorted file drags θ along, unless a whole epoch is a small step
        rate = min(rate, 0.3 * stride(plan.rule) / (float(problem.curvatures[0]) * epoch_time(problem, plan)))
    if plan.rule.adaptive:  # it divides each entry's step by the size of that entry's noise
        error = math.sqrt(good_enough_excess(problem) / NEAR_BEST / problem.rows)
        noise = error * math.sqrt(plan.batch_size) * problem.convention.weight(plan.batch_size)
        if not plan.rule.circles:  # or by the size of all the noise so far
            noise *= math.sqrt(max(plan.steps_per_epoch(problem.rows), _FEWEST_STEPS))
        return rate * (noise * _smallest_column(problem) + EPSILON)
    return rate / stride(plan.rule)


def _adaptive_rate(problem: LeastSquares, plan: Plan) -> float:
    """Such a rule moves each entry by about its rate each step, so that is a share of the distance to go."""
    distance = _distance(problem, plan)
    slope = float(np.abs(problem.gradient(plan.start)).max()) * batch_share(problem, plan)
    if not (distance and slope):
        return EPSILON / float(problem.curvatures[0])
    # A rule that never circles shortens its own steps, and needs longer ones to set out with.
    share = min(0.1, 20 / plan.steps_per_epoch(problem.rows)) if plan.rule.circles else 0.3
    return share * distance + EPSILON * min(share * distance / slope, 1 / float(problem.curvatures[0]))


def _smallest_column(problem: LeastSquares) -> float:
    """The root mean square of the smallest column of the design that is not all zeros."""
    sizes = column_norms(problem.factor) / math.sqrt(problem.rows)
    return float(sizes[sizes > 1e-9 * sizes.max()].min())


def _row_weight(problem: LeastSquares, plan: Plan) -> float:
    """The weight of one row in a step's gradient, averaged over an epoch's steps: a short batch has more."""
    steps, weight = plan.steps_per_epoch(problem.rows), problem.convention.weight
    return (
        weight(plan.batch_size) * (steps - 1) + weight(problem.rows - plan.batch_size * (steps - 1))
    ) / steps
