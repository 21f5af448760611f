"""Run loops to chosen steps, as many as there is time for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import HUGE, Floats, Ints
from gd_core.engine.progress import Progress, part_of
from gd_core.engine.stepping import Stepper
from gd_core.engine.work import run_work
from gd_core.homework.loops.crowd import Crowd, Gait
from gd_core.homework.loops.exercise import Exercise
from gd_core.homework.loops.slips import RIGHT, Loop, Slip, Slips
from gd_core.options import Order, Update

# In the units of `engine.work`. A slow exercise gets a multiple of its own work in place of the first.
_WORK_FOR_A_CROWD = 150_000
_WORK_FOR_ALL = 6_000_000
_SLOWER_THAN_RIGHT = 4
_ENGINE_SLIPS = {
    *(Slip.SEQUENTIAL_UPDATE, Slip.MSE_GRADIENT, Slip.LOST_FIRST_ROW, Slip.SWAPPED_XY, Slip.SAMPLE_STD),
    *(Slip.POPULATION_STD, Slip.OTHER_SCALING, Slip.PER_ROW_UPDATES, Slip.START_AT_ONES, Slip.STEP_FACTOR),
    *(Slip.WHOLE_BATCH, Slip.OFF_BY_ONE, Slip.OTHER_EPOCHS, Slip.HISTORY_NOT_COPIED),
}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Arrays are [loops, steps, ...]. An overflow is inf, and nan is what could not be worked out."""

    loops: Sequence[Loop]
    steps: Ints  # of the exercise; increasing
    thetas: Floats
    running_sums: Floats  # Σe² over the epoch that ends here, each e taken just before its own update
    batch_means: Floats  # the same, with every batch counting equally

    def only(self, count: int, steps: Ints) -> "Outcomes":
        """The first few loops, at some of the steps."""
        part = np.s_[:count, np.searchsorted(self.steps, steps)]
        return Outcomes(
            self.loops[:count], steps, self.thetas[part], self.running_sums[part], self.batch_means[part]
        )


class Trials:
    def __init__(self, exercise: Exercise, progress: Progress | None = None) -> None:
        self.exercise = exercise
        self.untried: dict[Slips, None] = {}  # those that would have taken too long, in order
        self._tick = part_of(progress, 0, 1)
        self._work_left = float(_WORK_FOR_ALL)

    def run(
        self, loops: Sequence[Loop], steps: Ints, settings: Floats | None = None, sums: bool = False
    ) -> Outcomes:
        """The earlier loops come first if time is short. `settings` stands in for `self.settings(loops)`."""
        exercise = self.exercise
        settings = self.settings(loops) if settings is None else settings
        shape = (len(loops), len(steps))
        found = Outcomes(
            loops, steps, np.full((*shape, exercise.width), np.nan), *np.full((2, *shape), np.nan)
        )
        gaits = {loop: Gait.of(exercise, loop) for loop in dict.fromkeys(loops) if exercise.source(loop)}
        crowds = defaultdict(list)
        for index, loop in enumerate(loops):
            if loop in gaits:
                crowds[gaits[loop]].append(index)
        usual = Gait.of(exercise, RIGHT).work(exercise, steps)[0]
        allowed = max(_WORK_FOR_A_CROWD, _SLOWER_THAN_RIGHT * usual)
        left_over = []
        for gait, members in crowds.items():
            count = self._affordable(gait, steps, len(members), allowed)
            if count:
                self._run_crowd(found, gait, members[:count], settings, sums)
            left_over += members[count:]
        for index in sorted(left_over):
            allowed -= self._run_alone(found, index, settings[index], allowed, sums)
        return found

    def settings(self, loops: Sequence[Loop]) -> Floats:
        """The continuous choices of each loop: [loops, (factors, start), entries]."""
        ones = (1.0,) * self.exercise.width
        return np.array([(loop.factors or ones, self.exercise.start(loop)) for loop in loops])

    def _spend(self, work: float) -> None:
        self._work_left -= work
        self._tick(1 - self._work_left / _WORK_FOR_ALL)

    def _own_steps(self, steps: Ints, per_epoch: int) -> tuple[Ints, Ints]:
        """Which of the exercise's steps mean anything to a loop with other batches, and what."""
        if per_epoch == self.exercise.per_epoch:
            return np.arange(len(steps)), steps
        epochs, inside = np.divmod(steps, self.exercise.per_epoch)
        return np.flatnonzero(inside == 0), epochs[inside == 0] * per_epoch

    def _affordable(self, gait: Gait, steps: Ints, count: int, allowed: float) -> int:
        exercise = self.exercise
        own = self._own_steps(steps, gait.per_epoch)[1]
        if exercise.plan.shuffles(exercise.problem.rows) or not len(own):
            return 0
        shared, each = gait.work(exercise, own)
        if shared > allowed:
            return 0
        count = max(0, min(count, int(min(allowed, self._work_left - shared) / each)))
        self._spend(shared * bool(count) + count * each)
        return count

    def _run_crowd(
        self, found: Outcomes, gait: Gait, members: list[int], settings: Floats, sums: bool
    ) -> None:
        loops = [found.loops[index] for index in members]
        crowd = Crowd(self.exercise, gait, loops, settings[members, 0], settings[members, 1])
        places, steps = self._own_steps(found.steps, gait.per_epoch)
        ends = (steps > 0) & (steps % gait.per_epoch == 0) & (sums and gait.per_epoch > 1)
        begins = steps[ends] - gait.per_epoch
        stops = np.union1d(steps, begins)
        states = crowd.states_at(stops)
        thetas = states[0, np.searchsorted(stops, steps)].transpose(2, 0, 1)
        found.thetas[np.ix_(np.array(members), places)] = _marking_overflow(thetas)
        if len(begins):
            by_batch = crowd.batch_error_sums(
                states[:, np.searchsorted(stops, begins)], begins // gait.per_epoch
            )
            sizes = np.array([self.exercise.batch_sizes(loop) for loop in loops])[:, None]
            cells = np.ix_(np.array(members), places[ends])
            found.running_sums[cells] = np.nan_to_num(by_batch.sum(axis=-1), nan=np.inf, posinf=np.inf)
            found.batch_means[cells] = (by_batch / sizes).mean(axis=-1) * sizes.sum(axis=-1)

    def _run_alone(self, found: Outcomes, index: int, settings: Floats, allowed: float, sums: bool) -> float:
        """The engine is quicker on many rows, and runs a loop that is only another choice of settings."""
        exercise, loop, (factors, start) = self.exercise, found.loops[index], settings
        places, steps = self._own_steps(found.steps, per_epoch := exercise.steps_per_epoch(loop))
        if not len(steps):
            return 0
        problem, plan = exercise.data(loop).source, exercise.plan
        rate = plan.rate * factors[-1] * (2 if loop.makes(Slip.MSE_GRADIENT) and plan.rule.linear else 1)
        plan = replace(
            plan,
            epochs=-(-int(steps[-1]) // per_epoch),
            start=tuple(start[-problem.size :]),
            batch_size=exercise.batch_size(loop),
            order=Order.FILE if loop.makes(Slip.PER_ROW_UPDATES) else plan.order,
            update=Update.SEQUENTIAL if loop.makes(Slip.SEQUENTIAL_UPDATE) else plan.update,
        )
        possible = (
            set(loop.slips) <= _ENGINE_SLIPS
            and not (loop.noise or loop.intercept_last or loop.on_the_mean)
            and len(set(factors)) == 1
            and 0 < rate < HUGE
        )
        work = 1000 + run_work(problem, plan) if possible else np.inf
        if not (possible and (index, loop) == (0, RIGHT)) and work > min(allowed, self._work_left):
            self.untried |= {loop.slips: None} if loop.slips else {}
            return 0
        self._spend(work)
        if loop.scale:
            problem = problem.restated(loop.scale, problem.convention)
        stepper = Stepper(problem, plan.with_rate(rate))
        found.thetas[index, places] = _marking_overflow(exercise.padded(stepper.states_at(steps)[:, 0]))
        ends = (steps > 0) & (steps % per_epoch == 0)
        if sums and per_epoch > 1 and ends.any() and not loop.slips:
            stops = np.union1d(steps[ends], steps[ends] - per_epoch)
            found.running_sums[index, places[ends]] = stepper.walk(stops)[1][np.isin(stops, steps[ends])]
        return work


def _marking_overflow(thetas: Floats) -> Floats:
    return np.where((np.abs(thetas) < HUGE).all(axis=-1, keepdims=True), thetas, np.inf)
