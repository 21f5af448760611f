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
from gd_core.homework.views import CostView, View

_FACTORS = np.concatenate([-np.geomspace(1e3, 1e-5, 97), np.geomspace(1e-7, 1e5, 193)])
_BEST_FACTORS = 8
_READINGS = 3  # views and timings, tried for each first guess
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
        lead = self._lead = matcher.reading.lead
        used = [each for each in matcher.options if each.series is lead or polishing or not lead.is_path]
        used.sort(key=lambda each: each.series is not lead)
        used = [each.only(lines) for each in used if len(lines := each.series.typed.modest_lines)]
        self.numbers = sum(each.series.typed.values.size for each in used)  # that there are to solve from

        # It fits the first lines, where a poor guess is not yet far out, and then more from all over.
        self._stages = [[each.only(spread(len(each.series.typed), _MORE_LINES)) for each in used]]
        first = _FIRST_LINES if lead.is_path else _FIRST_COSTS
        if len(lead.typed) > first and not polishing:
            self._stages.insert(0, [each.only(np.arange(len(each.series.typed))[:first]) for each in used])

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
        most = max(4, _MOST_WORK // (_READINGS * (len(directions) + 1) * exercise.width**2))
        attempts = self._attempts(list(guesses[:most]))
        found: list[Loop] = []
        for stage in self._stages:
            attempts = self._improved(attempts, directions, stage)
            # Later lines pin the numbers down, unless the rule has by then blown rounding up.
            found = attempts.as_loops(unknown) + ([] if exercise.plan.rule.linear else found)
        return found[:_MOST_KEPT]

    def _misfits(self, loops: list[Loop], settings: Floats) -> list[Floats]:
        """For each series: [loops, views, timings]."""
        prints, found = self._matcher.prints(loops, (each.steps for each in self._stages[0]), settings), []
        for options in self._stages[0]:
            places = np.searchsorted(prints.outcomes.steps, options.steps)
            misfits = np.full((len(loops), len(options.views), len(places)), np.inf)
            for index, view in enumerate(options.views):
                if prints.differs(view):
                    gaps = self._gaps(prints.values(view)[:, places], options.series.typed, view)
                    misfits[:, index] = np.square(gaps).sum(axis=(2, 3))
            found.append(np.where(options.open_to(loops)[:, None] & ~np.isnan(misfits), misfits, np.inf))
        return found

    def _attempts(self, guesses: list[Loop]) -> Attempts:
        """Each guess under the few readings of the lead series that suit it best."""
        settings = self._matcher.trials.settings(guesses)
        misfits = self._misfits(guesses, settings)
        count = 1 if self._polishing else _READINGS if self._lead.is_path else 2 * _READINGS
        count = min(count, misfits[0][0].size)
        choices = []
        for place, table in enumerate(misfits):
            ranked = np.argsort(table.reshape(len(guesses), -1), kind="stable").T
            best = ranked[:count] if place == 0 else ranked[[0] * count]
            choices.append(np.divmod(best.ravel(), table.shape[2]))
        return Attempts(guesses * count, np.tile(settings, (count, 1, 1)), np.transpose(choices, (2, 0, 1)))

    def _improved(self, attempts: Attempts, directions: Floats, stage: list[Options]) -> Attempts:
        """Those that end close to the stage's lines; or all, if they were close before polishing."""
        settings, active = attempts.settings.copy(), np.arange(len(attempts.loops))
        misfits = np.full((_ROUNDS, len(active)), np.inf)
        close = np.zeros(len(active), dtype=bool)
        for round_ in range(_ROUNDS):
            if not len(active):
                break
            moves = directions * self._whole_changes(settings[active])[:, None]
            nudged = settings[active, None] + _NUDGE * np.insert(moves, 0, 0, axis=1)
            crowd = replace(attempts[active.repeat(nudged.shape[1])], settings=np.concatenate(nudged))
            gaps = self._chosen_gaps(crowd, stage).reshape(*nudged.shape[:2], -1)
            finite = np.isfinite(gaps).all(axis=(1, 2))
            active, gaps, moves = active[finite], gaps[finite], moves[finite]
            changes, left = _gauss_newton(gaps[:, 0], (gaps[:, 1:] - gaps[:, :1]) / _NUDGE)
            settings[active] += np.einsum("au,auij->aij", changes, moves)
            now = misfits[round_, active] = np.sqrt(np.mean(gaps[:, 0] ** 2, axis=1))
            close[active] = now < _CLOSE
            # One round may overshoot, but two should gain.
            gaining = (left < _STALLED * now) & (now < _STALLED * misfits[round_ - 2, active])
            active = active[gaining & ~close[active]]
            if len(self._lead.typed) == 1 and close.any():  # another fit to a lone result says no more
                break
        return replace(attempts, settings=settings)[np.flatnonzero(close | self._polishing)]

    def _whole_changes(self, settings: Floats) -> Floats:
        """The size of each factor and of each entry of the start, kept away from 0."""
        sizes = np.abs(settings)
        sizes[:, 0] = np.maximum(sizes[:, 0], 0.1 * sizes[:, 0].max(axis=1, keepdims=True))
        sizes[:, 1] += np.abs(self._exercise.problem.exact_theta).max() or 1.0
        return sizes

    def _chosen_gaps(self, attempts: Attempts, stage: list[Options]) -> Floats:
        """[attempts, numbers], each attempt under its own views and timings."""
        views, timings = attempts.choices.T
        steps = [options.steps[chosen] for options, chosen in zip(stage, timings, strict=True)]
        prints, parts = self._matcher.prints(attempts.loops, steps, attempts.settings), []
        for options, chosen, moments in zip(stage, views, steps, strict=True):
            typed, places = options.series.typed, np.searchsorted(prints.outcomes.steps, moments)
            gaps = np.empty((len(chosen), *typed.values.shape))
            for index in np.unique(chosen).tolist():
                members, view = np.flatnonzero(chosen == index), options.views[index]
                gaps[members] = self._gaps(
                    prints.values(view)[members[:, None], places[members]], typed, view
                )
            parts.append(gaps.reshape(len(chosen), -1))
        return np.concatenate(parts, axis=1)

    def _gaps(self, values: Floats, typed: Typed, view: View) -> Any:
        """In tolerances. Far off they grow as a logarithm, so that a run that explodes can be fitted too."""
        problem, sizes = self._exercise.problem, np.abs(typed.values)
        tolerance = typed.units / 2 + self._rounding * (sizes + 0.05 * sizes.max(axis=1, keepdims=True))
        if isinstance(view, CostView):  # a cost may also fall through many powers of ten
            at_zero = view.of(problem.least_error_sum + problem.excess(np.zeros(problem.size)), problem.rows)
            scale = np.minimum(sizes + tolerance, at_zero or 1.0)
        else:
            scale = (
                np.abs(problem.exact_theta if view.scaled else problem.unscale(problem.exact_theta)).max()
                or 1.0
            )
        gaps = np.arcsinh(values / scale) - np.arcsinh(typed.values / scale)
        return gaps * np.hypot(scale, sizes) / tolerance


def _gauss_newton(gaps: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The changes that close the gaps, and the misfit that they would leave. `slopes` has a row an unknown.

    A whole change counts as one more gap of one tolerance, so what the numbers do not show stays put.
    """
    left, strengths, right = np.linalg.svd(slopes, full_matrices=False)
    along = np.einsum("aun,an->au", right, gaps) * strengths / (strengths**2 + 1)
    changes = -np.einsum("aiu,au->ai", left, along)
    return changes, np.sqrt(np.mean((gaps + np.einsum("au,aun->an", changes, slopes)) ** 2, axis=1))
