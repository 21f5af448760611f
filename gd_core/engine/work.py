"""How long each way of running a plan takes, in units of work. A unit is roughly a microsecond.

These are estimates from the shape of the problem and never from a clock, so that the same input always
takes the same path, gets the same automatic settings, and is refused or accepted on every machine.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from gd_core.engine.blocks import Blocks, block_steps, suits_blocks
from gd_core.engine.doubling import repeats
from gd_core.engine.lanes import Lanes, lane_count, suits_lanes
from gd_core.engine.leg import Leg
from gd_core.engine.loop import Loop
from gd_core.engine.windows import Windows, suits_windows
from gd_core.errors import Fault, InputError
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares

WORK_LIMIT = 60_000_000
# Doubling makes epochs almost free, but its rounding grows with their number, so each still counts.
_LEAST_EPOCH_WORK = 0.25
_STRETCH_WORK = 50_000  # between two reports of progress
_STRETCH_CELLS = 260_000
_LONG = 50_000  # steps: past this, set-up no longer matters
_FEWEST_MAPPED = 20  # steps: the loop is quicker for these
_LARGEST_KEPT_MAP = 64  # doubling within an epoch keeps a map for each frame


class Strategy(NamedTuple):
    leg: type[Leg]
    work: float  # of one step


def _height(problem: LeastSquares, plan: Plan) -> int:
    """The rows that a step really works on."""
    return len(problem.factor) if plan.batch_size == problem.rows else plan.batch_size


def _slots(plan: Plan) -> int:
    return 1 + len(plan.rule.memory)


def _call_work(problem: LeastSquares, plan: Plan) -> float:
    """The fixed cost of the numpy calls in one step."""
    if plan.update is Update.SEQUENTIAL:
        return 4 + problem.size * (2.5 + 0.5 * _slots(plan))
    return 2.5 + 0.7 * _slots(plan) ** 2


def loop_work(problem: LeastSquares, plan: Plan, columns: int = 1) -> float:
    """One step of the plain loop, on this many θ at once."""
    passes = _height(problem, plan) * (0.002 if plan.update is Update.SEQUENTIAL else 0.0002)
    return _call_work(problem, plan) + columns * problem.size * (passes + 0.001 * _slots(plan) ** 2)


def _lanes_work(problem: LeastSquares, plan: Plan, steps: int, columns: int) -> float:
    row_passes = _height(problem, plan) * (2 if plan.update is Update.SEQUENTIAL else 1)
    passes = 0.9 * row_passes + 0.4 * _slots(plan)
    cells = problem.size * (_slots(plan) * problem.size + 1 + columns / problem.size)
    return 0.001 * passes * cells + 4 * _call_work(problem, plan) / lane_count(plan, steps) + 150 / steps


def _blocks_work(problem: LeastSquares, plan: Plan, steps: int, columns: int) -> float:
    height, size = _height(problem, plan), _slots(plan) * problem.size
    per_row = 0.003 * size + 8e-5 * min(size, 32) ** 2 + 1e-4 * size * columns
    length = block_steps(plan, height)
    return height * (per_row + 0.04 * (length > 1)) + min(0.15 + 1e-4 * size**3, 3) / length + 250 / steps


def drawing_work(problem: LeastSquares, plan: Plan) -> float:
    """Ordering and fetching one step's rows."""
    if plan.batch_size == problem.rows:
        return 0
    fetching = plan.batch_size * 0.0015 * (problem.size + 1)
    if not plan.shuffles(problem.rows):
        return fetching
    return 2 * fetching + 0.01 * plan.batch_size + 12 / plan.steps_per_epoch(problem.rows)


def stretch_length(problem: LeastSquares, plan: Plan, strategy: Strategy) -> int:
    """The steps to take at a time: few enough to report progress often, and to keep their rows in cache."""
    height = _height(problem, plan)
    cells = _STRETCH_CELLS * (3 if strategy.leg is Lanes else 1)  # lanes fetch rows as they go
    steps = max(1, min(int(_STRETCH_WORK / strategy.work), cells // (height * (problem.size + 1))))
    return steps + -steps % block_steps(plan, height)


def best_strategy(problem: LeastSquares, plan: Plan, steps: int, columns: int = 1) -> Strategy:
    """The quickest way to take this many steps one after another, on this many states at once."""
    steps = min(steps, _LONG)
    # Windows may have to fall back on the loop, so they are counted as no quicker.
    stepwise = Windows if suits_windows(problem, plan) else Loop
    works: dict[type[Leg], float] = {stepwise: loop_work(problem, plan, columns)}
    if steps > _FEWEST_MAPPED:
        if suits_lanes(plan):
            works[Lanes] = _lanes_work(problem, plan, steps, columns)
        if suits_blocks(problem, plan):
            works[Blocks] = _blocks_work(problem, plan, steps, columns)
    leg = min(works, key=works.__getitem__)
    return Strategy(leg, works[leg] + drawing_work(problem, plan))


def walking_work(problem: LeastSquares, plan: Plan) -> float:
    """A whole run, step by step."""
    steps = plan.epochs * plan.steps_per_epoch(problem.rows)
    return steps * best_strategy(problem, plan, steps).work


def doubling_work(problem: LeastSquares, plan: Plan) -> float:
    """A whole run by powers of its epoch's map, or inf where that cannot be done."""
    steps, size = plan.steps_per_epoch(problem.rows), problem.size * _slots(plan)
    if not repeats(problem, plan) or (steps > 1 and size > _LARGEST_KEPT_MAP):
        return math.inf
    one_epoch = steps * best_strategy(problem, plan, steps, size + 1).work
    return 100 + one_epoch + 5e-5 * size**2 * (size + 500) * math.log2(plan.epochs + 1)


def run_work(problem: LeastSquares, plan: Plan) -> float:
    return min(doubling_work(problem, plan), walking_work(problem, plan))


def most_epochs(problem: LeastSquares, plan: Plan, budget: float, limit: float = WORK_LIMIT) -> int:
    """The longest run of this kind that takes at most `budget`, and that `limit` allows."""
    longest = replace(plan, epochs=int(limit / _LEAST_EPOCH_WORK))
    budget = min(budget, limit)
    if doubling_work(problem, longest) <= budget:
        return longest.epochs
    steps = plan.steps_per_epoch(problem.rows)
    return min(longest.epochs, int(budget / (steps * best_strategy(problem, plan, _LONG).work)))


def require_affordable(problem: LeastSquares, plan: Plan, limit: float) -> None:
    most = most_epochs(problem, plan, limit, limit)
    if plan.epochs > most:
        raise InputError(Fault.TOO_MUCH_WORK, epochs=plan.epochs, most_epochs=most)
