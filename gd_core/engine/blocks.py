"""Many features: take a small block of steps at a time, in matrix products.

Within a block, a step's error depends on an earlier step's only through the dot product of their rows,
times one number: the rule's response, that many steps on, to a gradient of 1. So the errors of a block
solve a small triangular system, and all the blocks' systems are solved side by side.

Rows are held as [row of the block, block, entry], so that the same row of every block is one run of memory.
A row ends in its target, so its error is its product with [*θ, −1].
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import is_steady
from gd_core.engine.chain import LARGEST_MAP, Chain, as_columns, in_pieces
from gd_core.engine.leg import Leg
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Rule


def suits_blocks(problem: LeastSquares, plan: Plan) -> bool:
    one_error = plan.batch_size == 1 and not plan.rule.memory and not problem.ridge
    return plan.rule.linear and (plan.update is Update.SIMULTANEOUS or one_error)


def block_steps(plan: Plan, height: int) -> int:
    size = len(plan.start) * (1 + len(plan.rule.memory))
    return max(1, (8 if size <= 8 else 12 if size <= 16 else 16 if size <= LARGEST_MAP else 24) // height)


class _Response(NamedTuple):
    """How one entry's state after 0, 1, … steps of a block depends on what came before.

    Both are [blocks, steps + 1, slots, cause]. Where all blocks are alike, one stands for them all.
    """

    carried: Floats  # the cause is a slot of the state before the block
    pushed: Floats  # the cause is a row's entry × its error


@dataclass(eq=False)
class Blocks(Leg):
    workers = 2

    def __post_init__(self) -> None:
        stretch = self.stretch
        self._height, self._slots = stretch.rows.shape[1], 1 + len(self.plan.rule.memory)
        self._length = length = block_steps(self.plan, self._height)
        self._penalised = stretch.ridge_weights is not None
        # Every entry of θ responds alike, except that a penalty spares the intercept.
        self._response = self._responded(self.problem.ridge)
        self._spared = self._responded(0) if self._penalised and self.problem.intercept else None

        numbers = in_pieces(stretch.rows, length).reshape(-1, length * self._height)
        rows = self.scratch.array("rows", *numbers.T.shape, self.problem.size + 1)
        stretch.table.take(numbers.T, axis=0, out=rows, mode="clip")  # the default mode would buffer `out`
        along = self._shrunk(rows) if self.plan.update is Update.SEQUENTIAL else rows
        self._block, self._taken = np.divmod(self.wanted - 1, length)
        self._along_wanted = along[:, self._block, :-1].transpose(1, 2, 0)
        self._to_state = self._moves(along)
        self._to_errors = self._solved(rows, along)
        self._carried = self._per_entry(lambda response: response.carried[:, -1])
        self._chain = self._chained() if self._to_state.shape[1] <= LARGEST_MAP else None

    def _responded(self, ridge: float) -> _Response:
        stretch, rule = self.stretch, self.plan.rule
        series = [stretch.rates, stretch.weights]
        if stretch.ridge_weights is not None:
            series.append(stretch.ridge_weights)
        if all(map(is_steady, series)):
            response = _steady_response(rule, ridge, self._length, *(values[0] for values in series))
        else:
            response = _rule_response(rule, ridge, *(in_pieces(values, self._length) for values in series))
        return _Response(response.carried, np.repeat(response.pushed, self._height, axis=-1))

    def _per_entry(self, part: Callable[[_Response], Floats]) -> Floats:
        """This part of each entry's response, along a new last axis."""
        parts = np.repeat(part(self._response)[..., None], self.problem.size, axis=-1)
        if self._spared:
            parts[..., 0] = part(self._spared)
        return parts

    def _scaled(self, name: str, rows: Floats, part: Callable[[_Response], Floats]) -> Floats:
        """The rows times their factors in `part` ([blocks, slots, row]), by slot, then a spare column."""
        size = self.problem.size
        scaled = self.scratch.array(name, *rows.shape[:2], self._slots * size + 1)
        for slot in range(self._slots):
            # Whole rows are one pass through memory. The next slot overwrites what the targets leave.
            columns = scaled[:, :, slot * size : (slot + 1) * size + 1]
            np.multiply(rows, part(self._response)[:, slot].T[:, :, None], out=columns)
            if self._spared:
                columns[:, :, 0] = rows[:, :, 0] * part(self._spared)[:, slot].T
        return scaled

    def _shrunk(self, rows: Floats) -> Floats:
        """An error moves θ along its row. A sequential update shrinks the error from entry to entry."""
        own_step = np.diagonal(self._response.pushed[:, 1:, 0], axis1=1, axis2=2).T[:, :, None]
        along = rows.copy()
        along[:, :, 1:-1] *= np.cumprod(1 + own_step * rows[:, :, :-2] ** 2, axis=2)
        return along

    def _moves(self, along: Floats) -> Floats:
        """From a block's errors to what they have added to the state by its end: [block, state, row]."""
        moves = self._scaled("moves", along, lambda response: response.pushed[:, -1])
        return moves[:, :, :-1].transpose(1, 2, 0)

    def _solved(self, rows: Floats, along: Floats) -> Floats:
        """From [*state, −1] before a block to its errors: [block, row, state]. It may overwrite `rows`."""
        height, design = self._height, rows[:, :, :-1].transpose(1, 0, 2)
        # The maps come later, and take over its place in the cache.
        coupling = self.scratch.array("maps", len(design), len(rows), len(rows))
        if self._slots == 1 and not self._penalised:
            # θ drifts nowhere by itself, and a step's push is the same on every later step as on the end.
            np.matmul(design, self._to_state, out=coupling)
        else:
            pushed = np.repeat(self._response.pushed[:, :-1, 0], height, axis=1)
            np.matmul(design, along[:, :, :-1].transpose(1, 2, 0), out=coupling)
            coupling *= pushed
            if self._spared:
                # The intercept's column is all ones, but for the rows that pad a short batch.
                more = np.repeat(self._spared.pushed[:, :-1, 0], height, axis=1) - pushed
                coupling += more if height == 1 else design[:, :, :1] * more
            rows = self._drifted(rows)
        to_errors = rows.transpose(1, 0, 2)
        for first in range(height, len(rows), height):
            step = slice(first, first + height)
            rows[step] += (coupling[:, step, :first] @ to_errors[:, :first]).transpose(1, 0, 2)
        return to_errors

    def _drifted(self, rows: Floats) -> Floats:
        """From [*state, −1] to a block's errors, if no error moved the state."""

        def drift(response: _Response) -> Floats:
            return np.repeat(response.carried[:, :-1, 0], self._height, axis=1).swapaxes(1, 2)

        drifted = self._scaled("drift", rows, drift)
        drifted[:, :, -1] = rows[:, :, -1]
        return drifted

    def _chained(self) -> Chain:
        blocks, size, _ = self._to_state.shape
        maps, room = self.scratch.array("maps", 2, blocks, size + 1, size + 1)
        np.matmul(self._to_state, self._to_errors, out=maps[:, :-1])
        maps[:, -1] = np.eye(size + 1)[-1]
        parts = maps[:, :-1, :-1].reshape(blocks, self._slots, self.problem.size, self._slots, -1)
        np.einsum("bsiti->bsti", parts)[...] += self._carried  # a view of each part's diagonal
        return Chain(maps[:-1], room)

    def _starts(self, state: Floats, blocks: Ints) -> Floats:
        """[*state, −1] at the start of each of these blocks."""
        columns = as_columns(state)
        columns[-1] *= -1
        if self._chain:
            return self._chain.followed(columns, blocks)
        starts = np.repeat(columns[None], len(self._to_state), axis=0)
        by_slot = starts[:, :-1].reshape(len(starts), self._slots, -1)
        intercepts = by_slot[:, :, : columns.shape[1]]
        carried = np.broadcast_to(self._carried, (len(starts), *self._carried.shape[1:]))
        for block in range(len(starts) - 1):
            kept = carried[block, :, :, -1].dot(by_slot[block])
            if self._spared:
                kept[:, : columns.shape[1]] = carried[block, :, :, 0].dot(intercepts[block])
            move = self._to_state[block].dot(self._to_errors[block].dot(starts[block]))
            np.add(kept, move.reshape(kept.shape), out=by_slot[block + 1])
        return starts[blocks]

    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        if not self.needs_errors:
            return self._wanted_states(self._starts(state, self._block), state), np.empty(0)
        starts = self._starts(state, np.arange(len(self._to_state)))
        errors = (self._to_errors @ starts).reshape(-1, self._height, *state.shape[2:])
        return self._wanted_states(starts[self._block], state), errors[: len(self.stretch.rates)]

    def _wanted_states(self, starts: Floats, like: Floats) -> Floats:
        """From the start of each wanted step's block."""
        block = self._block if len(self._response.carried) > 1 else 0
        carried = self._per_entry(lambda response: response.carried[block, self._taken + 1])
        pushed = self._per_entry(lambda response: response.pushed[block, self._taken + 1])
        before = starts[:, :-1].reshape(len(starts), self._slots, self.problem.size, -1)
        errors = self._to_errors[self._block] @ starts
        states: Floats = np.einsum("wstp,wtpc->wspc", carried, before)
        states += (pushed.swapaxes(2, 3) * self._along_wanted[:, None]) @ errors[:, None]
        return states.reshape(len(starts), *like.shape)


@lru_cache(maxsize=16)
def _steady_response(rule: Rule, ridge: float, length: int, *values: float) -> _Response:
    return _rule_response(rule, ridge, *(np.full((1, length), value) for value in values))


def _rule_response(
    rule: Rule, ridge: float, rates: Floats, weights: Floats, ridge_weights: Floats | None = None
) -> _Response:
    """Run the rule on one entry of θ, with each cause in turn set to 1."""
    slots, length = 1 + len(rule.memory), rates.shape[1]
    causes = np.eye(slots + length)
    states = np.empty((length + 1, slots, len(rates), slots + length))
    states[0] = causes[:slots, None]
    for step in range(length):
        gradient = weights[:, step, None] * causes[slots + step]
        if ridge_weights is not None:
            gradient += ridge * ridge_weights[:, step, None] * states[step, 0]
        states[step + 1] = rule.update(tuple(states[step]), gradient, rates[:, step, None], None)
    by_block = states.transpose(2, 0, 1, 3)
    return _Response(by_block[..., :slots], by_block[..., slots:])
