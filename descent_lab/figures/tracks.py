"""What is drawn, and under which names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gd_core as gd
from descent_lab.figures.batches import Batches
from descent_lab.figures.packing import Json, Near, near_each
from descent_lab.figures.style import LARGEST, Array, with_minus
from descent_lab.messages import Message, _
from descent_lab.wording.numbers import readable, vector
from gd_core.trajectory import Trajectory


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


def packed_weights(problem: gd.LeastSquares, thetas: Array) -> list[Near]:
    """What the player multiplies `problem.basis` by, to get each θ's predictions."""
    weights = np.nan_to_num(problem.basis_weights(thetas))
    return near_each(weights, problem.basis_weights(problem.exact_theta))


@dataclass(frozen=True, eq=False)
class Track:
    """A trajectory in its problem's space, with a frame for each of its steps."""

    problem: gd.LeastSquares
    trajectory: Trajectory
    name: str = ""
    times: Array | None = None
    """Each frame's place on the scene's clock. Left out, its step."""
    rate: float | None = None
    diverges: bool = False
    converged_step: int | None = None
    early_stop_step: int | None = None
    batches: Batches | None = None
    digits: Sequence[int] = (0, 0)
    """The least that the readout gives each coefficient."""
    color: str = ""
    """Left out, that of its place in the scene, which `draw` gives it."""
    index: int = 0

    @property
    def has_thetas(self) -> bool:
        return self.trajectory.thetas is not None

    @property
    def thetas(self) -> Array:
        assert self.trajectory.thetas is not None
        return self.trajectory.thetas

    @cached_property
    def clock(self) -> Array:
        return self.trajectory.steps.astype(float) if self.times is None else self.times

    @cached_property
    def costs(self) -> Array:
        return self.trajectory.costs.clip(max=LARGEST)

    @cached_property
    def held_out_costs(self) -> Array | None:
        if self.problem.held_out is None or not self.has_thetas:
            return None
        return np.asarray(self.problem.held_out.cost(self.thetas)).clip(max=LARGEST)

    @cached_property
    def coefficients(self) -> Array:
        """The intercept and coefficients of each frame, in the user's units."""
        return self.problem.unscale(self.thetas).clip(-LARGEST, LARGEST)

    def frame_of(self, step: int) -> int:
        return min(int(np.searchsorted(self.trajectory.steps, step)), len(self.clock) - 1)

    def mark(self, kind: str, **parts: object) -> Json:
        """A Mark, as player/types.d.ts describes it."""
        return {"kind": kind, "track": self.index, **parts}

    def readouts(self) -> list[str]:
        """A line for each frame: its coefficients, if they are few, and its costs."""
        # A racer's share of the legend has no room for all three.
        fits = [] if self.name and self.problem.held_out else self._fits()
        parts = [fits, _named(_("cost"), self.costs), _named(_("held out"), self.held_out_costs)]
        return [", ".join(frame) for frame in zip(*filter(None, parts), strict=True)]

    def _fits(self) -> list[str]:
        size, scaled = self.problem.size, self.problem.scale != "none"
        if not self.has_thetas or size > 2 or (scaled and size - self.problem.intercept > 1):
            return []
        shown = [[*map(readable, values, self.digits)] for values in self.coefficients[:, -size:].tolist()]
        if not scaled:
            return ["θ = " + with_minus(vector(texts)) for texts in shown]
        # Not θ, which is for the scaled feature.
        lines = ["ŷ = " + " + ".join(texts) + "x" for texts in shown]
        return [with_minus(line.replace("+ -", "− ")) for line in lines]

    def as_json(self) -> Json:
        return {
            "name": self.name,
            "color": self.color,
            "rate": self.rate,
            "diverges": self.diverges,
            "steps": self.trajectory.steps,
            "clock": self.clock,
            "costs": Near(self.costs),
            "weights": packed_weights(self.problem, self.thetas) if self.has_thetas else None,
            "readouts": self.readouts(),
        }


def _named(name: str, values: Array | None) -> list[str]:
    return [] if values is None else [f"{name} {readable(value)}" for value in values.tolist()]
