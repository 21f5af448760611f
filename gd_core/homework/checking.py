"""Are the numbers that someone's own code printed right? If not, which slip made them?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from gd_core.arrays import allow_overflow
from gd_core.engine.frames import kept
from gd_core.engine.progress import Progress
from gd_core.errors import Fault, InputError
from gd_core.homework.digits import Typed
from gd_core.homework.judging import Judge
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.slips import Slip
from gd_core.homework.loops.trials import Trials
from gd_core.homework.matching import Matcher
from gd_core.homework.pace import rate_of, rate_shown
from gd_core.homework.printout import Layout, Logged, Reading, Series, When, layouts_for
from gd_core.homework.result import Check, Verdict
from gd_core.homework.views import ThetaView
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.trajectory import Trajectory

_PATH_FRAMES = 300
_DIGITS_FOR_A_GUESS = 3
_LINES_FOR_A_GUESS = 2  # right ones, in a log that no loop explains


@allow_overflow
def judge(
    problem: LeastSquares,
    plan: Plan,
    readings: Sequence[Reading],
    progress: Progress | None = None,
    *,
    rate_given: bool = True,
    epochs_given: bool = True,
    gaps: bool = False,
) -> Check | None:
    """Judge the reading that the right run, or else a slip, bears out. None if all are unsupported guesses.

    A rate or a length that was not given is taken from the printout. `gaps` says that the data's file has
    empty cells, which were dropped.
    """
    epochs = plan.epochs if epochs_given else None
    exercise_at = cache(lambda rate: Exercise(problem, plan.with_rate(rate)))

    def judge_at(rate: float, reading: Reading) -> Judge:
        return Judge(Matcher(Trials(exercise_at(rate), progress), reading, epochs), epochs_given, gaps)

    @cache
    def judge_of(reading: Reading) -> Judge:
        return judge_at(plan.rate if rate_given else rate_shown(problem, plan, reading, epochs), reading)

    @cache
    def check_of(reading: Reading) -> Check:
        check = judge_of(reading).check()
        factors = check.loops[0].factors if check.loops else None
        if rate_given or not factors or len(set(factors)) > 1 or not (rate := rate_of(factors, check.plan)):
            return check
        # With no rate to differ from, a factor for all of θ only says that the rate was misjudged.
        return judge_at(rate, reading).check()

    def is_right(reading: Reading) -> bool:
        return judge_of(reading).is_right

    def is_settled(reading: Reading) -> bool:
        return check_of(reading).verdict in (Verdict.CORRECT, Verdict.EXPLAINED)

    def right_lines(reading: Reading) -> int:
        return int(np.logical_and.accumulate(check_of(reading).compared[0].agrees.all(axis=1)).sum())

    sure = [each for each in readings if not each.guess][:1]
    # Numbers of one or two digits would bear almost any guess out.
    guesses = [each for each in readings if each not in sure and each.digits.max() >= _DIGITS_FOR_A_GUESS]
    likelier = guesses[:1] if guesses and guesses[0] is readings[0] else []
    preferred = chain(
        filter(is_right, likelier),
        filter(is_settled, sure),
        filter(is_right, guesses),
        filter(is_settled, likelier if sure else guesses),
        sure,
        (each for each in guesses if right_lines(each) >= _LINES_FOR_A_GUESS),
    )
    return next(map(check_of, preferred), None)


@allow_overflow
def slipped_path(check: Check) -> Trajectory | None:
    """The whole run of the first explanation, drawn as its own printout is.

    None where the printout is that path already, or it cannot be run.
    """
    problem, loop, lead = check.problem, check.loops[0], check.compared[0]
    if lead.series.is_path or loop.makes(Slip.BLANK_CELL):
        return None
    last = loop.epochs * check.plan.steps_per_epoch(problem.rows) if loop.epochs else int(lead.steps[-1])
    exercise, steps = Exercise(problem, check.plan), kept(last, _PATH_FRAMES)
    thetas = Trials(exercise).run([loop], steps).thetas[0]
    if not (isinstance(lead.view, ThetaView) and lead.view.scaled):
        data = exercise.data(loop)
        thetas[:, 1:] /= data.spread[1:-1]
        thetas[:, 0] -= thetas[:, 1:] @ data.centre[1:-1]
        thetas = exercise.theta_of(thetas, range(exercise.width), scaled=False)
    known = ~np.isnan(thetas).any(axis=1)
    thetas = thetas[known, -problem.size :]
    return Trajectory(steps[known], thetas, problem.cost(thetas)) if known.any() else None


def check(problem: LeastSquares, plan: Plan, got: Sequence[str], progress: Progress | None = None) -> Check:
    """Judge a final [intercept, *coefficients], or the coefficients alone, to the digits that were typed."""
    layouts = _layouts(problem, len(got))
    return _judged(problem, plan, [Series(Logged.THETA, Typed.parse([got]), When.END, layouts)], progress)


def check_log(
    problem: LeastSquares,
    plan: Plan,
    entries: Sequence[Sequence[str]],
    progress: Progress | None = None,
    numbers: Sequence[int] | None = None,
) -> Check:
    """Judge a log of one θ, one cost or one running error sum a line.

    `numbers` are the lines' own epoch numbers, in increasing order.
    """
    width = len(entries[0]) if entries else 0
    layouts = _layouts(problem, width) if width != 1 else layouts_for(1, problem.size - problem.intercept)
    for entry in entries:
        if len(entry) != width:
            raise InputError(Fault.ANSWER_LENGTH, expected=width, got=len(entry))
    counters = None if numbers is None else np.array(numbers)
    if counters is not None and (len(counters) != len(entries) or (np.diff(counters, prepend=-1) <= 0).any()):
        raise InputError(Fault.BAD_SHAPE, name="numbers", shape=counters.shape)
    path = Series(Logged.THETA, Typed.parse(entries), When.DURING, layouts, counters)
    costs = replace(path, kind=Logged.COST, layouts=())
    return _judged(problem, plan, [costs] * (width == 1) + [path] * bool(layouts), progress)


def _layouts(problem: LeastSquares, width: int) -> tuple[Layout, ...]:
    if not (layouts := layouts_for(width, problem.size - problem.intercept)):
        raise InputError(Fault.ANSWER_LENGTH, expected=problem.size, got=width)
    return layouts


def _judged(
    problem: LeastSquares, plan: Plan, alternatives: list[Series], progress: Progress | None
) -> Check:
    """The first is taken if no loop prints any of them."""
    first, *others = alternatives
    readings = [*(Reading((series,), guess=True) for series in others), Reading((first,))]
    result = judge(problem, plan, readings, progress)
    assert result is not None
    return result
