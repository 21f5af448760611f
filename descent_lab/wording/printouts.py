"""How a printout was read, and where it first differs from the right run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import Message, _, ngettext
from descent_lab.settings import Settings
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import brief, precise, vector
from gd_core.arrays import Floats
from gd_core.homework.difference import Compared
from gd_core.homework.printout import When
from gd_core.homework.result import Convention
from gd_core.homework.views import CostView, Errors, ThetaView

_MOST_ENTRIES = 6
_MOST_LINES_NAMED = 8
_LINES_AROUND = 2

_FORMULAS = {
    gd.Cost.HALF_MEAN: "Σe²/2m",
    gd.Cost.MEAN: "Σe²/m",
    gd.Cost.HALF_SUM: "Σe²/2",
    gd.Cost.SUM: "Σe²",
    None: "√(Σe²/m)",
}
_COSTS = {
    Errors.ALL: Message("the cost"),
    Errors.SEEN: Message("the cost"),
    Errors.UNPENALISED: Message("the cost without its penalty"),
    Errors.RUNNING: Message("the running error sum"),
    Errors.BATCH_MEANS: Message("the mean of the batches' costs"),
    Errors.ONE_BATCH: Message("the cost of one batch"),
}
_CONVENTIONS = {
    Convention.SLOPE_FIRST: Message("Harmless: you print the intercept last."),
    Convention.SCALED_UNITS: Message("Harmless: you print θ as descent sees it, for the scaled features."),
    Convention.FLOAT32: Message(
        "Harmless: your numbers agree to about five digits, as float32 arithmetic does."
    ),
    Convention.OTHER_START: Message(
        "Harmless: your θ has a start of its own, so the right run starts there too."
    ),
}


@dataclass(frozen=True, eq=False)
class Checked:
    """All that the answer to a check is written from."""

    experiment: Experiment  # the right run
    check: gd.Check
    asked: Settings  # without the rate, epochs or start that only the printout showed
    lines: list[list[int]]  # where each compared series stands in the text, from 1
    unused_lines: list[int]  # with numbers that were not read
    excuse: dict[str, Any]  # the settings, if any, for which the first explanation is right code


def shortened(texts: list[str]) -> str:
    shown = texts if len(texts) <= _MOST_ENTRIES else [*texts[:3], "…", *texts[-2:]]
    return shown[0] if len(shown) == 1 else vector(shown)


def _numbers(values: Floats) -> str:
    return shortened([precise(value) if np.isfinite(value) else _("overflow") for value in values.tolist()])


def _name(compared: Compared) -> str:
    view = compared.view
    if isinstance(view, ThetaView):
        return shortened([f"θ{entry}" for entry in view.layout])
    return f"{_COSTS[view.errors]} ({_FORMULAS[view.convention]})"


def conventions(check: gd.Check) -> Iterator[str]:
    for convention in check.conventions:
        if convention is not Convention.OTHER_COST:
            yield str(_CONVENTIONS[convention])
            continue
        usual = CostView(Errors.ALL, check.problem.convention)
        printed = next(
            each for each in check.compared if isinstance(each.view, CostView) and each.view != usual
        )
        yield _(
            "Harmless: you print {printed}, where the exercise's cost is {due}.",
            printed=_name(printed),
            due=_FORMULAS[usual.convention],
        )


def receipt(checked: Checked) -> Iterator[str]:
    check = checked.check
    for compared, lines in zip(check.compared, checked.lines, strict=True):
        epochs = check.epochs_of(compared)
        where = (
            _("Line {line:,}", line=lines[0])
            if len(lines) == 1
            else _("Lines {first:,} to {last:,}", first=lines[0], last=lines[-1])
        )
        if compared.series.when is When.DURING:
            yield _(
                "{where}: {name}, {count:,} times from epoch {first:,} to epoch {last:,}.",
                where=where,
                name=_name(compared),
                count=len(epochs),
                first=epochs[0],
                last=epochs[-1],
            )
        else:
            yield _("{where}: {name} at epoch {epoch:,}.", where=where, name=_name(compared), epoch=epochs[0])
    if unused := checked.unused_lines:
        named = [f"{line:,}" for line in unused[:_MOST_LINES_NAMED]] + ["…"] * (
            len(unused) > _MOST_LINES_NAMED
        )
        yield ngettext(
            "The numbers on line {lines} were not used.",
            "The numbers on lines {lines} were not used.",
            len(unused),
            lines=" ".join(named),
        )
    if check.is_log:
        yield _("Epochs count from 1 here, and 0 is the start.")


def side_by_side(check: gd.Check) -> Grid:
    """The first and last lines of each series, and those around the first that is wrong."""
    grid = [[_("Epoch"), _("What"), _("Yours"), _("Right"), ""]]
    for compared in check.compared:
        typed, epochs, wrong = (
            compared.series.typed,
            check.epochs_of(compared),
            compared.first_wrong_line or 0,
        )
        around = range(max(wrong - 1, 0), min(wrong + _LINES_AROUND, len(typed)))
        for line in sorted({0, *around, len(typed) - 1}):
            shown = np.isfinite(typed.units[line])
            yours, right = _numbers(typed.values[line, shown]), _numbers(compared.expected[line, shown])
            grid.append(
                [
                    f"{epochs[line]:,}",
                    _name(compared),
                    yours,
                    right,
                    "✓" if compared.agrees[line].all() else "✗",
                ]
            )
    return grid if len(check.compared) > 1 else [[row[0], *row[2:]] for row in grid]


def right_values(check: gd.Check) -> Iterator[str]:
    """For a result that is not a log."""
    lead = check.compared[0]
    if not check.overflows:
        yield _("Right code gives {name} = {values}.", name=_name(lead), values=_numbers(lead.expected[0]))


def first_difference(check: gd.Check) -> str:
    assert check.first_wrong is not None
    compared, line = check.first_wrong
    entries = np.flatnonzero(~compared.agrees[line])
    name = _name(compared)
    if isinstance(compared.view, ThetaView):
        name = shortened([f"θ{compared.view.layout[entry]}" for entry in entries])
    return _(
        "The first difference is at epoch {epoch:,}: {name} is {got}, where {expected} is right.",
        epoch=check.epochs_of(compared)[line],
        name=name,
        got=_numbers(compared.series.typed.values[line, entries]),
        expected=_numbers(compared.expected[line, entries]),
    )


def step_table(check: gd.Check) -> tuple[str, Grid] | None:
    """A title, and the move that was made beside the one that was due."""
    if (step := check.wrong_step) is None:
        return None
    per_epoch = check.plan.steps_per_epoch(check.problem.rows)
    if step.first_step % per_epoch or step.last_step % per_epoch:
        title = _("From step {first:,} to step {last:,}", first=step.first_step, last=step.last_step)
    else:
        title = _(
            "From epoch {first:,} to epoch {last:,}",
            first=step.first_step // per_epoch,
            last=step.last_step // per_epoch,
        )
    grid = [["", _("Before"), _("Step due"), _("Step taken"), _("Taken ÷ due")]]
    for place, entry in enumerate(step.entries):
        due, taken = float(step.due[place]), float(step.taken[place])
        working = (
            "" if step.gradient is None else f"−{brief(step.rate, 6)} × ({precise(step.gradient[place])}) = "
        )
        ratio = brief(taken / due, 4) if due else "–"
        grid.append([f"θ{entry}", precise(step.before[place]), working + precise(due), precise(taken), ratio])
    return title, grid
