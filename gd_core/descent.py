"""Gradient descent, as the textbook has it. Batch, mini-batch and SGD differ only in their batches.

Everything in `fast/` gives the same numbers as `descend`, and takes its steps with `take_step`.
"""

from typing import Any

import numpy as np

from .arrays import Floats
from .batches import Batch, Stretch, each_batch
from .options import Update
from .plan import Plan
from .problem import LeastSquares
from .rules import State


def descend(problem: LeastSquares, plan: Plan, state: State, stretch: Stretch) -> tuple[Floats, Floats]:
    """Take one step a batch. Returns the state after each step, and the errors that each step saw."""
    states, errors_seen = [], []
    step = stretch.begin
    for batch, rate in zip(each_batch(problem, plan, stretch), stretch.rates.tolist(), strict=True):
        step += 1
        state, errors, _ = take_step(plan, state, batch, rate, step)
        states.append(state)
        errors_seen.append(errors)
    return np.array(states), np.array(errors_seen)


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
