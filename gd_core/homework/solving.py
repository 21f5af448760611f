"""Solve for a loop's continuous choices, its step factors and its start, by Gauss–Newton."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.digits import Typed
from gd_core.homework.loops.slips import RIGHT, Loop
from gd_core.homework.matching import Matcher, Options, spread
from gd_core.homework.views import CostView, Prints, View

_FACTORS = np.concatenate([-np.geomspace(1e3, 1e-5, 97), np.geomspace(1e-7, 1e5, 193)])
_BEST_FACTORS = 8
_TIMINGS = 3  # tried for each first guess
_FIRST_LINES, _FIRST_COSTS, _MORE_LINES = 3, 7, 24
_MOST_KEPT = 30
_ROUNDS = 12
_FLOAT32, _FLOAT64 = 1e-6, 1e-10  # the share of a number that its arithmetic may have moved
_NUDGE = 1e-6
_STALLED = 0.8  # of its misfit: an attempt that a round would leave with more has gone as far as it can
_CLOSE = 2.0  # tolerances, as a root mean square
_MOST_WORK = 25_000  # loops × entries of θ squared, in a round


class Unknown(Enum):
    FACTOR = auto()
    EACH_FACTOR = auto()
    START = auto()
    START_AND_FACTOR = auto()

    @property
    def has_start(self) -> bool:
        return self in (Unknown.START, Unknown.START_AND_FACTOR)

    def directions(self, width: int, intercept: bool) -> Floats:
        """One row of [(factors, start), entries] for each number to solve for."""
        each = np.eye(2 * width).reshape(2, width, 2, width)[:, int(not intercept) :]
        together = np.array([[np.ones(width), np.zeros(width)]])
        parts = {
            Unknown.FACTOR: [together],
            Unknown.EACH_FACTOR: [each[0]],
            Unknown.START: [each[1]],
            Unknown.START_AND_FACTOR: [together, each[1]],
        }
        return np.concatenate(parts[self])


@dataclass(frozen=True, eq=False)
class Attempts:
    loops: list[Loop]
    settings: Floats  # [attempts, (factors, start), entries]
    choices: Ints  # [attempts, series, (view, timing)]

    def __getitem__(self, chosen: Ints) -> "Attempts":
        return Attempts([self.loops[index] for index in chosen], self.settings[chosen], self.choices[chosen])

    def as_loops(self, unknown: Unknown) -> list[Loop]:
        """Those with the likeliest timing first."""
        found = []
        for index in np.argsort(self.choices[:, 0, 1], kind="stable").tolist():
            loop, (factors, start) = self.loops[index], self.settings[index].tolist()
            if unknown is not Unknown.START:
                loop = loop.with_factors(factors)
            found.append(loop._replace(start=tuple(start)) if unknown.has_start else loop)
        return found


class Solver:
    """It fits the path if there is one, and otherwise all the series at once, as far as float32 may go.

    When polishing, it fits them all, to every digit that they have.
    """

    def __init__(self, matcher: Matcher, polishing: bool = False) -> None:
        self._polishing, self._rounding = polishing, _FLOAT64 if polishing else _FLOAT32
        self._matcher, self._exercise = matcher, matcher.exercise
        lead = matcher.reading.lead
        used = [each for each in matcher.options if each.series is lead or polishing or not lead.is_path]
        used.sort(key=lambda each: each.series is not lead)
        self._options = [each for each in used if each.series.typed.modest_lines.size]

    @property
    def numbers(self) -> int:
        """How many there are to solve from."""
        return sum(each.series.typed[each.series.typed.modest_lines].values.size for each in self._options)

    def likely_factors(self) -> list[float]:
        """Of the right loop: the dips in its misfit, over every size and either sign, the deepest first."""
        loops = [RIGHT] * len(_FACTORS)
        settings = self._matcher.trials.settings(loops)
        settings[:, 0] = _FACTORS[:, None]
        lead, *others = self._misfits(loops, settings)
        misfits = lead.reshape(len(loops), -1) + sum(each.min(axis=(1, 2))[:, None] for each in others)
        padded = np.pad(misfits, ((1, 1), (0, 0)), constant_values=np.inf)
        depths = np.where((misfits < padded[:-2]) & (misfits <= padded[2:]), misfits, np.inf).min(axis=1)
        dips = np.argsort(depths)[:_BEST_FACTORS]
        return [float(_FACTORS[dip]) for dip in dips if np.isfinite(depths[dip])]

    def solved(self, guesses: Sequence[Loop], unknown: Unknown) -> list[Loop]:
        """Those first guesses that lead to a close fit, with the factors and the start that do."""
        exercise = self._exercise
        directions = unknown.directions(exercise.width, exercise.problem.intercept)
        if not guesses or self.numbers <= len(directions):
            return []
        most = max(4, _MOST_WORK // (_TIMINGS * (len(directions) + 1) * exercise.width**2))
        attempts = self._attempts(list(guesses[:most]))
        found: list[Loop] = []
        for lines in self._stages:
            attempts = self._improved(attempts, directions, lines)
            # Later lines pin the numbers down, unless the rule has by then blown rounding up.
            found = attempts.as_loops(unknown) + ([] if exercise.plan.rule.linear else found)
        return found[:_MOST_KEPT]

    @property
    def _stages(self) -> list[int]:
        """How many lines to fit: the first ones, and then more from all over."""
        lead = self._options[0].series
        if self._polishing:
            return [_MORE_LINES]
        first = _FIRST_LINES if lead.is_path else _FIRST_COSTS
        return [first, _MORE_LINES] if len(lead.typed) > first else [_MORE_LINES]

    def _lines(self, options: Options, most: int) -> Ints:
        usable = options.series.typed.modest_lines
        return usable[spread(len(usable), most)] if most == _MORE_LINES else usable[:most]

    def _misfits(self, loops: list[Loop], settings: Floats) -> list[Floats]:
        """For each series: [loops, views, timings]."""
        lines = [self._lines(each, self._stages[0]) for each in self._options]
        steps = [each.steps[:, chosen] for each, chosen in zip(self._options, lines, strict=True)]
        prints, found = self._matcher.prints(loops, steps, settings), []
        for options, chosen, timings in zip(self._options, lines, steps, strict=True):
            typed, places = options.series.typed[chosen], np.searchsorted(prints.outcomes.steps, timings)
            misfits = np.full((len(loops), len(options.views), len(places)), np.inf)
            for index, view in enumerate(options.views):
                if prints.differs(view):
                    gaps = self._gaps(prints.values(view)[:, places], typed, view)
                    misfits[:, index] = np.square(gaps).sum(axis=(2, 3))
            found.append(np.where(options.open_to(loops)[:, None] & ~np.isnan(misfits), misfits, np.inf))
        return found

    def _attempts(self, guesses: list[Loop]) -> Attempts:
        """Each guess under the few readings of the lead series that suit it best."""
        settings = self._matcher.trials.settings(guesses)
        misfits = self._misfits(guesses, settings)
        ranks = [np.argsort(each.reshape(len(guesses), -1), kind="stable") for each in misfits]
        readings = 1 if self._polishing else _TIMINGS if self._options[0].series.is_path else 2 * _TIMINGS
        tried = ranks[0][:, :readings]
        flat = [tried.T.ravel(), *(np.tile(each[:, 0], tried.shape[1]) for each in ranks[1:])]
        choices = [np.divmod(each, table.shape[2]) for each, table in zip(flat, misfits, strict=True)]
        repeats = tried.shape[1]
        return Attempts(
            guesses * repeats, np.tile(settings, (repeats, 1, 1)), np.array(choices).transpose(2, 0, 1)
        )

    def _improved(self, attempts: Attempts, directions: Floats, lines: int) -> Attempts:
        """Those that end close to these lines; or all, if they were close before polishing."""
        settings, active = attempts.settings.copy(), np.arange(len(attempts.loops))
        misfits = np.full((_ROUNDS, len(active)), np.inf)
        close = np.zeros(len(active), dtype=bool)
        lone_result = len(self._options[0].series.typed) == 1
        for round_ in range(_ROUNDS):
            if not len(active):
                break
            moves = directions * self._whole_changes(settings[active])[:, None]
            nudged = settings[active, None] + _NUDGE * np.insert(moves, 0, 0, axis=1)
            crowd = replace(attempts[active.repeat(nudged.shape[1])], settings=np.concatenate(nudged))
            gaps = self._chosen_gaps(crowd, lines).reshape(*nudged.shape[:2], -1)
            finite = np.isfinite(gaps).all(axis=(1, 2))
            active, gaps, moves = active[finite], gaps[finite], moves[finite]
            changes, left = _gauss_newton(gaps[:, 0], (gaps[:, 1:] - gaps[:, :1]) / _NUDGE)
            settings[active] += np.einsum("au,auij->aij", changes, moves)
            now = misfits[round_, active] = np.sqrt(np.mean(gaps[:, 0] ** 2, axis=1))
            close[active] = now < _CLOSE
            # One round may overshoot, but two should gain.
            gaining = (left < _STALLED * now) & (now < _STALLED * misfits[round_ - 2, active])
            active = active[gaining & ~close[active]]
            if lone_result and close.any():  # any other fit to it would take as long, and say no more
                break
        return replace(attempts, settings=settings)[np.flatnonzero(close | self._polishing)]

    def _whole_changes(self, settings: Floats) -> Floats:
        """The size of each factor and of each entry of the start, kept away from 0."""
        sizes = np.abs(settings)
        sizes[:, 0] = np.maximum(sizes[:, 0], 0.1 * sizes[:, 0].max(axis=1, keepdims=True))
        sizes[:, 1] += np.abs(self._exercise.problem.exact_theta).max() or 1.0
        return sizes

    def _chosen_gaps(self, attempts: Attempts, most: int) -> Floats:
        """[attempts, numbers], each attempt under its own views and timings."""
        lines = [self._lines(each, most) for each in self._options]
        steps = [
            each.steps[:, chosen][attempts.choices[:, place, 1]]
            for place, (each, chosen) in enumerate(zip(self._options, lines, strict=True))
        ]
        prints = self._matcher.prints(attempts.loops, steps, attempts.settings)
        parts = [
            self._gaps_under(prints, options, chosen, timings, attempts.choices[:, place, 0])
            for place, (options, chosen, timings) in enumerate(zip(self._options, lines, steps, strict=True))
        ]
        return np.concatenate(parts, axis=1)

    def _gaps_under(self, prints: Prints, options: Options, lines: Ints, steps: Ints, views: Ints) -> Floats:
        typed, places = options.series.typed[lines], np.searchsorted(prints.outcomes.steps, steps)
        gaps = np.empty((len(views), *typed.values.shape))
        for index in np.unique(views).tolist():
            members, view = np.flatnonzero(views == index), options.views[index]
            gaps[members] = self._gaps(prints.values(view)[members[:, None], places[members]], typed, view)
        return gaps.reshape(len(views), -1)

    def _gaps(self, values: Floats, typed: Typed, view: View) -> Any:
        """In tolerances. Far off they grow as a logarithm, so that a run that explodes can be fitted too."""
        sizes = np.abs(typed.values)
        tolerance = typed.units / 2 + self._rounding * (sizes + 0.05 * sizes.max(axis=1, keepdims=True))
        scale: Any = self._typical(view)
        if isinstance(view, CostView):  # a cost may also fall through many powers of ten
            scale = np.minimum(sizes + tolerance, scale)
        return (
            (np.arcsinh(values / scale) - np.arcsinh(typed.values / scale))
            * np.hypot(scale, sizes)
            / tolerance
        )

    def _typical(self, view: View) -> float:
        problem = self._exercise.problem
        if isinstance(view, CostView):
            return (
                float(view.of(problem.least_error_sum + problem.excess(np.zeros(problem.size)), problem.rows))
                or 1.0
            )
        return (
            float(np.abs(problem.exact_theta if view.scaled else problem.unscale(problem.exact_theta)).max())
            or 1.0
        )


def _gauss_newton(gaps: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The changes that close the gaps, and the misfit that they would leave. `slopes` has a row an unknown.

    A whole change counts as one more gap of one tolerance, so what the numbers do not show stays put.
    """
    left, strengths, right = np.linalg.svd(slopes, full_matrices=False)
    along = np.einsum("aun,an->au", right, gaps) * strengths / (strengths**2 + 1)
    changes = -np.einsum("aiu,au->ai", left, along)
    return changes, np.sqrt(np.mean((gaps + np.einsum("au,aun->an", changes, slopes)) ** 2, axis=1))
