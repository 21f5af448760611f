"""Choose what the caller left open. Theory proposes a plan, and running it decides whether it will do."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gd_core.advice.proposals import PROMPT_WORK, Proposals
from gd_core.advice.rates import opening_rate, rounded_down
from gd_core.advice.stability import is_biased
from gd_core.advice.status import has_arrived
from gd_core.engine.progress import Progress, part_of
from gd_core.engine.work import require_affordable, run_work
from gd_core.options import Order, Schedule, Status
from gd_core.plan import DEFAULT_HALF_LIFE, Plan
from gd_core.problem.closeness import converged_excess, good_enough_excess, shortfall
from gd_core.problem.least_squares import LeastSquares
from gd_core.run import Run

_RETREAT = 4  # times less of a rate, after one that diverged
_MOST_RETREATS = 5
_STALLED = 0.8  # of the excess, left after a much longer run
_SETTLED_FRAMES = 5  # in a row, so that a swing through the minimum does not count
_MOST_OF_THE_BAR = 0.9
_RECORDING_WORK = 1000  # of a run's frames, however short it is


def with_defaults(plan: Plan, names: frozenset[str]) -> Plan:
    """The plan as it is before any of these settings has been chosen."""
    defaults: dict[str, Any] = {
        "epochs": 1,
        "schedule": Schedule.CONSTANT,
        "half_life": DEFAULT_HALF_LIFE,
        "order": Order.SHUFFLE,
    }
    return replace(plan, **{name: defaults[name] for name in names & defaults.keys()})


class OverBudget(Exception):
    """The next attempt would take more work than the search was given."""


class Search:
    """`chosen` names the settings that are ours to choose. No one attempt takes more work than `limit`."""

    def __init__(
        self,
        problem: LeastSquares,
        chosen: frozenset[str],
        limit: float,
        progress: Progress | None = None,
        budget: float = math.inf,
    ) -> None:
        self._problem, self._chosen, self._limit, self._progress = problem, chosen, limit, progress
        self._proposals = Proposals(problem, chosen, limit)
        self._budget, self.spent, self._bar = budget, 0.0, 0.0

    def best_run(self, plan: Plan) -> Run:
        """The plan's values for the chosen settings are ignored."""
        plan = with_defaults(plan, self._chosen)
        if "learning_rate" in self._chosen:
            run = self._with_a_rate(plan)
            falls_short = run.automatic and run.steps_per_epoch > 1 and not has_arrived(run)
            return (self._in_file_order(plan) or run) if falls_short else run
        if "epochs" in self._chosen:
            return self._best_of(self._proposals.lengthened(plan))
        return self._run(plan, last=True)

    def _with_a_rate(self, plan: Plan) -> Run:
        # Theory leaves out some ways to diverge, such as momentum in step with a fixed order of rows.
        rate = opening_rate(self._problem, plan)
        for _ in range(_MOST_RETREATS):
            run = self._best_of(self._proposals.attempts(plan.with_rate(rate)))
            if run.status is not Status.DIVERGED:
                break
            rate = rounded_down(rate / _RETREAT)
        return run

    def _in_file_order(self, plan: Plan) -> Run | None:
        """A narrow valley can take millions of epochs, which only a fixed order of rows makes affordable."""
        if "order" in self._chosen:
            plan = replace(plan, order=Order.FILE)
        for attempt in self._proposals.steady(plan):
            if has_arrived(run := self._run(attempt)):
                return run
        return None

    def _best_of(self, attempts: Iterator[Plan]) -> Run:
        """The first attempt that is good enough, or else the best of them."""
        runs: list[Run] = []
        for attempt in attempts:
            runs.append(self._trimmed(self._run(attempt)))
            if self._is_finished(runs[-1]):
                return runs[-1]
            if len(runs) > 1 and self._has_stalled(*runs[-2:]):
                break
        return min(runs, key=lambda run: run.cost)

    def _run(self, plan: Plan, last: bool = False) -> Run:
        require_affordable(self._problem, plan, self._limit)
        work = run_work(self._problem, plan) + _RECORDING_WORK
        if self.spent + work > self._budget:
            raise OverBudget
        self.spent += work
        # The number of attempts is not known, so each takes its share of what is left of the bar.
        share = 1 if last else _MOST_OF_THE_BAR * work / (work + PROMPT_WORK)
        begin, self._bar = self._bar, self._bar + (1 - self._bar) * share
        return Run(self._problem, plan, part_of(self._progress, begin, self._bar), self._chosen)

    def _is_finished(self, run: Run) -> bool:
        problem, rate_is_given = self._problem, "learning_rate" not in self._chosen
        if run.status is Status.DIVERGED:
            return run.overflowed or run.plan.rule.linear  # Adam's first strides can be wild, and it returns
        if shortfall(problem, run.theta) <= 1:
            return True
        if rate_is_given:
            settles_further = run.plan.schedule is not Schedule.CONSTANT and not has_arrived(run)
            return run.status is Status.HOVERING and not settles_further
        if run.status is not Status.CONVERGED and has_arrived(run) and self.spent > PROMPT_WORK / 2:
            return True  # the next attempt would keep the user waiting, for the last few percent
        noisy = run.steps_per_epoch > 1 and good_enough_excess(problem) > converged_excess(problem)
        return noisy and bool(problem.excess(run.theta) <= good_enough_excess(problem))

    def _has_stalled(self, shorter: Run, longer: Run) -> bool:
        """Whether more epochs bought nothing, because of rounding or of a bias that no rate removes."""
        if longer.status is Status.CONVERGED:
            return shorter.status is Status.CONVERGED and longer.cost >= shorter.cost
        before, after = self._problem.excess([shorter.theta, longer.theta])
        biased = longer.status is Status.HOVERING and is_biased(self._problem, longer.plan)
        return biased and bool(after > _STALLED * before)

    def _trimmed(self, run: Run) -> Run:
        """The same run, ended as soon as it has settled."""
        if "epochs" not in self._chosen or run.overflowed:
            return run
        gaps = shortfall(self._problem, run.thetas)
        # Rounding may stop a run short of five digits: its last half then gains nothing.
        at_rounding = run.status is Status.CONVERGED and gaps[len(gaps) // 2] < 2 * gaps[-1]
        bound = max(1, 2 * gaps[-1]) if at_rounding else 1
        close = np.pad(gaps, (0, _SETTLED_FRAMES - 1), mode="edge") <= bound
        settled = sliding_window_view(close, _SETTLED_FRAMES).all(axis=1)
        epochs = max(1, math.ceil(run.steps[settled.argmax()] / run.steps_per_epoch))
        if not settled.any() or epochs >= run.plan.epochs:
            return run
        shorter = self._run(replace(run.plan, epochs=epochs))
        return shorter if shorter.status is Status.CONVERGED else run
