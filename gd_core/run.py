"""The result of a descent: its kept frames, its history, and any one step on demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.advice.status import status_of
from gd_core.arrays import HUGE, Floats, Ints, allow_overflow
from gd_core.descent import take_step
from gd_core.engine.batches import each_batch, epoch_order, stretches
from gd_core.engine.frames import MOST_EPOCHS, MOST_FRAMES, between, distinct_steps, kept
from gd_core.engine.progress import Progress
from gd_core.engine.stepping import Stepper
from gd_core.errors import Fault, InputError
from gd_core.options import Status
from gd_core.plan import Plan
from gd_core.problem.closeness import converged_excess
from gd_core.problem.least_squares import LeastSquares
from gd_core.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class History:
    """One entry for each kept epoch that was completed."""

    epochs: Ints  # from 0
    thetas: Floats  # at the epoch's end
    costs: Floats
    error_sums: Floats  # Σe², each e taken just before its own update
    held_out_costs: Floats | None


@dataclass(frozen=True, eq=False)
class Step:
    """One update, with all that is needed to check it by hand."""

    number: int  # from 1
    epoch: int  # from 0
    rows: Ints | None  # None: all of them
    rate: float  # as scheduled
    before: Floats
    gradient: Floats  # the one that the rule used
    full_gradient: Floats  # on all rows, at `before`
    direction: Floats | None  # H⁺g, for Newton
    after: Floats
    state_before: dict[str, Floats]  # by the names in `rule.memory`
    state_after: dict[str, Floats]


class Run:
    """A plan, carried out. Its arrays are read-only."""

    @allow_overflow
    def __init__(
        self,
        problem: LeastSquares,
        plan: Plan,
        progress: Progress | None = None,
        chosen: frozenset[str] = frozenset(),
    ) -> None:
        self.problem, self.plan = problem, plan
        self.chosen = chosen  # the settings that were left out, and so chosen from the data
        self.automatic = chosen >= {"learning_rate", "epochs"}
        self.steps_per_epoch = plan.steps_per_epoch(problem.rows)
        self._stepper = Stepper(problem, plan, progress)
        self.last_step = planned = plan.epochs * self.steps_per_epoch
        excess = self._record()
        self._stepper.silence()
        while not (excess <= HUGE).all():  # overflow: spread the frames again, over the steps before it
            self.last_step = self._last_step_like(int(np.argmin(excess <= HUGE)) - 1, HUGE, below=True)
            excess = self._record()

        frames = np.searchsorted(self._stops, self.steps)
        self._excess: Floats = excess[frames]
        self.thetas: Floats = self._states[frames, 0]
        self.costs: Floats = problem.weight * self._excess / 2 + problem.best_cost
        for array in (self.steps, self.thetas, self.costs):
            array.flags.writeable = False
        self.trajectory = Trajectory(self.steps, self.thetas, self.costs)
        self.theta: Floats = self.thetas[-1]
        self.cost = float(self.costs[-1])
        self.model = problem.model(self.theta)
        self.overflowed = self.last_step < planned
        self.status = (
            Status.DIVERGED
            if self.overflowed
            else status_of(problem, plan, self._stepper, self.steps, self._excess, self._states[-1])
        )

    def __repr__(self) -> str:
        return f"<Run {self.status} after {self.last_step} steps: {self.model}>"

    def _record(self) -> Floats:
        """Find the states at the frames, and around each kept epoch. Returns their `problem.excess`."""
        self.steps = kept(self.last_step, MOST_FRAMES)
        self._epoch_ends = (
            kept(self.last_step // self.steps_per_epoch, MOST_EPOCHS)[1:] * self.steps_per_epoch
        )
        if self._stepper.doubles:  # any state is cheap to come back for
            self._stops, self._states = self.steps, self._stepper.states_at(self.steps)
        else:
            self._stops = distinct_steps(
                self.steps, self._epoch_ends - self.steps_per_epoch, self._epoch_ends
            )
            self._states, self._error_sums = self._stepper.walk(
                self._stops, needs_errors=self._stepper.sees_errors
            )
        return np.asarray(self.problem.excess(self._states[:, 0]))

    def states_at(self, steps: Ints) -> Floats:
        """θ over the rule's memory, after each of these increasing steps. It replays from a kept state."""
        nearest = int(np.searchsorted(self._stops, steps[0], side="right")) - 1
        return self._stepper.states_at(steps, int(self._stops[nearest]), self._states[nearest])

    def _last_step_like(self, stop: int, bound: float, below: bool) -> int:
        """The last step between this stop and the next whose excess is on the same side of `bound`."""
        first, last = int(self._stops[stop]), int(self._stops[stop + 1])
        while last - first > 1:
            steps = between(first, last)
            alike = (self.problem.excess(self.states_at(steps)[:, 0]) <= bound) == below
            alike[0], alike[-1] = True, False
            index = np.flatnonzero(alike)[-1]
            first, last = int(steps[index]), int(steps[index + 1])
        return first

    @cached_property
    def converged_step(self) -> int | None:
        """The first step from which the run stays converged."""
        if self.status is not Status.CONVERGED:
            return None
        bound = converged_excess(self.problem)
        outside = np.flatnonzero(self.problem.excess(self._states[:, 0]) > bound)
        return self._last_step_like(int(outside[-1]), bound, below=False) + 1 if len(outside) else 0

    @cached_property
    def held_out_costs(self) -> Floats | None:
        """At each of `steps`."""
        return self._held_out_costs(self.thetas)

    @property
    def early_stop_step(self) -> int | None:
        """The kept step at which the held-out cost is lowest."""
        return None if self.held_out_costs is None else int(self.steps[self.held_out_costs.argmin()])

    def _held_out_costs(self, thetas: Floats) -> Floats | None:
        held_out = self.problem.held_out
        return None if held_out is None else held_out.cost(thetas)

    @cached_property
    @allow_overflow
    def history(self) -> History:
        ends = self._epoch_ends
        epochs = ends // self.steps_per_epoch - 1
        thetas = self._states_around_epochs(ends)[:, 0]
        sums = np.fmin(self._running_error_sums(ends - self.steps_per_epoch, ends), HUGE)
        return History(epochs, thetas, self.problem.cost(thetas), sums, self._held_out_costs(thetas))

    def _states_around_epochs(self, steps: Ints) -> Floats:
        if self._stepper.doubles and len(steps):
            return self._stepper.states_at(steps)
        return self._states[np.searchsorted(self._stops, steps)]

    def _running_error_sums(self, begins: Ints, ends: Ints) -> Floats:
        if self.steps_per_epoch == 1 or not len(ends):
            plain = self.problem.unpenalised
            return np.asarray(plain.excess(self._states_around_epochs(begins)[:, 0]) + plain.least_error_sum)
        if self._stepper.doubles:
            return self._stepper.error_sums(self._states_around_epochs(begins))
        sums = self._error_sums if self._stepper.sees_errors else self._stepper.walk(self._stops)[1]
        firsts, lasts = np.searchsorted(self._stops, [begins, ends]) + 1
        return np.array([sums[first:last].sum() for first, last in zip(firsts, lasts, strict=True)])

    @allow_overflow
    def step(self, number: int) -> Step:
        """Replay one step, whether or not it was kept."""
        if not (1 <= number <= self.last_step and number == int(number)):
            raise InputError(Fault.NO_SUCH_STEP, step=number, last_step=self.last_step)
        problem, plan, number = self.problem, self.plan, int(number)
        before = self.states_at(np.array([number - 1]))[0]
        stretch = next(stretches(problem, plan, number - 1, number, 1))
        batch, rate = next(each_batch(problem, plan, stretch, before)), float(stretch.rates[0])
        after, _, gradient = take_step(plan, tuple(before), batch, rate, number)
        return Step(
            number=number,
            epoch=(number - 1) // self.steps_per_epoch,
            rows=None if self.steps_per_epoch == 1 else self.batch_rows(number),
            rate=rate,
            before=before[0],
            gradient=np.asarray(gradient),
            full_gradient=problem.gradient(before[0]),
            direction=plan.rule.direction(problem, before[0], gradient) if plan.rule.uses_curvature else None,
            after=after[0],
            state_before=dict(zip(plan.rule.memory, before[1:], strict=True)),
            state_after=dict(zip(plan.rule.memory, after[1:], strict=True)),
        )

    def batch_gradients(self, steps: Ints, thetas: Floats) -> Floats:
        """For mini-batch steps, each one's gradient on its own rows at the θ beside it."""
        problem, gradients = self.problem, np.empty_like(thetas)
        for index, rows in enumerate(self.batches_rows(steps)):
            design, weight = problem.design(rows), problem.convention.weight(len(rows))
            penalty = len(rows) / problem.rows * problem.penalties * thetas[index]
            gradients[index] = weight * ((design @ thetas[index] - problem.y[rows]) @ design + penalty)
        return gradients

    def batch_rows(self, step: int) -> Ints:
        """The rows that a step saw. Step 0 saw none."""
        return self.batches_rows([step])[0]

    def batches_rows(self, steps: Sequence[int] | Ints) -> list[Ints]:
        """`batch_rows` for many steps. Steps in increasing order share their epoch's shuffle."""
        size, batches = self.plan.batch_size, []
        ordered, order = None, np.arange(0)
        for step in map(int, steps):
            if not 0 <= step <= self.last_step:
                raise InputError(Fault.NO_SUCH_STEP, step=step, last_step=self.last_step)
            epoch, batch = divmod(step - 1, self.steps_per_epoch)
            if step and (ordered is None or (epoch != ordered and self.plan.shuffles(self.problem.rows))):
                ordered, order = epoch, epoch_order(self.plan, self.problem.rows, epoch)
            batches.append(order[batch * size :][: size if step else 0].copy())
        return batches
