"""Many features: take a small block of steps at a time, in matrix products.

Within a block, a step's error depends on an earlier step's only through the dot product of their rows,
times one number: the rule's response, that many steps on, to a gradient of 1. So the errors of a block
solve a small triangular system, and all the blocks' systems are solved side by side.
"""

from functools import lru_cache

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import Stretch
from gd_core.engine.chain import as_columns, followed, in_pieces
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Rule

_LARGEST_MAP = 32  # with a larger state, multiplying maps costs more than a loop over the blocks


def suits_blocks(plan: Plan) -> bool:
    one_error = plan.batch_size == 1 and not plan.rule.memory
    return plan.rule.linear and (plan.update is Update.SIMULTANEOUS or one_error)


def block_steps(plan: Plan, height: int) -> int:
    size = len(plan.start) * (1 + len(plan.rule.memory))
    return max(1, (8 if size <= 8 else 12 if size <= 16 else 16 if size <= _LARGEST_MAP else 24) // height)


def descend_in_blocks(
    problem: LeastSquares, plan: Plan, state: Floats, stretch: Stretch, wanted: Ints
) -> tuple[Floats, Floats]:
    steps, height = stretch.rows.shape
    slots, length = len(state), block_steps(plan, height)
    carried, pushed = _responses(plan, stretch, length)
    # [row of the block, block, entry], so that the same row of every block is one stretch of memory
    rows = stretch.table.take(in_pieces(stretch.rows, length).reshape(-1, length * height).T, axis=0)
    rows[:, :, -1] *= -1
    design = rows[:, :, :-1].transpose(1, 0, 2)

    # An error moves the state along its row. Sequential updates shrink the error from entry to entry.
    along = rows
    if plan.update is Update.SEQUENTIAL:
        own_step = np.diagonal(pushed[:, 1:, 0], axis1=1, axis2=2).T[:, :, None]
        along = rows.copy()
        along[:, :, 1:-1] *= np.cumprod(1 + own_step * rows[:, :, :-2] ** 2, axis=2)
    pushed = np.repeat(pushed, height, axis=-1)
    # Scaling whole rows, targets and all, is one pass through memory.
    pushes = [(along * push.T[:, :, None])[:, :, :-1] for push in pushed[:, -1].swapaxes(0, 1)]
    to_state = (pushes[0] if slots == 1 else np.concatenate(pushes, axis=2)).transpose(1, 2, 0)
    along = along[:, :, :-1].transpose(1, 2, 0)
    block, taken = np.divmod(wanted - 1, length)
    along_wanted = along[block, None]  # a copy, since `rows` is about to be overwritten

    # to_errors @ [*state, 1] is a block's errors: first as if no step had a gradient, then step by step.
    if slots > 1:
        drift = np.repeat(carried[:, :-1, 0], height, axis=1).T
        rows = np.concatenate(
            [*(rows[:, :, :-1] * share[:, :, None] for share in drift), rows[:, :, -1:]], axis=2
        )
    to_errors = rows.transpose(1, 0, 2)
    if length > 1:
        # With no memory, a step's push is the same on every later step as on the block's end.
        coupling = (
            design @ to_state if slots == 1 else design @ along * np.repeat(pushed[:, :-1, 0], height, 1)
        )
        for first in range(height, length * height, height):
            step = slice(first, first + height)
            rows[step] += (coupling[:, step, :first] @ to_errors[:, :first]).transpose(1, 0, 2)

    starts = _block_starts(as_columns(state), carried[:, -1], to_errors, to_state)
    errors = to_errors @ starts

    kind = block if len(carried) > 1 else 0
    before = starts[block, :-1].reshape(len(wanted), slots, -1)
    moves = (pushed[kind, taken + 1, :, None] * along_wanted) @ errors[block, None]
    states = carried[kind, taken + 1] @ before + moves.reshape(before.shape)
    return states.reshape(len(wanted), *state.shape), errors.reshape(-1, height, *state.shape[2:])[:steps]


def _responses(plan: Plan, stretch: Stretch, length: int) -> tuple[Floats, Floats]:
    """For each block. Where all blocks are alike, one stands for them all."""
    rates, weights = stretch.rates, stretch.weights
    if rates[0] == rates[-1] and weights.min() == weights.max():
        return _steady_responses(plan.rule, rates[0], weights[0], length)
    return _rule_responses(plan.rule, in_pieces(rates, length), in_pieces(weights, length))


@lru_cache(maxsize=16)
def _steady_responses(rule: Rule, rate: float, weight: float, length: int) -> tuple[Floats, Floats]:
    return _rule_responses(rule, np.full((1, length), rate), np.full((1, length), weight))


def _rule_responses(rule: Rule, rates: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Run the rule on one entry of θ, to see how its state after 0, 1, … steps of a block depends on
    the state before the block, and on each step's row × error. Both are [blocks, steps + 1, slots, cause].
    """
    slots, length = 1 + len(rule.memory), rates.shape[1]
    causes = np.eye(slots + length)
    states = np.empty((length + 1, slots, len(rates), slots + length))
    states[0] = causes[:slots, None]
    for step in range(length):
        gradient = weights[:, step, None] * causes[slots + step]
        states[step + 1] = rule.update(tuple(states[step]), gradient, rates[:, step, None], None)
    by_block = states.transpose(2, 0, 1, 3)
    return by_block[..., :slots], by_block[..., slots:]


def _block_starts(columns: Floats, carried: Floats, to_errors: Floats, to_state: Floats) -> Floats:
    """[*state, 1] at the start of each block."""
    blocks, size, _ = to_state.shape
    slots = carried.shape[1]
    if size <= _LARGEST_MAP:
        maps = np.empty((blocks, size + 1, size + 1))
        np.matmul(to_state, to_errors, out=maps[:, :-1])
        maps[:, -1] = np.eye(size + 1)[-1]
        parts = maps[:, :-1, :-1].reshape(blocks, slots, size // slots, slots, -1)
        np.einsum("bsiti->bsti", parts)[...] += carried[..., None]  # a view of each part's diagonal
        return followed(maps[:-1], columns)
    starts = np.repeat(columns[None], blocks, axis=0)
    by_slot = starts[:, :-1].reshape(blocks, slots, -1)
    carried = np.broadcast_to(carried, (blocks, slots, slots))
    for block in range(blocks - 1):
        move = to_state[block].dot(to_errors[block].dot(starts[block]))
        np.add(carried[block].dot(by_slot[block]), move.reshape(slots, -1), out=by_slot[block + 1])
    return starts
