"""The ways in which a loop may print its θ or its cost, and how far rounding may have moved them."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.digits import Precision
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.slips import RIGHT, Loop, Slip
from gd_core.homework.loops.trials import Outcomes, Trials
from gd_core.homework.printout import Layout, Logged, Series
from gd_core.options import Cost, Scale

# The shares by which two right programs may differ, however many digits they print.
_FLOAT64, _FLOAT32 = 1e-9, 1e-5
_FLOAT32_STEP = 6e-8  # a float32 θ stalls once its steps are below this share of it
_MOST_STALLED = 1e-4
_OF_THE_LARGEST = 0.05  # an entry near 0 still carries the rounding of the large ones
_NOISES = (1e-15, 3e-15, 1e-14, 2e-7, 5e-7, 1e-6)  # three twins for each float type
_DRIFT_MARGIN = 4
_DRIFT_SAMPLES = 300


class Errors(StrEnum):
    """The errors that a printed cost is made of."""

    ALL = "all"
    UNPENALISED = "unpenalised"
    SEEN = "seen"  # those that reach the loop's gradient
    RUNNING = "running"
    BATCH_MEANS = "batch-means"
    ONE_BATCH = "one-batch"


class ThetaView(NamedTuple):
    layout: Layout
    scaled: bool  # as descent sees it


class CostView(NamedTuple):
    errors: Errors
    convention: Cost | None  # None: the RMSE

    def of(self, sums: Any, rows: Any) -> Any:
        return np.sqrt(sums / rows) if self.convention is None else self.convention.weight(rows) * sums / 2

    def error_sums(self, costs: Any, rows: int) -> Any:
        return rows * costs**2 if self.convention is None else 2 * costs / self.convention.weight(rows)


View = ThetaView | CostView


def views_of(series: Series, exercise: Exercise) -> list[View]:
    """The plainest first."""
    problem = exercise.problem
    if series.kind is Logged.THETA:
        return [ThetaView(layout, scaled) for scaled in (False, True) for layout in series.layouts]
    errors = [Errors.ALL, *[Errors.UNPENALISED] * bool(problem.ridge), Errors.SEEN, Errors.RUNNING]
    if exercise.per_epoch > 1:
        errors += [Errors.BATCH_MEANS, Errors.ONE_BATCH]
    conventions = dict.fromkeys([problem.convention, *Cost, None])
    return [CostView(each, convention) for each in errors for convention in conventions]


class Rounding:
    """The runs of some loops, and how far rounding alone may move their θ."""

    def __init__(self, trials: Trials, loops: Sequence[Loop], steps: Ints, sums: bool) -> None:
        """Adaptive rules can blow rounding up into visible jitter, so each loop runs beside noisy twins."""
        self._exercise = exercise = trials.exercise
        noises = () if exercise.plan.rule.linear else _NOISES
        samples = np.linspace(0, steps[-1], _DRIFT_SAMPLES if noises else 1).astype(int)
        self._steps, self._count = np.union1d(steps, samples), len(loops)
        twins = [loop._replace(noise=noise) for noise in noises for loop in loops]
        self._outcomes = trials.run([*loops, *twins], self._steps, sums=sums)
        thetas = self._outcomes.thetas.reshape(1 + len(noises), len(loops), len(self._steps), -1)
        gaps = np.nan_to_num(np.abs(thetas[1:] - thetas[0]), posinf=0)
        self._drifts = [
            _DRIFT_MARGIN * np.maximum.accumulate(alike.max(axis=0, initial=0), axis=1)
            for alike in (gaps[:3], gaps)
        ]

    def outcomes(self, steps: Ints) -> Outcomes:
        return self._outcomes.only(self._count, steps)

    def share(self, steps: Ints, precision: Precision) -> Any:
        if precision is not Precision.FLOAT32:
            return _FLOAT64
        memory = 1 / (self._exercise.plan.rate * self._exercise.problem.curvatures[-1])  # in steps
        return _FLOAT32 + np.minimum(_FLOAT32_STEP * np.minimum(steps, memory), _MOST_STALLED)[:, None]

    def drift(self, steps: Ints, precision: Precision) -> Floats:
        places = np.minimum(np.searchsorted(self._steps, steps), len(self._steps) - 1)
        drift: Floats = self._drifts[precision >= Precision.LAST_DIGIT][:, places]
        return drift


class Prints:
    """What some loops would print. Arrays are [loops, steps, numbers on a line]."""

    def __init__(self, exercise: Exercise, outcomes: Outcomes, rounding: Rounding) -> None:
        self.outcomes, self._exercise, self._rounding = outcomes, exercise, rounding
        self._thetas = outcomes.thetas
        places = {loop: place for place, loop in enumerate(dict.fromkeys(outcomes.loops))}
        self._loops = [loop if exercise.source(loop) else RIGHT for loop in places]
        self._places = np.array([places[loop] for loop in outcomes.loops])
        self._data = [exercise.data(loop) for loop in self._loops]
        self._centre = self._each([data.centre[1:-1] for data in self._data])[:, None]
        self._spread = self._each([data.spread[1:-1] for data in self._data])[:, None]
        self._lengths = self._each([data.lengths for data in self._data])[:, None]
        self._sums: dict[Errors, tuple[Floats, Any]] = {}
        self._slacks: dict[tuple[Precision, frozenset[int]], Floats] = {}

    def _each(self, values: list[Any]) -> Any:
        """From one for each distinct loop to one for each loop."""
        return np.array(values)[self._places]

    def differs(self, view: View) -> bool:
        """Whether a view can show anything that a plainer one does not."""
        if isinstance(view, ThetaView):
            scaled = self._exercise.problem.scale is not Scale.NONE or any(loop.scale for loop in self._loops)
            return scaled or not view.scaled
        if view.errors is Errors.SEEN:
            partial = {Slip.SKIPS_A_ROW, Slip.LAST_ROW_ONLY, Slip.BROADCAST}
            return any(partial.intersection(loop.slips) for loop in self._loops)
        return view.errors is not Errors.RUNNING or not np.isnan(self.outcomes.running_sums).all()

    def values(self, view: View) -> Floats:
        if isinstance(view, ThetaView):
            return (self._thetas if view.scaled else self._unscaled)[..., list(view.layout)]
        return np.asarray(view.of(*self._error_sums(view.errors))[..., None])

    def slack(self, view: View, precision: Precision) -> Floats:
        if isinstance(view, ThetaView):
            slack = self._theta_slack(precision, frozenset(view.layout))
            if not view.scaled:
                slopes = slack[..., 1:] / self._spread
                slack = _joined(slack[..., 0] + (slopes * np.abs(self._centre)).sum(axis=-1), slopes)
            return slack[..., list(view.layout)]
        sums, rows = self._error_sums(view.errors)
        slack = self._theta_slack(precision, frozenset(range(self._exercise.width)))
        moved = (slack * self._lengths).sum(axis=-1)  # the length of the change in the errors
        # At the minimum that change is square to the errors, and barely changes their sum.
        excess = np.minimum(np.abs(sums - self._exercise.problem.least_error_sum), sums)
        share = np.reshape(self._rounding.share(self.outcomes.steps, precision), -1)
        most = sums * (1 + share) + moved * (2 * np.sqrt(excess) + moved)
        return np.asarray((view.of(most, rows) - view.of(sums, rows))[..., None])

    def _theta_slack(self, precision: Precision, printed: frozenset[int]) -> Floats:
        """An entry that explodes out of sight is no excuse for one that is printed."""
        if (precision, printed) not in self._slacks:
            steps, sizes = self.outcomes.steps, np.abs(self._thetas)
            largest = (sizes * self._lengths)[..., list(printed)].max(axis=-1, keepdims=True) / self._lengths
            slack = self._rounding.share(steps, precision) * (sizes + _OF_THE_LARGEST * largest)
            self._slacks[precision, printed] = slack + self._rounding.drift(steps, precision)
        return self._slacks[precision, printed]

    @cached_property
    def _unscaled(self) -> Floats:
        slopes = self._thetas[..., 1:] / self._spread
        return self._or_overflow(_joined(self._thetas[..., 0] - (slopes * self._centre).sum(axis=-1), slopes))

    def _or_overflow(self, values: Floats) -> Floats:
        known = ~np.isnan(self._thetas[..., :1])
        return np.where(np.isnan(values) & known, np.inf, values)

    def _error_sums(self, errors: Errors) -> tuple[Floats, Any]:
        """Σe², and over how many rows."""
        if errors not in self._sums:
            rows = self._each([data.source.rows for data in self._data])[:, None]
            if errors is Errors.RUNNING:
                self._sums[errors] = self.outcomes.running_sums, rows
            elif errors is Errors.BATCH_MEANS:
                self._sums[errors] = self.outcomes.batch_means, rows
            elif errors is Errors.ONE_BATCH:
                self._sums[errors] = self._next_batch()
            else:
                self._sums[errors] = self._or_overflow(self._all_rows(errors)[..., None])[..., 0], rows
        return self._sums[errors]

    @cached_property
    def _weights(self) -> Floats:
        """What turns a row of [1, features, y] into its error."""
        return np.insert(self._thetas, self._thetas.shape[-1], -1, axis=-1)

    def _all_rows(self, errors: Errors) -> Floats:
        exercise, weights = self._exercise, self._weights
        if errors is Errors.SEEN:
            squares = [exercise.products(loop, whole=True)[0] for loop in self._loops]
            return np.asarray(np.abs(((weights @ self._each(squares)) * weights).sum(axis=-1)))
        sums = np.square(weights @ self._each([data.stand_in.T for data in self._data])).sum(axis=-1)
        if errors is Errors.ALL and exercise.problem.ridge:
            sums += exercise.problem.ridge * np.square(self._thetas[..., 1:]).sum(axis=-1)
        return np.asarray(sums)

    def _next_batch(self) -> tuple[Floats, Floats]:
        """In file order. It is what a framework returns from the step that it is about to take."""
        exercise, steps = self._exercise, self.outcomes.steps
        size, batches = exercise.plan.batch_size, steps % exercise.per_epoch
        sums, rows = np.full(self._thetas.shape[:2], np.nan), np.ones(len(steps))
        data = exercise.data(RIGHT)
        alike = self._each([each is data for each in self._data])
        for batch in np.unique(batches).tolist():
            table, due = data.rows(slice(batch * size, (batch + 1) * size)), batches == batch
            cells = np.ix_(alike, due)
            sums[cells], rows[due] = np.square(self._weights[cells] @ table.T).sum(axis=-1), len(table)
        return sums, rows


def _joined(intercepts: Floats, slopes: Floats) -> Floats:
    return np.concatenate([intercepts[..., None], slopes], axis=-1)
