"""What the command line prints: a short report, or one JSON object."""

import shlex
from collections.abc import Iterator
from typing import Any

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.parsing import as_typed
from descent_lab.settings import Settings, public_name
from descent_lab.wording import checks, receipt, verdict
from descent_lab.wording.findings import explain, remedies
from descent_lab.wording.markup import text_table
from descent_lab.wording.slips import SLIPS

MOST_DROPPED_LISTED = 200


def _fitted(model: gd.Model, cost: float) -> dict[str, Any]:
    return {"intercept": model.intercept, "coefficients": model.coefficients.tolist(), "cost": cost}


def as_json(experiment: Experiment) -> dict[str, Any]:
    run, problem, dataset = experiment.run, experiment.problem, experiment.dataset
    return {
        "status": run.status,
        "target": dataset.target,
        "features": experiment.terms,
        "rows_used": problem.rows,
        "rows_dropped": dataset.rows_dropped,
        **_fitted(run.model, run.cost),
        "exact": _fitted(problem.exact, problem.best_cost),
        "learning_rate": run.plan.rate,
        "epochs": run.plan.epochs,
        "steps": run.last_step,
        "schedule": run.plan.schedule,
        "half_life": run.plan.half_life,
        "notes": [str(note) for note in verdict.data_notes(experiment)],
    }


def _as_flags(changes: dict[str, Any], settings: Settings) -> str:
    new = {
        f"--{public_name(name)}": value for name, value in changes.items() if value != getattr(settings, name)
    }
    given = " ".join(
        f"{flag} {shlex.quote(as_typed(value))}" for flag, value in new.items() if value is not None
    )
    dropped = " ".join(flag for flag, value in new.items() if value is None)
    return ", ".join(filter(None, [given, dropped and _("leave out {flags}", flags=dropped)]))


def fit_report(experiment: Experiment) -> Iterator[str]:
    yield verdict.verdict(experiment)
    yield from map(str, verdict.data_notes(experiment))
    for finding in experiment.findings:
        yield explain(finding, experiment)
        for label, changes in remedies(finding, experiment):
            yield f"  → {label}: {_as_flags(changes, experiment.settings)}"
    yield ""
    yield from text_table(verdict.result_table(experiment))
    yield ""
    yield verdict.settings_summary(experiment)
    yield from receipt_report(experiment)


def check_json(check: gd.Check) -> dict[str, Any]:
    return {
        "verdict": check.verdict,
        "explanations": check.explanations,
        "indistinguishable": check.indistinguishable,
    }


def check_report(check: gd.Check, experiment: Experiment) -> Iterator[str]:
    yield checks.headline(check)
    yield from checks.answer_notes(check, experiment)
    for rank, slips in enumerate(check.explanations[: checks.MOST_EXPLANATIONS]):
        yield ""
        yield checks.explanation_title(rank, slips)
        for slip in map(SLIPS.__getitem__, slips):
            yield f"  {slip.meaning}"
            yield from (f"    {line}" for line in slip.code)
    yield ""
    yield verdict.settings_summary(experiment)
    yield from map(str, verdict.data_notes(experiment))


def receipt_report(experiment: Experiment) -> Iterator[str]:
    dataset = experiment.dataset
    yield ""
    yield from map(str, experiment.table.receipt)
    yield receipt.usage(experiment)
    yield from receipt.left_out(experiment)
    for line, reason in dataset.dropped(MOST_DROPPED_LISTED):
        yield _("Dropped line {line}: {reason}", line=line, reason=reason)
    if dataset.rows_dropped > MOST_DROPPED_LISTED:
        yield _(
            "The app's Data tab lists the other {count:,}.", count=dataset.rows_dropped - MOST_DROPPED_LISTED
        )
    yield ""
    preview = experiment.table.preview(3)
    rows = zip(*preview.values(), strict=True)
    yield from text_table([list(preview), *([as_typed(cell) or "–" for cell in row] for row in rows)])
