"""Which rows each step sees."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .plan import Plan
from .problem import LeastSquares
from .rules import Newton


class Batch:
    """Some rows of the design, their targets, and the matrix that turns their errors into a gradient."""

    __slots__ = ("design", "targets", "to_gradient")

    def __init__(self, design: Floats, targets: Floats, to_gradient: Floats) -> None:
        self.design, self.targets, self.to_gradient = design, targets, to_gradient

    def errors(self, theta: Floats) -> Any:
        return self.design.dot(theta) - self.targets

    def gradient(self, errors: Floats) -> Any:
        return self.to_gradient.dot(errors)

    def partial(self, entry: int, errors: Floats) -> Any:
        """One entry of the gradient."""
        return self.to_gradient[entry].dot(errors)

    def effect(self, entry: int, change: Any) -> Any:
        """What a change in one entry of θ adds to the errors."""
        return np.multiply.outer(self.design[:, entry], change)


def whole_batch(problem: LeastSquares, plan: Plan) -> Batch:
    """All the rows at once, through the few stand-in rows R that have the same gradient."""
    # H⁺g = (RᵀR)⁺Rᵀe = R⁺e, and R⁺ keeps the digits that forming H would lose.
    newton = isinstance(plan.rule, Newton)
    to_gradient = problem.factor_inverse if newton else problem.weight * problem.factor.T
    return Batch(problem.factor, problem.factor_target, to_gradient)


def epoch_order(plan: Plan, rows: int, epoch: int) -> Ints:
    """The rows in the order of one epoch. Each epoch has its own seed, so any one can be replayed."""
    if not plan.shuffles(rows):
        return np.arange(rows)
    return np.random.default_rng([plan.seed, epoch]).permutation(rows)


class Stretch(NamedTuple):
    """Consecutive steps, one entry each."""

    begin: int  # the steps taken before these
    rows: Floats  # [steps, batch, size + 1]: design and target, padded with zeros
    weights: Floats
    rates: Floats


def stretches(problem: LeastSquares, plan: Plan, begin: int, end: int, length: int) -> Iterator[Stretch]:
    """The steps after `begin`, up to `end`, `length` at a time."""
    per_epoch, size = plan.steps_per_epoch(problem.rows), plan.batch_size
    weights = np.full(per_epoch, problem.convention.weight(size))
    weights[-1] = problem.convention.weight(problem.rows - size * (per_epoch - 1))
    waiting = np.empty((0, size), dtype=np.int64)  # the batches of an epoch that is under way
    for first in range(begin, end, length):
        steps = min(length, end - first)
        epochs = np.arange(first // per_epoch, (first + steps - 1) // per_epoch + 1)
        taken = slice(first % per_epoch, first % per_epoch + steps)
        counts = np.diff(np.clip(np.append(epochs, epochs[-1] + 1) * per_epoch, first, first + steps))
        if per_epoch == 1:
            stand_ins = np.column_stack([problem.factor, problem.factor_target])
            rows = np.broadcast_to(stand_ins, (steps, *stand_ins.shape))
        else:
            if len(waiting) < steps:
                fresh = _batches(plan, problem.rows, epochs[1:] if len(waiting) else epochs)
                waiting = np.concatenate([waiting, fresh]) if len(waiting) else fresh[taken.start :]
            rows, waiting = problem.table.take(waiting[:steps], axis=0), waiting[steps:]
        step_weights = (weights if len(epochs) == 1 else np.tile(weights, len(epochs)))[taken]
        yield Stretch(first, rows, step_weights, np.repeat(plan.rate * plan.decay(epochs), counts))


def _batches(plan: Plan, rows: int, epochs: Ints) -> Ints:
    """The row numbers of each batch in these epochs. A short batch is padded with the table's zero row."""
    padded = np.full((len(epochs), plan.steps_per_epoch(rows) * plan.batch_size), rows)
    for line, epoch in zip(padded, epochs.tolist(), strict=True):
        line[:rows] = epoch_order(plan, rows, epoch)
    return padded.reshape(-1, plan.batch_size)


def each_batch(problem: LeastSquares, plan: Plan, stretch: Stretch) -> Iterator[Batch]:
    if plan.batch_size == problem.rows:
        return iter([whole_batch(problem, plan)] * len(stretch.rows))
    designs = np.ascontiguousarray(stretch.rows[:, :, :-1])
    to_gradients = (designs * stretch.weights[:, None, None]).transpose(0, 2, 1)
    return map(Batch, designs, stretch.rows[:, :, -1], to_gradients)
