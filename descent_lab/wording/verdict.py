"""How a run ended, and what it found."""

import math
from dataclasses import replace
from itertools import zip_longest

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import Message, Plural, _, ngettext
from descent_lab.settings import DEFAULTS, choice_label
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import brief, percent, readable
from gd_core.advice.status import NEAR_ENOUGH, above_best, has_arrived

MOST_TERMS_IN_VERDICT = 4
_ROUNDING = 1e-11  # of sd(y)

STATUS_LABELS = {
    gd.Status.CONVERGED: Message("Converged"),
    gd.Status.UNFINISHED: Message("Unfinished"),
    gd.Status.HOVERING: Message("Hovering"),
    gd.Status.DIVERGED: Message("Diverged"),
}


def outcome(run: gd.Run) -> str:
    if run.converged_step is not None:
        count = run.converged_step
        return ngettext("Converged after {count:,} step.", "Converged after {count:,} steps.", count)
    if run.status is gd.Status.DIVERGED:
        return _("Diverged: the steps lead away from the minimum.")
    if run.status is gd.Status.HOVERING:
        return _hovering(run)
    if not run.last_step:
        return _("At the start: no step was taken.")
    count = run.last_step
    return ngettext(
        "Still descending after {count:,} step.", "Still descending after {count:,} steps.", count
    )


def _hovering(run: gd.Run) -> str:
    """It is near the minimum only if its cost is."""
    count, share = run.last_step, above_best(run)
    if share is None:
        return ngettext(
            "No longer improving after {count:,} step.", "No longer improving after {count:,} steps.", count
        )
    if share <= NEAR_ENOUGH:
        return ngettext(
            "Hovering near the minimum after {count:,} step.",
            "Hovering near the minimum after {count:,} steps.",
            count,
        )
    return ngettext(
        "No longer improving after {count:,} step, {share} above the lowest cost.",
        "No longer improving after {count:,} steps, {share} above the lowest cost.",
        count,
        share=percent(share),
    )


def _doubt(experiment: Experiment) -> str:
    """About a run that got to the best fit, when that fit is not to be trusted."""
    if not has_arrived(experiment.run):
        return ""
    causes = [finding.cause for finding in experiment.findings if finding.doubts_the_fit]
    if not causes:
        return ""
    return _("But it overfits.") if causes[0] is gd.Cause.OVERFITTING else _("But there are too few rows.")


def mood(experiment: Experiment) -> str:
    """Picks the mark before the verdict: the status, or "caution"."""
    return "caution" if _doubt(experiment) else experiment.run.status


def verdict(experiment: Experiment) -> str:
    run = experiment.run
    if run.status is gd.Status.DIVERGED:
        return outcome(run)
    parts = (outcome(run), _doubt(experiment), equation(experiment, run.model, MOST_TERMS_IN_VERDICT))
    return " ".join(filter(None, parts))


def digits_needed(experiment: Experiment, model: gd.Model) -> list[int]:
    """For each of the model's numbers. Large terms that cancel, as with timestamps, need more than usual."""
    problem = experiment.problem
    with np.errstate(over="ignore", invalid="ignore"):
        terms = np.append(model.intercept, model.coefficients * problem.summary.means)[-problem.size :]
        # A model that is far off, such as a diverged one, has no such precision to show.
        error = np.fmax(problem.summary.y_deviation or math.inf, abs(terms.sum() - problem.y.mean()))
        sizes = np.minimum(np.abs(terms) / error, 1e11)
    return [math.ceil(math.log10(size)) + 3 if size > 100 else 0 for size in sizes]


@np.errstate(over="ignore")
def _printed(experiment: Experiment, model: gd.Model, digits_if_large: int = 0) -> list[str]:
    summary = experiment.problem.summary
    values = np.append(model.intercept, model.coefficients)
    # A term that is only rounding error beside y is 0.
    term_sizes = np.append(1, np.abs(summary.means) + summary.deviations)
    is_noise = np.abs(values) * term_sizes < _ROUNDING * summary.y_deviation
    values = np.where(is_noise, 0, values)[-experiment.problem.size :]
    return [
        readable(value, max(digits, digits_if_large if abs(value) >= 10 else 0))
        for value, digits in zip(values, digits_needed(experiment, model), strict=True)
    ]


def equation(experiment: Experiment, model: gd.Model, most_terms: int) -> str:
    # A level such as "city = Reno" would read as a second equation.
    terms = [f"({term})" if "=" in term else term for term in experiment.terms]
    names = [""] * experiment.settings.intercept + [f" × {term}" for term in terms]
    parts = [
        f"{'−' if text[0] == '-' else '+'} {text.removeprefix('-')}{name}"
        for text, name in zip(_printed(experiment, model), names, strict=True)
    ]
    if len(parts) > most_terms:
        parts[most_terms - 1 :] = ["+ …"]
    right = " ".join(parts)
    return f"{experiment.dataset.target} = {'−' if right[0] == '−' else ''}{right[2:]}"


def settings_parts(experiment: Experiment) -> dict[str, str]:
    """The run's settings in words, with those that were chosen automatically filled in."""
    plan, settings = experiment.run.plan, experiment.settings
    batch = _("SGD") if plan.batch_size == 1 else _("Mini-batch of {size:,}", size=plan.batch_size)
    parts = {
        "batch": batch if experiment.stochastic else _("Batch"),
        "rule": choice_label("rule", settings.rule),
        "rate": _("rate {rate}", rate=brief(plan.rate, 6)),
        "epochs": ngettext("{count:,} epoch", "{count:,} epochs", plan.epochs),
        "scale": choice_label("scale", settings.scale),
    }
    if experiment.stochastic and plan.order is gd.Order.FILE:
        parts["order"] = choice_label("order", plan.order)
    if plan.rule.takes("beta") and settings.beta != DEFAULTS.beta:
        parts["beta"] = f"β = {brief(settings.beta, 6)}"
    if settings.degree > 1:
        parts["degree"] = _("degree {degree}", degree=settings.degree)
    if settings.ridge:
        parts["ridge"] = f"λ = {brief(settings.ridge, 6)}"
    if held_out := experiment.problem.held_out:
        parts["holdout"] = ngettext("{count:,} row held out", "{count:,} rows held out", len(held_out.rows))
    if plan.schedule != gd.Schedule.CONSTANT:
        schedule, half_life = choice_label("schedule", plan.schedule), brief(plan.half_life, 6)
        parts["schedule"] = _("{schedule}, half-life {epochs}", schedule=schedule, epochs=half_life)
    unusual = settings.as_text()
    return parts | {name: choice_label(name, unusual[name]) for name in ("cost", "update") if name in unusual}


def settings_summary(experiment: Experiment) -> str:
    return " · ".join(settings_parts(experiment).values())


def order_notes(run: gd.Run) -> list[Message]:
    if "order" not in run.chosen or run.plan.order is not gd.Order.FILE:
        return []
    return [
        Message(
            "The rows are taken in file order: shuffled, this many epochs would take too long to compute."
        )
    ]


def data_notes(experiment: Experiment) -> list[Message]:
    """What the reader of the verdict has to know about the data behind it."""
    dataset = experiment.dataset
    dropped = Plural("{count:,} row was dropped.", "{count:,} rows were dropped.", dataset.rows_dropped)
    notes = [dropped] * bool(dataset.rows_dropped) + list(dataset.notes) + order_notes(experiment.run)
    if experiment.problem.cancels:
        notes.append(
            Message(
                "These coefficients nearly cancel each other, so rounding them changes the fit. Subtracting "
                "a round number from the feature, or a lower degree, makes them smaller."
            )
        )
    return notes


def result_table(experiment: Experiment, typed: gd.Model | None = None) -> Grid:
    """Descent beside the exact solution and its uncertainty, in the data's own units."""
    problem, run = experiment.problem, experiment.run
    columns = {_("Descent"): _model_column(experiment, run.model, run.cost)}
    if experiment.scaled:
        columns[_("θ, scaled")] = [readable(value, 7 * (abs(value) >= 10)) for value in run.theta]
    columns[_("Exact")] = _model_column(experiment, problem.exact, problem.best_cost)
    if problem.standard_errors is not None and problem.intervals is not None:
        columns[_("Standard error")] = list(map(readable, problem.standard_errors[-problem.size :]))
        columns[_("95% interval")] = [_interval(*ends) for ends in problem.intervals[-problem.size :]]
    if typed:
        columns[_("Typed")] = _model_column(experiment, typed, problem.score(typed).cost)
    names = [
        *experiment.parameters,
        _("cost, with the penalty") if problem.ridge else _("cost"),
        _("RMSE"),
        _("R²"),
    ]
    if problem.held_out:
        names += [_("held-out cost"), _("held-out RMSE"), _("held-out R²")]
    return [["", *columns], *map(list, zip_longest(names, *columns.values(), fillvalue=""))]


def _model_column(experiment: Experiment, model: gd.Model, cost: float) -> list[str]:
    problem = experiment.problem
    scores = [replace(problem.score(model), cost=cost)]
    if problem.held_out:
        scores.append(problem.held_out.score(model))
    numbers = [number for score in scores for number in (score.cost, score.rmse, score.r2)]
    return [
        *_printed(experiment, model, digits_if_large=7),
        *("–" if number is None else readable(number) for number in numbers),
    ]


def _interval(low: float, high: float) -> str:
    """With enough digits to tell its ends apart."""
    narrowness = max(abs(low), abs(high)) / (high - low) if 0 < high - low < math.inf else 1
    digits = min(math.ceil(math.log10(narrowness)) + 2, 15)
    return _("{low} to {high}", low=readable(low, digits), high=readable(high, digits))
