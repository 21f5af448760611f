"""Runs whose epochs are all alike: batch descent or file order, at a constant rate.

One epoch is one affine map, and k epochs are its k-th power, which doubling reaches in log k products.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..batches import stretches, whole_batch
from ..compression import triangle_of
from ..descent import take_step
from ..options import Schedule
from ..plan import Plan
from ..problem import LeastSquares
from .lanes import Lanes, capped

_STRETCH_CELLS = 2_000_000


def repeats(problem: LeastSquares, plan: Plan) -> bool:
    return plan.rule.linear and not plan.shuffles(problem.rows) and plan.schedule is Schedule.CONSTANT


class Epoch:
    """The map of one epoch, and of each part of it that ends with a lane."""

    def __init__(self, problem: LeastSquares, plan: Plan, tick: Callable[[float], None]) -> None:
        self._problem, self._plan = problem, plan
        self._steps = plan.steps_per_epoch(problem.rows)
        self._size = plan.first_state().size
        self.map = np.eye(self._size + 1)
        self._lane_starts: list[Floats] = []  # for each stretch, the maps from the epoch's start
        if self._steps == 1:
            batch = whole_batch(problem, plan)
            batch.targets = np.outer(batch.targets, self.map[-1])
            basis = tuple(self.map[:-1].reshape(-1, problem.size, self._size + 1))
            self.map[:-1] = np.concatenate(take_step(plan, basis, batch, plan.rate, None)[0])
            return
        for begin, lanes in self._cuts():
            ends = capped(lanes.maps() @ self.map)
            self._lane_starts.append(np.concatenate([self.map[None], ends[:-1]]))
            self.map = ends[-1]
            tick((begin + lanes.steps) / self._steps)

    def _cuts(self) -> Iterator[tuple[int, Lanes]]:
        width = self._problem.size + 1
        length = max(1, min(_STRETCH_CELLS // (self._plan.batch_size * width), 200_000_000 // width**2))
        for stretch in stretches(self._problem, self._plan, 0, self._steps, length):
            yield stretch.begin, Lanes(self._plan, stretch)

    def states_at(self, stops: Ints) -> Floats:
        """The states after these steps of the run, in increasing order."""
        epochs, offsets = np.divmod(stops, self._steps)
        states = self._repeated(epochs)
        if offsets.any():
            for (begin, lanes), starts in zip(self._cuts(), self._lane_starts, strict=True):
                inside = np.flatnonzero((offsets > begin) & (offsets <= begin + lanes.steps))
                if len(inside):
                    states[inside, :-1] = _walked(lanes, starts, states[inside], offsets[inside] - begin)
        return states[:, :-1].reshape(len(stops), -1, self._problem.size)

    def _repeated(self, epochs: Ints) -> Floats:
        """[*state, 1] after each number of epochs: a table of the first few, then a power for each bit."""
        states, power = np.append(self._plan.first_state(), 1.0)[None], self.map.T
        while len(states) <= min(epochs[-1], len(epochs)):
            states, power = np.concatenate([states, states @ power]), capped(power @ power)
        high, low = np.divmod(epochs, len(states))
        states = states[low]
        while high[-1]:
            odd = np.flatnonzero(high & 1)
            states[odd] = states[odd] @ power
            high, power = high >> 1, capped(power @ power)
        return states

    def error_sums(self, states: Floats) -> Floats:
        """The running error sum of an epoch that starts from each of these states."""
        if self._steps == 1:
            return np.asarray(self._problem.excess(states[:, 0]) + self._problem.least_error_sum)
        starts = np.column_stack([states.reshape(len(states), self._size), np.ones(len(states))])
        return np.asarray(np.sum((starts @ triangle_of(self._error_maps()).T) ** 2, axis=1))

    def _error_maps(self) -> Iterator[Floats]:
        """Every error in the epoch, as a row of weights on the state that the epoch starts from."""
        for (_, lanes), starts in zip(self._cuts(), self._lane_starts, strict=True):
            walk = lanes.walk(starts[:, :-1].transpose(1, 2, 0), lanes.firsts, lanes.length)
            for offset, (_, errors) in enumerate(walk):
                real = errors[:, :, lanes.firsts + offset < lanes.steps]
                yield real.transpose(0, 2, 1).reshape(-1, self._size + 1)


def _walked(lanes: Lanes, lane_starts: Floats, states: Floats, steps: Ints) -> Floats:
    """Each state after its own number of a stretch's steps: jump to the right lane, and walk the rest."""
    lane, last = np.divmod(steps - 1, lanes.length)
    columns = (lane_starts[lane] @ states[:, :, None])[:, :-1].transpose(1, 2, 0)
    result = np.empty((len(steps), len(columns)))
    for offset, (state, _) in enumerate(lanes.walk(columns, lanes.firsts[lane], int(last.max()) + 1)):
        done = np.flatnonzero(last == offset)
        result[done] = np.concatenate([part[:, 0, done] for part in state]).T
    return result
