"""What theory says about a rate: how large it may be, and how far it gets in a given time."""

import math
from typing import Any

import numpy as np

from gd_core.arrays import Floats, allow_overflow
from gd_core.engine.frames import kept
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Rule


def rate_limit(problem: LeastSquares, plan: Plan) -> float | None:
    """The rate below which this method converges and above which it diverges, if it has one."""
    if plan.batch_size < problem.rows or plan.update is Update.SEQUENTIAL:
        return None
    return plan.rule.limit(float(problem.curvatures[0]))


def average_limit(problem: LeastSquares, plan: Plan) -> float:
    """The rate past which a linear rule diverges on an average batch. Noise can make it do so sooner."""
    return plan.rule.limit(float(problem.curvatures[0]) * batch_share(problem, plan)) or math.inf


def batch_share(problem: LeastSquares, plan: Plan) -> float:
    """A batch's cost as a share of the cost on all rows."""
    return 1.0 if problem.convention.averaged else plan.batch_size / problem.rows


def is_biased(problem: LeastSquares, plan: Plan) -> bool:
    """Whether the same rows always fill a short last batch, count for more, and so shift the minimum."""
    return (
        problem.convention.averaged and not plan.shuffles(problem.rows) and problem.rows % plan.batch_size > 0
    )


def stride(rule: Rule) -> float:
    """How many times its rate a linear rule moves per unit of a steady gradient."""
    return 1 / (1 - rule.inertia)


def epoch_time(problem: LeastSquares, plan: Plan) -> float:
    """The time that one epoch at rate 1 covers, when small steps are seen as a flow dθ/dt = −gradient."""
    steps = plan.steps_per_epoch(problem.rows) if problem.convention.averaged else 1
    return steps * stride(plan.rule)


def elapsed_time(problem: LeastSquares, plan: Plan) -> float:
    """The time that the whole plan covers in that flow."""
    epochs = kept(plan.epochs, 600)
    return plan.rate * epoch_time(problem, plan) * float(np.diff(epochs) @ plan.decay(epochs[:-1]))


@allow_overflow
def flow_excess(problem: LeastSquares, theta: Floats, time: Floats | float) -> Any:
    """`problem.excess` after flowing from θ: what descent would leave if it had no noise."""
    return np.exp(-2 * np.multiply.outer(time, problem.curvatures)) @ problem.excess_by_curvature(theta)


def time_to_reach(problem: LeastSquares, theta: Floats, excess: float) -> float:
    """How long the flow from θ takes to bring `problem.excess` this low, to within a few percent."""
    times = np.geomspace(0.1 / problem.curvatures[0], 1000 / problem.curvatures[-1], 1000)
    return float(times[min(int(np.sum(flow_excess(problem, theta, times) > excess)), len(times) - 1)])
