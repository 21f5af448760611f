"""Many loops, descending side by side. Arrays are [..., entries of θ, loops]."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.slips import Loop, Slip
from gd_core.options import Schedule, Update
from gd_core.rules import State

_SHAKES = 101  # different ones, which then repeat


class Gait(NamedTuple):
    """What loops must share to run side by side."""

    per_epoch: int  # steps
    sequential: bool
    repeats: bool  # every epoch is the same affine map, so k epochs are its k-th power
    carries: bool  # the state ends with the last gradient

    @classmethod
    def of(cls, exercise: Exercise, loop: Loop) -> "Gait":
        plan = exercise.plan
        linear = plan.rule.linear and not loop.makes(Slip.WHOLE_NUMBER_THETA)
        repeats = linear and plan.schedule is Schedule.CONSTANT
        sequential = plan.update is Update.SEQUENTIAL or loop.makes(Slip.SEQUENTIAL_UPDATE)
        return cls(exercise.steps_per_epoch(loop), sequential, repeats, bool(loop.carried) or not repeats)

    def work(self, exercise: Exercise, steps: Ints) -> tuple[float, float]:
        """To reach these steps, in the units of `engine.work`: for the crowd, and for each loop in it."""
        width, slots = exercise.width, 1 + len(exercise.plan.rule.memory) + self.carries
        calls = (2 + 4 * slots) * (width if self.sequential else 1)
        arithmetic = 0.001 * width * (width + 4 * slots)
        set_up = 0.01 * self.per_epoch * width**2
        if not self.repeats:
            return float(steps[-1]) * calls, set_up + float(steps[-1]) * arithmetic
        size, bits = slots * width + 1, (int(steps[-1]) // self.per_epoch).bit_length()
        powers = bits * size**2 * (1e-4 * size + 2e-4 * len(steps))
        return self.per_epoch * calls, set_up + self.per_epoch * size * arithmetic + powers


class Crowd:
    """Inside, each loop's entries stand in the order in which it updates them."""

    def __init__(
        self, exercise: Exercise, gait: Gait, loops: Sequence[Loop], factors: Floats, starts: Floats
    ) -> None:
        """`factors` and `starts` have a row for each loop."""
        self._exercise, self._plan, self._gait, self._loops = exercise, exercise.plan, gait, loops
        self._turned = np.flatnonzero([loop.intercept_last for loop in loops])
        self._rates = self._turn(exercise.plan.rate * factors.T)
        slopes, offsets = self._gradients(starts)
        self._slopes, self._offsets = self._turn(slopes, axes=(1, 2)), self._turn(offsets)

        carried, noise = np.array([(loop.carried, loop.noise) for loop in loops]).T
        self._carried = carried if carried.any() else None
        self._whole = np.flatnonzero([loop.makes(Slip.WHOLE_NUMBER_THETA) for loop in loops])
        self._shakes = None
        if noise.any():
            self._shakes = 1 + noise * np.random.default_rng(0).uniform(-1, 1, (_SHAKES, *self._rates.shape))
        self._first = np.zeros((1 + len(self._plan.rule.memory) + carried.any(), *self._rates.shape))
        self._first[0] = self._turn(starts.T)

    def _gradients(self, starts: Floats) -> tuple[Floats, Floats]:
        """In each batch, the gradient is slopes @ θ − offsets."""
        known = {loop: self._exercise.gradient_map(loop) for loop in dict.fromkeys(self._loops)}
        maps = np.stack([known[loop] for loop in self._loops], axis=-1)
        slopes, offsets = maps[:, :, :-1], maps[:, :, -1]
        for index, loop in enumerate(self._loops):
            if loop.makes(Slip.STALE_ERROR):  # only the penalty follows θ
                unpenalised = loop._replace(slips=(*loop.slips, Slip.NO_PENALTY))
                of_errors = self._exercise.gradient_map(unpenalised)[..., :-1]
                offsets[..., index] -= of_errors @ starts[index]
                slopes[..., index] -= of_errors
        return slopes, offsets

    def _turn(self, values: Floats, places: int = -1, axes: tuple[int, ...] = (-2,)) -> Floats:
        """A copy in which θ0 has gone to the end, or come back, for the loops that update it last."""
        turned = values.copy()
        turned[..., self._turned] = np.roll(values[..., self._turned], places, axes)
        return turned

    def states_at(self, steps: Ints) -> Floats:
        """[slots, steps, entries, loops], for increasing steps."""
        return self._turn(self._by_powers(steps) if self._gait.repeats else self._by_walking(steps), 1)

    def batch_error_sums(self, states: Floats, epochs: Ints) -> Floats:
        """Σe² of each batch just before its update, in the epochs that begin from these states."""
        products = np.stack([self._exercise.products(loop) for loop in self._loops], axis=-1)
        state: State = tuple(self._turn(states))
        epoch = epochs[:, None, None]
        rates, sums = self._rates * self._plan.decay(epoch), []
        for batch, square in enumerate(products):
            weights = np.insert(self._turn(state[0], 1), self._exercise.width, -1, axis=1)
            sums.append(np.einsum("uik,ijk,ujk->ku", weights, square, weights))
            state = self._step(state, batch, rates, epoch * len(products) + batch + 1)
        return np.stack(sums, axis=-1)

    def _step(self, state: State, batch: int, rates: Floats, number: Any, offset_share: Any = None) -> State:
        slopes, offsets = self._slopes[batch], self._offsets[batch]
        if offset_share is not None:
            offsets = offsets * offset_share
        if not self._gait.sequential:
            return self._update(
                state, np.einsum("ijk,...jk->...ik", slopes, state[0]) - offsets, rates, number
            )
        moved = np.array(state)
        for j, row in enumerate(slopes):
            entry = np.s_[..., j : j + 1, :]
            gradient = (row * moved[0]).sum(axis=-2, keepdims=True) - offsets[entry]
            moved[entry] = self._update(tuple(moved[entry]), gradient, rates[entry], number)
        return tuple(moved)

    def _update(self, state: State, gradient: Floats, rates: Floats, number: Any) -> State:
        if self._carried is None:
            state = self._plan.rule.update(state, gradient, rates, number)
        else:
            gradient = gradient + self._carried * state[-1]
            state = (*self._plan.rule.update(state[:-1], gradient, rates, number), gradient)
        if len(self._whole):
            state[0][..., self._whole] = np.trunc(state[0][..., self._whole])
        return state

    def _by_walking(self, steps: Ints) -> Floats:
        state: State = tuple(self._first)
        per_epoch, done, reached = self._gait.per_epoch, 0, []
        decays = self._plan.decay(np.arange(steps[-1] // per_epoch + 1)).tolist()
        for stop in steps.tolist():
            for step in range(done, stop):
                epoch, batch = divmod(step, per_epoch)
                rates = self._rates if decays[epoch] == 1 else self._rates * decays[epoch]
                state = self._step(state, batch, rates, step + 1)
                if self._shakes is not None:
                    state = (state[0] * self._shakes[step % _SHAKES], *state[1:])
            done = stop
            reached.append(state)
        return np.array(reached).swapaxes(0, 1)

    def _by_powers(self, steps: Ints) -> Floats:
        """Each loop's state is a row, with a 1 at its end, and each map multiplies it from the right."""
        slots, width, count = self._first.shape
        epochs, offsets = np.divmod(steps, self._gait.per_epoch)
        maps = self._maps_to({*offsets.tolist(), self._gait.per_epoch} - {0})
        first = np.append(self._first.reshape(-1, count), np.ones((1, count)), axis=0).T
        rows, power = np.repeat(first[:, None], len(steps), axis=1), maps.pop(self._gait.per_epoch)
        while epochs[-1]:
            odd = np.flatnonzero(epochs & 1)
            rows[:, odd] = rows[:, odd] @ power
            epochs, power = epochs >> 1, power @ power
        for offset, part_way in maps.items():
            rows[:, offsets == offset] = rows[:, offsets == offset] @ part_way
        return rows[..., :-1].reshape(count, len(steps), slots, width).transpose(2, 1, 3, 0)

    def _maps_to(self, offsets: set[int]) -> dict[int, Floats]:
        """What this many steps of an epoch do, found by taking them from a basis of states."""
        slots, width, count = self._first.shape
        basis = np.eye(slots * width + 1)
        unit = basis[:, -1:, None]
        states = basis[:, :-1].reshape(-1, slots, width, 1).swapaxes(0, 1)
        state: State = tuple(np.repeat(states, count, axis=-1))
        maps = {}
        for batch in range(self._gait.per_epoch):
            state = self._step(state, batch, self._rates, batch + 1, unit)
            if batch + 1 in offsets:
                images = np.concatenate([*state, np.repeat(unit, count, axis=-1)], axis=1)
                maps[batch + 1] = np.ascontiguousarray(images.transpose(2, 0, 1))
        return maps
