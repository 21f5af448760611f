"""One plan at many learning rates, from creeping to divergent, for the rate dial and the sweep."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core.advice.automatic import with_defaults
from gd_core.advice.rates import opening_rate
from gd_core.advice.stability import average_limit, rate_limit
from gd_core.arrays import HUGE, Floats, Ints, allow_overflow
from gd_core.engine.frames import distinct_steps
from gd_core.engine.loop import at_rates
from gd_core.engine.progress import Progress, part_of
from gd_core.engine.stepping import Stepper
from gd_core.engine.work import drawing_work, loop_work, run_work
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.run import Run
from gd_core.trajectory import Trajectory

_PREVIEW_WORK = 12_000
_SET_UP_WORK = 200  # of each run that is made alone
_ERROR_WORK = 0.008  # of one row's error at one rate
# Shares of the limit. Here paths differ most.
_ABOUT_THE_LIMIT = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.02, 1.1, 1.5)
_PAST_OPENING = 50  # times the opening rate, for a rule that has no limit


@dataclass(frozen=True, eq=False)
class Previews:
    rates: Floats  # rising, as they would be typed, and with the plan's own among them
    trajectories: list[Trajectory]  # one for each rate; one that overflows ends at its last finite frame
    limit: float | None
    last_step: int
    shortened: bool  # they end before the plan does


@allow_overflow
def preview_rates(problem: LeastSquares, plan: Plan, count: int = 40, frames: int = 100) -> Previews:
    """The opening of the plan's path at about `count` rates, in a few milliseconds whatever the data."""
    rates = np.union1d(rate_ladder(problem, plan, count - 1, span=1e3), [plan.rate])
    planned = plan.epochs * plan.steps_per_epoch(problem.rows)
    last_step = affordable_steps(problem, plan, len(rates), _PREVIEW_WORK)
    steps = _preview_steps(last_step, frames)
    trajectories = []
    for thetas in paths_at(problem, plan, rates, steps):
        costs = problem.cost(thetas)
        end = int(np.logical_and.accumulate(costs < HUGE).sum())
        trajectories.append(Trajectory(steps[:end], thetas[:end], costs[:end]))
    return Previews(rates, trajectories, rate_limit(problem, plan), last_step, last_step < planned)


def _preview_steps(last_step: int, frames: int) -> Ints:
    """Every step at first, since a zig-zag that is sampled every other step looks smooth."""
    if last_step <= frames:
        return np.arange(last_step + 1)
    opening = frames // 2
    return distinct_steps(np.arange(opening), np.geomspace(opening, last_step, frames - opening).round())


def as_if_rate_given(run: Run) -> Plan:
    """The run's plan, without what was chosen to go with an automatic rate."""
    return with_defaults(run.plan, run.chosen - {"epochs"})


def rate_ladder(problem: LeastSquares, plan: Plan, count: int, span: float) -> Floats:
    """Rates from past where the plan breaks down to `span` times less, or lower if the plan's own is."""
    limit = rate_limit(problem, plan)
    if limit is not None:
        highest = limit * _ABOUT_THE_LIMIT[-1]
    elif plan.rule.linear:
        highest = average_limit(problem, plan) * _ABOUT_THE_LIMIT[-1]
    else:
        highest = _PAST_OPENING * opening_rate(problem, plan)
    lowest = min(highest / span, max(plan.rate / 4, highest / span**2))
    if limit is None or count < 2 * len(_ABOUT_THE_LIMIT):
        rates = np.geomspace(lowest, highest, count)
    else:
        close = limit * np.array(_ABOUT_THE_LIMIT)
        rates = np.append(np.geomspace(lowest, close[0], count - len(close), endpoint=False), close)
    return np.array([float(f"{rate:.3g}") for rate in rates])


def affordable_steps(problem: LeastSquares, plan: Plan, count: int, budget: float) -> int:
    """How many of the plan's steps can be taken at this many rates: all if the budget allows."""
    planned = plan.epochs * plan.steps_per_epoch(problem.rows)
    if _work_one_by_one(problem, plan, count) <= budget:
        return planned
    return min(planned, int(budget / _step_work(problem, plan, count)))


def paths_at(
    problem: LeastSquares, plan: Plan, rates: Floats, steps: Ints, progress: Progress | None = None
) -> Floats:
    """θ after these increasing steps, as [rates, steps, size]. After an overflow it is nan, inf or huge."""
    plan = replace(plan, epochs=-(-int(steps[-1]) // plan.steps_per_epoch(problem.rows)))
    if _work_one_by_one(problem, plan, len(rates)) < steps[-1] * _step_work(problem, plan, len(rates)):
        return _one_by_one(problem, plan, rates, steps, progress)
    return at_rates(problem, plan, rates, steps, progress).swapaxes(0, 1)


def _work_one_by_one(problem: LeastSquares, plan: Plan, count: int) -> float:
    return count * (_SET_UP_WORK + run_work(problem, plan))


def _step_work(problem: LeastSquares, plan: Plan, count: int) -> float:
    errors = count * plan.batch_size * (plan.batch_size < problem.rows)
    return loop_work(problem, plan, count) + drawing_work(problem, plan) + _ERROR_WORK * errors


def _one_by_one(
    problem: LeastSquares, plan: Plan, rates: Floats, steps: Ints, progress: Progress | None
) -> Floats:
    """Each rate by its own fast path."""
    paths = []
    for index, rate in enumerate(rates):
        tick = part_of(progress, index / len(rates), (index + 1) / len(rates))
        paths.append(Stepper(problem, plan.with_rate(rate), tick).states_at(steps)[:, 0])
        tick(1)
    return np.array(paths)
