"""The search for the loop that made a printout, from the simplest loops to those that must be solved for."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gd_core.homework.difference import compare, nearest_picks
from gd_core.homework.digits import Precision
from gd_core.homework.evidence import evidence
from gd_core.homework.loops.crowd import Gait
from gd_core.homework.loops.factors import FactorCause, rounded, usual_factors
from gd_core.homework.loops.slips import RESCALING, RIGHT, Loop, Slip, pairs_of, single_slips, usual_forms
from gd_core.homework.matching import AS_PRINTED, SOLVED, Match, Matcher
from gd_core.homework.printout import Logged, When
from gd_core.homework.solving import Solver, Unknown

# The digits of evidence that it takes to believe in a loop: more, the more there are like it.
_ONE_SLIP, _USUAL_FACTOR, _TWO_SLIPS, _SOLVED, _SLIP_BESIDES = 0.3, 2.0, 3.0, 3.0, 2.0
_WITH_LITTLE = 1.7  # more, for a lone number or for numbers of one or two digits
_OVER_RIGHT_CODE = 2.0  # for a slip, where right code also fits by cutting digits off or by float32
_NEAR = 0.02  # a solved factor is tried at each usual or round value within this share of it
_NAMED_SLIPS = {
    FactorCause.SIGN: Slip.WRONG_SIGN,
    FactorCause.DOUBLED: Slip.MSE_GRADIENT,
    FactorCause.SUMMED: Slip.SUMMED_GRADIENT,
}
_EVERY_EPOCH_TO, _FIRST_EPOCHS = 3000, 11  # other lengths that are tried; the second where steps are slow
_MOST_WEIGHED = 40  # matches of one kind


@dataclass(frozen=True, eq=False)
class Suspect:
    match: Match
    surplus: float  # the digits of evidence beyond those needed to believe it
    own_start: bool = False

    @property
    def loop(self) -> Loop:
        return self.match.loop

    @property
    def believed(self) -> bool:
        return self.surplus >= 0


class Search:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self._exercise, self._lead = matcher, matcher.exercise, matcher.reading.lead
        self.solver = Solver(matcher)
        problem, plan = self._exercise.problem, self._exercise.plan
        self._singles = list(filter(matcher.shows, single_slips(problem, plan)))
        self._usual = usual_factors(problem, plan)
        digits = np.concatenate([series.typed.digits.ravel() for series in matcher.reading.series])
        self._little = len(digits) == 1 or digits.max() < 3

    @cached_property
    def right(self) -> Match | None:
        return next(iter(self.matcher.matches([RIGHT])), None)

    @cached_property
    def lookalikes(self) -> list[Match]:
        """The single slips that print the same as right code, to these digits."""
        assert self.right is not None
        return self.matcher.matches(
            self._singles, [each for each in AS_PRINTED if each <= self.right.precision]
        )

    def over_right_code(self) -> list[Suspect]:
        """Slips that print every digit, where right code only comes close."""
        if self.right is None or self.right.precision is Precision.ROUNDED:
            return []
        exact = [match for match in self.lookalikes if match.precision is Precision.ROUNDED]
        return [suspect for suspect in self._weighed(exact, _OVER_RIGHT_CODE) if suspect.believed]

    def suspects(self) -> list[Suspect]:
        """The simplest that are believed. If there are none, those that fit but are short of evidence."""
        doubtful: list[Suspect] = []
        for found in self._rounds():
            if believed := [suspect for suspect in found if suspect.believed]:
                return _strictest(believed)
            doubtful += filter(_worth_a_doubt, found)
        return doubtful

    def _rounds(self) -> Iterator[list[Suspect]]:
        factors = [RIGHT.with_factors(each) for each in self._usual_factors()]
        # An adaptive rule cancels a factor in the gradient, so such a slip adds nothing to another.
        idle = {Slip.MSE_GRADIENT, Slip.SUMMED_GRADIENT} if self._exercise.plan.rule.adaptive else set()
        paired = pairs_of([loop for loop in self._singles if idle.isdisjoint(loop.slips)])
        # An update that is indented into the loop over rows keeps its 1/m.
        rows, per_row = self._exercise.problem.rows, Loop((Slip.PER_ROW_UPDATES,))
        indented = [per_row.with_factors([share / rows] * self._exercise.width) for share in (1, 2)]
        found = self.matcher.matches(
            [*self._singles, *factors, *indented * (per_row in self._singles), *paired]
        )
        singles = [match for match in found if len(match.loop.slips) == 1 and not match.loop.factors]
        explaining = {match.loop.slips[0] for match in singles}
        pairs = [
            match for match in found if len(match.loop.slips) == 2 and explaining.isdisjoint(match.loop.slips)
        ]
        scaled = [match for match in found if match.loop.slips == (Slip.STEP_FACTOR,)]
        yield [
            *self._weighed(singles, _ONE_SLIP),
            *self._weighed(scaled, _USUAL_FACTOR),
            *self._weighed(pairs, _TWO_SLIPS),
        ]
        if self._lead.kind is Logged.THETA and self._lead.when is When.END and self.has_moved:
            yield self._at_other_epochs()
        if (
            self.has_moved
            and self.solver.numbers > 1
            and not (self._lead.when is When.DURING and self._lead.stands_still)
        ):
            yield from self._solved_rounds()

    def _at_other_epochs(self) -> list[Suspect]:
        """A final θ that lies on the right path."""
        plan, matcher = self._exercise.plan, self.matcher
        usual = np.outer(10 ** np.arange(6), [1, 1.5, 2, 2.5, 3, 4, 5]).astype(int).ravel()
        most = min(2 * plan.epochs, _EVERY_EPOCH_TO)
        lengths = np.union1d(np.arange(1, most), usual)
        if not Gait.of(self._exercise, RIGHT).repeats or plan.shuffles(self._exercise.problem.rows):
            lengths = np.arange(1, _FIRST_EPOCHS)
        found = Matcher(matcher.trials, matcher.reading, plan.epochs, lengths).matches([RIGHT])
        if not found:
            return []
        epochs = (
            int(found[0].picks[matcher.reading.series.index(self._lead)].steps[0]) // self._exercise.per_epoch
        )
        match = replace(found[0], loop=Loop((Slip.OTHER_EPOCHS,), epochs=epochs))
        return self._weighed(
            [match],
            _USUAL_FACTOR + math.log10(len(lengths) if epochs not in usual else min(epochs, len(usual))),
        )

    def _usual_factors(self) -> list[tuple[float, ...]]:
        """One for all of θ. A path also shows one for the intercept alone, or for the slopes alone."""
        slopes, usual = self._exercise.width - 1, self._usual
        uniform = [RIGHT.with_factors((factor,) * (slopes + 1)) for factor, _ in usual[1:]]
        found = [loop.factors for loop in map(self._by_name, uniform) if loop.factors]
        if self._exercise.problem.intercept and slopes and self._lead.is_path and not self._lead.stands_still:
            for factor, _ in usual[1:]:
                found += [(factor,) + (1.0,) * slopes, (1.0,) + (factor,) * slopes]
        return list(dict.fromkeys(found))

    def _solved_rounds(self) -> Iterator[list[Suspect]]:
        solver, path = self.solver, self._lead.is_path
        slipped = [loop for loop in usual_forms(self._singles) if not loop.makes(Slip.OFF_BY_ONE)]
        if not path:
            slipped = [loop for loop in slipped if RESCALING.issuperset(loop.slips)]
        bases = [RIGHT, *(loop for loop in slipped if not loop.start)]
        seeds = [(factor,) * self._exercise.width for factor in solver.likely_factors()]
        if not path:  # costs leave a start so much freedom that it comes second
            yield self._solved([RIGHT.with_factors(seed) for seed in seeds], Unknown.FACTOR)
            if self._opens_right():
                return
        starts = {loop: list(solver.likely_starts(loop)) for loop in bases[: 1 if path else None]}
        from_own = [loop._replace(start=start) for loop in bases for start in starts[RIGHT if path else loop]]
        own_starts = self._solved(from_own, Unknown.START)
        yield [suspect for suspect in own_starts if not suspect.loop.slips]
        if path:
            yield self._solved([RIGHT.with_factors(seed) for seed in seeds], Unknown.FACTOR)
        yield [suspect for suspect in own_starts if suspect.loop.slips]
        if path:
            seeds = [(1.0,) * self._exercise.width, *seeds[:2]]
            yield self._solved([RIGHT.with_factors(seed) for seed in seeds], Unknown.EACH_FACTOR)
            others = [loop for loop in slipped if RESCALING.isdisjoint(loop.slips)]
            yield self._solved(
                [loop.with_factors(seed) for seed in seeds[:2] for loop in others], Unknown.FACTOR
            )
            both = [Loop(start=start).with_factors(seed) for start in starts[RIGHT] for seed in seeds]
            yield self._solved(both, Unknown.START_AND_FACTOR)

    def _opens_right(self) -> bool:
        """A log whose first cost is the right run's has no start of its own."""
        picks = nearest_picks(self.matcher, RIGHT)
        compared = compare(self.matcher, RIGHT, picks, Precision.FLOAT32)
        return any(each.series is self._lead and each.agrees[0].all() for each in compared)

    def _solved(self, guesses: list[Loop], unknown: Unknown) -> list[Suspect]:
        """The best of each set of slips, with a usual or a round factor if one fits as well."""
        size = self._exercise.problem.size
        own_start = unknown.has_start
        factors = {Unknown.START: 0, Unknown.EACH_FACTOR: size}.get(unknown, 1)
        solved = self.solver.solved(guesses, unknown)[:_MOST_WEIGHED]
        plainer = {loop: price for each in solved if each.factors for loop, price in self._plainer(each)}
        matches = self.matcher.matches([*plainer, *solved], SOLVED) if solved else []
        best: dict[object, Suspect] = {}
        for match in matches:
            loop = match.loop
            if loop in plainer and match.precision is Precision.LAST_DIGIT and not own_start:
                continue
            unknowns = size * own_start + factors * (loop not in plainer)
            price = plainer.get(loop, _SOLVED) + _SLIP_BESIDES * (len(loop.slips) + own_start > 1)
            suspect = Suspect(match, evidence(self.matcher, match, unknowns) - price, own_start)
            if loop.slips not in best or (suspect.believed and not best[loop.slips].believed):
                best[loop.slips] = suspect
        return list(best.values())

    def _plainer(self, loop: Loop) -> Iterator[tuple[Loop, float]]:
        """The loop with usual or round factors in place of solved ones, and the evidence that each needs."""
        assert loop.factors is not None
        rate, size = self._exercise.plan.rate, max(map(abs, loop.factors))

        def usual(factor: float) -> float | None:
            nearest = min((value for value, _ in self._usual), key=lambda value: abs(value - factor))
            return nearest if math.isclose(nearest, factor, rel_tol=_NEAR, abs_tol=1e-6 * size) else None

        named = [usual(factor) for factor in loop.factors]
        for digits in (1, 2):
            for unit in (1.0, rate):
                plain = [rounded(factor * unit, digits) / unit for factor in loop.factors]
                mixed = [each if name is None else name for name, each in zip(named, plain, strict=True)]
                for factors in (mixed, plain):
                    if np.allclose(factors, loop.factors, rtol=_NEAR, atol=1e-6 * size) and set(factors) != {
                        1
                    }:
                        yield self._by_name(loop.with_factors(factors)), _USUAL_FACTOR + digits

    def _by_name(self, loop: Loop) -> Loop:
        """Some factors are slips with names of their own."""
        for factor, cause in self._usual:
            if cause in _NAMED_SLIPS and set(loop.factors or ()) == {factor} and len(loop.slips) == 1:
                named = loop._replace(slips=(_NAMED_SLIPS[cause],), factors=None)
                return named if Loop(named.slips) in self._singles else loop
        return loop

    def _weighed(self, matches: Iterable[Match], price: float) -> list[Suspect]:
        found = []
        for match in list(matches)[:_MOST_WEIGHED]:
            # A θ of whole numbers has no more digits to give.
            little = self._little and not match.loop.makes(Slip.WHOLE_NUMBER_THETA)
            digits = evidence(self.matcher, match) if self.has_moved else -math.inf
            found.append(Suspect(match, digits - price - _WITH_LITTLE * little))
        return found

    @cached_property
    def has_moved(self) -> bool:
        """Code that prints its start, and nothing else, may have done anything."""
        exercise = self._exercise
        for series in self.matcher.reading.series:
            if series.kind is Logged.COST:
                if series.when is When.END or not series.stands_still:
                    return True
            elif (series.typed.values != np.array(exercise.start(RIGHT))[list(series.layouts[0])]).any():
                return True
        return False


def _worth_a_doubt(suspect: Suspect) -> bool:
    """Among so many loops, it is no news that one fits with two liberties, or all but the last digit."""
    return (
        len(suspect.loop.slips) + suspect.own_start < 2
        and suspect.match.precision is not Precision.LAST_DIGIT
    )


def _strictest(suspects: list[Suspect]) -> list[Suspect]:
    """Those that print every digit, if one that is as simple as any does."""
    fewest = min(len(suspect.loop.slips) for suspect in suspects)
    exact = [suspect for suspect in suspects if suspect.match.precision is Precision.ROUNDED]
    return exact if any(len(suspect.loop.slips) == fewest for suspect in exact) else suspects
