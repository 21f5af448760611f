"""Name the way that a run ended."""

import math

import numpy as np

from .arrays import Floats, Ints, quietly
from .closeness import converged_excess, good_enough_excess
from .options import Status, Update
from .plan import Plan
from .problem import LeastSquares
from .stability import average_limit, elapsed_time, flow_excess, rate_limit
from .travel import Route
from .work import doubling_work

_ROUNDING = 1e-10  # a growth factor this close to 1 is 1


@quietly
def status_of(problem: LeastSquares, plan: Plan, route: Route, steps: Ints, excess: Floats) -> Status:
    """The status of a run that did not overflow, from `problem.excess` at its kept steps."""
    if excess[-1] <= converged_excess(problem):
        return Status.CONVERGED
    if not plan.epochs:
        return Status.UNFINISHED

    # Where theory decides, a slow or a briefly rising cost cannot mislead.
    limit = rate_limit(problem, plan)
    if limit is not None:
        if abs(plan.last_rate / limit - 1) <= _ROUNDING:
            return Status.HOVERING
        return Status.DIVERGED if plan.last_rate > limit else Status.UNFINISHED
    whole = plan.batch_size == problem.rows
    risen = excess[-1] > excess[0]
    if route.doubles or (doubling_work(problem, plan) < math.inf and (whole or risen)):
        growth = np.abs(np.linalg.eigvals(route.epoch_map[:-1, :-1])).max()
        if whole or growth > 1 + _ROUNDING:
            return Status.DIVERGED if growth > 1 + _ROUNDING else Status.UNFINISHED
    simultaneous = plan.update is Update.SIMULTANEOUS
    if risen and plan.rule.linear and simultaneous and plan.last_rate > average_limit(problem, plan):
        return Status.DIVERGED

    earlier = excess[np.searchsorted(steps, steps[-1] // 2) : np.searchsorted(steps, steps[-1] * 3 // 4) + 1]
    latest = excess[np.searchsorted(steps, steps[-1] * 3 // 4, side="right") :]
    before, now = float(np.median(earlier)), float(np.median(latest))
    if _is_far_and_staying_so(problem, float(excess[0]), before, now, float(excess[-1])):
        return Status.DIVERGED
    still_swinging = excess[0] * plan.rule.beta ** int(steps[-1]) > 0.1 * now  # momentum dies away slowly
    if still_swinging or problem.least_error_sum < now < before / 4:
        descending = True
    elif plan.rule.linear:
        # Hovering is when noise, and not distance still to go, makes up most of what is left.
        to_go = flow_excess(problem, np.array(plan.start), elapsed_time(problem, plan))
        descending = whole or to_go > 0.25 * float(np.mean(latest))
    elif plan.last_rate < plan.rate and not whole and now <= good_enough_excess(problem):
        descending = False  # only its jitter is shrinking, with the rate
    else:
        descending = _is_falling(np.concatenate([earlier, latest]), before, now)
    return Status.UNFINISHED if descending else Status.HOVERING


def far_excess(problem: LeastSquares, start: float) -> float:
    """A `problem.excess` that is further out than `start` by more than jitter explains."""
    return start + 3 * problem.least_error_sum


def _is_far_and_staying_so(
    problem: LeastSquares, start: float, before: float, now: float, last: float
) -> bool:
    far = far_excess(problem, start)
    return min(now, last) > far and (now > 1.5 * before or (now > 10 * far and now > 0.1 * before))


def _is_falling(excess: Floats, before: float, now: float) -> bool:
    """Falling steadily, however slowly, or falling by more than its ups and downs."""
    jitter = float(np.median(np.abs(np.diff(excess))))
    return len(excess) < 10 or before - now >= min(4 * jitter, 0.5 * before)
