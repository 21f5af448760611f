"""Many stretches of a run, worked side by side.

A linear rule's steps are an affine map of its state, so a stretch of steps can be worked out before the
state that it starts from is known: run the rule on a basis. Cut the steps into lanes, build every lane's
map at once, then chain the maps. Each numpy call then does a step of every lane.

A map is a square matrix that acts on [*state, 1]. While stepping, arrays are [size, basis, lanes].
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..batches import Batch, Stretch
from ..descent import take_step
from ..plan import Plan
from ..problem import LeastSquares
from ..rules import State

_CACHED_CELLS = 24_000  # the maps of all lanes should stay in cache


class _SideBySide(Batch):
    """One batch for each lane. Only the last column of the basis stands for the 1, and sees the targets."""

    def errors(self, theta: Floats) -> Any:
        errors = np.einsum("bpl,pkl->bkl", self.design, theta)
        errors[:, -1] -= self.targets
        return errors

    def gradient(self, errors: Floats) -> Any:
        if len(errors) == 1:
            return self.to_gradient[0][:, None] * errors
        return np.einsum("bpl,bkl->pkl", self.to_gradient, errors)

    def partial(self, entry: int, errors: Floats) -> Any:
        return np.einsum("bl,bkl->kl", self.to_gradient[:, entry], errors)

    def effect(self, entry: int, change: Any) -> Any:
        return self.design[:, entry, None] * change


def lane_count(plan: Plan, steps: int) -> int:
    cells = (len(plan.start) * (1 + len(plan.rule.memory)) + 1) * max(len(plan.start), plan.batch_size)
    return max(1, min(_CACHED_CELLS // min(cells, 1000), round(6 * math.sqrt(steps)), steps))


class Lanes:
    """A stretch of steps, cut into lanes of equal length. Steps past its end are padding."""

    def __init__(self, plan: Plan, stretch: Stretch) -> None:
        self._plan, self._stretch = plan, stretch
        self.steps = len(stretch.rates)
        self.length = -(-self.steps // lane_count(plan, self.steps))
        self.firsts = np.arange(0, self.steps, self.length)

    def walk(self, columns: Floats, firsts: Any, length: int) -> Iterator[tuple[State, Floats]]:
        """Step `columns` [state, basis, lanes] on from the steps `firsts`, yielding states and errors."""
        _, rows, weights, rates = self._stretch
        state: State = tuple(np.ascontiguousarray(columns).reshape(-1, rows.shape[2] - 1, *columns.shape[1:]))
        one_weight, one_rate = weights[0] if np.ptp(weights) == 0 else None, rates[0] == rates[-1]
        for offset in range(length):
            steps = np.minimum(firsts + offset, self.steps - 1)
            table = np.ascontiguousarray(rows[steps].transpose(1, 2, 0))
            design = table[:, :-1]
            weighted = design if one_weight == 1 else design * weights[steps]
            batch = _SideBySide(design, table[:, -1], weighted)
            state, errors, _ = take_step(
                self._plan, state, batch, rates[0] if one_rate else rates[steps], None
            )
            yield state, errors

    def maps(self) -> Floats:
        """For each lane, the map from the start of the whole stretch to the end of that lane."""
        size, lanes = self._plan.first_state().size, len(self.firsts)
        basis = np.broadcast_to(np.eye(size, size + 1)[:, :, None], (size, size + 1, lanes))
        maps = np.zeros((lanes, size + 1, size + 1))
        maps[:, -1, -1] = 1
        for taken, (state, _) in enumerate(self.walk(basis, self.firsts, self.length), start=1):
            if taken == self.steps - self.firsts[-1]:  # the last lane may be short
                maps[-1, :-1] = np.concatenate([part[:, :, -1] for part in state])
        maps[:-1, :-1] = np.concatenate(state)[:, :, :-1].transpose(2, 0, 1)
        return _chained(maps)


def _chained(maps: Floats) -> Floats:
    """The running products of `maps`, in place: pair them up, chain the pairs, then fill in the rest."""
    if len(maps) > 1:
        maps[1::2] = _chained(capped(maps[1::2] @ maps[:-1:2]))
        maps[2::2] = capped(maps[2::2] @ maps[1:-1:2])
    return maps


def capped(maps: Floats) -> Floats:
    """Overflowed entries as the largest float, so that a state of exactly 0 stays 0 and is not nan."""
    largest = np.finfo(np.float64).max
    return maps if math.isfinite(maps.sum()) else np.nan_to_num(maps, nan=largest)


def descend_in_lanes(
    problem: LeastSquares, plan: Plan, state: State, stretch: Stretch
) -> tuple[Floats, Floats]:
    """`descend`, by finding where each lane starts and then walking them all at once."""
    lanes = Lanes(plan, stretch)
    start = np.append(state, 1.0)
    starts = np.vstack([start, lanes.maps()[:-1] @ start])[:, :-1]
    walked = list(lanes.walk(starts.T[:, None], lanes.firsts, lanes.length))
    states = np.array([state for state, _ in walked])[..., 0, :].transpose(3, 0, 1, 2)
    errors = np.array([errors for _, errors in walked])[:, :, 0].transpose(2, 0, 1)
    return (
        states.reshape(-1, len(state), problem.size)[: lanes.steps],
        errors.reshape(-1, errors.shape[2])[: lanes.steps],
    )
