"""Why a run went as it did, and which change of settings would help."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from gd_core.advice.rates import opening_rate
from gd_core.advice.stability import epoch_time, is_biased, rate_limit, time_to_reach
from gd_core.arrays import allow_overflow
from gd_core.engine.work import WORK_LIMIT, doubling_work, most_epochs
from gd_core.options import Scale, Schedule, Status, Update
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess, good_enough_excess
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Newton
from gd_core.run import Run

_NARROW = 100  # a condition number
_NEAR_LIMIT = 0.8
_AUTOMATIC_SLACK = 5  # automatic settings aim within 1% of the best cost, and promise 5%
_QUICK_WORK = 50_000


class Cause(StrEnum):
    """Each comment lists the keys of `Finding.numbers`. A limit or a count is None where none is known."""

    RATE_TOO_LARGE = "rate-too-large"  # rate, limit
    ZIG_ZAG = "zig-zag"  # rate, limit, share (of the limit)
    RATE_TOO_SMALL = "rate-too-small"  # rate, suggested, steps_needed (beyond those taken), epochs_needed
    TOO_FEW_EPOCHS = "too-few-epochs"  # steps_needed, epochs_needed (in all)
    DECAYED_TOO_SOON = "decayed-too-soon"  # rate, last_rate
    NARROW_VALLEY = "narrow-valley"  # condition, scaled_condition (None if scaling would not help)
    NOISE_FLOOR = "noise-floor"  # batch_size, above_best (a share of the best cost; None if that is 0)
    CIRCLING = "circling"  # rate: batch descent that swings round the minimum
    OUT_OF_REACH = "out-of-reach"  # condition, most_epochs
    DEPENDENT_COLUMNS = "dependent-columns"  # features (indices)
    MORE_FEATURES_THAN_ROWS = "more-features-than-rows"  # parameters, rows


class Remedy(StrEnum):
    LOWER_RATE = "lower-rate"
    RAISE_RATE = "raise-rate"
    AUTOMATIC = "automatic"
    MORE_EPOCHS = "more-epochs"
    SCALE = "scale"
    DECAY = "decay"
    LARGER_BATCH = "larger-batch"
    NEWTON = "newton"
    DROP_FEATURES = "drop-features"


@dataclass(frozen=True)
class Fix:
    kind: Remedy
    changes: dict[str, Any]  # by setting name; None means automatic, or all rows for batch_size


@dataclass(frozen=True)
class Finding:
    cause: Cause
    numbers: dict[str, Any]
    fixes: tuple[Fix, ...]


_AUTOMATIC = dict.fromkeys(("learning_rate", "epochs", "schedule", "half_life"))


@allow_overflow
def diagnose(run: Run, work_limit: float = WORK_LIMIT) -> list[Finding]:
    """What is worth saying about this run, most important first."""
    fine = _is_fine(run)
    pace = list(_too_fast(run))
    if not (fine or pace):
        pace.append(_why_short(run, work_limit))
    valley = list(_valley(run, fine))
    if pace and pace[0].cause is Cause.OUT_OF_REACH:  # if scaling would bring it in reach, say that first
        scaling = [finding for finding in valley if finding.numbers["scaled_condition"]]
        return [*scaling, *pace, *_columns(run.problem)]
    return [*pace, *valley, *_columns(run.problem)]


def _is_fine(run: Run) -> bool:
    """Converged, or as near as can be asked of mini-batches."""
    if run.steps_per_epoch == 1 or run.status in (Status.CONVERGED, Status.DIVERGED):
        return run.status is Status.CONVERGED
    allowed = good_enough_excess(run.problem) * (_AUTOMATIC_SLACK if run.automatic else 1)
    return bool(run.problem.excess(run.theta) <= allowed)


def _why_short(run: Run, work_limit: float) -> Finding:
    finding = _jitter(run) if run.status is Status.HOVERING else _too_slow(run, work_limit)
    if not run.automatic or finding.numbers.get("epochs_needed"):
        return finding
    if finding.cause is Cause.NOISE_FLOOR and is_biased(run.problem, run.plan):
        return finding
    return _out_of_reach(run, work_limit)  # the other remedies are what the automatic settings have tried


def _out_of_reach(run: Run, work_limit: float) -> Finding:
    most = most_epochs(run.problem, run.plan, work_limit, work_limit)
    numbers = {"condition": run.problem.condition, "most_epochs": most}
    return Finding(Cause.OUT_OF_REACH, numbers, _newton(run.plan))


def _too_fast(run: Run) -> Iterator[Finding]:
    problem, plan = run.problem, run.plan
    limit = rate_limit(problem, plan)
    if limit is None:
        if run.status is Status.DIVERGED:
            yield Finding(Cause.RATE_TOO_LARGE, {"rate": plan.rate, "limit": None}, _safer(run))
    elif plan.rate >= limit * (1 - 1e-9) and run.status is not Status.CONVERGED:
        yield Finding(Cause.RATE_TOO_LARGE, {"rate": plan.rate, "limit": limit}, _safer(run))
    elif _NEAR_LIMIT * limit < plan.last_rate < limit and run.last_step:
        numbers = {"rate": plan.rate, "limit": limit, "share": plan.rate / limit}
        # In a narrow valley the zig-zag is the price of speed, and a lower rate would only be slower.
        slowest = 1 - opening_rate(problem, plan) * float(problem.curvatures[-1])
        helps = isinstance(plan.rule, Newton) or (
            not plan.rule.inertia and 2 * plan.rate / limit - 1 > slowest
        )
        yield Finding(Cause.ZIG_ZAG, numbers, _safer(run) if helps else ())


def _safer(run: Run) -> tuple[Fix, ...]:
    rate, automatic = opening_rate(run.problem, run.plan), Fix(Remedy.AUTOMATIC, dict(_AUTOMATIC))
    # A schedule that has already brought the rate under control would make a lower one too slow.
    recovering = run.plan.last_rate < run.plan.rate and run.status is not Status.DIVERGED
    if rate < run.plan.rate and run.plan.epochs and not recovering:
        return Fix(Remedy.LOWER_RATE, {"learning_rate": rate}), automatic
    return (automatic,)


def _jitter(run: Run) -> Finding:
    problem, plan = run.problem, run.plan
    decay = Fix(Remedy.DECAY, _AUTOMATIC | {"schedule": Schedule.STEP_DECAY})
    if run.steps_per_epoch == 1:
        return Finding(Cause.CIRCLING, {"rate": plan.rate}, (decay,))
    noisy = problem.least_error_sum > converged_excess(problem)
    numbers = {
        "batch_size": plan.batch_size,
        "above_best": run.cost / problem.best_cost - 1 if noisy else None,
    }
    larger, biased = 16 * plan.batch_size, is_biased(problem, plan)
    changes = _AUTOMATIC | {"batch_size": larger if 2 * larger <= problem.rows and not biased else None}
    batch = Fix(Remedy.LARGER_BATCH, changes)
    return Finding(Cause.NOISE_FLOOR, numbers, (batch,) if biased else (decay, batch))


def _too_slow(run: Run, work_limit: float) -> Finding:
    problem, plan = run.problem, run.plan
    suggested, most = opening_rate(problem, plan), most_epochs(problem, plan, work_limit, work_limit)
    automatic = Fix(Remedy.AUTOMATIC, dict(_AUTOMATIC))
    needed = _epochs_needed(run, plan.last_rate)
    at_best = _epochs_needed(run, suggested) if suggested > plan.last_rate else needed
    if (at_best or 0) > most:
        return _out_of_reach(run, work_limit)
    if plan.last_rate < plan.rate / 4 and plan.rate >= suggested / 4:
        # Automatic settings help only if they would cover more ground than this run has.
        fixes: tuple[Fix, ...] = (automatic,) if plan.half_life * 100 < most else _newton(plan)
        return Finding(Cause.DECAYED_TOO_SOON, {"rate": plan.rate, "last_rate": plan.last_rate}, fixes)

    if plan.schedule is not Schedule.CONSTANT:
        needed = None  # the rate would not stay as it is
    steps = None if needed is None else (needed - plan.epochs) * run.steps_per_epoch
    numbers: dict[str, Any] = {"steps_needed": steps, "epochs_needed": needed}
    longer = needed or max(4 * plan.epochs, math.ceil(400 / run.steps_per_epoch))
    fixes = (Fix(Remedy.MORE_EPOCHS, {"epochs": longer}),) if longer <= most else ()
    if run.steps_per_epoch > 1 and plan.rate > suggested:  # more of the same would only reach a high floor
        fixes = (automatic,)
    if plan.rate < suggested / 4 and plan.epochs:
        batch = run.steps_per_epoch == 1 and plan.rule.linear and not plan.rule.inertia
        faster = Fix(Remedy.RAISE_RATE, {"learning_rate": suggested}) if batch else automatic
        numbers |= {"rate": plan.rate, "suggested": suggested}
        return Finding(Cause.RATE_TOO_SMALL, numbers, (faster, *fixes))
    return Finding(Cause.TOO_FEW_EPOCHS, numbers, fixes or _newton(plan))


def _epochs_needed(run: Run, rate: float) -> int | None:
    """The epochs in all, if the run went on at this constant rate. Exact where that is cheap."""
    problem, plan = run.problem, run.plan
    if not plan.rule.linear:
        return None
    goal = converged_excess(problem) if run.steps_per_epoch == 1 else good_enough_excess(problem)
    more = time_to_reach(problem, run.theta, goal) / max(rate * epoch_time(problem, plan), 1e-300)
    estimate = plan.epochs + math.ceil(min(more, 1e18))
    longer = replace(plan, epochs=2 * estimate + 1000)
    as_run = rate == plan.rate and run.steps_per_epoch == 1 and estimate < 1e9
    if as_run and doubling_work(problem, longer) < _QUICK_WORK:
        return Run(problem, longer).converged_step or 2 * longer.epochs
    return estimate


def _newton(plan: Plan) -> tuple[Fix, ...]:
    if isinstance(plan.rule, Newton):
        return ()
    changes = _AUTOMATIC | {"rule": Newton.name, "batch_size": None}
    if plan.update is Update.SEQUENTIAL:
        changes["update"] = Update.SIMULTANEOUS
    return (Fix(Remedy.NEWTON, changes),)


def _valley(run: Run, fine: bool) -> Iterator[Finding]:
    problem = run.problem
    if problem.condition < _NARROW or (isinstance(run.plan.rule, Newton) and fine):
        return
    if problem.scale not in (Scale.STANDARD, Scale.STANDARD_SAMPLE):
        scaled = problem.restated(Scale.STANDARD, problem.convention).condition
        if scaled < problem.condition / 10:
            fix = Fix(Remedy.SCALE, _AUTOMATIC | {"scale": Scale.STANDARD, "start": None})
            yield Finding(
                Cause.NARROW_VALLEY, {"condition": problem.condition, "scaled_condition": scaled}, (fix,)
            )
            return
    if run.status is Status.UNFINISHED and not fine and not isinstance(run.plan.rule, Newton):
        numbers = {"condition": problem.condition, "scaled_condition": None}
        yield Finding(Cause.NARROW_VALLEY, numbers, _newton(run.plan))


def _columns(problem: LeastSquares) -> Iterator[Finding]:
    if problem.size > problem.rows:
        yield Finding(Cause.MORE_FEATURES_THAN_ROWS, {"parameters": problem.size, "rows": problem.rows}, ())
    elif problem.dependent:
        # One power of a column cannot be dropped, and nor can the only column.
        droppable = problem.degree == 1 and len(problem.dependent) < problem.X.shape[1]
        fix = Fix(Remedy.DROP_FEATURES, {"drop_features": problem.dependent, "start": None})
        yield Finding(Cause.DEPENDENT_COLUMNS, {"features": problem.dependent}, (fix,) if droppable else ())
