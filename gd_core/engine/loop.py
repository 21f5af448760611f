"""The plain loop, over a stretch of steps. It serves every rule."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from gd_core.arrays import Floats, Ints, allow_overflow
from gd_core.descent import descend, take_step
from gd_core.engine.batches import Stretch, each_batch, stretches
from gd_core.engine.leg import Leg
from gd_core.engine.progress import Progress, part_of
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import State

_CELLS = 20_000  # of the rows that `at_rates` fetches at a time


class Loop(Leg):
    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        return descend_in_a_loop(self.problem, self.plan, state, self.stretch, self.wanted)


def descend_in_a_loop(
    problem: LeastSquares, plan: Plan, state: Floats, stretch: Stretch, wanted: Ints
) -> tuple[Floats, Floats]:
    """Returns the states after the `wanted` numbers of this stretch's steps, and every step's errors."""
    steps = zip(stretch.rates.tolist(), each_batch(problem, plan, stretch, state), strict=True)
    # Epochs that share a rate need no boundary between them.
    epochs = ((rate, map(itemgetter(1), alike)) for rate, alike in groupby(steps, itemgetter(0)))
    states, errors = zip(*descend(plan, tuple(state), epochs, stretch.begin), strict=True)
    return np.array([states[taken - 1] for taken in wanted.tolist()]), np.array(errors)


@allow_overflow
def at_rates(
    problem: LeastSquares, plan: Plan, rates: Floats, stops: Ints, progress: Progress | None = None
) -> Floats:
    """θ after these increasing steps, with each of `rates` in place of the plan's: [stops, rates, size]."""
    first = plan.first_state()
    state: State = tuple(np.repeat(first[:, :, None], len(rates), axis=2))
    reached, wanted, last = {0: state[0]}, set(stops.tolist()), int(stops[-1])
    length = max(1, _CELLS // (plan.batch_size + problem.size) // problem.size)
    for stretch in stretches(problem, plan.with_rate(1), 0, last, length):
        batches = each_batch(problem, plan, stretch, first)
        for step, (batch, decay) in enumerate(zip(batches, stretch.rates, strict=True), stretch.begin + 1):
            batch.targets = batch.targets[:, None]
            state = take_step(plan, state, batch, rates * decay, step)[0]
            if step in wanted:
                reached[step] = state[0]
        part_of(progress, 0, 1)(step / last)
    return np.array([reached[stop].T for stop in stops.tolist()])
