"""A run as JSON, and settings as flags."""

import shlex
from collections.abc import Mapping
from typing import Any

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.parsing import as_typed
from descent_lab.settings import public_name
from descent_lab.wording import verdict
from gd_core.arrays import Floats


def _listed(values: Floats | None) -> Any:
    return None if values is None else values.tolist()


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
        "theta": run.theta.tolist(),
        "exact": {
            **_fitted(problem.exact, problem.best_cost),
            "standard_errors": _listed(problem.standard_errors),
            "intervals": _listed(problem.intervals),
        },
        "holdout": _held_out(run),
        "learning_rate": run.plan.rate,
        "epochs": run.plan.epochs,
        "steps": run.last_step,
        "order": run.plan.order,
        "schedule": run.plan.schedule,
        "half_life": run.plan.half_life,
        "notes": [str(note) for note in verdict.data_notes(experiment)],
    }


def _held_out(run: gd.Run) -> dict[str, Any] | None:
    if (held_out := run.problem.held_out) is None:
        return None
    score = held_out.score(run.model)
    return {"rows": len(held_out.rows), "cost": score.cost, "r2": score.r2}


def as_flags(values: Mapping[str, Any]) -> str:
    return " ".join(_as_flag(public_name(name), value) for name, value in values.items())


def _as_flag(name: str, value: Any) -> str:
    if value is None or value is True:
        return f"--{name}"
    return f"--no-{name}" if value is False else f"--{name} {shlex.quote(as_typed(value))}"
