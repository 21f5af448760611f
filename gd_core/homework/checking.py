"""Are the numbers that someone's own code printed right? If not, which slip made them?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gd_core.arrays import Floats, allow_overflow
from gd_core.engine.stepping import Progress
from gd_core.errors import Fault, InputError
from gd_core.homework.digits import Typed
from gd_core.homework.slips import Outcome, Slip, Slips, Trials, possible_slips, simplest
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess
from gd_core.problem.least_squares import LeastSquares


class Verdict(StrEnum):
    CORRECT = "correct"
    EXPLAINED = "explained"
    UNEXPLAINED = "unexplained"


@dataclass(frozen=True, eq=False)
class Check:
    verdict: Verdict
    explanations: list[Slips]  # simplest first
    expected: Floats  # [intercept, *coefficients], without the intercept if there is none; nan if `overflows`
    overflows: bool  # right code ends in nan or inf too
    got_overflow: bool  # the typed numbers hold a nan or an inf
    indistinguishable: list[Slip]  # slips that print as the right answer does, to the digits typed
    few_digits: bool
    converged: bool  # the right run has, so most slips end in the same place
    untried: list[Slips]  # too long to run


@allow_overflow
def check(problem: LeastSquares, plan: Plan, got: Sequence[str], progress: Progress | None = None) -> Check:
    """Judge [intercept, *coefficients], or the coefficients alone, to the digits that were typed."""
    require_width(problem, len(got))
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
        got_overflow=not np.isfinite(typed.values).all(),
        indistinguishable=[slips[0] for slips in lookalikes if len(slips) == 1],
        few_digits=typed.few_digits,
        converged=bool(problem.excess(right.thetas[1]) <= converged_excess(problem)),
        untried=trials.untried,
    )


def _prints(outcome: Outcome, typed: Typed, truncated: bool = False) -> bool:
    """Whether this code ends on the typed numbers. Its θ are from one epoch short to one epoch over."""
    ends = [0, 2] if Slip.OFF_BY_ONE in outcome.slips else [1]
    printed = thetas_as_printed(outcome, typed.values.shape[1])
    return any(typed.matches(values[ends], truncated).any() for values in printed)


def require_width(problem: LeastSquares, width: int) -> None:
    features = problem.size - problem.intercept
    if not width or width not in (features, features + 1):
        raise InputError(Fault.ANSWER_LENGTH, expected=problem.size, got=width)


def thetas_as_printed(outcome: Outcome, width: int) -> Iterator[Floats]:
    """Nothing, unless this code prints that many numbers. With no intercept it may print 0 for one."""
    values = outcome.printed()
    if width in (values.shape[1], outcome.problem.size):
        yield values[:, -width:]
