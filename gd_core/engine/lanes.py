"""Few features: cut the steps into lanes, and let each numpy call take a step in every lane.

Each lane runs the rule on a basis, which gives its states and errors as maps of the state that it starts
from. Following the lanes' maps then gives those states. While stepping, arrays are [size, basis, lanes].
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.descent import Batch, take_step
from gd_core.engine.batches import is_steady
from gd_core.engine.chain import Chain, as_columns, basis_like, capped, in_pieces
from gd_core.engine.leg import Leg
from gd_core.plan import Plan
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


def suits_lanes(plan: Plan) -> bool:
    return plan.rule.linear


def lane_count(plan: Plan, steps: int) -> int:
    cells = (len(plan.start) * (1 + len(plan.rule.memory)) + 1) * len(plan.start)
    return max(1, min(_CACHED_CELLS // min(cells, 1000), round(8 * math.sqrt(steps)), steps))


@dataclass(eq=False)
class Lanes(Leg):
    workers = 1  # its numpy calls are short, so a second would only wait for the interpreter

    def __post_init__(self) -> None:
        steps, height = self.stretch.rows.shape
        length = -(-steps // lane_count(self.plan, steps))
        basis, lanes = basis_like(self.plan.first_state()), -(-steps // length)
        size = basis.shape[-1] - 1
        self._lane, last_turn = np.divmod(self.wanted - 1, length)
        by_turn = np.argsort(last_turn)
        turn_ends = np.searchsorted(last_turn[by_turn], np.arange(length + 1)).tolist()

        now: State = tuple(np.repeat(basis[..., None], lanes, axis=-1))
        self._to_errors = self.scratch.array("errors", length * self.needs_errors, height, size + 1, lanes)
        self._to_wanted = np.empty((len(self.wanted), size, size + 1))
        for turn, (batch, rate) in enumerate(self._turns(length)):
            now, errors, _ = take_step(self.plan, now, batch, rate, None)
            if self.needs_errors:
                self._to_errors[turn] = errors
            arrived = by_turn[turn_ends[turn] : turn_ends[turn + 1]]
            if len(arrived):
                parts = [part.take(self._lane[arrived], axis=-1) for part in now]
                self._to_wanted[arrived] = np.concatenate(parts).transpose(2, 0, 1)

        maps = np.zeros((lanes - 1, size + 1, size + 1))
        maps[:, :-1], maps[:, -1, -1] = np.concatenate(now)[..., :-1].transpose(2, 0, 1), 1
        self._chain = Chain(maps)

    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        columns = as_columns(state)
        states = capped(self._to_wanted) @ self._chain.followed(columns, self._lane)
        states = states.reshape(len(self.wanted), *state.shape)
        if not self.needs_errors:
            return states, np.empty(0)
        starts = self._chain.followed(columns).transpose(1, 2, 0).copy()
        errors = np.einsum("tbkl,kcl->tbcl", self._to_errors, starts).transpose(3, 0, 1, 2)
        steps, height = self.stretch.rows.shape
        return states, errors.reshape(-1, height, *state.shape[2:])[:steps]

    def _turns(self, length: int) -> Iterator[tuple[Batch, Any]]:
        """Each lane's next batch and rate."""
        problem, stretch = self.problem, self.stretch
        weights, rates = _by_turn(stretch.weights, length), _by_turn(stretch.rates, length)
        ridge_weights = None if stretch.ridge_weights is None else _by_turn(stretch.ridge_weights, length)
        unweighted = is_steady(stretch.weights) and stretch.weights[0] == 1
        for turn, numbers in enumerate(in_pieces(stretch.rows, length).swapaxes(0, 1)):
            rows = stretch.table.take(numbers, axis=0).transpose(1, 2, 0).copy()
            design = rows[:, :-1]
            weighted = design if unweighted else design * weights[turn]
            penalties = None if ridge_weights is None else problem.penalties[:, None] * ridge_weights[turn]
            yield _SideBySide(problem, design, rows[:, -1], weighted, penalties), rates[turn]


def _by_turn(values: Floats, length: int) -> Floats:
    """For each turn, a value for each lane, or one that serves them all."""
    return np.full(length, values[0]) if is_steady(values) else in_pieces(values, length).T.copy()
