"""Get a run's states at chosen steps, by whichever way is quickest."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .arrays import HUGE, Floats, Ints, quietly
from .batches import stretches
from .fast.repeats import Epoch
from .plan import Plan
from .problem import LeastSquares
from .work import batch_height, best_walker, doubling_work

Progress = Callable[[float], object]

_STRETCH_WORK = 50_000  # between two reports of progress
_STRETCH_CELLS = 400_000


def part_of(progress: Progress | None, begin: float, end: float) -> Callable[[float], None]:
    """Progress for a task that takes the whole from `begin` to `end`."""

    def tick(fraction: float) -> None:
        if progress is not None:
            progress(min(begin + (end - begin) * fraction, 1.0))

    return tick


def stretch_length(problem: LeastSquares, plan: Plan, step_work: float) -> int:
    """The steps to take at a time: few enough to report progress often, and to keep their rows in cache."""
    cells = batch_height(problem, plan) * (problem.size + 1)
    return max(1, min(int(_STRETCH_WORK / step_work), _STRETCH_CELLS // cells))


class Route:
    """The states of one plan on one problem. After an overflow they are nan, inf or beyond HUGE."""

    def __init__(self, problem: LeastSquares, plan: Plan, progress: Progress | None = None) -> None:
        self._problem, self._plan = problem, plan
        self._tick = part_of(progress, 0, 1)
        steps = plan.epochs * plan.steps_per_epoch(problem.rows)
        self.doubles = doubling_work(problem, plan) < steps * best_walker(problem, plan, steps)[1]

    @cached_property
    @quietly
    def epoch(self) -> Epoch:
        return Epoch(self._problem, self._plan, self._tick)

    def silence(self) -> None:
        """Report no more progress: the caller that wanted it has its answer."""
        self._tick = part_of(None, 0, 1)

    @quietly
    def states_at(self, stops: Ints, begin: int = 0, state: Floats | None = None) -> Floats:
        """The states after these increasing steps. Knowing the `state` after step `begin` saves time."""
        return self.epoch.states_at(stops) if self.doubles else self.walk(stops, begin, state)[0]

    @quietly
    def walk(self, stops: Ints, begin: int = 0, state: Floats | None = None) -> tuple[Floats, Floats]:
        """Take every step. Returns the state at each stop, and Σe² over the steps since the stop before."""
        problem, plan, end = self._problem, self._plan, int(stops[-1])
        state = plan.first_state() if state is None else state
        states, error_sums = np.full((len(stops), *state.shape), np.nan), np.zeros(len(stops))
        states[stops == begin] = state
        walker, step_work = best_walker(problem, plan, end - begin)
        length = stretch_length(problem, plan, step_work)
        unseen = problem.least_error_sum if plan.batch_size == problem.rows else 0.0  # R leaves it out
        for stretch in stretches(problem, plan, begin, end, length):
            walked, errors = walker(problem, plan, tuple(state), stretch)
            first, last = np.searchsorted(stops, [stretch.begin, stretch.begin + len(walked)], side="right")
            taken = stops[first:last] - stretch.begin
            states[first:last] = walked[taken - 1]
            cuts = np.append(0, taken[taken < len(walked)])
            squares = np.einsum("sb,sb->s", errors, errors) + unseen
            error_sums[first : first + len(cuts)] += np.add.reduceat(squares, cuts)
            state = walked[-1]
            if not np.abs(state[0]).max() < HUGE:
                break
            self._tick((stretch.begin + len(walked) - begin) / (end - begin))
        return states, error_sums
