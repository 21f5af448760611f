"""A printout beside the right run: where they first differ, and the step that was due there."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.digits import Precision
from gd_core.homework.loops.slips import Loop
from gd_core.homework.matching import Match, Matcher, Options, Pick, spread
from gd_core.homework.printout import Series
from gd_core.homework.views import ThetaView, View
from gd_core.options import Scale

_LINES = 60  # compared under every view and timing
_MUCH_NEARER = 4  # times: for a less likely view to be taken when no line agrees


@dataclass(frozen=True, eq=False)
class Compared:
    """A series as it was read, beside what right code prints at the same steps."""

    series: Series
    view: View
    steps: Ints
    expected: Floats  # inf after an overflow
    agrees: np.ndarray  # for each number

    @property
    def first_wrong_line(self) -> int | None:
        wrong = np.flatnonzero(~self.agrees.all(axis=1))
        return int(wrong[0]) if len(wrong) else None

    def apart(self, share: float) -> Any:
        """For each line, whether it is further from the right one than its digits and this share allow."""
        typed = self.series.typed
        gaps = np.abs(typed.values - self.expected) - typed.units
        return (gaps > share * np.abs(self.expected).max(axis=1, keepdims=True)).any(axis=1)


@dataclass(frozen=True, eq=False)
class WrongStep:
    """The move to a path's first wrong line. Arrays follow `entries`, in the units that were printed."""

    entries: tuple[int, ...]  # j of each θj
    first_step: int  # it begins after this many steps
    last_step: int
    before: Floats
    taken: Floats
    due: Floats
    rate: float
    gradient: Floats | None  # where the move that was due is just −rate × gradient


def beside_right_run(matcher: Matcher, right: Loop, match: Match | None = None) -> list[Compared]:
    """Each series, the lead first. Without a match, each is read so that most of its top is right."""
    picks = (
        matcher.on_time(match) if match else [_nearest_pick(matcher, right, each) for each in matcher.options]
    )
    precision = match.precision if match else Precision.FLOAT32
    if right.start:
        precision = max(precision, Precision.LAST_DIGIT)
    compared = []
    for series, pick in zip(matcher.reading.series, picks, strict=True):
        expected, slack = matcher.printed_by(right, pick, precision)
        agrees = series.typed.agree(expected, slack, precision)
        compared.append(Compared(series, pick.view, pick.steps, expected, agrees))
    return sorted(compared, key=lambda each: each.series is not matcher.reading.lead)


def _nearest_pick(matcher: Matcher, right: Loop, options: Options) -> Pick:
    lines = spread(len(options.series.typed), _LINES)
    typed, timings = options.series.typed[lines], options.steps[~options.slipped]
    prints = matcher.prints([right], [timings[:, lines]])
    places = np.searchsorted(prints.outcomes.steps, timings[:, lines])
    views = [view for view in options.views if prints.differs(view)]
    agreed, distances = [], []
    for view in views:
        values, slack = prints.values(view)[0, places], prints.slack(view, Precision.FLOAT32)[0, places]
        agrees = typed.agree(values, slack, Precision.FLOAT32).all(axis=2)
        agreed.append(np.logical_and.accumulate(agrees, axis=1).sum(axis=1))
        distances.append(np.nan_to_num(np.abs(values[0] - typed.values)[:2].sum(), nan=np.inf))
    tied = np.array(agreed) == np.max(agreed)
    candidates = np.flatnonzero(tied.any(axis=1))
    index = candidates[0]
    nearest = candidates[np.argmin(np.array(distances)[candidates])]
    if isinstance(views[index], ThetaView) and _MUCH_NEARER * distances[nearest] < distances[index]:
        index = nearest
    return Pick(views[index], timings[tied[index].argmax()])


def wrong_step(matcher: Matcher, right: Loop, path: Compared) -> WrongStep | None:
    """None if the first line is wrong and is the start, or is nan."""
    exercise, line, view = matcher.exercise, path.first_wrong_line, path.view
    if line is None or not isinstance(view, ThetaView) or not path.steps[line]:
        return None
    first, last = int(path.steps[line - 1]) if line else 0, int(path.steps[line])
    before = matcher.printed_by(right, Pick(view, np.array([first])), Precision.ROUNDED)[0][0]
    taken, due = path.series.typed.values[line] - before, path.expected[line] - before
    if not np.isfinite([taken, due]).all():
        return None
    problem, plan, gradient = exercise.problem, exercise.plan, None
    rate = float(plan.rate * plan.decay(first // exercise.per_epoch))
    if last - first == 1 and exercise.per_epoch == 1 and (view.scaled or problem.scale is Scale.NONE):
        theta = exercise.theta_of(before, view.layout, scaled=True)[-problem.size :]
        slope = exercise.padded(problem.gradient(theta))[list(view.layout)]
        if np.allclose(-rate * slope, due, rtol=1e-6, atol=1e-9 * np.abs(due).max()):
            gradient = slope
    order = np.argsort(view.layout)
    entries = tuple(sorted(view.layout))
    slopes = None if gradient is None else gradient[order]
    return WrongStep(entries, first, last, before[order], taken[order], due[order], rate, slopes)
