"""From the search's findings to a verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_core.homework.difference import Compared, beside_right_run, wrong_step
from gd_core.homework.digits import Precision
from gd_core.homework.explaining import Search
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.slips import RESCALING, RIGHT, Loop, Slip, Slips
from gd_core.homework.matching import Match, Matcher, Pick
from gd_core.homework.result import Check, Convention, Doubt, Verdict
from gd_core.homework.starts import likely_starts
from gd_core.homework.views import CostView, Errors, ThetaView
from gd_core.options import Cost, Scale
from gd_core.problem.closeness import converged_excess
from gd_core.problem.least_squares import LeastSquares
from gd_core.trajectory import Trajectory

_EXACTLY = 1e-4  # of the last digit: "1, 2" is right if right code ends on 1.0000 and 2.0000
# Shares of θ's size: a gap that rounding explains only if the rule amplifies it, and one that hides slips.
_JITTER, _BLUR = 2e-4, 1e-3
_FEW_DIGITS = 3


class Judge:
    def __init__(self, matcher: Matcher, epochs_given: bool, gaps: bool) -> None:
        self._matcher, self._exercise, self._reading = matcher, matcher.exercise, matcher.reading
        self._epochs_given, self._gaps = epochs_given, gaps
        self._search = Search(matcher)

    @property
    def is_right(self) -> bool:
        return self._search.right is not None and not self._reading.only_overflows

    def check(self) -> Check:
        search, reading = self._search, self._reading
        if self._gaps and reading.only_overflows and not np.isinf(reading.lead.typed.values).any():
            return self._result(Verdict.EXPLAINED, loops=[Loop((Slip.BLANK_CELL,))])
        if search.right and (doubt := self._doubt_of_right_code(search.right)):
            uncopied = [Loop((Slip.HISTORY_NOT_COPIED,))] if doubt is Doubt.SAME_LINES else []
            return self._result(Verdict.INCONCLUSIVE, search.right, uncopied, doubt=doubt)
        suspects = search.over_right_code() if search.right else search.suspects()
        loops = [suspect.loop for suspect in suspects if suspect.loop.slips]
        if suspects and (first := suspects[0]).believed:
            right = Loop(start=first.loop.start) if first.own_start else RIGHT
            return self._result(Verdict.EXPLAINED if loops else Verdict.CORRECT, first.match, loops, right)
        if search.right:
            return self._result(Verdict.CORRECT, search.right)
        if suspects:
            return self._result(Verdict.INCONCLUSIVE, loops=loops, doubt=self._doubt())
        if self._exercise.plan.shuffles(self._exercise.problem.rows):
            return self._result(Verdict.INCONCLUSIVE, doubt=Doubt.SHUFFLED)
        return self._result(Verdict.UNEXPLAINED, right=self._from_printed_start())

    def _doubt_of_right_code(self, right: Match) -> Doubt | None:
        """Right code prints these numbers. Would nearly any code?"""
        reading, compared = self._reading, beside_right_run(self._matcher, RIGHT, right)
        if reading.only_overflows or (reading.digits.max() <= 1 and not all(map(_is_exact, compared))):
            return self._doubt()
        lead = compared[0]
        uncounted_tail = lead.series.counters is None and lead.steps[0] > self._exercise.per_epoch
        if uncounted_tail and Slip.HISTORY_NOT_COPIED in self._lookalikes:
            return Doubt.SAME_LINES
        blurred = all(each.apart(_BLUR)[each.steps > 0].all() for each in compared)
        return Doubt.JITTER if blurred and lead.steps[-1] and not self._exercise.plan.rule.linear else None

    def _doubt(self) -> Doubt:
        if self._reading.only_overflows:
            return Doubt.OVERFLOW
        if not self._search.has_moved:
            return Doubt.NEVER_MOVED
        return Doubt.FEW_DIGITS if self._reading.digits.max() <= _FEW_DIGITS else Doubt.SETTLED

    @property
    def _lookalikes(self) -> list[Slip]:
        matches = self._search.lookalikes if self._search.right else []
        return list(dict.fromkeys(match.loop.slips[0] for match in matches))

    def _from_printed_start(self) -> Loop:
        """Right code from a path's first line, if the second then follows; else from the exercise's start."""
        matcher, lead = self._matcher, self._reading.lead
        if not lead.is_path or lead.stands_still or beside_right_run(matcher, RIGHT)[0].agrees[0].all():
            return RIGHT
        loops = [Loop(start=start) for start in likely_starts(matcher, RIGHT)]
        return next((loop for loop in loops if beside_right_run(matcher, loop)[0].agrees[:2].all()), RIGHT)

    def _result(
        self,
        verdict: Verdict,
        match: Match | None = None,
        loops: Sequence[Loop] = (),
        right: Loop = RIGHT,
        doubt: Doubt | None = None,
    ) -> Check:
        """`match` settles how the printout is read. `right` is right code from the start that it shows."""
        matcher, problem, plan = self._matcher, self._exercise.problem, self._exercise.plan
        compared = beside_right_run(matcher, right, match)
        lead = compared[0]
        if not self._epochs_given:
            last_step = max(int(each.steps[-1]) for each in compared)
            plan = replace(plan, epochs=-(-last_step // self._exercise.per_epoch))
        if right.start:
            plan = replace(plan, start=right.start[-problem.size :])
        at_the_end = Pick(CostView(Errors.ALL, Cost.SUM), lead.steps[-1:])
        excess = matcher.printed_by(right, at_the_end, Precision.ROUNDED)[0].item() - problem.least_error_sum
        first_forms: dict[Slips, Loop] = {}
        for loop in loops:
            first_forms.setdefault(loop.slips, loop)
        return Check(
            verdict=verdict,
            problem=problem,
            plan=plan,
            compared=compared,
            loops=list(first_forms.values()),
            conventions=_conventions(problem, compared, match, right),
            doubt=doubt,
            wrong_step=wrong_step(matcher, right, lead) if lead.series.is_path else None,
            indistinguishable=[] if verdict is Verdict.EXPLAINED else self._lookalikes,
            untried=list(matcher.trials.untried),
            converged=bool(excess <= converged_excess(problem)),
            jitters=verdict is Verdict.CORRECT and not plan.rule.linear and bool(lead.apart(_JITTER).any()),
            trajectory=_trajectory(self._exercise, lead),
        )


def _is_exact(compared: Compared) -> bool:
    typed = compared.series.typed
    return bool((np.abs(typed.values - compared.expected) <= _EXACTLY * typed.units.max()).all())


def _conventions(
    problem: LeastSquares, compared: list[Compared], match: Match | None, right: Loop
) -> list[Convention]:
    """Without a match, only those of series that begin right."""
    views = [each.view for each in compared if match or each.agrees[0].all()]
    thetas = [view for view in views if isinstance(view, ThetaView)]
    costs = {view for view in views if isinstance(view, CostView)}
    as_set = {(Errors.ALL, problem.convention), (Errors.SEEN, problem.convention), (Errors.RUNNING, Cost.SUM)}
    taken = {
        Convention.SLOPE_FIRST: any(0 in view.layout[1:] for view in thetas),
        Convention.SCALED_UNITS: problem.scale is not Scale.NONE and any(view.scaled for view in thetas),
        Convention.OTHER_COST: not costs <= as_set
        and RESCALING.isdisjoint(match.loop.slips if match else ()),
        Convention.FLOAT32: match is not None and match.precision is Precision.FLOAT32,
        Convention.OTHER_START: right != RIGHT,
    }
    return [convention for convention in Convention if taken[convention]]


def _trajectory(exercise: Exercise, lead: Compared) -> Trajectory:
    """Entries of θ that were not printed are drawn as right code has them, or as 0."""
    problem, view, typed = exercise.problem, lead.view, lead.series.typed
    if isinstance(view, CostView):
        rows = exercise.plan.batch_size if view.errors is Errors.ONE_BATCH else problem.rows
        error_sums = view.error_sums(typed.values[:, 0], rows) * problem.rows / rows
        return Trajectory(lead.steps, None, problem.weight * error_sums / 2)
    values = np.where(np.isfinite(typed.units), typed.values, lead.expected)
    thetas = exercise.theta_of(values, view.layout, view.scaled)[:, -problem.size :]
    return Trajectory(lead.steps, thetas, problem.cost(thetas))
