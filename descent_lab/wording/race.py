"""Racers' names, and what it cost each to converge."""

from collections.abc import Mapping, Sequence

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import brief, readable
from descent_lab.wording.verdict import STATUS_LABELS, order_notes, settings_parts
from gd_core.advice.status import NEAR_ENOUGH


def named(racers: Sequence[Experiment]) -> dict[str, Experiment]:
    """Each run under its number, and what tells it from the others."""
    usual = {"degree": _("degree {degree}", degree=1), "ridge": "λ = 0"}
    parts = [usual | settings_parts(racer) for racer in racers]

    def names_by(aspects: list[str]) -> list[str]:
        return [" · ".join(part[aspect] for aspect in aspects) for part in parts]

    telling = [
        aspect for aspect in ("degree", "ridge", "batch", "rule", "scale") if len(set(names_by([aspect]))) > 1
    ]
    for aspect in ("rate", "epochs"):  # automatic ones always differ, so these come in only if needed
        if len(set(names_by([*telling, aspect]))) > len(set(names_by(telling))):
            telling.append(aspect)
    names = names_by(telling or ["batch"])
    return {f"{index + 1}. {names[index]}": racer for index, racer in enumerate(racers)}


def race_notes(racers: Mapping[str, Experiment]) -> list[str]:
    """What the names leave unsaid."""
    first, *others = (settings_parts(racer).values() for racer in racers.values())
    shared = [part for part in first if all(part in parts for parts in others)]
    notes = [_("All runs: {settings}.", settings=" · ".join(shared))] if shared else []
    for number, racer in enumerate(racers.values(), 1):
        notes += [_("Run {number}: {cause}", number=number, cause=note) for note in order_notes(racer.run)]
    return notes


def _effort(racer: Experiment, step: int | None) -> list[str]:
    if step is None:
        return ["–"] * 3
    amounts = (racer.clock_at(step, clock) for clock in ("steps", "epochs", "rows"))
    return [f"{amount:,.2f}".rstrip("0").rstrip(".") for amount in amounts]


def _near_from(run: gd.Run) -> int | None:
    """The first kept step within 5% of the lowest cost. SGD gets that far, and seldom converges."""
    near = run.steps[run.costs <= (1 + NEAR_ENOUGH) * run.problem.best_cost]
    return int(near[0]) if len(near) else run.converged_step


def _results(racer: Experiment, penalised: bool) -> dict[str, str]:
    run = racer.run
    results = {
        _("Rate"): brief(run.plan.rate, 6),
        _("Ends"): str(STATUS_LABELS[run.status]),
        _("Final cost, with the penalty") if penalised else _("Final cost"): readable(run.cost),
    }
    if run.held_out_costs is not None:
        results[_("Held-out cost")] = readable(run.held_out_costs[-1])
    results[_("Rows read to get within 5%")] = _effort(racer, _near_from(run))[-1]
    efforts = (_("Steps to converge"), _("Epochs"), _("Rows read"))
    return results | dict(zip(efforts, _effort(racer, run.converged_step), strict=True))


def race_table(racers: Mapping[str, Experiment]) -> Grid:
    penalised = any(racer.problem.ridge for racer in racers.values())
    rows = {name: _results(racer, penalised) for name, racer in racers.items()}
    head = max(rows.values(), key=len)
    return [[_("Run"), *head], *([name, *(row.get(key, "–") for key in head)] for name, row in rows.items())]
