"""Name the way that a run ended."""

import math
from typing import TYPE_CHECKING

import numpy as np

from gd_core.advice.stability import average_limit, elapsed_time, flow_excess, rate_limit
from gd_core.arrays import Floats, Ints, allow_overflow
from gd_core.engine.stepping import Stepper
from gd_core.engine.work import doubling_work
from gd_core.options import Status, Update
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess, good_enough_excess
from gd_core.problem.least_squares import LeastSquares

if TYPE_CHECKING:
    from gd_core.run import Run

_ROUNDING = 1e-10  # a growth factor this close to 1 is 1
NEAR_ENOUGH = 0.05  # above the lowest cost: all that is asked of mini-batches


@allow_overflow
def status_of(
    problem: LeastSquares, plan: Plan, stepper: Stepper, steps: Ints, excess: Floats, state: Floats
) -> Status:
    """Of a run that did not overflow, from `problem.excess` at its kept steps, and its last state."""
    if excess[-1] <= converged_excess(problem):
        return Status.CONVERGED
    if not plan.epochs:
        return Status.UNFINISHED
    if status := _by_theory(problem, plan, stepper, excess[-1] > excess[0]):
        return status
    status = _by_course(problem, plan, steps, excess)
    may_cycle = status is Status.UNFINISHED and plan.rule.circles and plan.batch_size == problem.rows
    return Status.HOVERING if may_cycle and _goes_to_and_fro(problem, stepper, steps[-1], state) else status


def above_best(run: "Run") -> float | None:
    """The share by which the run's cost is above the lowest. None where the lowest is as good as 0."""
    problem = run.problem
    return run.cost / problem.best_cost - 1 if problem.least_error_sum > converged_excess(problem) else None


def has_arrived(run: "Run") -> bool:
    """Converged, or as near as can be asked of mini-batches."""
    if run.steps_per_epoch == 1 or run.status in (Status.CONVERGED, Status.DIVERGED):
        return run.status is Status.CONVERGED
    return run.cost <= (1 + NEAR_ENOUGH) * run.problem.best_cost


def _by_theory(problem: LeastSquares, plan: Plan, stepper: Stepper, risen: bool) -> Status | None:
    """Where the growth of an error is known, a slow or a briefly rising cost cannot mislead."""
    limit = rate_limit(problem, plan)
    if limit is not None:
        if abs(plan.last_rate / limit - 1) <= _ROUNDING:
            return Status.HOVERING
        return Status.DIVERGED if plan.last_rate > limit else Status.UNFINISHED
    whole = plan.batch_size == problem.rows
    if stepper.doubles or (doubling_work(problem, plan) < math.inf and (whole or risen)):
        if np.abs(np.linalg.eigvals(stepper.epoch_map[:-1, :-1])).max() > 1 + _ROUNDING:
            return Status.DIVERGED
        if whole:
            return Status.UNFINISHED
    has_average_limit = plan.rule.linear and plan.update is Update.SIMULTANEOUS
    if risen and has_average_limit and plan.last_rate > average_limit(problem, plan):
        return Status.DIVERGED
    return None


def _by_course(problem: LeastSquares, plan: Plan, steps: Ints, excess: Floats) -> Status:
    """Compare the last quarter of the run with the quarter before it."""
    half, three_quarters = np.searchsorted(steps, [steps[-1] // 2, steps[-1] * 3 // 4])
    earlier, latest = excess[half : three_quarters + 1], excess[min(three_quarters + 1, len(excess) - 1) :]
    before, now = float(np.median(earlier)), float(np.median(latest))
    noisy = plan.batch_size < problem.rows
    still_swinging = excess[0] * plan.rule.inertia ** int(steps[-1]) > 0.1 * now  # momentum dies away slowly
    if still_swinging or problem.least_error_sum < now < before / 4:
        descending = True
    elif plan.rule.linear:
        # Hovering is when noise, and not distance still to go, makes up most of what is left.
        to_go = flow_excess(problem, np.array(plan.start), elapsed_time(problem, plan))
        descending = not noisy or to_go > 0.25 * float(np.mean(latest))
    elif noisy and plan.last_rate < plan.rate and now <= good_enough_excess(problem):
        descending = False  # only its jitter is shrinking, with the rate
    else:
        descending = _is_falling(excess[half:], before, now) and (noisy or _gains_ground(steps, excess))

    far = far_excess(problem, float(excess[0]))
    returning = descending and now < before * (0.1 if now > 10 * far else 1.5)
    if min(now, excess[-1]) > far and not returning:
        return Status.DIVERGED
    return Status.UNFINISHED if descending else Status.HOVERING


def _goes_to_and_fro(problem: LeastSquares, stepper: Stepper, step: int, state: Floats) -> bool:
    """Whether two more steps only cross the minimum and come back, however lately the run was falling."""
    theta, (away, back) = state[0], stepper.states_at(step + np.array([1, 2]), step, state)[:, 0]
    now, between, again = problem.excess(np.array([theta, (theta + away) / 2, back]))
    return bool(between < 0.1 * now and abs(again / now - 1) < 1e-3)


def far_excess(problem: LeastSquares, start: float) -> float:
    """A `problem.excess` that is further out than `start` by more than jitter explains."""
    return start + 3 * problem.least_error_sum


def _is_falling(excess: Floats, before: float, now: float) -> bool:
    """Falling steadily, however slowly, or falling by more than its ups and downs."""
    jitter = float(np.median(np.abs(np.diff(excess))))
    return len(excess) < 10 or before - now >= min(4 * jitter, 0.5 * before)


def _gains_ground(steps: Ints, excess: Floats) -> bool:
    """Whether its last eighth goes lower than ever, or falls all the way. A cycle's medians fall by luck."""
    first = min(int(np.searchsorted(steps, steps[-1] * 7 / 8)), max(len(steps) - 3, 1))
    closing = excess[first:]
    sets_a_record = closing.min() < (1 - _ROUNDING) * excess[:first].min()
    return bool(sets_a_record or ((np.diff(closing) < 0).all() and closing[-1] < 0.999 * closing[0]))
