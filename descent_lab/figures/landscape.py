"""The cost over two parameters, with the others held at the exact solution: its frame and its contours."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import gd_core as gd
from descent_lab.figures.style import Array

MOST_LEVELS = 16
# Past this, equal scales would press the path into a sliver.
MOST_UNEQUAL = 6
# Contours run this many half-frames out, since equal scales can show more than the frame.
_OVERHANG = 6


@dataclass(frozen=True)
class Landscape:
    problem: gd.LeastSquares
    pair: tuple[int, ...]
    """The parameters on show: two, or the only one."""
    low: Array
    high: Array

    @classmethod
    def around(cls, problem: gd.LeastSquares, pair: tuple[int, ...], thetas: Array) -> "Landscape":
        """A bowl about the minimum that takes in these points."""
        minimum, points = problem.exact_theta[list(pair)], thetas[:, pair]
        reach = np.abs(points - minimum).max(axis=0)
        steepness = np.sqrt(np.diag(problem.hessian)[list(pair)])
        # Along each axis, go far enough for the cost to rise as much as it does along the other.
        rise = max((reach * steepness).max(), 1e-3 * np.sqrt(problem.best_cost)) or 1.0
        half = 1.15 * np.divide(rise, steepness, out=np.maximum(reach, 1.0), where=steepness > 0)
        return cls(problem, pair, minimum - half, minimum + half)

    def close_up(self, thetas: Array) -> "Landscape":
        """A tighter frame for a flat view, which need not show the far side of the bowl."""
        points = np.vstack([thetas[:, self.pair], self.minimum])
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        half = np.maximum(0.62 * np.ptp(points, axis=0), 0.42 * self.half)
        return replace(self, low=centre - half, high=centre + half)

    @property
    def minimum(self) -> Array:
        return self.problem.exact_theta[list(self.pair)]

    @property
    def half(self) -> Array:
        return (self.high - self.low) / 2

    @property
    def equal_scales(self) -> bool:
        return bool(self.half.max() <= MOST_UNEQUAL * self.half.min())

    def holds(self, thetas: Array, margin: float = 0) -> np.ndarray:
        """Which points are in the frame, or within `margin` half-frames of it."""
        points, extra = thetas[:, self.pair], margin * self.half
        return np.asarray(((self.low - extra <= points) & (points <= self.high + extra)).all(axis=1))

    def heights(self, points: Array) -> Array:
        """The cost at these values of the parameters on show."""
        thetas = np.tile(self.problem.exact_theta, (len(points), 1))
        # Far outside the frame only the direction shows, and the square would overflow.
        thetas[:, self.pair] = self.minimum + np.clip(
            points - self.minimum, -1e6 * self.half, 1e6 * self.half
        )
        return np.asarray(self.problem.cost(thetas))

    @cached_property
    def contours(self) -> list[tuple[float, Array]]:
        """Each level's cost and its closed line, outermost first.

        The cost is quadratic, so the lines are exact ellipses. Traced on a grid, a narrow valley breaks
        into beads.
        """
        curvature = self.problem.hessian[np.ix_(self.pair, self.pair)] * np.outer(self.half, self.half)
        bends, directions = np.linalg.eigh(curvature)
        if bends[1] <= 0:
            return []
        # In half-frames, a contour is 1 wide where it is `length` long.
        length = np.sqrt(bends[1] / max(bends[0], 1e-20 * bends[1]))
        angles = np.linspace(0, 2 * np.pi, 97)
        levels = []
        for width in np.geomspace(2.6, max(0.09 / length, 0.004), MOST_LEVELS - 4 * (length < 4)):
            along = min(width * length, _OVERHANG) * np.cos(angles)
            across = np.copysign(np.sqrt(np.maximum(width**2 - (along / length) ** 2, 0)), np.sin(angles))
            ring = self.minimum + np.column_stack([along, across]) @ directions.T * self.half
            levels.append((self.problem.best_cost + bends[1] * width**2 / 2, ring))
        return levels
