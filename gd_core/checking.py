"""Are the numbers that someone's own code printed right? If not, which slip made them?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from .arrays import Floats, Ints, quietly
from .closeness import converged_excess
from .digits import Typed
from .errors import Fault, InputError
from .frames import MOST_EPOCHS
from .plan import Plan
from .problem import LeastSquares
from .run import Run
from .slips import Outcome, Slip, Slips, Trials, possible_slips, simplest
from .travel import Progress


class Verdict(StrEnum):
    CORRECT = "correct"
    EXPLAINED = "explained"
    UNEXPLAINED = "unexplained"


class Logged(StrEnum):
    """What each line of a log holds."""

    THETA = "theta"
    COST = "cost"
    ERROR_SUM = "error-sum"


@dataclass(frozen=True, eq=False)
class Check:
    verdict: Verdict
    explanations: list[Slips]  # simplest first
    expected: Floats  # [intercept, *coefficients], without the intercept if there is none; nan if `overflows`
    overflows: bool  # right code ends in nan or inf too
    indistinguishable: list[Slip]  # slips that print as the right answer does, to the digits typed
    few_digits: bool
    converged: bool  # the right run has, so most slips end in the same place
    untried: list[Slips]  # too long to run


@dataclass(frozen=True, eq=False)
class LogCheck:
    verdict: Verdict
    explanations: list[Slips]
    kind: Logged
    epochs: Ints  # done when each line was printed: from 0 if the log opens with the start, else from 1
    got: Floats  # [lines, numbers a line]
    expected: Floats  # the same shape; nan after an overflow
    first_difference: int | None  # one of `epochs`


@quietly
def check(problem: LeastSquares, plan: Plan, got: Sequence[str], progress: Progress | None = None) -> Check:
    """Judge [intercept, *coefficients], or the coefficients alone, to the digits that were typed."""
    _require_width(problem, len(got))
    typed = Typed.parse([got])
    epochs = np.array([max(plan.epochs - 1, 0), plan.epochs, plan.epochs + 1])
    trials = Trials(problem, plan, epochs, progress)
    outcomes: list[Outcome] = []
    for outcome in trials.outcomes(possible_slips(problem, plan)):
        if len(outcome.slips) == 2 and _prints(outcomes[0], typed):
            break  # the answer is right, so there is nothing for a pair to explain
        outcomes.append(outcome)
    right = outcomes[0]
    expected = right.printed()[1]

    def matching(typed: Typed, truncated: bool = False) -> list[Slips]:
        return [outcome.slips for outcome in outcomes if _prints(outcome, typed, truncated)]

    # Programs round what they print, so cut-off digits count only where no simple reading fits.
    found, cut_off = matching(typed), matching(typed, truncated=True)
    if () in cut_off and all(len(slips) == 2 for slips in found):
        found = cut_off
    found = found or [slips for slips in cut_off if len(slips) == 1]
    verdict = Verdict.CORRECT if () in found else Verdict.EXPLAINED if found else Verdict.UNEXPLAINED
    alike = np.isfinite(typed.values).all() == np.isfinite(expected).all()
    comparable = alike and len(got) >= problem.size
    lookalikes = matching(typed.like(expected[None, -len(got) :])) if comparable else []
    return Check(
        verdict=verdict,
        explanations=simplest(found) if verdict is Verdict.EXPLAINED else [],
        expected=expected[-problem.size :],
        overflows=not np.isfinite(expected).all(),
        indistinguishable=[slips[0] for slips in lookalikes if len(slips) == 1],
        few_digits=typed.few_digits,
        converged=bool(problem.excess(right.thetas[1]) <= converged_excess(problem)),
        untried=trials.untried,
    )


@quietly
def check_log(
    problem: LeastSquares, plan: Plan, entries: Sequence[Sequence[str]], progress: Progress | None = None
) -> LogCheck:
    """Judge a log of one θ, one cost or one running error sum for each epoch."""
    width = len(entries[0]) if entries else 0
    if width != 1:
        _require_width(problem, width)
    for entry in entries:
        if len(entry) != width:
            raise InputError(Fault.ANSWER_LENGTH, expected=width, got=len(entry))
    typed, lines = Typed.parse(entries), len(entries)
    slips: list[Slip] = [slip for slip in possible_slips(problem, plan) if slip is not Slip.OFF_BY_ONE]
    outcomes = Trials(problem, plan, np.arange(lines + 1), progress).outcomes(slips)

    right = next(outcomes)
    readings = list(_log_readings(right, problem, width))
    if not readings:  # the coefficients alone, where an intercept was due
        readings = [(Logged.THETA, first, right.printed()[first:][:lines, 1:]) for first in (1, 0)]
    if width == 1 and lines <= MOST_EPOCHS and plan.batch_size < problem.rows:
        sums = Run(problem, replace(plan, epochs=lines)).history.error_sums
        readings.append((Logged.ERROR_SUM, 1, np.append(sums, [np.nan] * (lines - len(sums)))[:, None]))
    kind, first, expected = max(readings, key=lambda reading: _agreement(typed, reading[2]))

    found = []
    if _agreement(typed, expected)[0] < lines:
        found = [
            (outcome.slips, reading[:2])
            for outcome in outcomes
            for reading in _log_readings(outcome, problem, width)
            if typed.matches(reading[2]).all()
        ]
    if found:  # the slip also settles what the log holds, and where it starts
        kind, first, expected = next((r for r in readings if r[:2] == found[0][1]), (kind, first, expected))
    agreed = _agreement(typed, expected)[0]
    return LogCheck(
        verdict=Verdict.EXPLAINED if found else Verdict.CORRECT if agreed == lines else Verdict.UNEXPLAINED,
        explanations=simplest([slips for slips, _ in found]),
        kind=kind,
        epochs=np.arange(first, first + lines),
        got=typed.values,
        expected=expected,
        first_difference=None if agreed == lines else first + agreed,
    )


def _prints(outcome: Outcome, typed: Typed, truncated: bool = False) -> bool:
    """Whether this code ends on the typed numbers. Its θ are from one epoch short to one epoch over."""
    ends = [0, 2] if Slip.OFF_BY_ONE in outcome.slips else [1]
    printed = _thetas_as_printed(outcome, typed.values.shape[1])
    return any(typed.matches(values[ends], truncated).any() for values in printed)


def _require_width(problem: LeastSquares, width: int) -> None:
    features = problem.size - problem.intercept
    if not width or width not in (features, features + 1):
        raise InputError(Fault.ANSWER_LENGTH, expected=problem.size, got=width)


def _thetas_as_printed(outcome: Outcome, width: int) -> Iterator[Floats]:
    """Nothing, unless this code prints that many numbers. With no intercept it may print 0 for one."""
    values = outcome.printed()
    if width in (values.shape[1], outcome.problem.size):
        yield values[:, -width:]


def _log_readings(outcome: Outcome, right: LeastSquares, width: int) -> Iterator[tuple[Logged, int, Floats]]:
    """Each log that this code might print: its kind, the epochs done at its first line, and its lines."""
    series = [(Logged.THETA, values) for values in _thetas_as_printed(outcome, width)]
    if width == 1:
        costs = outcome.problem.cost(outcome.thetas)[:, None]
        # A slip in the gradient need not be in the cost function too.
        as_asked = costs * right.convention.weight(outcome.problem.rows) / outcome.problem.weight
        series += [(Logged.COST, as_asked), (Logged.COST, costs)]
    for kind, values in series:
        yield kind, 1, values[1:]
        yield kind, 0, values[:-1]


def _agreement(typed: Typed, values: Floats) -> tuple[int, float]:
    """How many lines agree from the top, and then, to break a tie, how near the first line is."""
    agreed = np.append(typed.matches(values) | typed.matches(values, truncated=True), False)
    return int(agreed.argmin()), -float(np.nan_to_num(np.abs(values[0] - typed.values[0]).sum(), nan=np.inf))
