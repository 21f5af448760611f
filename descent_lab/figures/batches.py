"""What each step of a mini-batch run saw: its rows, and where those alone point downhill."""

from dataclasses import dataclass

import numpy as np

import gd_core as gd
from descent_lab.figures.style import Array
from gd_core.arrays import Ints
from gd_core.trajectory import Trajectory

MOST_MARKED_ROWS = 256
MOST_ARROWS = 250


def marks_batches(run: gd.Run) -> bool:
    return run.steps_per_epoch > 1 and run.plan.batch_size <= MOST_MARKED_ROWS


@dataclass(frozen=True, eq=False)
class Batches:
    """One entry for each frame. Where a frame has no gradients, they are nan."""

    rows: list[Ints]
    before: Array
    own_gradients: Array
    full_gradients: Array

    @classmethod
    def of(cls, run: gd.Run, shown: Trajectory, focus: int | None) -> "Batches":
        """Later frames pass too quickly to read, so of those only the one in focus gets gradients."""
        steps, thetas = shown.steps, shown.thetas
        assert thetas is not None
        before, own, full = np.full((3, *thetas.shape), np.nan)
        early = np.flatnonzero(steps == np.arange(len(steps)))[1:MOST_ARROWS]
        before[early] = thetas[early - 1]
        full[early] = run.problem.gradient(before[early])
        own[early] = run.batch_gradients(early, before[early])
        if focus:
            frame, step = np.searchsorted(steps, focus), run.step(focus)
            before[frame], own[frame], full[frame] = step.before, step.gradient, step.full_gradient
        return cls(run.batches_rows(steps), before, own, full)
