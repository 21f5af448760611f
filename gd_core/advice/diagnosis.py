"""Why a run went as it did, and which changes of settings were seen to help."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gd_core.advice.findings import Cause, Changes, Finding, Fix, Remedy
from gd_core.advice.overfitting import find_overfit, meets_every_row
from gd_core.advice.rates import opening_rate, quiet_rate, rounded_down
from gd_core.advice.stability import is_biased, rate_limit
from gd_core.advice.status import above_best, has_arrived
from gd_core.advice.trials import AUTOMATIC, Trials, changed_problem
from gd_core.arrays import allow_overflow
from gd_core.engine.work import WORK_LIMIT, most_epochs
from gd_core.options import Scale, Schedule, Status
from gd_core.problem.closeness import NEAR_BEST
from gd_core.run import Run

NARROW = 100  # a condition number
_WORTH_SCALING = 10  # times less of a condition number
_NEAR_LIMIT = 0.8
_BRISK = 0.9  # of the limit
_LOUDER = 2  # times the quiet rate, which aims at 1% where 5% will do
_FAR_SLOWER = 4  # times less of a rate
_BATCH_GROWTH = 16
_MOST_SIMPLER_MODELS = 6  # tried for each remedy

_SCALED: Changes = AUTOMATIC | {"scale": Scale.STANDARD, "start": None}
_ALL_ROWS: Changes = AUTOMATIC | {"batch_size": None}


@allow_overflow
def diagnose(run: Run, work_limit: float = WORK_LIMIT) -> list[Finding]:
    """What is worth saying about this run, most important first.

    Every fix has been run, and ended converged or, with mini-batches, within 5% of the lowest cost.
    """
    return _Diagnosis(run, work_limit).findings()


class _Diagnosis:
    def __init__(self, run: Run, work_limit: float) -> None:
        self.run, self.problem, self.plan = run, run.problem, run.plan
        self.work_limit, self.trials = work_limit, Trials(run, work_limit)
        self.arrived = has_arrived(run)
        self.limit = rate_limit(run.problem, run.plan)

    def findings(self) -> list[Finding]:
        # The first fix to be tried gets the most work, and an automatic run has only its valley to blame.
        if self.run.automatic:
            valley, ending = list(self._valley()), list(self._ending())
        else:
            ending, valley = list(self._ending()), list(self._valley())
        if ending and ending[0].cause is Cause.OUT_OF_REACH:
            # If scaling would bring it in reach, say that first. If not, the valley is already named.
            found = [finding for finding in valley if finding.numbers["scaled_condition"]] + ending
        else:
            found = ending + valley
        if not self.arrived and not any(finding.fixes for finding in found):
            found[0] = replace(found[0], fixes=self._last_resort())
        fit = list(self._fit())
        return [*fit, *found, *self._columns()] if self.arrived else [*found, *fit, *self._columns()]

    def _ending(self) -> Iterator[Finding]:
        """Why the run did not converge. A converged run has at most a zig-zag to report."""
        run, zig_zag = self.run, self._zig_zag()
        past_limit = self.limit is not None and self.plan.rate >= self.limit * (1 - 1e-9)
        if run.status is Status.DIVERGED or (past_limit and run.status is not Status.CONVERGED):
            yield self._too_large()
        elif zig_zag and (zig_zag.fixes or run.status is Status.CONVERGED):
            yield zig_zag
        elif run.status is Status.UNFINISHED:
            yield self._unfinished()
        elif run.status is Status.HOVERING and not self._as_near_as_it_gets():
            yield self._hovering()

    def _as_near_as_it_gets(self) -> bool:
        return self.arrived and (self.run.automatic or (above_best(self.run) or 0) <= NEAR_BEST)

    def _steady_rate(self) -> float:
        """One rate for the whole run: for mini-batches, low enough for their jitter to stay near the best."""
        opening = opening_rate(self.problem, self.plan)
        if self.run.steps_per_epoch == 1:
            return opening
        return min(opening, rounded_down(_LOUDER * quiet_rate(self.problem, self.plan)))

    def _too_large(self) -> Finding:
        rate = self._steady_rate()
        lower = self._at_rate(Remedy.LOWER_RATE, rate) if rate < self.plan.rate else ()
        numbers = {"rate": self.plan.rate, "limit": self.limit}
        return Finding(Cause.RATE_TOO_LARGE, numbers, lower + self._automatic())

    def _zig_zag(self) -> Finding | None:
        run, rate = self.run, self.plan.rate
        if not (self.limit and _NEAR_LIMIT * self.limit < self.plan.last_rate < self.limit and run.last_step):
            return None
        # In a narrow valley the zig-zag is the price of speed, and a lower rate would only be slower.
        lower = {"learning_rate": opening_rate(self.problem, self.plan)}
        fixes = (Fix(Remedy.LOWER_RATE, lower),) if self._is_quicker(lower) else ()
        return Finding(Cause.ZIG_ZAG, {"rate": rate, "limit": self.limit, "share": rate / self.limit}, fixes)

    def _is_quicker(self, changes: Changes) -> bool:
        other = self.trials.arrival(changes)
        return other is not None and _steps_to_converge(other) < _steps_to_converge(self.run)

    def _unfinished(self) -> Finding:
        run, plan = self.run, self.plan
        if run.automatic and self.arrived:
            return Finding(Cause.NEAR_ENOUGH, {"above_best": above_best(run)})
        if run.automatic:
            return self._out_of_reach()
        if "learning_rate" not in run.chosen and plan.epochs:
            if plan.last_rate < plan.rate / _FAR_SLOWER and not self._more_epochs()[1]:
                return self._decayed()
            if plan.rate < (suggested := self._steady_rate()) / _FAR_SLOWER:
                faster = self._at_rate(Remedy.RAISE_RATE, suggested) or self._automatic()
                numbers, longer = self._more_epochs()
                numbers |= {"rate": plan.rate, "suggested": suggested}
                return Finding(Cause.RATE_TOO_SMALL, numbers, faster + longer)
        if "epochs" in run.chosen:
            return self._out_of_reach()
        numbers, longer = self._more_epochs()
        return Finding(Cause.TOO_FEW_EPOCHS, numbers, longer or self._automatic())

    def _more_epochs(self) -> tuple[dict[str, Any], tuple[Fix, ...]]:
        """How much longer the run needs, as seen by running it on."""
        unknown = {"steps_needed": None, "epochs_needed": None}
        longer = None if "epochs" in self.run.chosen else self.trials.arrival({"epochs": None})
        if longer is None or longer.cost >= self.run.cost or longer.last_step <= self.run.last_step:
            return unknown, ()
        same_path = replace(longer.plan, epochs=self.plan.epochs) == self.plan
        if longer.converged_step is None or not same_path:
            return unknown, (Fix(Remedy.MORE_EPOCHS, {"epochs": None}),)
        epochs = math.ceil(longer.converged_step / longer.steps_per_epoch)
        numbers = {"steps_needed": longer.converged_step - self.run.last_step, "epochs_needed": epochs}
        return numbers, self.trials.first_working(Remedy.MORE_EPOCHS, [{"epochs": epochs}, {"epochs": None}])

    def _decayed(self) -> Finding:
        constant: Changes = {"schedule": Schedule.CONSTANT}
        fixes = self.trials.first_working(Remedy.CONSTANT_RATE, [constant, constant | {"epochs": None}])
        numbers = {"rate": self.plan.rate, "last_rate": self.plan.last_rate}
        return Finding(Cause.DECAYED_TOO_SOON, numbers, fixes + self._automatic())

    def _out_of_reach(self) -> Finding:
        most = most_epochs(self.problem, self.plan, self.work_limit, self.work_limit)
        numbers = {"condition": self.problem.condition, "most_epochs": most}
        return Finding(Cause.OUT_OF_REACH, numbers, self._automatic() or self._last_resort())

    def _hovering(self) -> Finding:
        run, plan = self.run, self.plan
        if run.automatic and not is_biased(self.problem, plan):
            return self._out_of_reach()  # a decaying rate is what the automatic settings have tried
        decayed = AUTOMATIC | {"schedule": Schedule.STEP_DECAY}
        decay = () if run.automatic else self._closer(Remedy.DECAY, [decayed])
        if run.steps_per_epoch == 1:
            return Finding(Cause.CIRCLING, {"rate": plan.rate}, decay or self._automatic())
        size = _BATCH_GROWTH * plan.batch_size
        roomy = 2 * size <= self.problem.rows and not is_biased(self.problem, plan)
        larger = self._closer(Remedy.LARGER_BATCH, [AUTOMATIC | {"batch_size": size}] * roomy + [_ALL_ROWS])
        numbers = {"batch_size": plan.batch_size, "above_best": above_best(run)}
        return Finding(Cause.NOISE_FLOOR, numbers, decay + larger)

    def _closer(self, kind: Remedy, candidates: list[Changes]) -> tuple[Fix, ...]:
        """The first of these that arrives, and at a lower cost than a run that may already be near."""
        for changes in candidates:
            if (other := self.trials.arrival(changes)) and other.cost < self.run.cost:
                return (Fix(kind, dict(changes)),)
        return ()

    def _at_rate(self, kind: Remedy, rate: float) -> tuple[Fix, ...]:
        """A new rate alone if one gets there in the given epochs, or else with as many as it takes."""
        candidates: list[Changes] = [{"learning_rate": rate}]
        if "epochs" not in self.run.chosen:
            if self.limit is not None:
                candidates.append({"learning_rate": rounded_down(_BRISK * self.limit)})
            candidates.append({"learning_rate": rate, "epochs": None})
        return self._closer(kind, candidates)

    def _automatic(self) -> tuple[Fix, ...]:
        already = self.run.chosen >= AUTOMATIC.keys()
        return () if already else self._closer(Remedy.AUTOMATIC, [AUTOMATIC])

    def _last_resort(self) -> tuple[Fix, ...]:
        """A change of method, the smallest first."""
        changes = [(Remedy.LARGER_BATCH, _ALL_ROWS)] * (self.run.steps_per_epoch > 1)
        for kind, candidate in [*changes, (Remedy.NEWTON, self.trials.newton())]:
            if fixes := self.trials.first_working(kind, [candidate]):
                return fixes
        return ()

    def _valley(self) -> Iterator[Finding]:
        problem = self.problem
        if problem.condition < NARROW or self.plan.rule.uses_curvature:
            return
        if problem.scale not in (Scale.STANDARD, Scale.STANDARD_SAMPLE):
            scaled = problem.restated(Scale.STANDARD, problem.convention).condition
            if scaled < problem.condition / _WORTH_SCALING:
                numbers = {"condition": problem.condition, "scaled_condition": scaled}
                yield Finding(
                    Cause.NARROW_VALLEY, numbers, self.trials.first_working(Remedy.SCALE, [_SCALED])
                )
                return
        if self.run.status is Status.UNFINISHED and not self.arrived:
            fixes = self.trials.first_working(Remedy.NEWTON, [self.trials.newton()])
            yield Finding(
                Cause.NARROW_VALLEY, {"condition": problem.condition, "scaled_condition": None}, fixes
            )

    def _fit(self) -> Iterator[Finding]:
        """Doubts about the exact solution itself."""
        problem, overfit = self.problem, find_overfit(self.problem)
        fixes: tuple[Fix, ...] = ()
        if overfit:
            fixes += self._simpler(
                Remedy.LOWER_DEGREE, [{"degree": d, "start": None} for d in overfit.degrees]
            )
            fixes += self._simpler(Remedy.RIDGE, [{"ridge": ridge} for ridge in overfit.ridges])
        if meets_every_row(problem):
            cause = Cause.MORE_FEATURES_THAN_ROWS if problem.size > problem.rows else Cause.TOO_FEW_ROWS
            yield Finding(cause, {"parameters": problem.size, "rows": problem.rows}, fixes)
        elif overfit:
            numbers = {
                "training_rmse": math.sqrt(overfit.training_error),
                "unseen_rmse": math.sqrt(overfit.unseen_error),
                "held_out": overfit.held_out,
            }
            yield Finding(Cause.OVERFITTING, numbers, fixes)

    def _simpler(self, kind: Remedy, models: list[Changes]) -> tuple[Fix, ...]:
        """The best of these models that does not overfit in its turn, or else the best of them."""
        for model in models[:_MOST_SIMPLER_MODELS]:
            if not find_overfit(changed_problem(self.problem, model)):
                return self._with_a_method(kind, model)
        return self._with_a_method(kind, models[0]) if models else ()

    def _with_a_method(self, kind: Remedy, changes: Changes) -> tuple[Fix, ...]:
        methods = [{}, AUTOMATIC, self.trials.newton()]
        return self.trials.first_working(kind, [changes | method for method in methods])

    def _columns(self) -> Iterator[Finding]:
        problem = self.problem
        if problem.dependent and not meets_every_row(problem):
            # One power of a column cannot be dropped, and nor can the only column.
            droppable = problem.degree == 1 and len(problem.dependent) < problem.X.shape[1]
            dropped = {"drop_features": problem.dependent, "start": None}
            fixes = self._with_a_method(Remedy.DROP_FEATURES, dropped) if droppable else ()
            yield Finding(Cause.DEPENDENT_COLUMNS, {"features": problem.dependent}, fixes)


def _steps_to_converge(run: Run) -> float:
    return math.inf if run.converged_step is None else run.converged_step
