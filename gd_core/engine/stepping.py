"""Get a run's states at chosen steps, by whichever way is quickest."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core.arrays import HUGE, Floats, Ints, allow_overflow
from gd_core.engine.batches import Stretch, stretches
from gd_core.engine.chain import LARGEST_MAP, as_columns, basis_like, capped
from gd_core.engine.doubling import repeated
from gd_core.engine.frames import distinct_steps
from gd_core.engine.leg import Scratch
from gd_core.engine.progress import Progress, part_of
from gd_core.engine.threads import made_ahead
from gd_core.engine.work import best_strategy, doubling_work, stretch_length, walking_work
from gd_core.plan import Plan
from gd_core.problem.compression import stacked_triangle
from gd_core.problem.least_squares import LeastSquares

_FEWEST_THREADED = 4  # stretches: fewer do not pay for starting threads


class _Walked(NamedTuple):
    """One stretch, done."""

    first: int  # the index of its first stop
    taken: Ints  # the steps from its start to each of its stops
    states: Floats  # at those stops, and then at its end
    errors: Floats
    last_step: int


def _in_turn(
    walked: Callable[[Stretch, Floats], _Walked], each_stretch: Iterator[Stretch], state: Floats
) -> Generator[_Walked, None, None]:
    for stretch in each_stretch:
        yield (leg := walked(stretch, state))
        state = leg.states[-1]


def _chained(from_a_basis: Generator[_Walked, None, None], state: Floats) -> Generator[_Walked, None, None]:
    """Stretches that were walked from a basis are maps, and need not have waited for one another."""
    with closing(from_a_basis):
        for leg in from_a_basis:
            states = (capped(leg.states) @ as_columns(state)).reshape(-1, *state.shape)
            yield leg._replace(states=states)
            state = states[-1]


class Stepper:
    """The states of one plan on one problem. After an overflow they are nan, inf or beyond HUGE."""

    def __init__(self, problem: LeastSquares, plan: Plan, progress: Progress | None = None) -> None:
        self._problem, self._plan = problem, plan
        self._tick = part_of(progress, 0, 1)
        self._per_epoch = plan.steps_per_epoch(problem.rows)
        self._epoch_map: Floats | None = None
        self.doubles = doubling_work(problem, plan) < walking_work(problem, plan)

    @property
    def sees_errors(self) -> bool:
        """Whether the run meets each step's errors anyway. If it goes by maps, they cost extra."""
        return not best_strategy(
            self._problem, self._plan, max(1, self._plan.epochs * self._per_epoch)
        ).leg.workers

    def silence(self) -> None:
        """Report no more progress: the caller that wanted it has its answer."""
        self._tick = part_of(None, 0, 1)

    @allow_overflow
    def states_at(self, stops: Ints, begin: int = 0, state: Floats | None = None) -> Floats:
        """The states after these increasing steps. Knowing the `state` after step `begin` saves time."""
        if not self.doubles or (state is not None and stops[-1] - begin < self._per_epoch):
            return self.walk(stops, begin, state, needs_errors=False)[0]
        epochs, offsets = np.divmod(stops, self._per_epoch)
        inside = np.flatnonzero(offsets)
        if len(inside):
            distinct = distinct_steps(offsets[inside])
            maps = self._maps_to(distinct)[np.searchsorted(distinct, offsets[inside])]
        first = self._plan.first_state()
        columns = repeated(self.epoch_map, as_columns(first), epochs)
        if len(inside):
            columns[inside, :-1] = (maps @ columns[inside, :, None])[:, :, 0]
        return columns[:, :-1].reshape(len(stops), *first.shape)

    @allow_overflow
    def walk(
        self, stops: Ints, begin: int = 0, state: Floats | None = None, needs_errors: bool = True
    ) -> tuple[Floats, Floats]:
        """Take every step. Returns the state at each stop, and Σe² over the steps since the stop before."""
        state = self._plan.first_state() if state is None else state
        states, error_sums = np.full((len(stops), *state.shape), np.nan), np.zeros(len(stops))
        states[stops == begin] = state
        for first, taken, reached, errors, _ in self._legs(stops, begin, state, needs_errors):
            states[first : first + len(taken)] = reached[: len(taken)]
            if needs_errors:
                cuts = np.append(0, taken[taken < len(errors)])
                squares = np.add.reduceat(np.square(errors).reshape(-1), cuts * errors.shape[1])
                error_sums[first : first + len(cuts)] += squares
            if not np.abs(reached[-1, 0]).max() < HUGE:
                break
        return states, error_sums

    def _legs(self, stops: Ints, begin: int, state: Floats, needs_errors: bool) -> Iterator[_Walked]:
        problem, plan, end = self._problem, self._plan, int(stops[-1])
        strategy = best_strategy(problem, plan, end - begin, columns=state[0, 0].size)
        length, scratch = stretch_length(problem, plan, strategy), Scratch()

        @allow_overflow
        def walked(stretch: Stretch, start: Floats) -> _Walked:
            last_step = stretch.begin + len(stretch.rates)
            first, last = np.searchsorted(stops, [stretch.begin, last_step], side="right")
            wanted = np.append(stops[first:last], last_step) - stretch.begin
            states, errors = strategy.leg(problem, plan, stretch, wanted, needs_errors, scratch).walk(start)
            return _Walked(int(first), wanted[:-1], states, errors, last_step)

        each_stretch, basis = stretches(problem, plan, begin, end, length), basis_like(plan.first_state())
        long = end - begin >= _FEWEST_THREADED * length
        if long and strategy.leg.workers and basis.shape[-1] <= LARGEST_MAP and not needs_errors:
            legs = _chained(
                made_ahead(partial(walked, start=basis), each_stretch, strategy.leg.workers), state
            )
        else:
            legs = _in_turn(walked, each_stretch, state)
        with closing(legs):
            for leg in legs:
                yield leg
                self._tick((leg.last_step - begin) / (end - begin))

    @property
    @allow_overflow
    def epoch_map(self) -> Floats:
        """What one epoch does to [*state, 1], for a plan whose epochs are all alike."""
        if self._epoch_map is None:
            self._maps_to(np.arange(0))
        assert self._epoch_map is not None
        return self._epoch_map

    def _maps_to(self, offsets: Ints) -> Floats:
        """The maps from an epoch's start to these steps in it. The same pass finds the whole epoch's."""
        basis = basis_like(self._plan.first_state())
        legs = self._legs(np.append(offsets, self._per_epoch), 0, basis, needs_errors=False)
        maps = capped(np.concatenate([leg.states[:-1] for leg in legs]))
        self._epoch_map = as_columns(maps[-1])
        return maps[:-1].reshape(len(offsets), basis.shape[2] - 1, basis.shape[2])

    def error_sums(self, states: Floats) -> Floats:
        """The running error sum of an epoch that starts from each of these states, if all are alike."""
        basis = basis_like(self._plan.first_state())
        legs = self._legs(np.array([self._per_epoch]), 0, basis, needs_errors=True)
        factor = stacked_triangle(leg.errors.reshape(-1, basis.shape[2]) for leg in legs)
        errors = states.reshape(len(states), -1) @ factor[:, :-1].T + factor[:, -1]
        return np.asarray(np.sum(errors**2, axis=1))
