"""Is a log of someone's own run right? If not, where does it first go wrong, and why?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints, allow_overflow
from gd_core.engine.frames import MOST_EPOCHS
from gd_core.engine.stepping import Progress
from gd_core.errors import Fault, InputError
from gd_core.homework.checking import Verdict, require_width, thetas_as_printed
from gd_core.homework.digits import Typed
from gd_core.homework.slips import Outcome, Slip, Slips, Trials, possible_slips, simplest
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.run import Run


class Logged(StrEnum):
    """What each line of a log holds."""

    THETA = "theta"
    COST = "cost"
    ERROR_SUM = "error-sum"


@dataclass(frozen=True, eq=False)
class LogCheck:
    verdict: Verdict
    explanations: list[Slips]
    kind: Logged
    epochs: Ints  # done when each line was printed: 0 is the start
    got: Floats  # [lines, numbers a line]
    expected: Floats  # the same shape; nan after an overflow
    first_difference: int | None  # one of `epochs`


class _Reading(NamedTuple):
    """A log that some code might print."""

    kind: Logged
    shift: int  # from a line's number to the epochs done by then
    lines: Floats


@allow_overflow
def check_log(
    problem: LeastSquares,
    plan: Plan,
    entries: Sequence[Sequence[str]],
    progress: Progress | None = None,
    numbers: Sequence[int] | None = None,
) -> LogCheck:
    """Judge a log of one θ, one cost or one running error sum a line.

    `numbers` are the lines' own epoch numbers, in increasing order. Without them, there is a line an epoch.
    """
    width = len(entries[0]) if entries else 0
    if width != 1:
        require_width(problem, width)
    for entry in entries:
        if len(entry) != width:
            raise InputError(Fault.ANSWER_LENGTH, expected=width, got=len(entry))
    typed, marks = Typed.parse(entries), np.arange(len(entries)) if numbers is None else np.array(numbers)
    if len(marks) != len(entries) or marks[0] < 0 or (np.diff(marks) <= 0).any():
        raise InputError(Fault.BAD_SHAPE, name="numbers", shape=marks.shape)
    # Code counts from 0 or from 1, and prints before or after an epoch's update.
    shifts = (1, 0) if marks[0] == 0 else (0, -1, 1)
    epochs = np.unique(np.add.outer(marks, shifts))
    places = {shift: np.searchsorted(epochs, marks + shift) for shift in shifts}
    slips: list[Slip] = [slip for slip in possible_slips(problem, plan) if slip is not Slip.OFF_BY_ONE]
    outcomes = Trials(problem, plan, epochs, progress).outcomes(slips)

    right = next(outcomes)
    readings = list(_readings(right, problem, width, places))
    if not readings:  # the coefficients alone, where an intercept was due
        readings = [_Reading(Logged.THETA, shift, right.printed()[at, 1:]) for shift, at in places.items()]
    if width == 1 and epochs[-1] <= MOST_EPOCHS and plan.batch_size < problem.rows:
        known = Run(problem, replace(plan, epochs=int(epochs[-1]))).history.error_sums
        sums = np.pad(known, (1, epochs[-1] - len(known)), constant_values=np.nan)[:, None]
        readings += [_Reading(Logged.ERROR_SUM, shift, sums[marks + shift]) for shift in shifts]
    best = max(readings, key=lambda reading: _agreement(typed, reading.lines))

    found = []
    if _agreement(typed, best.lines)[0] < len(marks):
        found = [
            (outcome.slips, reading[:2])
            for outcome in outcomes
            for reading in _readings(outcome, problem, width, places)
            if typed.matches(reading.lines).all()
        ]
    if found:  # the slip also settles what the log holds, and where it starts
        best = next((reading for reading in readings if reading[:2] == found[0][1]), best)
    agreed = _agreement(typed, best.lines)[0]
    correct = agreed == len(marks)
    return LogCheck(
        verdict=Verdict.EXPLAINED if found else Verdict.CORRECT if correct else Verdict.UNEXPLAINED,
        explanations=simplest([slips for slips, _ in found]),
        kind=best.kind,
        epochs=marks + best.shift,
        got=typed.values,
        expected=best.lines,
        first_difference=None if correct else int(marks[agreed]) + best.shift,
    )


def _readings(
    outcome: Outcome, right: LeastSquares, width: int, places: dict[int, Ints]
) -> Iterator[_Reading]:
    series = [(Logged.THETA, values) for values in thetas_as_printed(outcome, width)]
    if width == 1:
        costs = outcome.problem.cost(outcome.thetas)[:, None]
        # A slip in the gradient need not be in the cost function too.
        as_asked = costs * right.convention.weight(outcome.problem.rows) / outcome.problem.weight
        series += [(Logged.COST, as_asked), (Logged.COST, costs)]
    for kind, values in series:
        yield from (_Reading(kind, shift, values[at]) for shift, at in places.items())


def _agreement(typed: Typed, values: Floats) -> tuple[int, float]:
    """How many lines agree from the top, and then, to break a tie, how near the first line is."""
    agreed = np.append(typed.matches(values) | typed.matches(values, truncated=True), False)
    return int(agreed.argmin()), -float(np.nan_to_num(np.abs(values[0] - typed.values[0]).sum(), nan=np.inf))
