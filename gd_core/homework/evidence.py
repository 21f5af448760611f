"""How many digits speak for a match. With few, some loop among so many would match by chance."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.homework.loops.slips import RIGHT, Slip
from gd_core.homework.matching import Match, Matcher, Pick, spread
from gd_core.homework.printout import Series, When
from gd_core.homework.views import CostView

_LINES = 8


def evidence(matcher: Matcher, match: Match, unknowns: int = 0) -> float:
    """The digits that a match gets right, less those that `unknowns` were solved from.

    Only digits that are neither the right run's nor the minimum's count, since most loops end near both.
    θ is counted along the bowl's own axes: once the steep ones have settled, every loop lies on the valley
    floor, and a whole θ says no more than one number does.
    """
    parts = zip(matcher.reading.series, matcher.on_time(match), strict=True)
    digits = np.concatenate([_digits(matcher, match, series, pick).ravel() for series, pick in parts])
    return float(np.sort(digits)[::-1][unknowns:].sum())


def _digits(matcher: Matcher, match: Match, series: Series, pick: Pick) -> Floats:
    problem, view = matcher.exercise.problem, pick.view
    lines = spread(len(series.typed), _LINES)[: 1 if series.stands_still else None]
    typed = series.typed[lines]
    right, slack = matcher.printed_by(RIGHT, Pick(view, pick.steps[lines]), match.precision)
    tolerance = typed.tolerance(np.nan_to_num(slack, posinf=0), match.precision)
    axes = np.eye(typed.values.shape[1])
    if isinstance(view, CostView):
        minimum = view.of(problem.least_error_sum, problem.rows)
    else:
        theta = matcher.exercise.padded(problem.exact_theta)
        minimum = (theta if view.scaled else problem.unscale(problem.exact_theta))[list(view.layout)]
        if (
            len(view.layout) >= problem.size
            and np.isfinite(tolerance).all()
            and series.when is not When.START
        ):
            axes = _bowl_axes(matcher, view.scaled)[list(view.layout)]
    # To be near the right run is no accident for right code, nor to be at the minimum from the first line.
    common = [right] * bool(match.loop.slips) + [minimum] * (not match.loop.makes(Slip.HISTORY_NOT_COPIED))
    gaps = np.fmin.reduce([np.abs((typed.values - values) @ axes) for values in common])
    tolerance = np.minimum(tolerance, np.finfo(float).max) @ np.abs(axes)
    digits: Floats = np.log10(np.fmax(gaps / tolerance, 1))[typed.finite]
    return digits


def _bowl_axes(matcher: Matcher, scaled: bool) -> Floats:
    """From a change in the printed [θ0, θ1, …] to its parts along the Hessian's eigenvectors."""
    problem = matcher.exercise.problem
    axes = matcher.exercise.padded(np.linalg.eigh(problem.hessian)[1].T).T
    if scaled:
        return axes
    to_descent = np.diag(np.append(1.0, problem.scaling.spread))
    to_descent[1:, 0] = problem.scaling.centre
    return to_descent @ axes
