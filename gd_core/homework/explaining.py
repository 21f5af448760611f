"""The search for the loop that made a printout, from the simplest loops to those that must be solved for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gd_core.homework.difference import beside_right_run
from gd_core.homework.digits import Precision
from gd_core.homework.evidence import evidence
from gd_core.homework.loops.crowd import Gait
from gd_core.homework.loops.factors import plainer, usual_factor_loops
from gd_core.homework.loops.slips import (
    RESCALING,
    RIGHT,
    Loop,
    Slip,
    Slips,
    pairs_of,
    single_slips,
    usual_forms,
)
from gd_core.homework.matching import AS_PRINTED, SOLVED, Match, Matcher
from gd_core.homework.printout import Logged, When
from gd_core.homework.solving import Solver, Unknown
from gd_core.homework.starts import likely_starts

# The digits of evidence that it takes to believe in a loop: more, the more there are like it.
_ONE_SLIP = 0.3
_USUAL_FACTOR = 2.0
_TWO_SLIPS = 3.0
_SOLVED = 3.0  # besides the digits that it was solved from
_OVER_RIGHT_CODE = 2.0  # for a slip, where right code also fits by cutting digits off or by float32
_MORE_FOR_A_SECOND_LIBERTY = 2.0
_MORE_FOR_SHORT_NUMBERS = 1.7  # or for a lone number

_USUAL_LENGTHS = np.outer(10 ** np.arange(6), [1, 1.5, 2, 2.5, 3, 4, 5]).astype(int).ravel()
_EVERY_LENGTH_TO = 3000  # epochs
_FIRST_LENGTHS = np.arange(1, 11)  # all that is tried where epochs are slow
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
        self._matcher, self._exercise, self._reading = matcher, matcher.exercise, matcher.reading
        self._problem, self._plan = matcher.exercise.problem, matcher.exercise.plan
        self._solver = Solver(matcher)
        self._singles = list(filter(matcher.shows, single_slips(self._problem, self._plan)))
        self.has_moved = self._reading.leaves(self._exercise.start(RIGHT))

    @cached_property
    def right(self) -> Match | None:
        return next(iter(self._matcher.matches([RIGHT])), None)

    @cached_property
    def lookalikes(self) -> list[Match]:
        """The single slips that print the same as right code, to these digits."""
        assert self.right is not None
        return self._matcher.matches(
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
                # Beside one that is believed, any as simple that prints every digit is worth naming.
                rivals = [each for each in found if not each.believed and _worth_a_doubt(each)]
                return _strictest(believed) + [
                    each for each in rivals if each.match.precision is Precision.ROUNDED
                ]
            doubtful += filter(_worth_a_doubt, found)
        return doubtful

    def _rounds(self) -> Iterator[list[Suspect]]:
        found, lead = self._listed(), self._reading.lead
        stuck = not self.has_moved or (lead.when is When.DURING and lead.stands_still)
        if stuck or self._plan.shuffles(self._problem.rows):
            yield found
            return
        if lead.kind is Logged.THETA and lead.when is When.END:
            found += self._at_other_epochs()
        yield found
        if self._solver.numbers > 1:
            yield from self._solved_from_a_path() if lead.is_path else self._solved_without_a_path()

    def _listed(self) -> list[Suspect]:
        """Each slip, each usual factor and each pair of slips, all in one run."""
        lead = self._reading.lead
        factors = usual_factor_loops(self._problem, self._plan, singly=lead.is_path and not lead.stands_still)
        # An adaptive rule cancels a factor in the gradient, so such a slip adds nothing to another.
        idle = {Slip.MSE_GRADIENT, Slip.SUMMED_GRADIENT} if self._plan.rule.adaptive else set()
        pairs = pairs_of([loop for loop in self._singles if idle.isdisjoint(loop.slips)])
        lone = len(self._reading.digits) == 1  # one number never speaks for two slips
        found = self._matcher.matches([*self._singles, *factors, *([] if lone else pairs)])

        scaled = [match for match in found if match.loop.slips == (Slip.STEP_FACTOR,)]
        alone = [match for match in found if len(match.loop.slips) == 1 and not match.loop.factors]
        enough = {match.loop.slips[0] for match in alone}
        paired = [
            match for match in found if len(match.loop.slips) == 2 and enough.isdisjoint(match.loop.slips)
        ]
        return (
            self._weighed(alone, _ONE_SLIP)
            + self._weighed(scaled, _USUAL_FACTOR)
            + self._weighed(paired, _TWO_SLIPS)
        )

    def _at_other_epochs(self) -> list[Suspect]:
        """A final θ that lies on the right path."""
        lengths = _FIRST_LENGTHS
        if Gait.of(self._exercise, RIGHT).repeats:
            lengths = np.union1d(np.arange(1, min(2 * self._plan.epochs, _EVERY_LENGTH_TO)), _USUAL_LENGTHS)
        lengths = lengths[np.abs(lengths - self._plan.epochs) > 1]
        found = Matcher(self._matcher.trials, self._reading, self._plan.epochs, lengths).matches([RIGHT])
        if not found:
            return []
        pick = found[0].picks[self._reading.series.index(self._reading.lead)]
        epochs = int(pick.steps[0]) // self._exercise.per_epoch
        as_likely = min(epochs, len(_USUAL_LENGTHS)) if epochs in _USUAL_LENGTHS else len(lengths)
        match = replace(found[0], loop=Loop((Slip.OTHER_EPOCHS,), epochs=epochs))
        return self._weighed([match], _USUAL_FACTOR + math.log10(as_likely))

    def _solved_from_a_path(self) -> Iterator[list[Suspect]]:
        slipped = [loop for loop in usual_forms(self._singles) if not loop.makes(Slip.OFF_BY_ONE)]
        starts = [Loop(start=start) for start in likely_starts(self._matcher, RIGHT)]
        bases = [RIGHT, *(loop for loop in slipped if not loop.start)]
        from_own_start = self._solved(
            [loop.and_also(start) for loop in bases for start in starts], Unknown.START
        )
        yield [suspect for suspect in from_own_start if not suspect.loop.slips]
        factors = self._solver.likely_factors()
        yield self._solved(self._scaled([RIGHT], factors), Unknown.FACTOR)
        yield [suspect for suspect in from_own_start if suspect.loop.slips]

        factors = [1.0, *factors[:2]]
        yield self._solved(self._scaled([RIGHT], factors), Unknown.EACH_FACTOR)
        slipped = [loop for loop in slipped if RESCALING.isdisjoint(loop.slips)]
        yield self._solved(self._scaled(slipped, factors[:2]), Unknown.FACTOR)
        yield self._solved(self._scaled(starts, [*factors, 0.1, 0.01]), Unknown.START_AND_FACTOR)

    def _solved_without_a_path(self) -> Iterator[list[Suspect]]:
        """Costs leave a start so much freedom that it comes last, and only if the first cost is not right."""
        matcher = self._matcher
        yield self._solved(self._scaled([RIGHT], self._solver.likely_factors()), Unknown.FACTOR)
        if beside_right_run(matcher, RIGHT)[0].agrees[0].all():
            return
        bases = [RIGHT, *(loop for loop in self._singles if RESCALING.issuperset(loop.slips))]
        guesses = [loop._replace(start=start) for loop in bases for start in likely_starts(matcher, loop)]
        from_own_start = self._solved(guesses, Unknown.START)
        yield [suspect for suspect in from_own_start if not suspect.loop.slips]
        yield [suspect for suspect in from_own_start if suspect.loop.slips]

    def _scaled(self, loops: list[Loop], factors: list[float]) -> list[Loop]:
        return [loop.with_factors([factor] * self._exercise.width) for factor in factors for loop in loops]

    def _solved(self, guesses: list[Loop], unknown: Unknown) -> list[Suspect]:
        solved = self._solver.solved(guesses, unknown)
        found = self._best_of(solved, unknown) if solved else []
        if solved and all(suspect.match.precision is Precision.FLOAT32 for suspect in found):
            polished = Solver(self._matcher, polishing=True).solved(solved, unknown)
            found = self._best_of([*polished, *solved], unknown)
        return found

    def _best_of(self, solved: list[Loop], unknown: Unknown) -> list[Suspect]:
        """One for each set of slips, with a usual or a round factor if one fits as well."""
        round_digits: dict[Loop, int] = {}
        for each in solved:
            for loop, digits in plainer(each, self._problem, self._plan):
                round_digits.setdefault(loop, digits)
        best: dict[Slips, Suspect] = {}
        for match in self._matcher.matches([*round_digits, *solved], SOLVED):
            suspect = self._weighed_solution(match, unknown, round_digits.get(match.loop))
            known = best.get(match.loop.slips)
            if suspect and (known is None or _rank(suspect) < _rank(known)):
                best[match.loop.slips] = suspect
        return list(best.values())

    def _weighed_solution(self, match: Match, unknown: Unknown, round_digits: int | None) -> Suspect | None:
        size = self._problem.size
        unknowns, price = size * unknown.has_start, _SOLVED
        if round_digits is None:
            unknowns += {Unknown.START: 0, Unknown.EACH_FACTOR: size}.get(unknown, 1)
        else:
            price = _USUAL_FACTOR + round_digits
        if not unknowns and match.precision is Precision.LAST_DIGIT:
            return None
        if len(match.loop.slips) + unknown.has_start > 1:
            price += _MORE_FOR_A_SECOND_LIBERTY
        return Suspect(match, evidence(self._matcher, match, unknowns) - price, unknown.has_start)

    def _weighed(self, matches: list[Match], price: float) -> list[Suspect]:
        digits = self._reading.digits
        found = []
        for match in matches[:_MOST_WEIGHED]:
            # A θ of whole numbers has no more digits to give.
            short = (len(digits) == 1 or digits.max() < 3) and not match.loop.makes(Slip.WHOLE_NUMBER_THETA)
            shown = evidence(self._matcher, match) if self.has_moved else -math.inf
            found.append(Suspect(match, shown - price - _MORE_FOR_SHORT_NUMBERS * short))
        return found


def _rank(suspect: Suspect) -> tuple[bool, bool]:
    return not suspect.believed, suspect.match.precision is Precision.FLOAT32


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
