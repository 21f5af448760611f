"""Racers' names, and what it cost each to converge."""

from collections.abc import Mapping, Sequence

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import brief, readable
from descent_lab.wording.verdict import STATUS_LABELS, settings_parts


def named(racers: Sequence[Experiment]) -> dict[str, Experiment]:
    """Each run under its number and the first thing that tells it from the others."""
    parts = [settings_parts(racer) for racer in racers]
    telling: list[str] = []
    names = [""] * len(racers)
    for aspect in ("batch", "rule", "scale", "rate", "epochs"):
        longer = [" · ".join(part[key] for key in [*telling, aspect]) for part in parts]
        if len(set(longer)) > len(set(names)):
            telling.append(aspect)
            names = longer
    return {
        f"{number}. {name or part['batch']}": racer
        for number, (name, part, racer) in enumerate(zip(names, parts, racers, strict=True), 1)
    }


def _effort(racer: Experiment, step: int | None) -> list[str]:
    if step is None:
        return ["–"] * 3
    return [brief(round(float(racer.clock_at(step, clock)), 2), 15) for clock in ("steps", "epochs", "rows")]


def _near_from(run: gd.Run) -> int | None:
    """The first kept step within 5% of the lowest cost. SGD gets that far, and seldom converges."""
    near = run.steps[run.costs <= 1.05 * run.problem.best_cost]
    return int(near[0]) if len(near) else run.converged_step


def race_table(racers: Mapping[str, Experiment]) -> Grid:
    head = [_("Run"), _("Rate"), _("Ends"), _("Final cost"), _("Rows read to get within 5%")]
    grid = [[*head, _("Steps to converge"), _("Epochs"), _("Rows read")]]
    for name, racer in racers.items():
        run = racer.run
        outcome = [brief(run.plan.rate), str(STATUS_LABELS[run.status]), readable(run.cost)]
        grid.append(
            [name, *outcome, _effort(racer, _near_from(run))[-1], *_effort(racer, run.converged_step)]
        )
    return grid
