"""Few features: cut the steps into lanes, and let each numpy call take a step in every lane.

Each lane runs the rule on a basis, which gives its states and errors as maps of the state that it starts
from. Following the lanes' maps then gives those states. While stepping, arrays are [size, basis, lanes].
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.descent import Batch, take_step
from gd_core.engine.batches import Stretch
from gd_core.engine.chain import as_columns, basis_like, capped, followed, in_pieces
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import State

_CACHED_CELLS = 24_000  # the maps of all lanes should stay in cache


class _SideBySide(Batch):
    """One batch for each lane."""

    def errors(self, theta: Floats) -> Any:
        errors = np.einsum("bpl,pkl->bkl", self.design, theta)
        errors[:, -1] -= self.targets
        return errors

    def gradient(self, errors: Floats, theta: Floats) -> Any:
        if len(errors) == 1:
            gradient = self.weighted[0][:, None] * errors
        else:
            gradient = np.einsum("bpl,bkl->pkl", self.weighted, errors)
        if self.penalties is not None:
            slopes = slice(int(self.problem.intercept), None)
            gradient[slopes] += self.penalties[slopes, None] * theta[slopes]
        return gradient

    def partial(self, entry: int, errors: Floats, value: Any) -> Any:
        partial = np.einsum("bl,bkl->kl", self.weighted[:, entry], errors)
        return partial if self.penalties is None else partial + self.penalties[entry] * value

    def effect(self, entry: int, change: Any) -> Any:
        return self.design[:, entry, None] * change


def lane_count(plan: Plan, steps: int) -> int:
    cells = (len(plan.start) * (1 + len(plan.rule.memory)) + 1) * len(plan.start)
    return max(1, min(_CACHED_CELLS // min(cells, 1000), round(8 * math.sqrt(steps)), steps))


def descend_in_lanes(
    problem: LeastSquares, plan: Plan, state: Floats, stretch: Stretch, wanted: Ints
) -> tuple[Floats, Floats]:
    steps = len(stretch.rates)
    length = -(-steps // lane_count(plan, steps))
    size, lanes = state.shape[0] * problem.size, -(-steps // length)
    lane, last_turn = np.divmod(wanted - 1, length)
    by_turn = np.argsort(last_turn)
    turn_ends = np.searchsorted(last_turn[by_turn], np.arange(length + 1)).tolist()

    now: State = tuple(np.repeat(basis_like(plan.first_state())[..., None], lanes, axis=-1))
    to_errors = np.empty((length, stretch.rows.shape[1], size + 1, lanes))
    to_wanted = np.empty((len(wanted), size, size + 1))
    for turn, (batch, rate) in enumerate(_turns(problem, stretch, length)):
        now, to_errors[turn], _ = take_step(plan, now, batch, rate, None)
        arrived = by_turn[turn_ends[turn] : turn_ends[turn + 1]]
        if len(arrived):
            to_wanted[arrived] = np.concatenate(
                [part.take(lane[arrived], axis=-1) for part in now]
            ).transpose(2, 0, 1)

    maps = np.zeros((lanes - 1, size + 1, size + 1))
    maps[:, :-1], maps[:, -1, -1] = np.concatenate(now)[..., :-1].transpose(2, 0, 1), 1
    starts = followed(maps, as_columns(state))
    errors = np.einsum("tbkl,kcl->tbcl", to_errors, starts.transpose(1, 2, 0).copy()).transpose(3, 0, 1, 2)
    return (
        (capped(to_wanted) @ starts[lane]).reshape(len(wanted), *state.shape),
        errors.reshape(-1, stretch.rows.shape[1], *state.shape[2:])[:steps],
    )


def _turns(problem: LeastSquares, stretch: Stretch, length: int) -> Iterator[tuple[Batch, Any]]:
    """Each lane's next batch and rate."""
    weights, rates = stretch.weights, stretch.rates
    by_lane = None if (weights == 1).all() else in_pieces(weights, length)
    each_rate = [rates[0]] * length if rates[0] == rates[-1] else in_pieces(rates, length).T.copy()
    shares = None if stretch.ridge_weights is None else in_pieces(stretch.ridge_weights, length)
    for turn, numbers in enumerate(in_pieces(stretch.rows, length).swapaxes(0, 1)):
        rows = stretch.table.take(numbers, axis=0).transpose(1, 2, 0).copy()
        design = rows[:, :-1]
        weighted = design if by_lane is None else design * by_lane[:, turn]
        penalties = None if shares is None else np.multiply.outer(problem.penalties, shares[:, turn])
        yield _SideBySide(problem, design, rows[:, -1], weighted, penalties), each_rate[turn]
