"""Choose what the caller left open. Theory proposes a plan, and running it decides whether it will do."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.advice.rates import arriving_rate, opening_rate, quiet_rate, rounded_down, time_needed
from gd_core.advice.stability import epoch_time, is_biased, rate_limit, time_to_reach
from gd_core.engine.stepping import Progress, part_of
from gd_core.engine.work import most_epochs, require_affordable, run_work
from gd_core.options import Schedule, Status
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess, good_enough_excess, shortfall
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Adam, Newton
from gd_core.run import Run

PROMPT_WORK = 800_000  # for one attempt with no promise of getting there
_GROWTH = 4
_MOST_RETREATS = 5
_LONG_EPOCH = 10_000  # steps: time enough to settle after several halvings at once
_HALVINGS_IN_A_LONG_EPOCH = 3
_DIVERGING_STEPS = 100  # enough to show a run leaving


@dataclass(frozen=True)
class LeftToChoose:
    """The settings that are ours to choose."""

    rate: bool
    epochs: bool
    schedule: bool
    half_life: bool


class Search:
    def __init__(
        self, problem: LeastSquares, free: LeftToChoose, limit: float, progress: Progress | None
    ) -> None:
        self._problem, self._free, self._limit, self._progress = problem, free, limit, progress
        self._done = 0.0

    def best_run(self, plan: Plan) -> Run:
        if not self._free.rate:
            return self._best_of(self._lengthened(plan))
        # Theory leaves out some ways to diverge, such as momentum in step with a fixed order of rows.
        rate = opening_rate(self._problem, plan)
        for _ in range(_MOST_RETREATS):
            run = self._best_of(self._attempts(plan.with_rate(rate)))
            if run.status is not Status.DIVERGED:
                break
            rate = rounded_down(rate / _GROWTH)
        return run

    def _attempts(self, plan: Plan) -> Iterator[Plan]:
        if plan.batch_size < self._problem.rows:
            return self._annealed(plan)
        if isinstance(plan.rule, Adam) and self._free.epochs and self._free.schedule:
            return self._adam_attempts(plan)
        return self._lengthened(plan)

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

    def _run(self, plan: Plan) -> Run:
        require_affordable(self._problem, plan, self._limit)
        # The number of attempts is not known, so each takes its share of what is left of the bar.
        work = run_work(self._problem, plan)
        begin, self._done = self._done, self._done + (1 - self._done) * 0.9 * work / (work + PROMPT_WORK)
        tick = part_of(self._progress, begin, self._done)
        return Run(self._problem, plan, tick, automatic=self._free.rate and self._free.epochs)

    def _is_finished(self, run: Run) -> bool:
        problem = self._problem
        if run.status is Status.DIVERGED:
            return run.overflowed or run.plan.rule.linear  # Adam's first strides can be wild, and it returns
        if shortfall(problem, run.theta) <= 1:
            return True
        if run.steps_per_epoch > 1 and self._free.rate:
            noisy = good_enough_excess(problem) > converged_excess(problem)
            return noisy and bool(problem.excess(run.theta) <= good_enough_excess(problem))
        return not self._free.rate and run.status is Status.HOVERING

    def _has_stalled(self, shorter: Run, longer: Run) -> bool:
        """Whether more epochs bought nothing, because of rounding or of a bias that no rate removes."""
        if longer.status is Status.CONVERGED:
            return shorter.status is Status.CONVERGED and longer.cost >= shorter.cost
        before, after = self._problem.excess([shorter.theta, longer.theta])
        biased = longer.status is Status.HOVERING and is_biased(self._problem, longer.plan)
        return biased and bool(after > 0.8 * before)

    def _trimmed(self, run: Run) -> Run:
        """The same run, ended as soon as it has settled."""
        if not self._free.epochs or run.overflowed:
            return run
        gaps = shortfall(self._problem, run.thetas)
        at_rounding = run.status is Status.CONVERGED and gaps[len(gaps) // 2] < 2 * gaps[-1]
        bound = max(1, 2 * gaps[-1]) if at_rounding else 1
        # A few frames in a row, so that a swing through the minimum does not count. Adam may leave again.
        settled = np.convolve(np.append(gaps, [gaps[-1]] * 4) <= bound, np.ones(5), mode="valid") == 5
        epochs = max(1, -(-int(run.steps[settled.argmax()]) // run.steps_per_epoch))
        if not settled.any() or epochs >= run.plan.epochs:
            return run
        shorter = self._run(replace(run.plan, epochs=epochs))
        return shorter if shorter.status is Status.CONVERGED else run

    def _most(self, plan: Plan, hoped: float) -> int:
        """The longest attempt: generous if about `hoped` epochs should get there, prompt if not."""
        most = most_epochs(self._problem, plan, PROMPT_WORK, self._limit)
        patient = most_epochs(self._problem, plan, self._limit / 8, self._limit)
        return max(1, most, min(int(2 * hoped), patient) if hoped <= patient else 0)

    def _lengthened(self, plan: Plan) -> Iterator[Plan]:
        """The same method for ever more epochs."""
        if not self._free.epochs:
            yield plan
            return
        problem, steps = self._problem, plan.steps_per_epoch(self._problem.rows)
        hoped = 1000 / steps
        limit = rate_limit(problem, plan)
        if limit is not None and plan.rate >= limit:
            hoped = _DIVERGING_STEPS
        elif isinstance(plan.rule, Newton):
            hoped = 3 if plan.rate == 1 else 30 / plan.rate
        elif plan.rule.linear:
            goal = converged_excess(problem) * 1e-6 if steps == 1 else good_enough_excess(problem) / 100
            time = time_to_reach(problem, np.array(plan.start), goal)
            hoped = max(hoped / 2, time / plan.rate / epoch_time(problem, plan))
        most = self._most(plan, hoped if plan.schedule is Schedule.CONSTANT else math.inf)
        if plan.schedule is not Schedule.CONSTANT and self._free.rate and self._free.half_life:
            plan = replace(plan, half_life=max(1, math.ceil(min(hoped, most) / 4)))
        if plan.schedule is Schedule.STEP_DECAY:  # after 30 halvings nothing moves any more
            most = min(most, math.ceil(30 * plan.half_life))
        for epochs in _growing(hoped, most):
            yield replace(plan, epochs=epochs)

    def _adam_attempts(self, plan: Plan) -> Iterator[Plan]:
        """At a constant rate Adam ends by circling the minimum. If it does not settle first, let it decay."""
        most = self._most(plan, math.inf)
        for epochs in _growing(400, min(most, 1600)):
            yield replace(plan, epochs=epochs)
        for epochs in _growing(6400, most):
            yield replace(plan, epochs=epochs, schedule=Schedule.STEP_DECAY, half_life=max(1, epochs // 12))

    def _annealed(self, plan: Plan) -> Iterator[Plan]:
        """Mini-batches: cover the distance at the opening rate, then halve it until the jitter is small."""
        problem, free = self._problem, self._free
        quiet = rounded_down(quiet_rate(problem, plan))
        halvings = max(0, math.ceil(math.log2(plan.rate) - math.log2(quiet)))
        if not free.epochs:
            yield self._fitted(plan, halvings, plan.epochs)
            return
        epochs_per_rate = 100 / plan.steps_per_epoch(problem.rows)  # the epochs at each rate
        if plan.rule.linear:
            epochs_per_rate = max(
                epochs_per_rate / 2,
                time_needed(problem, plan) / (1.5 * plan.rate * epoch_time(problem, plan)),
            )
        epochs_per_rate = math.ceil(min(epochs_per_rate, self._limit))
        stepwise = free.schedule or plan.schedule is Schedule.STEP_DECAY
        if stepwise:
            plan = replace(plan, schedule=Schedule.STEP_DECAY)
        first = epochs_per_rate * (halvings + 1 if stepwise else 1 << min(halvings, 4))
        most = self._most(plan, first)
        if stepwise and epochs_per_rate == 1 and plan.steps_per_epoch(problem.rows) >= _LONG_EPOCH:
            first = 1 + math.ceil(halvings / _HALVINGS_IN_A_LONG_EPOCH)
            patient = most_epochs(problem, plan, self._limit / 2, self._limit)
            most = max(most, min(2 * first, patient))
        for retries, epochs in enumerate(_growing(first, most)):
            yield self._fitted(plan, halvings + retries, epochs)

    def _fitted(self, plan: Plan, halvings: int, epochs: int) -> Plan:
        """The plan that comes down by this many halvings within these epochs."""
        plan = replace(plan, epochs=epochs)
        if self._free.schedule:
            decays = halvings > 0 and epochs > 1
            plan = replace(plan, schedule=Schedule.STEP_DECAY if decays else Schedule.CONSTANT)
        if self._free.half_life and plan.schedule is not Schedule.CONSTANT:
            spells = halvings + 1 if plan.schedule is Schedule.STEP_DECAY else 1 << min(halvings, 5)
            plan = replace(plan, half_life=max(1, epochs // spells))
            long = plan.steps_per_epoch(self._problem.rows) >= _LONG_EPOCH
            if long and plan.schedule is Schedule.STEP_DECAY and 1 < epochs < spells:
                each = min(math.ceil(halvings / (epochs - 1)), _HALVINGS_IN_A_LONG_EPOCH)
                plan = replace(plan, half_life=rounded_down(1 / each))
        # If the schedule cannot come down that far, start lower, but not so low that the run stops short.
        quiet = plan.rate * 0.5**halvings / max(float(plan.decay(max(epochs - 1, 0))), 0.5**halvings)
        return plan.with_rate(rounded_down(min(plan.rate, max(quiet, arriving_rate(self._problem, plan)))))


def _growing(first: float, most: int) -> Iterator[int]:
    """Lengths from about `first` up to `most`, each a few times the last."""
    epochs = max(1, math.ceil(min(first, most)))
    yield epochs
    while epochs < most:
        epochs = epochs * _GROWTH if epochs * _GROWTH < most / 2 else most
        yield epochs
