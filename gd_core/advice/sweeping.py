"""The cost that one plan ends at, for many learning rates."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core import inputs
from gd_core.advice.ladder import affordable_steps, paths_at, rate_ladder
from gd_core.advice.stability import rate_limit
from gd_core.advice.status import far_excess
from gd_core.arrays import HUGE, Floats, Ints, allow_overflow
from gd_core.engine.frames import distinct_steps, kept
from gd_core.engine.progress import Progress
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess
from gd_core.problem.least_squares import LeastSquares

_SWEEP_WORK = 250_000
_FRAMES = 60


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Floats
    costs: Floats  # after the last step; inf where the run diverged
    typical_costs: Floats  # for mini-batches, whose last step is luck, the mean over the last quarter
    limit: float | None
    best_rate: float | None  # None if every run diverged
    epochs: int  # of each run: fewer than the plan's where those would keep the user waiting


@allow_overflow
def sweep(problem: LeastSquares, plan: Plan, count: int = 50, progress: Progress | None = None) -> Sweep:
    """The best rate is the first to converge or, if none does, the one of lowest typical cost."""
    limit = rate_limit(problem, plan)
    rates = rate_ladder(problem, plan, inputs.count(count, "count", 2), span=1e4)
    plan = _shortened(problem, plan, len(rates))
    last_step = plan.epochs * plan.steps_per_epoch(problem.rows)
    noisy = plan.batch_size < problem.rows
    ending = distinct_steps(np.linspace(last_step * 3 // 4 if noisy else last_step, last_step, _FRAMES))
    steps = distinct_steps(kept(last_step, _FRAMES), ending)
    paths = paths_at(problem, plan, rates, steps, progress)

    excess = problem.excess(paths)
    if limit is None:
        bounded = excess[:, -1] <= far_excess(problem, problem.excess(plan.start))
    else:
        bounded = (excess[:, -1] < HUGE) & (rates * plan.last_rate / plan.rate <= limit)
    ends = np.where(bounded[:, None], problem.cost(paths[:, np.searchsorted(steps, ending)]), np.inf)
    typical = ends.mean(axis=1)
    best = _best(rates, typical, _arrivals(steps, excess <= converged_excess(problem)))
    return Sweep(rates, ends[:, -1], typical, limit, best, plan.epochs)


def _shortened(problem: LeastSquares, plan: Plan, count: int) -> Plan:
    """The plan in as many epochs as can be afforded, with its schedule squeezed to match."""
    epochs = max(1, affordable_steps(problem, plan, count, _SWEEP_WORK) // plan.steps_per_epoch(problem.rows))
    if epochs >= plan.epochs:
        return plan
    return replace(plan, epochs=epochs, half_life=plan.half_life * epochs / plan.epochs)


def _arrivals(steps: Ints, converged: np.ndarray) -> Floats:
    """For each path, the step from which it stays converged, or inf."""
    stays = np.logical_and.accumulate(converged[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(np.where(stays, steps, np.inf).min(axis=1))


def _best(rates: Floats, costs: Floats, arrivals: Floats) -> float | None:
    if not np.isfinite(costs).any():
        return None
    return float(rates[np.lexsort((costs, arrivals))[0]])
