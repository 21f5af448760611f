"""Gradient descent, as the textbook has it. Batch, mini-batch and SGD differ only in their batches.

The fast paths in `engine/` give the same numbers as `descend`, and get them from the same rules.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import State


@dataclass(slots=True)
class Batch:
    """The rows of a problem that one step sees."""

    problem: LeastSquares
    design: Floats  # X, after a column of ones if there is an intercept
    targets: Floats  # y
    weighted: Floats  # Xᵀ/m, or whatever the chosen cost has in place of 1/m
    penalties: Floats | None  # with ridge: λ/m for each θ, and 0 for the intercept

    def errors(self, theta: Floats) -> Any:
        """e = Xθ − y"""
        return self.design.dot(theta) - self.targets

    def gradient(self, errors: Floats, theta: Floats) -> Any:
        """g = Xᵀe/m + λθ/m"""
        gradient = self.weighted.dot(errors)
        return gradient if self.penalties is None else gradient + (self.penalties * theta.T).T

    def partial(self, entry: int, errors: Floats, value: Any) -> Any:
        """One entry of the gradient, where that entry of θ has this value."""
        partial = self.weighted[entry].dot(errors)
        return partial if self.penalties is None else partial + self.penalties[entry] * value

    def effect(self, entry: int, change: Any) -> Any:
        """What a change in one entry of θ adds to the errors."""
        return np.multiply.outer(self.design[:, entry], change)


Epoch = tuple[float, Iterable[Batch]]
"""A pass over the rows: its learning rate, and its batches."""


def descend(
    plan: Plan, state: State, epochs: Iterable[Epoch], step: int = 0
) -> Iterator[tuple[State, Floats]]:
    """Take one step a batch. Yields the state after each step, and the errors before it."""
    for rate, batches in epochs:
        for batch in batches:
            step += 1
            state, errors, _ = take_step(plan, state, batch, rate, step)
            yield state, errors


def take_step(plan: Plan, state: State, batch: Batch, rate: Any, step: Any) -> tuple[State, Floats, Any]:
    """Errors, gradient, update. Returns the new state, with the errors and the gradient that led to it."""
    if plan.update is Update.SEQUENTIAL:
        return _take_step_entry_by_entry(plan, state, batch, rate, step)
    theta = state[0]
    errors = batch.errors(theta)
    gradient = batch.gradient(errors, theta)
    direction = plan.rule.direction(batch.problem, theta, gradient)
    return plan.rule.update(state, direction, rate, step), errors, gradient


def _take_step_entry_by_entry(
    plan: Plan, state: State, batch: Batch, rate: Any, step: Any
) -> tuple[State, Floats, Any]:
    """Each entry of θ moves in turn, and the next one's gradient sees that it has."""
    errors = errors_now = batch.errors(state[0])
    moved, gradient = [], []
    for entry, before in enumerate(zip(*state, strict=True)):
        gradient.append(batch.partial(entry, errors_now, before[0]))
        after = plan.rule.update(before, gradient[entry], rate, step)
        errors_now = errors_now + batch.effect(entry, after[0] - before[0])
        moved.append(after)
    return tuple(np.array(part) for part in zip(*moved, strict=True)), errors, gradient
