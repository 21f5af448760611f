"""Gradient descent, as the textbook has it. Batch, mini-batch and SGD differ only in their batches.

Everything in `fast/` gives the same numbers as `descend`, and gets them from the same rules.
"""

from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import Batch, Stretch, each_batch
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import State


def descend(
    problem: LeastSquares, plan: Plan, start: Floats, stretch: Stretch, wanted: Ints
) -> tuple[Floats, Floats]:
    """Take one step a batch. Returns the states after the `wanted` numbers of steps, and all the errors."""
    state: State = tuple(start)
    step, states, errors_seen = stretch.begin, [state], []
    for batch, rate in zip(each_batch(problem, plan, stretch, start), stretch.rates.tolist(), strict=True):
        step += 1
        state, errors, _ = take_step(plan, state, batch, rate, step)
        states.append(state)
        errors_seen.append(errors)
    return np.array([states[taken] for taken in wanted.tolist()]), np.array(errors_seen)


def take_step(plan: Plan, state: State, batch: Batch, rate: Any, step: Any) -> tuple[State, Floats, Any]:
    """One update. Returns the new state, the errors before it, and the gradient that it used."""
    theta = state[0]
    errors = batch.errors(theta)
    if plan.update is Update.SIMULTANEOUS:
        gradient = batch.gradient(errors)
        return plan.rule.update(state, gradient, rate, step), errors, gradient

    # Sequential: each entry of θ moves in turn, and the next one's gradient sees that it has.
    moved, gradient, errors_now = [], [], errors
    for entry, before in enumerate(zip(*state, strict=True)):
        gradient.append(batch.partial(entry, errors_now))
        after = plan.rule.update(before, gradient[entry], rate, step)
        errors_now = errors_now + batch.effect(entry, after[0] - before[0])
        moved.append(after)
    return tuple(np.array(part) for part in zip(*moved, strict=True)), errors, gradient
