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
    """The rows in the order of one epoch. Each epoch has its own seed, so any one can be replayed."""
    if not plan.shuffles(rows):
        return np.arange(rows)
    return np.random.default_rng([plan.seed, epoch]).permutation(rows)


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


def stretches(problem: LeastSquares, plan: Plan, begin: int, end: int, length: int) -> Iterator[Stretch]:
    """The steps after `begin`, up to `end`, `length` at a time."""
    per_epoch, size, weight = plan.steps_per_epoch(problem.rows), plan.batch_size, problem.convention.weight
    waiting = np.empty((0, size), dtype=np.int64)  # the batches left in an epoch that is under way
    for first in range(begin, end, length):
        steps, done = min(length, end - first), first % per_epoch
        epochs = np.arange(first // per_epoch, (first + steps - 1) // per_epoch + 1)
        rates, weights = plan.rate * plan.decay(epochs), np.full(steps, weight(size))
        if per_epoch == 1:  # all the rows at once: R stands in for them, and for the penalty
            table = np.column_stack([problem.factor, problem.factor_target])
            yield Stretch(first, table, np.tile(np.arange(len(table)), (steps, 1)), weights, rates, None)
            continue
        if not len(waiting):
            waiting = _batches(plan, problem.rows, epochs)[done:]
        elif len(waiting) < steps:
            waiting = np.concatenate([waiting, _batches(plan, problem.rows, epochs[1:])])
        last_batches, short = (
            slice(per_epoch - 1 - done, None, per_epoch),
            problem.rows - size * (per_epoch - 1),
        )
        weights[last_batches] = weight(short)
        ridge_weights = None
        if problem.ridge:
            ridge_weights = np.full(steps, weight(size) * size / problem.rows)
            ridge_weights[last_batches] = weight(short) * short / problem.rows
        in_epoch = np.full(len(epochs), per_epoch)
        in_epoch[0] -= done
        in_epoch[-1] -= -(first + steps) % per_epoch
        rates = np.repeat(rates, in_epoch)
        yield Stretch(first, problem.table, waiting[:steps], weights, rates, ridge_weights)
        waiting = waiting[steps:]


def _batches(plan: Plan, rows: int, epochs: Ints) -> Ints:
    """The row numbers of each batch in these epochs. A short batch is padded with the table's zero row."""
    padded = np.empty((len(epochs), plan.steps_per_epoch(rows) * plan.batch_size), dtype=np.int64)
    padded[:, rows:] = rows
    if plan.shuffles(rows):
        for line, epoch in zip(padded, epochs.tolist(), strict=True):
            line[:rows] = epoch_order(plan, rows, epoch)
    else:
        padded[:, :rows] = epoch_order(plan, rows, 0)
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
