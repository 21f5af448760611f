"""How long each way of running a plan takes, in units of work. A unit is roughly a microsecond.

These are estimates from the shape of the problem and never from a clock, so that the same input always
takes the same path, gets the same automatic settings, and is refused or accepted on every machine.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from .arrays import Floats
from .batches import Stretch
from .descent import descend
from .errors import Fault, InputError
from .fast.lanes import descend_in_lanes, lane_count
from .fast.repeats import repeats
from .options import Order, Update
from .plan import Plan
from .problem import LeastSquares
from .rules import State

WORK_LIMIT = 60_000_000
# Doubling makes epochs almost free, but its rounding grows with their number, so each still counts.
_LEAST_EPOCH_WORK = 0.25

Walker = Callable[[LeastSquares, Plan, State, Stretch], tuple[Floats, Floats]]


def batch_height(problem: LeastSquares, plan: Plan) -> int:
    """The rows that a step really works on."""
    return len(problem.factor) if plan.batch_size == problem.rows else plan.batch_size


def _call_work(problem: LeastSquares, plan: Plan) -> float:
    """The fixed cost of the numpy calls in one step."""
    slots = 1 + len(plan.rule.memory)
    if plan.update is Update.SEQUENTIAL:
        return 4 + problem.size * (2.5 + 0.5 * slots)
    return 2.5 + 0.7 * slots**2


def loop_work(problem: LeastSquares, plan: Plan, side_by_side: int = 1) -> float:
    """One step of the plain loop, on this many θ at once."""
    cells = batch_height(problem, plan) * problem.size
    return _call_work(problem, plan) + side_by_side * (0.0004 * cells + 0.002 * problem.size)


def _lanes_work(problem: LeastSquares, plan: Plan, steps: int) -> float:
    """One step, when building the maps of this many."""
    slots = 1 + len(plan.rule.memory)
    passes = (0.6 * batch_height(problem, plan) + 0.5 * slots) * (
        2 if plan.update is Update.SEQUENTIAL else 1
    )
    calls = 3 * _call_work(problem, plan) / lane_count(plan, steps)
    return 0.001 * passes * problem.size * (slots * problem.size + 1) + calls + 150 / steps


def drawing_work(problem: LeastSquares, plan: Plan) -> float:
    """Ordering and fetching one step's rows."""
    if plan.batch_size == problem.rows:
        return 0
    per_epoch = (12 if plan.order is Order.SHUFFLE else 1.5) / plan.steps_per_epoch(problem.rows)
    return per_epoch + plan.batch_size * (0.015 + 0.003 * problem.size)


def best_walker(problem: LeastSquares, plan: Plan, steps: int) -> tuple[Walker, float]:
    """The quickest way to take this many steps one after another, and the work of each."""
    ways: list[tuple[Walker, float]] = [(descend, loop_work(problem, plan))]
    if plan.rule.linear and steps:
        ways.append((descend_in_lanes, 1.7 * _lanes_work(problem, plan, min(steps, 100_000))))
    walker, work = min(ways, key=lambda way: way[1])
    return walker, work + drawing_work(problem, plan)


def doubling_work(problem: LeastSquares, plan: Plan) -> float:
    """A whole run by powers of its epoch's map, or inf if its epochs differ."""
    if not repeats(problem, plan):
        return math.inf
    steps, size = plan.steps_per_epoch(problem.rows), problem.size * (1 + len(plan.rule.memory))
    one_epoch = 0 if steps == 1 else steps * (_lanes_work(problem, plan, steps) + drawing_work(problem, plan))
    return 100 + one_epoch + 1e-4 * size**2 * (size + 1000) * math.log2(plan.epochs + 1)


def run_work(problem: LeastSquares, plan: Plan) -> float:
    steps = plan.epochs * plan.steps_per_epoch(problem.rows)
    return min(doubling_work(problem, plan), steps * best_walker(problem, plan, steps)[1])


def most_epochs(problem: LeastSquares, plan: Plan, budget: float, limit: float = WORK_LIMIT) -> int:
    """The longest run of this kind that takes at most `budget`, and that `limit` allows."""
    longest = replace(plan, epochs=int(limit / _LEAST_EPOCH_WORK))
    budget = min(budget, limit)
    if doubling_work(problem, longest) <= budget:
        return longest.epochs
    steps = plan.steps_per_epoch(problem.rows)
    return min(longest.epochs, int(budget / (steps * best_walker(problem, plan, 100_000)[1])))


def require_affordable(problem: LeastSquares, plan: Plan, limit: float) -> None:
    most = most_epochs(problem, plan, limit, limit)
    if plan.epochs > most:
        raise InputError(Fault.TOO_MUCH_WORK, epochs=plan.epochs, most_epochs=most)
