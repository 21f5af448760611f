"""`fit`: check the settings, choose those left open, and run."""

from typing import Any

import numpy as np

from gd_core import inputs
from gd_core.advice.automatic import Search
from gd_core.arrays import HUGE, allow_overflow
from gd_core.engine.progress import Progress
from gd_core.engine.work import WORK_LIMIT, require_affordable
from gd_core.errors import Fault, InputError
from gd_core.options import Order, Schedule, Update
from gd_core.plan import DEFAULT_HALF_LIFE, Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Plain, Rule, make_rule
from gd_core.run import Run


@allow_overflow
def fit(
    problem: LeastSquares,
    rule: Rule | str = Plain(),  # noqa: B008 (rules are immutable)
    epochs: int | None = None,
    batch_size: int | None = None,
    order: str | None = None,
    seed: int = 0,
    start: Any = None,
    update: str = Update.SIMULTANEOUS,
    schedule: str | None = None,
    half_life: float | None = None,
    work_limit: float = WORK_LIMIT,
    progress: Progress | None = None,
) -> Run:
    """Descend on `problem`. What is given is used exactly, and what is None is chosen from the data.

    `start` is θ in the space where descent happens. `progress` is called with the fraction done, and may
    raise to abandon the run. Divergence is a result; bad input raises `InputError`.
    """
    limit = inputs.positive(work_limit, "work_limit")
    size = problem.rows if batch_size is None else inputs.count(batch_size, "batch_size", 1)
    plan = Plan(
        rule=rule if isinstance(rule, Rule) else make_rule(rule),
        epochs=1 if epochs is None else inputs.count(epochs, "epochs", 0),
        batch_size=min(size, problem.rows),
        order=Order.SHUFFLE if order is None else inputs.option(Order, order, "order"),
        seed=inputs.count(seed, "seed", 0),
        start=_start(problem, start),
        update=inputs.option(Update, update, "update"),
        schedule=Schedule.CONSTANT if schedule is None else inputs.option(Schedule, schedule, "schedule"),
        half_life=DEFAULT_HALF_LIFE if half_life is None else inputs.positive(half_life, "half_life"),
    )
    if plan.rule.uses_curvature:
        if plan.batch_size < problem.rows:
            raise InputError(Fault.NEWTON_NEEDS_ALL_ROWS, batch_size=plan.batch_size, rows=problem.rows)
        if plan.update is Update.SEQUENTIAL:
            raise InputError(Fault.NEWTON_NEEDS_SIMULTANEOUS)
    require_affordable(problem, plan, limit)
    given = {"learning_rate": plan.rule.rate, "epochs": epochs, "schedule": schedule, "half_life": half_life}
    chosen = frozenset(name for name, value in (given | {"order": order}).items() if value is None)
    return Search(problem, chosen, limit, progress).best_run(plan)


def _start(problem: LeastSquares, start: Any) -> tuple[float, ...]:
    theta = np.zeros(problem.size) if start is None else inputs.numbers(start, "start").reshape(-1)
    if len(theta) != problem.size:
        raise InputError(Fault.START_LENGTH, expected=problem.size, got=len(theta))
    if not (problem.excess(theta) < HUGE and np.isfinite(theta).all()):
        raise InputError(Fault.START_NOT_FINITE)
    return tuple(theta.tolist())
