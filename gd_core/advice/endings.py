"""Why a run did not converge, and which change of rate, length or batch size was seen to help."""

import math
from dataclasses import replace

from gd_core.advice.findings import Cause, Changes, Finding, Fix, Remedy
from gd_core.advice.rates import opening_rate, quiet_rate, rounded_down
from gd_core.advice.stability import is_biased, rate_limit
from gd_core.advice.status import above_best, has_arrived
from gd_core.advice.trials import ALL_ROWS, AUTOMATIC, Trials
from gd_core.engine.work import most_epochs
from gd_core.options import Schedule, Status
from gd_core.problem.closeness import NEAR_BEST

# Shares of the limit.
_AT_LIMIT, _BRISK, _ZIG_ZAGS = 1 - 1e-9, 0.9, 0.8
_LOUDER = 2  # times the quiet rate, which aims at 1% where 5% will do
_FAR_SLOWER = 4  # times less of a rate
_BATCH_GROWTH = 16


class Ending:
    def __init__(self, trials: Trials) -> None:
        self.trials, self.run = trials, trials.run
        self.problem, self.plan = self.run.problem, self.run.plan
        self.limit = rate_limit(self.problem, self.plan)

    def finding(self) -> Finding | None:
        """A converged run has at most a zig-zag to report."""
        run, zig_zag = self.run, self._zig_zag()
        if run.status is Status.CONVERGED:
            return zig_zag
        if run.status is Status.DIVERGED or (self.limit and self.plan.rate >= _AT_LIMIT * self.limit):
            return self._too_large()
        if zig_zag and zig_zag.fixes:
            return zig_zag
        if run.status is Status.UNFINISHED:
            return self._unfinished()
        as_near_as_it_gets = has_arrived(run) and (run.automatic or (above_best(run) or 0) <= NEAR_BEST)
        return None if as_near_as_it_gets else self._hovering()

    def _too_large(self) -> Finding:
        rate = self._steady_rate()
        lower = self._at_rate(Remedy.LOWER_RATE, rate) if rate < self.plan.rate else ()
        numbers = {"rate": self.plan.rate, "limit": self.limit}
        return Finding(Cause.RATE_TOO_LARGE, numbers, lower + self._automatic())

    def _zig_zag(self) -> Finding | None:
        run, rate, limit = self.run, self.plan.rate, self.limit
        if not (limit and _ZIG_ZAGS * limit < self.plan.last_rate < limit and run.last_step):
            return None
        # In a narrow valley the zig-zag is the price of speed, and a lower rate would only be slower.
        lower = {"learning_rate": opening_rate(self.problem, self.plan)}
        other = self.trials.arrival(lower)
        quicker = other and (other.converged_step or 0) < (run.converged_step or math.inf)
        fixes = (Fix(Remedy.LOWER_RATE, lower),) if quicker else ()
        return Finding(Cause.ZIG_ZAG, {"rate": rate, "limit": limit, "share": rate / limit}, fixes)

    def _unfinished(self) -> Finding:
        run, plan = self.run, self.plan
        if run.automatic and has_arrived(run):
            return Finding(Cause.NEAR_ENOUGH, {"above_best": above_best(run)})
        if "learning_rate" not in run.chosen and plan.epochs:
            if plan.last_rate < plan.rate / _FAR_SLOWER and not self._too_few_epochs().fixes:
                return self._decayed()
            if plan.rate < self._steady_rate() / _FAR_SLOWER:
                return self._too_small()
        if "epochs" in run.chosen:
            return self._out_of_reach()
        short = self._too_few_epochs()
        return replace(short, fixes=short.fixes or self._automatic())

    def _too_small(self) -> Finding:
        rate = self._steady_rate()
        faster = self._at_rate(Remedy.RAISE_RATE, rate) or self._automatic()
        short = self._too_few_epochs()
        numbers = short.numbers | {"rate": self.plan.rate, "suggested": rate}
        return Finding(Cause.RATE_TOO_SMALL, numbers, faster + short.fixes)

    def _too_few_epochs(self) -> Finding:
        """How much longer the run needs is seen by running it on."""
        numbers: dict[str, int | None] = {"steps_needed": None, "epochs_needed": None}
        candidates: list[Changes] = [{"epochs": None}]
        longer = None if "epochs" in self.run.chosen else self.trials.arrival(candidates[0])
        if longer is None or longer.last_step <= self.run.last_step:
            return Finding(Cause.TOO_FEW_EPOCHS, numbers)
        same_path = replace(longer.plan, epochs=self.plan.epochs) == self.plan
        if same_path and longer.converged_step:
            epochs = math.ceil(longer.converged_step / longer.steps_per_epoch)
            numbers = {"steps_needed": longer.converged_step - self.run.last_step, "epochs_needed": epochs}
            candidates.insert(0, {"epochs": epochs})
        return Finding(Cause.TOO_FEW_EPOCHS, numbers, self._closer(Remedy.MORE_EPOCHS, *candidates))

    def _decayed(self) -> Finding:
        constant: Changes = {"schedule": Schedule.CONSTANT}
        fixes = self._closer(Remedy.CONSTANT_RATE, constant, constant | {"epochs": None})
        numbers = {"rate": self.plan.rate, "last_rate": self.plan.last_rate}
        return Finding(Cause.DECAYED_TOO_SOON, numbers, fixes + self._automatic())

    def _out_of_reach(self) -> Finding:
        most = most_epochs(self.problem, self.plan, self.trials.work_limit, self.trials.work_limit)
        numbers = {"condition": self.problem.condition, "most_epochs": most}
        return Finding(Cause.OUT_OF_REACH, numbers, self._automatic() or self.trials.another_method())

    def _hovering(self) -> Finding:
        run, plan = self.run, self.plan
        biased = is_biased(self.problem, plan)
        if run.automatic and not biased:
            return self._out_of_reach()  # a decaying rate is what the automatic settings have tried
        decayed: Changes = {"schedule": Schedule.STEP_DECAY}
        decay = (
            ()
            if run.automatic
            else self._closer(Remedy.DECAY, decayed, decayed | {"epochs": None}, AUTOMATIC | decayed)
        )
        if run.steps_per_epoch == 1:
            return Finding(Cause.CIRCLING, {"rate": plan.rate}, decay or self._automatic())
        batches, size = [ALL_ROWS], _BATCH_GROWTH * plan.batch_size
        if 2 * size <= self.problem.rows and not biased:
            batches.insert(0, AUTOMATIC | {"batch_size": size})
        numbers = {"batch_size": plan.batch_size, "above_best": above_best(run)}
        return Finding(Cause.NOISE_FLOOR, numbers, decay + self._closer(Remedy.LARGER_BATCH, *batches))

    def _steady_rate(self) -> float:
        """One rate for the whole run: for mini-batches, low enough for their jitter to stay near the best."""
        opening = opening_rate(self.problem, self.plan)
        if self.run.steps_per_epoch == 1:
            return opening
        return min(opening, rounded_down(_LOUDER * quiet_rate(self.problem, self.plan)))

    def _at_rate(self, kind: Remedy, rate: float) -> tuple[Fix, ...]:
        """A new rate alone if one gets there in the given epochs, or else with as many as it takes."""
        candidates: list[Changes] = [{"learning_rate": rate}]
        if "epochs" not in self.run.chosen:
            if self.limit is not None:
                candidates.append({"learning_rate": rounded_down(_BRISK * self.limit)})
            candidates.append({"learning_rate": rate, "epochs": None})
        return self._closer(kind, *candidates)

    def _automatic(self) -> tuple[Fix, ...]:
        return () if self.run.chosen >= AUTOMATIC.keys() else self._closer(Remedy.AUTOMATIC, AUTOMATIC)

    def _closer(self, kind: Remedy, *candidates: Changes) -> tuple[Fix, ...]:
        """Mini-batches may be within 5% already, so a fix must also lower the cost."""
        return self.trials.first_working(kind, *candidates, below=self.run.cost)
