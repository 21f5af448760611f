"""From the search's findings to a verdict."""

from dataclasses import replace
from typing import Any

import numpy as np

from gd_core.homework.difference import Compared, compare, nearest_picks, wrong_step
from gd_core.homework.digits import Precision
from gd_core.homework.explaining import Search, Suspect
from gd_core.homework.loops.slips import RESCALING, RIGHT, Loop, Slip
from gd_core.homework.matching import Match, Matcher, Pick
from gd_core.homework.printout import Logged, When
from gd_core.homework.result import Check, Convention, Doubt, Verdict
from gd_core.homework.views import CostView, Errors, ThetaView
from gd_core.options import Cost, Scale
from gd_core.problem.closeness import converged_excess
from gd_core.trajectory import Trajectory

_SURE_DIGITS = 5  # "1, 2" is right if right code ends on 1.0000 and 2.0000
_JITTER = 2e-4  # of θ's size: a gap that float arithmetic explains only if the rule amplifies it
_BLUR = 1e-3


class Judge:
    def __init__(self, matcher: Matcher, epochs_given: bool, gaps: bool) -> None:
        self._matcher, self._exercise, self.reading = matcher, matcher.exercise, matcher.reading
        self._epochs_given, self._gaps = epochs_given, gaps
        self._search = Search(matcher)

    @property
    def is_right(self) -> bool:
        return self._search.right is not None and not self._only_overflow

    def check(self) -> Check:
        search = self._search
        if self._gaps and self._only_overflow and not self._has(np.isinf):
            return self._result(Verdict.EXPLAINED, None, [Loop((Slip.BLANK_CELL,))])
        if search.right and self._only_overflow:
            return self._result(Verdict.INCONCLUSIVE, search.right, doubt=Doubt.OVERFLOW)
        if search.right and self._too_coarse(search.right):
            doubt = Doubt.FEW_DIGITS if search.has_moved else Doubt.NEVER_MOVED
            return self._result(Verdict.INCONCLUSIVE, search.right, doubt=doubt)
        if search.right and self.reading.lead.counters is None and self.reading.lead.stands_still:
            uncopied = [each.loop for each in search.lookalikes if each.loop.makes(Slip.HISTORY_NOT_COPIED)]
            if uncopied and search.right.picks[0].steps[0] > self._exercise.per_epoch:
                return self._result(Verdict.INCONCLUSIVE, search.right, uncopied, doubt=Doubt.SAME_LINES)
        if search.right and self._blurred(search.right):
            return self._result(Verdict.INCONCLUSIVE, search.right, doubt=Doubt.JITTER)
        suspects = search.over_right_code() if search.right else search.suspects()
        if search.right and not suspects:
            return self._result(Verdict.CORRECT, search.right)
        if suspects and suspects[0].believed:
            return self._believed(suspects)
        if suspects:
            loops = [suspect.loop for suspect in suspects if suspect.loop.slips]
            return self._result(Verdict.INCONCLUSIVE, None, loops, doubt=self._doubt())
        if self._exercise.plan.shuffles(self._exercise.problem.rows):
            return self._result(Verdict.INCONCLUSIVE, None, doubt=Doubt.SHUFFLED)
        return self._result(Verdict.UNEXPLAINED, None)

    def _believed(self, suspects: list[Suspect]) -> Check:
        first = suspects[0]
        right = Loop(start=first.loop.start) if first.own_start else RIGHT
        if not first.loop.slips:
            return self._result(Verdict.CORRECT, first.match, right=right)
        return self._result(Verdict.EXPLAINED, first.match, [suspect.loop for suspect in suspects], right)

    def _has(self, test: np.ufunc) -> bool:
        return any(test(series.typed.values).any() for series in self.reading.series)

    @property
    def _only_overflow(self) -> bool:
        """Whether all that follows the start is nan or inf."""
        for series in self.reading.series:
            opens = series.when is not When.END and (
                series.kind is Logged.COST or not series.typed.values[0].any()
            )
            if series.typed.finite[int(opens) :].any():
                return False
        return self._has(np.isnan) or self._has(np.isinf)

    def _too_coarse(self, right: Match) -> bool:
        """Whether numbers of one digit at most are all that agrees."""
        if max(series.typed.digits.max() for series in self.reading.series) > 1:
            return False
        return not all(
            np.allclose(
                each.expected,
                each.series.typed.values,
                rtol=10**-_SURE_DIGITS,
                atol=1e-4 * each.series.typed.units.max(),
            )
            for each in compare(self._matcher, RIGHT, right.picks, right.precision)
        )

    def _blurred(self, right: Match) -> bool:
        """Whether no line after the start agrees to three digits, and rounding excuses them all."""
        for each in compare(self._matcher, RIGHT, right.picks, right.precision):
            if not _apart(each, _BLUR)[each.steps > 0].all():
                return False
        return not self._exercise.plan.rule.linear

    def _doubt(self) -> Doubt:
        if self._only_overflow:
            return Doubt.OVERFLOW
        if not self._search.has_moved:
            return Doubt.NEVER_MOVED
        return Doubt.FEW_DIGITS if self.reading.lead.typed.digits.max() < 4 else Doubt.SETTLED

    def _result(
        self,
        verdict: Verdict,
        match: Match | None,
        loops: list[Loop] | None = None,
        right: Loop = RIGHT,
        doubt: Doubt | None = None,
    ) -> Check:
        """`match` settles how the printout is read. `right` is right code from the start that it shows."""
        matcher, problem, plan = self._matcher, self._exercise.problem, self._exercise.plan
        if match is None and verdict is Verdict.UNEXPLAINED:
            right = self._from_printed_start()
        compared = self._compared(match, right)
        lead = compared[0]
        if not self._epochs_given:
            plan = replace(
                plan, epochs=max(-(-int(each.steps[-1]) // self._exercise.per_epoch) for each in compared)
            )
        if right.start:
            plan = replace(plan, start=right.start[-problem.size :])
        end = matcher.printed_by(
            right, Pick(CostView(Errors.ALL, Cost.SUM), lead.steps[-1:]), Precision.ROUNDED
        )[0]
        alike = self._search.lookalikes if self._search.right and verdict is not Verdict.EXPLAINED else []
        distinct = {loop.slips: loop for loop in reversed(loops or [])}
        return Check(
            verdict=verdict,
            problem=problem,
            plan=plan,
            compared=compared,
            loops=[distinct[slips] for slips in dict.fromkeys(loop.slips for loop in loops or [])],
            conventions=self._conventions(match, compared, right),
            doubt=doubt,
            wrong_step=wrong_step(matcher, right, lead) if lead.series.is_path else None,
            indistinguishable=list(dict.fromkeys(each.loop.slips[0] for each in alike)),
            untried=list(matcher.trials.untried),
            converged=bool(end[0, 0] - problem.least_error_sum <= converged_excess(problem)),
            jitters=verdict is Verdict.CORRECT and not plan.rule.linear and bool(_apart(lead, _JITTER).any()),
            trajectory=self._trajectory(lead),
        )

    def _compared(self, match: Match | None, right: Loop) -> list[Compared]:
        matcher = self._matcher
        picks = matcher.on_time(match) if match else nearest_picks(matcher, right)
        precision = match.precision if match else Precision.FLOAT32
        if right != RIGHT:
            precision = max(precision, Precision.LAST_DIGIT)
        compared = compare(matcher, right, picks, precision)
        return sorted(compared, key=lambda each: each.series is not self.reading.lead)

    def _from_printed_start(self) -> Loop:
        """Right code from a path's first line, if the second then follows; else from the exercise's start."""
        lead = self.reading.lead
        if not lead.is_path or lead.stands_still or self._compared(None, RIGHT)[0].agrees[0].all():
            return RIGHT
        loops = [Loop(start=start) for start in self._search.solver.likely_starts(RIGHT)]
        return next((loop for loop in loops if self._compared(None, loop)[0].agrees[:2].all()), RIGHT)

    def _conventions(self, match: Match | None, compared: list[Compared], right: Loop) -> list[Convention]:
        """Without a match, only those of series that begin right."""
        problem, slips = self._exercise.problem, match.loop.slips if match else ()
        views = [each.view for each in compared if match or each.agrees[0].all()]
        thetas = [view for view in views if isinstance(view, ThetaView)]
        usual_costs = {CostView(Errors.ALL, problem.convention), CostView(Errors.SEEN, problem.convention)}
        usual_costs.add(CostView(Errors.RUNNING, Cost.SUM))
        other_cost = any(isinstance(view, CostView) and view not in usual_costs for view in views)
        taken = {
            Convention.SLOPE_FIRST: any(0 in view.layout[1:] for view in thetas),
            Convention.SCALED_UNITS: problem.scale is not Scale.NONE and any(view.scaled for view in thetas),
            Convention.OTHER_COST: other_cost and RESCALING.isdisjoint(slips),
            Convention.FLOAT32: match is not None and match.precision is Precision.FLOAT32,
            Convention.OTHER_START: right != RIGHT,
        }
        return [convention for convention in Convention if taken[convention]]

    def _trajectory(self, lead: Compared) -> Trajectory:
        exercise, problem, view = self._exercise, self._exercise.problem, lead.view
        typed = lead.series.typed
        if isinstance(view, CostView):
            rows = exercise.plan.batch_size if view.errors is Errors.ONE_BATCH else problem.rows
            costs = problem.weight * view.error_sums(typed.values[:, 0], rows) / 2 * problem.rows / rows
            return Trajectory(lead.steps, None, costs)
        values = np.where(np.isfinite(typed.units), typed.values, lead.expected)
        thetas = exercise.theta_of(values, view.layout, view.scaled)[:, -problem.size :]
        return Trajectory(lead.steps, thetas, problem.cost(thetas))


def _apart(compared: Compared, share: float) -> Any:
    """For each line, whether it is further from the right one than its digits and this share allow."""
    typed = compared.series.typed
    gaps = np.abs(typed.values - compared.expected) - typed.units
    return (gaps > share * np.abs(compared.expected).max(axis=1, keepdims=True)).any(axis=1)
