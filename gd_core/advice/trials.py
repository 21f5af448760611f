"""Run a fix before offering it, exactly as an interface would apply it, and within a bound on the work."""

import math
from dataclasses import replace

import numpy as np

from gd_core.advice.automatic import OverBudget, Search
from gd_core.advice.findings import Changes, Fix, Remedy
from gd_core.advice.status import has_arrived
from gd_core.engine.work import run_work
from gd_core.errors import InputError
from gd_core.options import HoldoutFrom, Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import RULES, Newton
from gd_core.run import Run

AUTOMATIC: Changes = dict.fromkeys(("learning_rate", "epochs", "schedule", "half_life"))
ALL_ROWS = AUTOMATIC | {"batch_size": None}

# Each trial may take half of what is left of this, to which the run's own work is added.
_SHARED_WORK = 160_000
_MOST_SHARED_WORK = 600_000
_LEAST_WORK = 25_000  # for each trial, so that a costly failure does not keep a cheap fix from being tried
_PLAN_SETTINGS = ("epochs", "schedule", "half_life", "update")


class Trials:
    """The runs that follow from changing one run's settings."""

    def __init__(self, run: Run, work_limit: float) -> None:
        self.run, self.work_limit = run, work_limit
        self._work_left = min(_SHARED_WORK + run_work(run.problem, run.plan), _MOST_SHARED_WORK)
        self._tried: list[tuple[Changes, Run | None]] = []

    def arrival(self, changes: Changes) -> Run | None:
        """The changed run, if it can be afforded and it arrives."""
        for earlier, outcome in self._tried:
            if earlier == changes:
                return outcome
        outcome = self._outcome(changes)
        if outcome and has_arrived(outcome):
            self._work_left = 0  # a second way out is not worth waiting for
        else:
            outcome = None
        self._tried.append((changes, outcome))
        return outcome

    def first_working(self, kind: Remedy, *candidates: Changes, below: float = math.inf) -> tuple[Fix, ...]:
        """The first of these changes that arrives, at a cost under `below`. Or nothing."""
        for changes in candidates:
            if (run := self.arrival(changes)) and run.cost < below:
                return (Fix(kind, dict(changes)),)
        return ()

    def by_any_method(self, kind: Remedy, changes: Changes) -> tuple[Fix, ...]:
        """A change of model, with the run's own method if that arrives."""
        return self.first_working(kind, changes, changes | AUTOMATIC, changes | self.newton)

    def another_method(self) -> tuple[Fix, ...]:
        """The last resort."""
        larger = self.first_working(Remedy.LARGER_BATCH, ALL_ROWS) if self.run.steps_per_epoch > 1 else ()
        return larger or self.first_working(Remedy.NEWTON, self.newton)

    @property
    def newton(self) -> Changes:
        """The change that always arrives."""
        changes = ALL_ROWS | {"rule": Newton.name}
        if self.run.plan.update is Update.SEQUENTIAL:
            changes["update"] = Update.SIMULTANEOUS
        return changes

    def _outcome(self, changes: Changes) -> Run | None:
        freed = {name for name in AUTOMATIC if name in changes and changes[name] is None}
        chosen = (self.run.chosen - changes.keys()) | freed
        budget = max(self._work_left / 2, _LEAST_WORK)
        try:
            problem = changed_problem(self.run.problem, changes)
        except InputError:
            return None
        search = Search(problem, chosen, self.work_limit, budget=budget)
        try:
            return search.best_run(_changed_plan(self.run.plan, problem, changes))
        except (OverBudget, InputError):
            return None
        finally:
            self._work_left -= search.spent


def changed_problem(problem: LeastSquares, changes: Changes) -> LeastSquares:
    """The same rows under these changes. Only a change of columns reads the rows again."""
    if "degree" in changes or "drop_features" in changes:
        problem = _with_columns(
            problem, changes.get("drop_features", ()), changes.get("degree", problem.degree)
        )
    if "scale" in changes:
        problem = problem.restated(changes["scale"], problem.convention)
    return problem.with_ridge(changes["ridge"]) if "ridge" in changes else problem


def _with_columns(problem: LeastSquares, dropped: tuple[int, ...], degree: int) -> LeastSquares:
    X, y, held_out = problem.X, problem.y, problem.held_out
    if held_out is not None:
        X, y = np.vstack([X, held_out.X]), np.append(y, held_out.y)
    return LeastSquares(
        np.delete(X, dropped, axis=1),
        y,
        problem.scale,
        problem.intercept,
        problem.convention,
        degree,
        problem.ridge,
        holdout=len(y) - problem.rows,
        holdout_from=HoldoutFrom.END,
    )


def _changed_plan(plan: Plan, problem: LeastSquares, changes: Changes) -> Plan:
    given = {name: value for name, value in changes.items() if value is not None}
    plan = replace(plan, **{name: given[name] for name in _PLAN_SETTINGS if name in given})
    if "rule" in changes:
        plan = replace(plan, rule=RULES[changes["rule"]]())
    if "learning_rate" in given:
        plan = plan.with_rate(given["learning_rate"])
    if "batch_size" in changes:
        plan = replace(plan, batch_size=changes["batch_size"] or problem.rows)
    return replace(plan, start=(0.0,) * problem.size) if "start" in changes else plan
