"""Which steps of a run are shown, and when."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from descent_lab.experiment import Experiment
from descent_lab.figures.packing import Json
from descent_lab.figures.style import LARGEST, SERIES, Array
from descent_lab.messages import Message, _
from descent_lab.wording.numbers import readable, vector
from descent_lab.wording.verdict import digits_needed

PLAY_SECONDS = 12.0
MOST_SECONDS_A_STEP = 0.8
# About this many steps play at the opening pace.
SLOW_STEPS = 5
# What is left of a diverging run once it is out of the frame.
OUT_OF_FRAME_SECONDS = 0.8


@dataclass(frozen=True)
class Clock:
    title: Message
    moment: Message


# The player fills in {now} and {end}.
CLOCKS = {
    "steps": Clock(Message("steps"), Message("step {now} of {end}", now="{now}", end="{end}")),
    "epochs": Clock(Message("epochs"), Message("epoch {now} of {end}", now="{now}", end="{end}")),
    "rows": Clock(Message("rows read"), Message("{now} of {end} rows read", now="{now}", end="{end}")),
}


@dataclass(frozen=True)
class Track:
    """One run's frames."""

    index: int
    name: str
    experiment: Experiment
    steps: NDArray[np.int64]
    thetas: Array
    clock: Array

    @classmethod
    def of(
        cls, index: int, name: str, experiment: Experiment, most: int, clock: str, focus: int | None
    ) -> "Track":
        """At most about `most` frames, with step `focus` among them."""
        run = experiment.run
        steps, thetas = run.steps, run.thetas
        if len(steps) > most:
            early = most // 3
            later = np.geomspace(early, len(steps) - 1, most - early).round().astype(int)
            kept = np.union1d(np.arange(early), later)
            steps, thetas = steps[kept], thetas[kept]
        if focus and focus not in steps:
            place = np.searchsorted(steps, focus)
            steps, thetas = np.insert(steps, place, focus), np.insert(thetas, place, run.step(focus).after, 0)
        return cls(index, name, experiment, steps, thetas, experiment.clock_at(steps, clock))

    @cached_property
    def costs(self) -> Array:
        return np.asarray(self.experiment.problem.cost(self.thetas)).clip(max=LARGEST)

    @cached_property
    def coefficients(self) -> Array:
        """The intercept and coefficients of each frame, in the user's units."""
        values: Array = self.experiment.problem.unscale(self.thetas)
        return values.clip(-LARGEST, LARGEST)

    @property
    def color(self) -> str:
        return SERIES[self.index]

    def mark(self, kind: str, **parts: object) -> Json:
        return {"kind": kind, "track": self.index, "color": self.color, **parts}

    def readouts(self) -> list[str]:
        """A line for each frame: its cost and, if they are few, its coefficients."""
        experiment = self.experiment
        cost = _("cost")
        costs = [f"{cost} {readable(value)}" for value in self.costs.tolist()]
        size = experiment.problem.size
        if size > 2 or (experiment.scaled and len(experiment.terms) > 1):
            return costs
        digits = digits_needed(experiment, experiment.problem.exact)
        shown = [[*map(readable, values, digits)] for values in self.coefficients[:, -size:].tolist()]
        if experiment.scaled:
            # Not θ, which is for the scaled feature.
            names = [""] * experiment.settings.intercept + ["x"]
            fits = [
                "ŷ = " + " + ".join(map(str.__add__, texts, names)).replace("+ -", "− ") for texts in shown
            ]
        else:
            fits = ["θ = " + vector(texts) for texts in shown]
        return [f"{fit}, {cost}" for fit, cost in zip(fits, costs, strict=True)]

    def as_json(self) -> Json:
        frames = {"steps": self.steps, "clock": self.clock, "readouts": self.readouts()}
        return {"name": self.name, "color": self.color, **frames}


def timeline(tracks: list[Track], clock: str, out_of_frame: float | None) -> Json:
    """Early steps play slowly and the tail speeds up: time goes with the logarithm of the clock."""
    ticks = np.unique(np.concatenate([track.clock for track in tracks]))
    seconds = np.zeros(1)
    if len(ticks) > 1:
        pace = np.log1p(ticks / (SLOW_STEPS * ticks[1]))
        watched = max(ticks[1], ticks[-1] if out_of_frame is None else out_of_frame)
        turn = np.interp(watched, ticks, pace)
        length = min(PLAY_SECONDS, MOST_SECONDS_A_STEP * watched / ticks[1])
        seconds = np.interp(pace, [0, turn, pace[-1] + 1e-9], [0, length, length + OUT_OF_FRAME_SECONDS])
    return {"clock": ticks, "seconds": seconds, "label": str(CLOCKS[clock].moment)}
