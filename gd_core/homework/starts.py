"""First guesses at where a student's θ began."""

from collections.abc import Iterator

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.digits import Typed
from gd_core.homework.loops.slips import RIGHT, Loop
from gd_core.homework.matching import Matcher, Options, spread
from gd_core.homework.printout import Logged, When
from gd_core.homework.views import CostView, Errors
from gd_core.problem.least_squares import LeastSquares

Start = tuple[float, ...]

_LINES = 24
_SPARE_LINES = 3  # beyond one for each entry of θ
_BLIND_GUESSES = 8
_BEST_FITS = 3
_MOST_MISFIT = 20  # last digits, as a root mean square


def likely_starts(matcher: Matcher, loop: Loop) -> list[Start]:
    """The first θ that was printed, however it is read; or else what the costs imply."""
    exercise = matcher.exercise
    for options in sorted(matcher.options, key=lambda each: each.series is not matcher.reading.lead):
        series = options.series
        if series.kind is Logged.THETA and series.when is not When.END:
            whole = [layout for layout in series.layouts if len(layout) >= exercise.problem.size]
            if whole and series.typed.finite[0]:
                first = series.typed.values[0]
                thetas = (
                    exercise.theta_of(first, layout, scaled) for scaled in (False, True) for layout in whole
                )
                return list(dict.fromkeys(map(tuple, thetas)))
    logs = [
        each
        for each in matcher.options
        if each.series.kind is Logged.COST and each.series.when is When.DURING
    ]
    return list(_from_costs(matcher, loop, logs[0])) if logs else []


def _from_costs(matcher: Matcher, loop: Loop, log: Options) -> Iterator[Start]:
    exercise, size = matcher.exercise, matcher.exercise.problem.size
    usable = log.series.typed.modest_lines
    lines = usable[spread(len(usable), _LINES)]
    if len(lines) < size + _SPARE_LINES:
        return
    yield exercise.start(RIGHT)  # frameworks start near 0
    if exercise.plan.rule.linear and exercise.per_epoch == 1:
        yield from _by_axes(matcher, loop, log, lines)
    else:
        yield from map(
            tuple, exercise.padded(np.random.default_rng(0).uniform(-1, 1, (_BLIND_GUESSES, size)))
        )


def _by_axes(matcher: Matcher, loop: Loop, log: Options, lines: Ints) -> Iterator[Start]:
    """Along each axis of the bowl the cost decays at its own rate, so their shares are a linear fit."""
    exercise, problem = matcher.exercise, matcher.exercise.problem
    minimum, axes = (
        exercise.padded(problem.exact_theta),
        exercise.padded(np.linalg.eigh(problem.hessian)[1].T),
    )
    settings = matcher.trials.settings([loop] * len(axes))
    settings[:, 1] = minimum + axes
    timings = log.steps[:, lines]
    results = [
        each for each in matcher.options if each.series.kind is Logged.THETA and each.series.when is When.END
    ]
    outcomes = matcher.prints(
        [loop] * len(axes), [timings, *(each.steps for each in results)], settings
    ).outcomes
    left = np.einsum("auj,aj->ua", outcomes.thetas - minimum, axes)  # of a unit start along each axis
    excess = left**2 * problem.excess((minimum + axes)[:, -problem.size :])

    signs = np.ones(len(axes))  # costs cannot tell one side of the bowl from the other, but a final θ can
    for result in results:
        theta = exercise.theta_of(result.series.typed.values[0], result.series.layouts[0], scaled=False)
        signs = np.copysign(
            1, axes @ (theta - minimum) * left[np.searchsorted(outcomes.steps, result.steps[0, 0])]
        )
    fits = [
        _shares(problem, log.series.typed[lines], view, excess[np.searchsorted(outcomes.steps, steps)])
        for view in log.views
        if isinstance(view, CostView) and view.errors is Errors.ALL
        for steps in timings
    ]
    for misfit, shares in sorted(fits, key=lambda fit: fit[0])[:_BEST_FITS]:
        if misfit < _MOST_MISFIT:
            yield tuple(minimum + signs * np.sqrt(shares) @ axes)


def _shares(problem: LeastSquares, costs: Typed, view: CostView, excess: Floats) -> tuple[float, Floats]:
    """How badly the columns of `excess` add up to these costs, and in which shares, none negative."""
    sums = view.error_sums(costs.values, problem.rows)
    tolerances = view.error_sums(costs.values + costs.units, problem.rows) - sums + 1e-6 * sums
    shapes, wanted = excess / tolerances, ((sums - problem.least_error_sum) / tolerances)[:, 0]
    if not (np.isfinite(shapes).all() and np.isfinite(wanted).all()):
        return np.inf, np.zeros(shapes.shape[1])
    shares = np.maximum(np.linalg.lstsq(shapes, wanted, rcond=1e-9)[0], 0)
    return float(np.sqrt(np.mean((shapes @ shares - wanted) ** 2))), shares
