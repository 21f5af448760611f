"""What is drawn, under which names, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gd_core as gd
from descent_lab.figures.batches import Batches
from descent_lab.figures.packing import Json
from descent_lab.figures.style import LARGEST, SERIES, Array
from descent_lab.messages import Message, _
from descent_lab.wording.numbers import readable, vector
from gd_core.trajectory import Trajectory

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
class Labels:
    target: str
    features: Sequence[str]
    parameters: Sequence[str]
    """What each entry of θ stands for."""

    def titles(self, problem: gd.LeastSquares) -> list[str]:
        return [f"{symbol} · {name}" for symbol, name in zip(symbols(problem), self.parameters, strict=True)]


def symbols(problem: gd.LeastSquares) -> list[str]:
    return [f"θ{index + (not problem.intercept)}" for index in range(problem.size)]


@dataclass(frozen=True, eq=False)
class Track:
    """A trajectory in its problem's space, with a frame for each of its steps."""

    problem: gd.LeastSquares
    trajectory: Trajectory
    name: str = ""
    times: Array | None = None
    """Each frame's place on the scene's clock. Left out, its step."""
    diverges: bool = False
    batches: Batches | None = None
    digits: Sequence[int] = (0, 0)
    """The least that the readout gives each coefficient."""
    index: int = 0

    @property
    def thetas(self) -> Array:
        return self.trajectory.thetas

    @cached_property
    def clock(self) -> Array:
        return self.trajectory.steps.astype(float) if self.times is None else self.times

    @cached_property
    def costs(self) -> Array:
        return self.trajectory.costs.clip(max=LARGEST)

    @cached_property
    def coefficients(self) -> Array:
        """The intercept and coefficients of each frame, in the user's units."""
        return self.problem.unscale(self.thetas).clip(-LARGEST, LARGEST)

    @property
    def color(self) -> str:
        return SERIES[self.index]

    def mark(self, kind: str, **parts: object) -> Json:
        return {"kind": kind, "track": self.index, "color": self.color, **parts}

    def readouts(self) -> list[str]:
        """A line for each frame: its cost and, if they are few, its coefficients."""
        cost = _("cost")
        costs = [f"{cost} {readable(value)}" for value in self.costs.tolist()]
        size, scaled = self.problem.size, self.problem.scale != "none"
        if size > 2 or (scaled and size - self.problem.intercept > 1):
            return costs
        shown = [[*map(readable, values, self.digits)] for values in self.coefficients[:, -size:].tolist()]
        if scaled:
            # Not θ, which is for the scaled feature.
            names = [""] * self.problem.intercept + ["x"]
            fits = [
                "ŷ = " + " + ".join(map(str.__add__, texts, names)).replace("+ -", "− ") for texts in shown
            ]
        else:
            fits = ["θ = " + vector(texts) for texts in shown]
        return [f"{fit}, {cost}" for fit, cost in zip(fits, costs, strict=True)]

    def as_json(self) -> Json:
        frames = {"steps": self.trajectory.steps, "clock": self.clock, "readouts": self.readouts()}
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
