"""The plans that an automatic search tries, the shortest first."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.advice.rates import arriving_rate, quiet_rate, rounded_down, time_needed
from gd_core.advice.stability import epoch_time, rate_limit, time_to_reach
from gd_core.advice.status import NEAR_ENOUGH
from gd_core.engine.work import doubling_work, most_epochs
from gd_core.options import Schedule
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess, good_enough_excess
from gd_core.problem.least_squares import LeastSquares

PROMPT_WORK = 800_000  # for one attempt with no promise of getting there
_PATIENCE = 1 / 8  # of the work limit, for one that theory says will
_GROWTH = 4  # from one attempt's epochs to the next's

# At one rate.
_USUAL_STEPS = 1000
_DIVERGING_STEPS = 100  # enough to show a run leaving
_NEWTON_STEPS = 30  # over its rate
_BATCH_MARGIN, _NOISY_MARGIN = 1e-6, 1e-2  # of the excess that is needed, to aim at
_HALF_LIVES = 4  # in a run whose schedule was given
_USEFUL_HALVINGS = 30  # after these nothing moves any more

# For batch descent by a rule that circles.
_CONSTANT_EPOCHS = (400, 1600)
_FIRST_DECAYING_EPOCHS = 400
_HALVINGS_TO_SETTLE = 20

# For mini-batches.
_STEPS_PER_RATE = 100
_OPENING_SHARE = 2 / 3  # of the way, covered at the opening rate
_LONG_EPOCH = 10_000  # steps: time enough to settle after several halvings at once
_HALVINGS_IN_A_LONG_EPOCH = 3
_MOST_SLOW_HALVINGS = 5  # of an inverse-time schedule, where each takes as long as all before it
_STEADY_SHARES = (1, 3, 1 / 3, 1 / 10)  # of the quiet rate


@dataclass(frozen=True)
class Proposals:
    problem: LeastSquares
    chosen: frozenset[str]
    limit: float

    def attempts(self, plan: Plan) -> Iterator[Plan]:
        """For a plan at its opening rate."""
        if plan.batch_size < self.problem.rows:
            return self._annealed(plan)
        if plan.rule.circles and self.chosen >= {"epochs", "schedule"}:
            return self._constant_then_decaying(plan)
        return self.lengthened(plan)

    def lengthened(self, plan: Plan) -> Iterator[Plan]:
        """The same method for ever more epochs."""
        if "epochs" not in self.chosen:
            yield plan
            return
        hoped = self._hoped_epochs(plan)
        most = self._most_epochs(plan, hoped if plan.schedule is Schedule.CONSTANT else math.inf)
        if plan.schedule is not Schedule.CONSTANT and self.chosen >= {"learning_rate", "half_life"}:
            plan = replace(plan, half_life=max(1, math.ceil(min(hoped, most) / _HALF_LIVES)))
        if plan.schedule is Schedule.STEP_DECAY:
            most = min(most, math.ceil(_USEFUL_HALVINGS * plan.half_life))
        for epochs in _growing(hoped, most):
            yield replace(plan, epochs=epochs)

    def _hoped_epochs(self, plan: Plan) -> float:
        problem, steps = self.problem, plan.steps_per_epoch(self.problem.rows)
        limit = rate_limit(problem, plan)
        if limit is not None and plan.rate >= limit:
            return _DIVERGING_STEPS
        if plan.rule.uses_curvature:
            return 3 if plan.rate == 1 else _NEWTON_STEPS / plan.rate
        if not plan.rule.linear:
            return _USUAL_STEPS / steps
        goal = (
            converged_excess(problem) * _BATCH_MARGIN
            if steps == 1
            else good_enough_excess(problem) * _NOISY_MARGIN
        )
        time = time_to_reach(problem, np.array(plan.start), goal)
        return max(_USUAL_STEPS / steps / 2, time / plan.rate / epoch_time(problem, plan))

    def _most_epochs(self, plan: Plan, hoped: float) -> int:
        """The longest attempt: generous if about `hoped` epochs should get there, prompt if not."""
        prompt = most_epochs(self.problem, plan, PROMPT_WORK, self.limit)
        patient = most_epochs(self.problem, plan, _PATIENCE * self.limit, self.limit)
        return max(1, prompt, min(int(2 * hoped), patient) if hoped <= patient else 0)

    def _constant_then_decaying(self, plan: Plan) -> Iterator[Plan]:
        """At a constant rate such a rule ends by circling the minimum, unless it settles first."""
        most = self._most_epochs(plan, math.inf)
        first, last = _CONSTANT_EPOCHS
        for epochs in _growing(first, min(most, last)):
            yield replace(plan, epochs=epochs)
        for epochs in _growing(_FIRST_DECAYING_EPOCHS, most):
            half_life = (
                max(1, epochs // _HALVINGS_TO_SETTLE) if "half_life" in self.chosen else plan.half_life
            )
            yield replace(plan, epochs=epochs, schedule=Schedule.STEP_DECAY, half_life=half_life)

    def _annealed(self, plan: Plan) -> Iterator[Plan]:
        """Mini-batches: cover the distance at the opening rate, then halve it until the jitter is small."""
        problem, steps = self.problem, plan.steps_per_epoch(self.problem.rows)
        quiet = rounded_down(quiet_rate(problem, plan))
        halvings = max(0, math.ceil(math.log2(plan.rate) - math.log2(quiet)))
        if "epochs" not in self.chosen:
            yield self._descending(plan, halvings, plan.epochs)
            return
        if "schedule" in self.chosen:
            plan = replace(plan, schedule=Schedule.STEP_DECAY)
        epochs_per_rate = self._epochs_per_rate(plan)
        first = self._hastened(plan, epochs_per_rate * _half_lives(plan, halvings))
        most = self._most_epochs(plan, first)
        if plan.schedule is Schedule.STEP_DECAY and epochs_per_rate == 1 and steps >= _LONG_EPOCH:
            first = 1 + math.ceil(halvings / _HALVINGS_IN_A_LONG_EPOCH)
            most = max(most, min(2 * first, most_epochs(problem, plan, self.limit / 2, self.limit)))
        # A longer attempt ends at a lower rate, unless the rule has shortened its own steps for good.
        more = -1 if plan.rule.adaptive and not plan.rule.circles else 1
        for retries, epochs in enumerate(_growing(first, most)):
            yield self._descending(plan, max(0, halvings + more * retries), epochs)

    def _hastened(self, plan: Plan, epochs: int) -> int:
        """Where these epochs would keep the user waiting, only as many as it takes to get near enough."""
        problem, prompt = self.problem, most_epochs(self.problem, plan, PROMPT_WORK, self.limit)
        if epochs <= prompt or not plan.rule.linear:
            return epochs
        near = max(NEAR_ENOUGH / 2 * problem.least_error_sum, converged_excess(problem) / 10)
        share = time_to_reach(problem, np.array(plan.start), near) / time_needed(problem, plan)
        return max(prompt, math.ceil(min(share, 1) * epochs))

    def steady(self, plan: Plan) -> Iterator[Plan]:
        """In file order at one quiet rate all epochs are alike, so any number of them takes no time."""
        problem = self.problem
        longest = replace(plan, epochs=most_epochs(problem, plan, PROMPT_WORK, self.limit))
        if doubling_work(problem, longest) > PROMPT_WORK:
            return
        for share in _STEADY_SHARES:
            rate = rounded_down(share * quiet_rate(problem, plan))
            needed = time_needed(problem, plan) / (rate * epoch_time(problem, plan))
            yield replace(plan.with_rate(rate), epochs=math.ceil(min(needed, longest.epochs)))

    def _epochs_per_rate(self, plan: Plan) -> int:
        epochs = _STEPS_PER_RATE / plan.steps_per_epoch(self.problem.rows)
        if plan.rule.linear:
            covering = time_needed(self.problem, plan) / (plan.rate * epoch_time(self.problem, plan))
            epochs = max(epochs / 2, _OPENING_SHARE * covering)
        return math.ceil(min(epochs, self.limit))

    def _descending(self, plan: Plan, halvings: int, epochs: int) -> Plan:
        """The plan whose rate comes down by this many halvings within these epochs."""
        plan = replace(plan, epochs=epochs)
        if "schedule" in self.chosen:
            decays = halvings > 0 and epochs > 1
            plan = replace(plan, schedule=Schedule.STEP_DECAY if decays else Schedule.CONSTANT)
        if "half_life" in self.chosen and plan.schedule is not Schedule.CONSTANT:
            plan = replace(plan, half_life=self._half_life(plan, halvings))
        # If the schedule cannot come down that far, start lower, but not so low that the run stops short.
        wanted = 0.5**halvings
        quiet = plan.rate * wanted / max(float(plan.decay(max(epochs - 1, 0))), wanted)
        return plan.with_rate(rounded_down(min(plan.rate, max(quiet, arriving_rate(self.problem, plan)))))

    def _half_life(self, plan: Plan, halvings: int) -> float:
        half_lives = _half_lives(plan, halvings)
        long = plan.steps_per_epoch(self.problem.rows) >= _LONG_EPOCH
        if long and plan.schedule is Schedule.STEP_DECAY and 1 < plan.epochs < half_lives:
            return rounded_down(1 / min(math.ceil(halvings / (plan.epochs - 1)), _HALVINGS_IN_A_LONG_EPOCH))
        return max(1, plan.epochs // half_lives)


def _half_lives(plan: Plan, halvings: int) -> int:
    """How many of them the plan's schedule takes to halve the rate this often."""
    return halvings + 1 if plan.schedule is Schedule.STEP_DECAY else 1 << min(halvings, _MOST_SLOW_HALVINGS)


def _growing(first: float, most: int) -> Iterator[int]:
    """Lengths from about `first` up to `most`, each a few times the last."""
    epochs = max(1, math.ceil(min(first, most)))
    yield epochs
    while epochs < most:
        epochs = epochs * _GROWTH if epochs * _GROWTH < most / 2 else most
        yield epochs
