"""Which rows each step sees."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.descent import Batch
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


def epoch_order(plan: Plan, rows: int, epoch: int) -> Ints:
    """The rows in the order of one epoch."""
    return _batches(plan, rows, np.array([epoch])).reshape(-1)[:rows]


class Stretch(NamedTuple):
    """Consecutive steps, one entry each."""

    begin: int  # the steps taken before these
    table: Floats  # rows of [design, target]
    rows: Ints  # [steps, batch]: which of them each step sees
    weights: Floats
    rates: Floats
    ridge_weights: Floats | None  # each step's weight × its share of the rows, where the table has no penalty

    def part(self, first: int, last: int) -> "Stretch":
        steps = slice(first, last)
        ridge_weights = None if self.ridge_weights is None else self.ridge_weights[steps]
        rows, weights, rates = self.rows[steps], self.weights[steps], self.rates[steps]
        return Stretch(self.begin + first, self.table, rows, weights, rates, ridge_weights)


def is_steady(values: Floats) -> bool:
    """Whether these values of a stretch are one number, which `_repeated` then keeps only once."""
    return not values.strides[0]


def _repeated(value: float, steps: int) -> Floats:
    return np.broadcast_to(np.float64(value), steps)


def stretches(problem: LeastSquares, plan: Plan, begin: int, end: int, length: int) -> Iterator[Stretch]:
    """The steps after `begin`, up to `end`, `length` at a time."""
    per_epoch = plan.steps_per_epoch(problem.rows)
    waiting = np.empty((0, plan.batch_size), dtype=np.int64)  # the batches left in an epoch that is under way
    for first in range(begin, end, length):
        steps, done = min(length, end - first), first % per_epoch
        epochs = np.arange(first // per_epoch, (first + steps - 1) // per_epoch + 1)
        rates = _rates(plan, epochs, per_epoch, done, steps)
        if per_epoch == 1:  # all the rows at once: R stands in for them, and for the penalty
            table = np.column_stack([problem.factor, problem.factor_target])
            rows = np.tile(np.arange(len(table)), (steps, 1))
            yield Stretch(first, table, rows, _repeated(problem.weight, steps), rates, None)
            continue
        if not len(waiting):
            waiting = _batches(plan, problem.rows, epochs)[done:]
        elif len(waiting) < steps:
            waiting = np.concatenate([waiting, _batches(plan, problem.rows, epochs[1:])])
        weights, ridge_weights = _weights(problem, plan, done, steps)
        yield Stretch(first, problem.table, waiting[:steps], weights, rates, ridge_weights)
        waiting = waiting[steps:]


def _rates(plan: Plan, epochs: Ints, per_epoch: int, done: int, steps: int) -> Floats:
    """For steps that begin `done` steps into the first of these epochs."""
    rates = plan.rate * plan.decay(epochs)
    if rates[0] == rates[-1]:
        return _repeated(rates[0], steps)
    in_epoch = np.full(len(epochs), per_epoch)
    in_epoch[0] -= done
    in_epoch[-1] -= -(done + steps) % per_epoch
    return np.repeat(rates, in_epoch)


def _weights(problem: LeastSquares, plan: Plan, done: int, steps: int) -> tuple[Floats, Floats | None]:
    """Those of the errors, and those of the penalty. An epoch's last batch may be short, and have its own."""
    per_epoch, weight = plan.steps_per_epoch(problem.rows), problem.convention.weight
    full, last = plan.batch_size, problem.rows - plan.batch_size * (per_epoch - 1)

    def by_step(usual: float, at_the_end: float) -> Floats:
        if usual == at_the_end or done + steps < per_epoch:
            return _repeated(usual, steps)
        values = np.full(steps, usual)
        values[per_epoch - 1 - done :: per_epoch] = at_the_end
        return values

    weights = by_step(weight(full), weight(last))
    if not problem.ridge:
        return weights, None
    return weights, by_step(weight(full) * full / problem.rows, weight(last) * last / problem.rows)


def _batches(plan: Plan, rows: int, epochs: Ints) -> Ints:
    """The row numbers of each batch in these epochs. A short batch is padded with the table's zero row."""
    padded = np.arange(plan.steps_per_epoch(rows) * plan.batch_size)[None]
    padded[:, rows:] = rows
    if len(epochs) > 1:
        padded = np.repeat(padded, len(epochs), axis=0)
    if plan.shuffles(rows):  # each epoch has its own seed, so any one can be replayed
        for order, epoch in zip(padded, epochs.tolist(), strict=True):
            np.random.default_rng([plan.seed, epoch]).shuffle(order[:rows])
    return padded.reshape(-1, plan.batch_size)


def each_batch(problem: LeastSquares, plan: Plan, stretch: Stretch, state: Floats) -> Iterator[Batch]:
    """The batches, for a state [slots, size] or for a basis of states [slots, size, columns].

    A basis maps out what the steps do to any state. Its last column alone sees the targets.
    """
    whole = plan.batch_size == problem.rows
    rows = stretch.table if whole else stretch.table.take(stretch.rows, axis=0)
    designs, targets = np.ascontiguousarray(rows[..., :-1]), np.ascontiguousarray(rows[..., -1])
    if state.ndim == 3:
        targets = np.multiply.outer(targets, np.eye(state.shape[2])[-1])
    if whole:
        weighted = problem.weight * problem.factor.T
        return (Batch(problem, designs, targets, weighted, None) for _ in stretch.rates)
    weighted = (designs * stretch.weights[:, None, None]).transpose(0, 2, 1)
    shares = stretch.ridge_weights
    penalties = repeat(None) if shares is None else np.multiply.outer(shares, problem.penalties)
    return map(Batch, repeat(problem), designs, targets, weighted, penalties)
