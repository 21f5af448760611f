"""Which loops print what was printed, and under which view and timing of each series."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.work import WORK_LIMIT, most_epochs, require_affordable
from gd_core.homework.digits import Precision
from gd_core.homework.loops.crowd import Gait
from gd_core.homework.loops.slips import RIGHT, Loop, Slip
from gd_core.homework.loops.trials import Trials
from gd_core.homework.printout import Logged, Reading, Series, When, moments
from gd_core.homework.views import CostView, Errors, Prints, Rounding, View, views_of

AS_PRINTED = (Precision.ROUNDED, Precision.CUT_OFF, Precision.FLOAT32)
SOLVED = (Precision.ROUNDED, Precision.LAST_DIGIT, Precision.FLOAT32)
_OPENING, _SAMPLE = 2, 16  # lines that weed the loops out before all are compared
_WORTH_WEEDING = {_OPENING: 0, _SAMPLE: 20_000}  # lines still to be compared
_WORK_FOR_A_GUESS = 50_000
_FEW = 40  # loops
_MOST_CELLS = 1_000_000  # of θ, worked out at a time


class Pick(NamedTuple):
    """How a series was printed."""

    view: View
    steps: Ints  # done at each line


@dataclass(frozen=True, eq=False)
class Match:
    loop: Loop
    precision: Precision
    picks: tuple[Pick, ...]  # one for each series


@dataclass(frozen=True, eq=False)
class Options:
    """The views and timings that are still possible for a series."""

    series: Series
    views: list[View]
    steps: Ints  # [timings, lines]
    slip: Slip | None  # one that changes when this series is printed
    slipped: Any  # for each timing, whether it is that slip's

    def open_to(self, loops: Sequence[Loop]) -> Any:
        return np.array([self.slip in loop.slips for loop in loops])[:, None] == self.slipped

    def only(self, lines: Ints) -> "Options":
        return replace(self, series=self.series.only(lines), steps=self.steps[:, lines])

    def narrowed(self, possible: Any) -> "Options":
        """`possible` is [views, timings]."""
        views = [view for view, timings in zip(self.views, possible, strict=True) if timings.any()]
        kept = possible.any(axis=0)
        return replace(self, views=views, steps=self.steps[kept], slipped=self.slipped[kept])


def spread(count: int, most: int) -> Ints:
    """Some of this many lines, with more of the early ones."""
    if count <= most:
        return np.arange(count)
    return np.union1d(
        np.geomspace(1, count, most // 2).astype(int) - 1, np.linspace(0, count - 1, most // 2).astype(int)
    )


class Matcher:
    def __init__(
        self, trials: Trials, reading: Reading, epochs: int | None, lengths: Ints | None = None
    ) -> None:
        """`epochs` is the exercise's length, if given. A result may instead follow any of `lengths`."""
        self.trials, self.exercise, self.reading = trials, trials.exercise, reading
        self.options = [self._options(series, epochs, lengths) for series in reading.series]
        self._sums = any(series.kind is Logged.COST for series in reading.series)
        steps = np.union1d(np.concatenate([options.steps.ravel() for options in self.options]), 0)
        # Powers of a map reach any step at once. Any other right run is made once, and kept.
        self._keeps_right = self.exercise.per_epoch > 1 or not Gait.of(self.exercise, RIGHT).repeats
        self._rounding = Rounding(trials, [RIGHT], steps if self._keeps_right else steps[:1], self._sums)

    def _options(self, series: Series, epochs: int | None, lengths: Ints | None) -> Options:
        problem, plan, per_epoch = self.exercise.problem, self.exercise.plan, self.exercise.per_epoch
        steps = moments(series, self.reading, epochs, per_epoch)
        if lengths is not None and series.when is When.END:
            steps = lengths[:, None] * per_epoch
        ends = steps[:, -1] // per_epoch - 1
        require_affordable(problem, replace(plan, epochs=int(ends[0])), WORK_LIMIT)
        # Unlikely timings are worth a moment's work, and no more.
        steps = steps[ends <= max(ends[0] + 1, epochs or 0, most_epochs(problem, plan, _WORK_FOR_A_GUESS))]
        slip, slipped = None, steps[:0]
        if series.when is When.END and epochs is not None:
            slip, slipped = Slip.OFF_BY_ONE, np.vstack([steps[:1] - per_epoch, steps[:1] + per_epoch])
            if series.kind is Logged.COST:
                slipped = np.vstack([slipped, steps[:1], steps[:1] - 2 * per_epoch])
        elif series.is_path and series.stands_still:
            ends = np.array([epochs * per_epoch]) if epochs else steps[:2, -1]
            slip, slipped = Slip.HISTORY_NOT_COPIED, np.repeat(ends[:, None], len(series.typed), axis=1)
        slipped = slipped[slipped[:, 0] >= 0]
        marks = np.repeat([False, True], [len(steps), len(slipped)])
        return Options(series, views_of(series, self.exercise), np.vstack([steps, slipped]), slip, marks)

    def shows(self, loop: Loop) -> bool:
        """A slip in the timing shows only in some kinds of series."""
        timing = {Slip.OFF_BY_ONE, Slip.HISTORY_NOT_COPIED}.intersection(loop.slips)
        return timing <= {options.slip for options in self.options}

    def on_time(self, match: Match) -> tuple[Pick, ...]:
        """The match's picks, at the moments when right code prints."""
        slips = match.loop.slips
        return tuple(
            Pick(pick.view, options.steps[0]) if options.slip in slips or Slip.OTHER_EPOCHS in slips else pick
            for pick, options in zip(match.picks, self.options, strict=True)
        )

    def prints(self, loops: Sequence[Loop], steps: Iterable[Ints], settings: Floats | None = None) -> Prints:
        """Where a log leaves only a few loops, each gets its own rounding, and not the right run's."""
        wanted, rounding = np.unique(np.concatenate([each.ravel() for each in steps])), self._rounding
        if settings is None and list(loops) == [RIGHT] and self._keeps_right:
            outcomes = rounding.outcomes(wanted)
        elif settings is None and len(loops) <= _FEW and self.reading.lead.when is When.DURING:
            rounding = Rounding(self.trials, loops, wanted, self._sums)
            outcomes = rounding.outcomes(wanted)
        else:
            outcomes = self.trials.run(loops, wanted, settings, self._sums)
        return Prints(self.exercise, outcomes, rounding)

    def printed_by(self, loop: Loop, pick: Pick, precision: Precision) -> tuple[Floats, Floats]:
        """The loop's lines under a pick that may be another loop's, and their slack."""
        prints, view = self.prints([loop], [pick.steps]), pick.view
        if isinstance(view, CostView) and not prints.differs(view):
            view = view._replace(errors=Errors.ALL)
        places = np.searchsorted(prints.outcomes.steps, pick.steps)
        return prints.values(view)[0, places], prints.slack(view, precision)[0, places]

    def matches(self, loops: Sequence[Loop], precisions: Sequence[Precision] = AS_PRINTED) -> list[Match]:
        """Those of the loops that print every number, each at the strictest precision that will do."""
        options, longest = self.options, max(len(series.typed) for series in self.reading.series)
        for lines in (_OPENING, _SAMPLE):
            cells = len(loops) * sum(each.steps.size for each in options)
            if longest > lines and cells > _WORTH_WEEDING[lines]:
                loops, options = self._weeded(loops, options, lines)
        cells = sum(each.steps.size for each in options) * self.exercise.width
        at_once = max(1, _MOST_CELLS // max(cells, 1))
        chunks = (loops[first : first + at_once] for first in range(0, len(loops), at_once))
        return [match for chunk in chunks for match in self._settled(chunk, options, precisions)]

    def _weeded(
        self, loops: Sequence[Loop], options: list[Options], most: int
    ) -> tuple[list[Loop], list[Options]]:
        """What is still possible after a lenient look at a few lines of each log."""
        logs = {
            place: each.only(np.arange(most) if most == _OPENING else spread(len(each.series.typed), most))
            for place, each in enumerate(options)
            if len(each.series.typed) > _OPENING
        }
        prints = self.prints(loops, (log.steps for log in logs.values()))
        fits = {place: _fits(prints, log, None) for place, log in logs.items()}
        alive = np.all([each.any(axis=(1, 2)) for each in fits.values()], axis=0)
        narrowed = [
            each.narrowed(fits[place][alive].any(axis=0)) if place in fits else each
            for place, each in enumerate(options)
        ]
        return [loops[index] for index in np.flatnonzero(alive).tolist()], narrowed

    def _settled(
        self, loops: Sequence[Loop], options: list[Options], precisions: Sequence[Precision]
    ) -> list[Match]:
        prints = self.prints(loops, (each.steps for each in options))
        found: dict[int, Match] = {}
        for precision in precisions:
            fits = [_fits(prints, each, precision) for each in options]
            for index in np.flatnonzero(np.all([each.any(axis=(1, 2)) for each in fits], axis=0)).tolist():
                if index not in found:
                    firsts = (np.argwhere(each[index])[0] for each in fits)
                    picks = (
                        Pick(each.views[view], each.steps[timing])
                        for each, (view, timing) in zip(options, firsts, strict=True)
                    )
                    found[index] = Match(loops[index], precision, tuple(picks))
            if len(found) == len(loops):
                break
        return [found[index] for index in sorted(found)]


def _fits(prints: Prints, options: Options, precision: Precision | None) -> Any:
    """Whether its lines are as printed: [loops, views, timings]. No precision allows for all of them."""
    typed, loops = options.series.typed, prints.outcomes.loops
    places = np.searchsorted(prints.outcomes.steps, options.steps)
    if precision is None:
        typed, precision = replace(typed, units=2 * typed.units), Precision.FLOAT32
    fits = np.zeros((len(loops), len(options.views), len(places)), dtype=bool)
    for index, view in enumerate(options.views):
        if prints.differs(view):
            values, slack = prints.values(view)[:, places], prints.slack(view, precision)[:, places]
            fits[:, index] = typed.agree(values, slack, precision).all(axis=(2, 3))
    return fits & options.open_to(loops)[:, None]
