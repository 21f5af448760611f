"""The usual slips in a student's gradient descent, and the run that code with some of them would make."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations

import numpy as np

from gd_core.arrays import HUGE, Floats, Ints
from gd_core.engine.stepping import Progress, Stepper, part_of
from gd_core.engine.work import WORK_LIMIT, require_affordable, run_work
from gd_core.errors import InputError
from gd_core.options import Cost, Order, Scale, Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Newton


class Slip(StrEnum):
    SEQUENTIAL_UPDATE = "sequential-update"
    MSE_GRADIENT = "mse-gradient"
    SUMMED_GRADIENT = "summed-gradient"
    WRONG_SIGN = "wrong-sign"
    OFF_BY_ONE = "off-by-one"
    NO_INTERCEPT = "no-intercept"
    SWAPPED_XY = "swapped-xy"
    LOST_FIRST_ROW = "lost-first-row"
    SAMPLE_STD = "sample-std"
    POPULATION_STD = "population-std"
    SCALED_UNITS = "scaled-units"
    PER_ROW_UPDATES = "per-row-updates"
    START_AT_ONES = "start-at-ones"


Slips = tuple[Slip, ...]

_IN_THE_DATA = (Slip.NO_INTERCEPT, Slip.SWAPPED_XY, Slip.LOST_FIRST_ROW)
_IN_THE_PRINTING = (Slip.OFF_BY_ONE, Slip.SCALED_UNITS)  # the descent itself is right
# The work allowed for all the single slips and for all the pairs, and for one that slows a quick run.
_WORK_FOR_ALL = {0: math.inf, 1: WORK_LIMIT, 2: 1_200_000}
_WORK_FOR_ONE = {0: math.inf, 1: 2_000_000, 2: 200_000}


@dataclass(frozen=True, eq=False)
class Outcome:
    """What code with these slips holds after each number of epochs that was asked for."""

    slips: Slips
    problem: LeastSquares
    thetas: Floats  # a row of nan after an overflow

    def printed(self) -> Floats:
        """[intercept, *coefficients] as that code prints them."""
        if Slip.SCALED_UNITS not in self.slips:
            return self.problem.unscale(self.thetas)
        return np.pad(self.thetas, ((0, 0), (int(not self.problem.intercept), 0)))


class _Uphill(Plan):
    @property
    def rate(self) -> float:
        return -super().rate


def possible_slips(problem: LeastSquares, plan: Plan) -> list[Slip]:
    """The slips that would change these settings."""
    newton = isinstance(plan.rule, Newton)
    impossible = {
        Slip.SEQUENTIAL_UPDATE: newton or plan.update is Update.SEQUENTIAL or problem.size == 1,
        Slip.MSE_GRADIENT: newton or not problem.convention.halved,
        Slip.SUMMED_GRADIENT: newton or not problem.convention.averaged or plan.batch_size == 1,
        Slip.NO_INTERCEPT: not problem.intercept,
        Slip.SWAPPED_XY: problem.X.shape[1] != 1,
        Slip.LOST_FIRST_ROW: problem.rows == 1,
        Slip.SAMPLE_STD: problem.scale is not Scale.STANDARD,
        Slip.POPULATION_STD: problem.scale is not Scale.STANDARD_SAMPLE,
        Slip.SCALED_UNITS: problem.scale is Scale.NONE,
        Slip.PER_ROW_UPDATES: newton or (plan.batch_size == 1 and not plan.shuffles(problem.rows)),
        Slip.START_AT_ONES: set(plan.start) == {1},
    }
    return [slip for slip in Slip if not impossible.get(slip)]


class Trials:
    """Runs the right code, then each slip, then each pair of slips, to the end of each of `epochs`."""

    def __init__(self, problem: LeastSquares, plan: Plan, epochs: Ints, progress: Progress | None) -> None:
        require_affordable(problem, replace(plan, epochs=int(epochs[-1]) - 1), WORK_LIMIT)
        self._plan, self._epochs, self._progress = replace(plan, epochs=int(epochs[-1])), epochs, progress
        self._problem = problem
        self._data: dict[Slips, LeastSquares] = {(): problem}
        self._runs: dict[Slips, Outcome] = {}
        self._work_left = dict(_WORK_FOR_ALL)
        self.untried: list[Slips] = []  # those that would have taken too long

    def outcomes(self, slips: list[Slip]) -> Iterator[Outcome]:
        sets = [chosen for size in (0, 1, 2) for chosen in combinations(slips, size)]
        for index, chosen in enumerate(sets):
            tick = part_of(self._progress, index / len(sets), (index + 1) / len(sets))
            in_the_run = tuple(slip for slip in chosen if slip not in _IN_THE_PRINTING)
            if in_the_run == chosen:
                self._try(chosen, tick)
            if in_the_run in self._runs:
                yield replace(self._runs[in_the_run], slips=chosen)
            tick(1)

    def _try(self, slips: Slips, tick: Progress) -> None:
        try:
            problem = self._slipped_problem(slips)
        except InputError:  # nothing is left to fit, so no code could have printed an answer
            return
        plan = self._slipped_plan(slips, problem)
        work = run_work(problem, plan)
        usual = 5 * run_work(self._problem, self._plan)
        if work > min(self._work_left[len(slips)], max(usual, _WORK_FOR_ONE[len(slips)])):
            self.untried.append(slips)
            return
        self._work_left[len(slips)] -= work
        thetas = Stepper(problem, plan, tick).states_at(self._epochs * plan.steps_per_epoch(problem.rows))[
            :, 0
        ]
        thetas[~(np.abs(thetas) < HUGE).all(axis=1)] = np.nan
        self._runs[slips] = Outcome(slips, problem, thetas)

    def _slipped_problem(self, slips: Slips) -> LeastSquares:
        right, key = self._problem, tuple(slip for slip in slips if slip in _IN_THE_DATA)
        if key not in self._data:
            X, y = (right.y, right.X) if Slip.SWAPPED_XY in slips else (right.X, right.y)
            first = int(Slip.LOST_FIRST_ROW in slips)
            intercept = right.intercept and Slip.NO_INTERCEPT not in slips
            self._data[key] = LeastSquares(
                X[first:], y[first:], right.scale, intercept, right.convention, right.degree
            )
        scale = Scale.STANDARD_SAMPLE if Slip.SAMPLE_STD in slips else right.scale
        scale = Scale.STANDARD if Slip.POPULATION_STD in slips else scale
        halved = right.convention.halved and Slip.MSE_GRADIENT not in slips
        averaged = right.convention.averaged and Slip.SUMMED_GRADIENT not in slips
        cost = next(cost for cost in Cost if (cost.halved, cost.averaged) == (halved, averaged))
        unchanged = (scale, cost) == (right.scale, right.convention)
        return self._data[key] if unchanged else self._data[key].restated(scale, cost)

    def _slipped_plan(self, slips: Slips, problem: LeastSquares) -> Plan:
        plan = self._plan
        start = (1.0,) * problem.size if Slip.START_AT_ONES in slips else plan.start[-problem.size :]
        plan = replace(plan, start=start, batch_size=min(plan.batch_size, problem.rows))
        if Slip.SEQUENTIAL_UPDATE in slips:
            plan = replace(plan, update=Update.SEQUENTIAL)
        if Slip.PER_ROW_UPDATES in slips:
            plan = replace(plan, batch_size=1, order=Order.FILE)
        return _Uphill(**vars(plan)) if Slip.WRONG_SIGN in slips else plan


def simplest(explanations: list[Slips]) -> list[Slips]:
    """Each once, and no pair that has a part which already explains."""
    distinct = dict.fromkeys(explanations)
    return [slips for slips in distinct if len(slips) == 1 or not any((slip,) in distinct for slip in slips)]
