"""How a run ended, and what it found."""

import math

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import Message, Plural, _, ngettext
from descent_lab.settings import choice_label
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import brief, readable

MOST_TERMS_IN_VERDICT = 4

STATUS_LABELS = {
    gd.Status.CONVERGED: Message("Converged"),
    gd.Status.UNFINISHED: Message("Unfinished"),
    gd.Status.HOVERING: Message("Hovering"),
    gd.Status.DIVERGED: Message("Diverged"),
}


def outcome(run: gd.Run) -> str:
    count = run.last_step
    match run.status:
        case gd.Status.CONVERGED:
            return ngettext("Converged after {count:,} step.", "Converged after {count:,} steps.", count)
        case gd.Status.UNFINISHED:
            return ngettext(
                "Still descending after {count:,} step.", "Still descending after {count:,} steps.", count
            )
        case gd.Status.HOVERING:
            return ngettext(
                "Hovering near the minimum after {count:,} step.",
                "Hovering near the minimum after {count:,} steps.",
                count,
            )
    return _("Diverged: the steps lead away from the minimum.")


def verdict(experiment: Experiment) -> str:
    run = experiment.run
    if run.status == gd.Status.DIVERGED:
        return outcome(run)
    return f"{outcome(run)} {equation(experiment, run.model, MOST_TERMS_IN_VERDICT)}"


def digits_needed(experiment: Experiment, model: gd.Model) -> list[int]:
    """For each of the model's numbers. Large terms that cancel, as with timestamps, need more than usual."""
    problem = experiment.problem
    with np.errstate(over="ignore", invalid="ignore"):
        terms = np.append(model.intercept, model.coefficients * problem.summary.means)[-problem.size :]
        sizes = np.minimum(np.abs(terms) / (problem.summary.y_deviation or math.inf), 1e11)
    return [math.ceil(math.log10(size)) + 3 if size > 100 else 0 for size in sizes]


def _printed(experiment: Experiment, model: gd.Model, digits_if_large: int = 0) -> list[str]:
    values = [model.intercept, *model.coefficients.tolist()][-experiment.problem.size :]
    return [
        readable(value, max(digits, digits_if_large if abs(value) >= 10 else 0))
        for value, digits in zip(values, digits_needed(experiment, model), strict=True)
    ]


def equation(experiment: Experiment, model: gd.Model, most_terms: int) -> str:
    names = [""] * experiment.settings.intercept + [f" × {term}" for term in experiment.terms]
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
    if plan.schedule != gd.Schedule.CONSTANT:
        schedule, half_life = choice_label("schedule", plan.schedule), brief(plan.half_life, 6)
        parts["schedule"] = _("{schedule}, half-life {epochs}", schedule=schedule, epochs=half_life)
    unusual = settings.as_text()
    return parts | {name: choice_label(name, unusual[name]) for name in ("cost", "update") if name in unusual}


def settings_summary(experiment: Experiment) -> str:
    return " · ".join(settings_parts(experiment).values())


def data_notes(experiment: Experiment) -> list[Message]:
    """What the reader of the verdict has to know about the data behind it."""
    dataset = experiment.dataset
    dropped = Plural("{count:,} row was dropped.", "{count:,} rows were dropped.", dataset.rows_dropped)
    return [dropped] * bool(dataset.rows_dropped) + list(dataset.notes)


def result_table(experiment: Experiment, typed: gd.Model | None = None) -> Grid:
    """Descent beside the exact solution, in the data's own units."""
    problem = experiment.problem
    models = {_("Descent"): experiment.run.model, _("Exact"): problem.exact}
    models |= {_("Typed"): typed} if typed else {}
    columns = []
    for model in models.values():
        score = problem.score(model)
        r2 = "–" if score.r2 is None else readable(score.r2)
        columns.append(
            [*_printed(experiment, model, digits_if_large=7), readable(score.cost), readable(score.rmse), r2]
        )
    names = [*experiment.parameters, _("cost"), _("RMSE"), _("R²")]
    return [["", *models], *map(list, zip(names, *columns, strict=True))]
