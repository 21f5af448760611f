"""Check what a student's own code gave, against the right run of their exercise."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

import gd_core as gd
from descent_lab.experiment import Data, Pipeline, Progress
from descent_lab.faults import refusing
from descent_lab.messages import Refusal
from descent_lab.settings import Settings
from descent_lab.teaching.logs import MOST_LINES, Known, as_text, read_printout
from descent_lab.wording.printouts import Checked as Checked
from gd_core.homework.checking import judge
from gd_core.homework.printout import Reading, When

ASSUMED = {"scale": "none", "order": "file"}


def as_homework(settings: Settings, stated: Collection[str] = ()) -> Settings:
    """Homework neither scales nor shuffles, unless it says so."""
    unsaid = ASSUMED.keys() - settings.as_text().keys() - set(stated)
    return settings.changed({name: ASSUMED[name] for name in unsaid})


def check_work(
    pipeline: Pipeline, data: Data, settings: Settings, printed: Any, progress: Progress | None = None
) -> Checked:
    """`printed` is text, or a history in memory."""
    if gd.RULES[settings.rule].uses_curvature and settings.learning_rate is None:
        settings = settings.changed({"learning_rate": 1})
    # Any rate and length will do to settle the rest of the plan.
    outline = pipeline.run(
        data, settings.changed({"learning_rate": settings.learning_rate or 1, "epochs": 0})
    )
    known = Known(
        tuple(outline.terms),
        settings.intercept,
        outline.problem.rows,
        settings.learning_rate,
        settings.epochs,
    )
    # A history in memory may open with the start, besides a line for each epoch.
    printout = read_printout(as_text(printed), known, MOST_LINES + (not isinstance(printed, str)))
    if not printout.readings:
        raise _unreadable(known)
    readings = [reading for reading in printout.readings if _shows_enough(reading, settings)]
    if not readings or (readings[0].guess and not printout.readings[0].guess):
        raise Refusal(
            "A check needs your exercise's learning rate and epochs. Give both, or a log of θ, which "
            "shows them."
        )
    with refusing():
        check = judge(
            outline.problem,
            replace(outline.run.plan, epochs=settings.epochs or 0),
            readings,
            progress,
            rate_given=settings.learning_rate is not None,
            epochs_given=settings.epochs is not None,
            gaps=any(np.isnan(column.values).any() for column in outline.dataset.in_use),
        )
    if check is None:
        raise _unreadable(known)
    shown: dict[str, Any] = {"learning_rate": check.plan.rate, "epochs": check.plan.epochs}
    if check.plan.start != outline.run.plan.start:
        shown["start"] = check.plan.start
    lines = [printout.lines[each.series] for each in check.compared]
    unused = sorted(set(printout.numbered_lines).difference(*lines))
    experiment = pipeline.run(data, settings.changed(shown))
    return Checked(experiment, check, settings, lines, unused, _excusing_settings(check))


def _shows_enough(reading: Reading, settings: Settings) -> bool:
    lead = reading.lead
    if settings.learning_rate is None and not lead.is_path:
        return False
    return settings.epochs is not None or lead.when is When.DURING or lead.counters is not None


def _unreadable(known: Known) -> Refusal:
    return Refusal(
        "Neither θ nor a cost could be made out in this. Give one number for each θ, {size} in all, or a log "
        "with lines such as “epoch 3: theta = {example}” or “epoch 3: cost = 0.53”.",
        size=known.size,
        example="[" + ", ".join(["0.07", "0.38", "…"][: min(known.size, 3)]) + "]",
    )


def _excusing_settings(check: gd.Check) -> dict[str, Any]:
    if check.verdict != gd.Verdict.EXPLAINED:
        return {}
    loop, cost = check.loops[0], check.problem.convention
    halved = cost.halved and not loop.makes(gd.Slip.MSE_GRADIENT)
    averaged = cost.averaged and not loop.makes(gd.Slip.SUMMED_GRADIENT)
    changed_cost = next(each for each in gd.Cost if (each.halved, each.averaged) == (halved, averaged))
    excuses: dict[gd.Slip, dict[str, Any]] = {
        gd.Slip.SEQUENTIAL_UPDATE: {"update": "sequential"},
        gd.Slip.PER_ROW_UPDATES: {"batch_size": 1, "order": "file"},
        gd.Slip.START_AT_ONES: {"start": (1.0,) * check.problem.size},
        gd.Slip.OTHER_EPOCHS: {"epochs": loop.epochs},
        gd.Slip.WHOLE_BATCH: {"batch_size": None},
        gd.Slip.NO_PENALTY: {"ridge": 0},
    }
    excuses |= {
        slip: {"scale": loop.scale}
        for slip in (gd.Slip.SAMPLE_STD, gd.Slip.POPULATION_STD, gd.Slip.OTHER_SCALING)
    }
    if not check.plan.rule.uses_curvature:
        excuses |= {slip: {"cost": changed_cost} for slip in (gd.Slip.MSE_GRADIENT, gd.Slip.SUMMED_GRADIENT)}
    if loop.intercept_last or loop.on_the_mean or not excuses.keys() >= set(loop.slips):
        return {}
    return {name: value for slip in loop.slips for name, value in excuses[slip].items()}
