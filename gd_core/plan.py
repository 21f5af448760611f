"""A run's settings, with nothing left to choose."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.options import Order, Schedule, Update
from gd_core.rules import Rule

DEFAULT_HALF_LIFE = 10


@dataclass(frozen=True)
class Plan:
    """`fit(problem, **vars(plan))` repeats the run."""

    rule: Rule
    epochs: int
    batch_size: int  # at most the row count
    order: Order
    seed: int
    start: tuple[float, ...]
    update: Update
    schedule: Schedule
    half_life: float  # in epochs; unused by the constant schedule

    @property
    def rate(self) -> float:
        """The rate in the first epoch."""
        assert self.rule.rate is not None
        return self.rule.rate

    def with_rate(self, rate: float) -> Self:
        return replace(self, rule=replace(self.rule, rate=rate))

    def decay(self, epochs: Ints | int) -> Any:
        """The share of the rate that is left in each of these epochs, counted from 0."""
        age = np.asarray(epochs) / self.half_life
        if self.schedule is Schedule.INVERSE_TIME:
            return 1 / (1 + age)
        if self.schedule is Schedule.STEP_DECAY:
            return 0.5 ** np.floor(age)
        return np.ones_like(age)

    @property
    def last_rate(self) -> float:
        return float(self.rate * self.decay(max(self.epochs - 1, 0)))

    def steps_per_epoch(self, rows: int) -> int:
        return -(-rows // self.batch_size)

    def shuffles(self, rows: int) -> bool:
        """Whether the batches differ from epoch to epoch."""
        return self.order is Order.SHUFFLE and self.batch_size < rows

    def first_state(self) -> Floats:
        """The start, over a row of zeros for each thing that the rule remembers."""
        state = np.zeros((1 + len(self.rule.memory), len(self.start)))
        state[0] = self.start
        return state
