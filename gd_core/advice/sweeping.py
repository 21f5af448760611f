"""The final cost of one plan at many learning rates."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core import inputs
from gd_core.advice.rates import opening_rate
from gd_core.advice.stability import rate_limit
from gd_core.advice.status import far_excess
from gd_core.arrays import HUGE, Floats, allow_overflow
from gd_core.descent import descend, take_step
from gd_core.engine.batches import each_batch, stretches
from gd_core.engine.stepping import Progress, Stepper, part_of
from gd_core.engine.work import Strategy, drawing_work, loop_work, run_work, stretch_length
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import State

_SWEEP_WORK = 450_000


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Floats
    costs: Floats  # inf where the run diverged
    limit: float | None
    best_rate: float | None  # None if every run diverged
    epochs: int  # of each run: fewer than the plan's where those would keep the user waiting


@allow_overflow
def sweep(problem: LeastSquares, plan: Plan, count: int = 50, progress: Progress | None = None) -> Sweep:
    limit = rate_limit(problem, plan)
    rates = _rates(problem, plan, limit, inputs.count(count, "count", 2))
    step_work = loop_work(problem, plan, len(rates)) + drawing_work(problem, plan)
    epoch_work = step_work * plan.steps_per_epoch(problem.rows)
    one_by_one = len(rates) * run_work(problem, plan)
    if one_by_one < min(plan.epochs * epoch_work, max(_SWEEP_WORK, epoch_work)):
        thetas = _one_by_one(problem, plan, rates, progress)
    else:
        epochs = min(plan.epochs, max(1, int(_SWEEP_WORK / epoch_work)))
        if epochs < plan.epochs:
            plan = replace(plan, epochs=epochs, half_life=plan.half_life * epochs / plan.epochs)
        if len(rates) * run_work(problem, plan) < epochs * epoch_work:
            thetas = _one_by_one(problem, plan, rates, progress)
        else:
            thetas = _side_by_side(problem, plan, rates, step_work, progress)

    excess = problem.excess(thetas)
    if limit is None:
        kept = excess <= far_excess(problem, problem.excess(plan.start))
    else:
        kept = (excess < HUGE) & (rates * plan.last_rate / plan.rate <= limit)
    costs = np.where(kept, problem.cost(thetas), np.inf)
    return Sweep(rates, costs, limit, _best(rates, costs), plan.epochs)


def _rates(problem: LeastSquares, plan: Plan, limit: float | None, count: int) -> Floats:
    """From far too small to past where it breaks, and wide enough to hold the plan's own rate."""
    highest = 1.5 * limit if limit else 50 * opening_rate(problem, plan)
    lowest = min(highest / 1e4, max(plan.rate / 2, highest / 1e8))
    rates = np.geomspace(lowest, max(highest, min(plan.rate * 1.2, highest * 100)), count)
    return np.array([float(f"{rate:.3g}") for rate in rates])  # as they would be typed


def _best(rates: Floats, costs: Floats) -> float | None:
    """Where many rates all reach the minimum, the middle one: the least likely to be slow or to break."""
    if not np.isfinite(costs).any():
        return None
    tied = rates[costs <= costs.min() * (1 + 1e-12)]
    return float(tied[len(tied) // 2])


def _one_by_one(problem: LeastSquares, plan: Plan, rates: Floats, progress: Progress | None) -> Floats:
    last = np.array([plan.epochs * plan.steps_per_epoch(problem.rows)])
    thetas = []
    for index, rate in enumerate(rates):
        tick = part_of(progress, index / len(rates), (index + 1) / len(rates))
        thetas.append(Stepper(problem, plan.with_rate(rate), tick).states_at(last)[0, 0])
        tick(1)
    return np.array(thetas)


def _side_by_side(
    problem: LeastSquares, plan: Plan, rates: Floats, step_work: float, progress: Progress | None
) -> Floats:
    """The plain loop, on one column of θ for each rate."""
    state: State = tuple(np.repeat(plan.first_state()[:, :, None], len(rates), axis=2))
    last, step = plan.epochs * plan.steps_per_epoch(problem.rows), 0
    length = stretch_length(problem, plan, Strategy(descend, step_work))
    for stretch in stretches(problem, plan.with_rate(1), 0, last, length):
        for batch, decay in zip(
            each_batch(problem, plan, stretch, plan.first_state()), stretch.rates, strict=True
        ):
            step += 1
            batch.targets = batch.targets[:, None]
            state = take_step(plan, state, batch, rates * decay, step)[0]
        part_of(progress, 0, 1)(step / last)
    return np.asarray(state[0].T)
