"""The answer to a check."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.difference import Compared, WrongStep
from gd_core.homework.loops.slips import Loop, Slip, Slips
from gd_core.homework.printout import Logged, When
from gd_core.homework.views import CostView, Errors, ThetaView
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.trajectory import Trajectory


class Verdict(StrEnum):
    CORRECT = "correct"
    EXPLAINED = "explained"
    UNEXPLAINED = "unexplained"
    INCONCLUSIVE = "inconclusive"


class Convention(StrEnum):
    SLOPE_FIRST = "slope-first"
    SCALED_UNITS = "scaled-units"
    OTHER_COST = "other-cost"
    FLOAT32 = "float32"
    OTHER_START = "other-start"


class Doubt(StrEnum):
    """Why a check is inconclusive."""

    OVERFLOW = "overflow"  # nan says only that the steps grew
    NEVER_MOVED = "never-moved"
    SAME_LINES = "same-lines"  # the end of a converged run, or a history that was not copied
    FEW_DIGITS = "few-digits"
    SETTLED = "settled"  # θ has come down to the valley floor, where many loops pass
    JITTER = "jitter"  # the rule has blown rounding up so far that most code would fit
    SHUFFLED = "shuffled"  # the code's own shuffle cannot be repeated here


@dataclass(frozen=True, eq=False)
class Check:
    verdict: Verdict
    problem: LeastSquares = field(repr=False)
    plan: Plan = field(repr=False)  # of the right run, with any rate, epochs and start that were printed
    compared: list[Compared] = field(repr=False)  # each series beside the right run, the most telling first
    loops: list[Loop] = field(repr=False)  # one for each explanation
    conventions: list[Convention]
    doubt: Doubt | None = field(repr=False)
    wrong_step: WrongStep | None = field(repr=False)
    indistinguishable: list[Slip] = field(repr=False)  # from right code, to the digits printed
    untried: list[Slips] = field(repr=False)  # too long to run
    converged: bool = field(repr=False)  # the right run has, so most slips end in the same place
    jitters: bool = field(repr=False)  # it is right only within what the rule makes of rounding
    trajectory: Trajectory = field(repr=False)  # the printout's, in the space where the right run descends

    @property
    def explanations(self) -> list[Slips]:
        """Simplest first. Those of an inconclusive check fit, but so may others."""
        return [loop.slips for loop in self.loops]

    @property
    def step_factors(self) -> list[float] | None:
        factors = self.loops[0].factors if self.loops else None
        return None if factors is None else list(factors[-self.problem.size :])

    @property
    def first_wrong(self) -> tuple[Compared, int] | None:
        """The series and the line that are the first to differ."""
        wrong = [(each, line) for each in self.compared if (line := each.first_wrong_line) is not None]
        return min(wrong, key=lambda place: place[0].steps[place[1]], default=None)

    @property
    def is_log(self) -> bool:
        return self.compared[0].series.when is When.DURING

    @property
    def first_wrong_epoch(self) -> int | None:
        if not (self.is_log and self.first_wrong):
            return None
        compared, line = self.first_wrong
        return int(self.epochs_of(compared)[line])

    @property
    def wrong_parameters(self) -> list[int] | None:
        """Indices into the problem's θ, on a path's first wrong line."""
        path = self.compared[0]
        if not self.is_log or path.first_wrong_line is None or not isinstance(path.view, ThetaView):
            return None
        wrong = np.array(path.view.layout)[~path.agrees[path.first_wrong_line]]
        return sorted(index for index in (wrong - (not self.problem.intercept)).tolist() if index >= 0)

    def epochs_of(self, compared: Compared) -> Ints:
        """The epochs done, or under way, at each line."""
        return -(-compared.steps // self.plan.steps_per_epoch(self.problem.rows))

    @property
    def kind(self) -> Logged:
        view = self.compared[0].view
        running = isinstance(view, CostView) and view.errors is Errors.RUNNING
        return Logged.ERROR_SUM if running else self.compared[0].series.kind

    @property
    def expected(self) -> Floats:
        """What right code prints: a row for each line of a log, or the one θ. nan after an overflow."""
        values = np.where(np.isinf(self.compared[0].expected), np.nan, self.compared[0].expected)
        return values if self.is_log else values[0]

    @property
    def overflows(self) -> bool:
        """Right code ends in nan or inf."""
        return bool(np.isnan(self.expected).any())

    @property
    def few_digits(self) -> bool:
        """Whether the last line has a number of one or two significant digits, or only zeros."""
        typed = self.compared[0].series.typed[-1:]
        return bool(
            typed.finite[0] and (((typed.digits > 0) & (typed.digits < 3)).any() or not typed.digits.any())
        )

    @property
    def first_difference(self) -> int | None:
        return self.first_wrong_epoch
