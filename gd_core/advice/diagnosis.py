"""What is worth saying about a run: how it ended, the shape of its valley, and whether to trust its fit."""

import math
from dataclasses import replace

from gd_core.advice.endings import Ending
from gd_core.advice.findings import Cause, Changes, Finding, Fix, Remedy
from gd_core.advice.overfitting import find_overfit, meets_every_row
from gd_core.advice.status import has_arrived
from gd_core.advice.trials import AUTOMATIC, Trials, changed_problem
from gd_core.arrays import allow_overflow
from gd_core.engine.work import WORK_LIMIT
from gd_core.options import Scale, Status
from gd_core.run import Run

NARROW = 100  # a condition number
_WORTH_SCALING = 10  # times less of a condition number
_MOST_SIMPLER_MODELS = 6  # tried for each remedy


@allow_overflow
def diagnose(run: Run, work_limit: float = WORK_LIMIT) -> list[Finding]:
    """The findings, most important first.

    Every fix has been run, and ended converged or, with mini-batches, within 5% of the lowest cost.
    """
    trials = Trials(run, work_limit)
    descent, doubt = _about_the_descent(trials), _doubt(trials)
    findings = [doubt, *descent] if has_arrived(run) else [*descent, doubt]
    return [finding for finding in (*findings, _dependence(trials)) if finding]


def _about_the_descent(trials: Trials) -> list[Finding]:
    # The first fix to be tried gets the most work, and an automatic run has only its valley to blame.
    if trials.run.automatic:
        valley, ending = _valley(trials), Ending(trials).finding()
    else:
        ending, valley = Ending(trials).finding(), _valley(trials)
    ordered = [ending, valley]
    if ending and ending.cause is Cause.OUT_OF_REACH:
        # If scaling would bring it in reach, say that first. If not, the valley is already named.
        ordered = [valley, ending] if valley and valley.numbers["scaled_condition"] else [ending]
    findings = [finding for finding in ordered if finding]
    if not has_arrived(trials.run) and not any(finding.fixes for finding in findings):
        findings[0] = replace(findings[0], fixes=trials.another_method())
    return findings


def _valley(trials: Trials) -> Finding | None:
    run, problem = trials.run, trials.run.problem
    if problem.condition < NARROW or run.plan.rule.uses_curvature:
        return None
    scaled = problem.restated(Scale.STANDARD, problem.convention).condition
    if scaled < problem.condition / _WORTH_SCALING:
        fixes = trials.first_working(Remedy.SCALE, AUTOMATIC | {"scale": Scale.STANDARD, "start": None})
        return Finding(
            Cause.NARROW_VALLEY, {"condition": problem.condition, "scaled_condition": scaled}, fixes
        )
    if run.status is Status.UNFINISHED and not has_arrived(run):
        fixes = trials.first_working(Remedy.NEWTON, trials.newton)
        return Finding(Cause.NARROW_VALLEY, {"condition": problem.condition, "scaled_condition": None}, fixes)
    return None


def _doubt(trials: Trials) -> Finding | None:
    """About the exact solution itself."""
    problem = trials.run.problem
    overfit = find_overfit(problem)
    fixes: tuple[Fix, ...] = ()
    if overfit:
        degrees: list[Changes] = [{"degree": degree, "start": None} for degree in overfit.degrees]
        ridges = [{"ridge": ridge} for ridge in overfit.ridges]
        fixes = _simpler(trials, Remedy.LOWER_DEGREE, degrees) + _simpler(trials, Remedy.RIDGE, ridges)
    if meets_every_row(problem):
        cause = Cause.MORE_FEATURES_THAN_ROWS if problem.size > problem.rows else Cause.TOO_FEW_ROWS
        return Finding(cause, {"parameters": problem.size, "rows": problem.rows}, fixes)
    if not overfit:
        return None
    errors = {
        "training_rmse": math.sqrt(overfit.training_error),
        "unseen_rmse": math.sqrt(overfit.unseen_error),
    }
    return Finding(Cause.OVERFITTING, errors | {"held_out": overfit.held_out}, fixes)


def _simpler(trials: Trials, kind: Remedy, models: list[Changes]) -> tuple[Fix, ...]:
    """The best of these models that does not overfit in its turn, or else the best of them."""
    for model in models[:_MOST_SIMPLER_MODELS]:
        if not find_overfit(changed_problem(trials.run.problem, model)):
            return trials.by_any_method(kind, model)
    return trials.by_any_method(kind, models[0]) if models else ()


def _dependence(trials: Trials) -> Finding | None:
    """A penalty leaves one best fit, however the columns depend on each other."""
    problem = trials.run.problem
    if not problem.dependent or problem.ridge or meets_every_row(problem):
        return None
    # One power of a column cannot be dropped, and nor can the only column.
    droppable = problem.degree == 1 and len(problem.dependent) < problem.X.shape[1]
    dropped = {"drop_features": problem.dependent, "start": None}
    fixes = trials.by_any_method(Remedy.DROP_FEATURES, dropped) if droppable else ()
    return Finding(Cause.DEPENDENT_COLUMNS, {"features": problem.dependent}, fixes)
