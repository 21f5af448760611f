"""The cost over one or two parameters, with the others held at the exact solution."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gd_core as gd
from descent_lab.figures.packing import Json, Near, near_each
from descent_lab.figures.style import Array, with_minus
from descent_lab.figures.tracks import Track, symbols
from descent_lab.messages import _
from descent_lab.wording.numbers import brief


@dataclass(frozen=True, eq=False)
class Landscape:
    """Its points are values of the parameters in `pair`.

    A point's *radius* is the square root of its cost above the lowest, so it grows in step with the
    distance from the minimum, and each contour has one radius.
    """

    problem: gd.LeastSquares
    pair: tuple[int, ...]

    @cached_property
    def minimum(self) -> Array:
        return self.problem.exact_theta[list(self.pair)]

    @cached_property
    def root(self) -> Array:
        """The square matrix for which a point's radius is the length of root @ (point − minimum)."""
        columns = self.problem.factor[:, list(self.pair)] * np.sqrt(self.problem.weight / 2)
        return np.asarray(np.linalg.qr(np.pad(columns, ((0, 1), (0, 0))), mode="r"))

    @cached_property
    def steepness(self) -> Array:
        """The radius that a move of 1 in each parameter alone gives."""
        return np.asarray(np.linalg.norm(self.root, axis=0))

    def radii(self, points: Array) -> Array:
        return np.asarray(np.linalg.norm((points - self.minimum) @ self.root.T, axis=-1))

    def cost_at(self, radius: float) -> float:
        return float(self.problem.best_cost + radius**2)

    def heights(self, points: Array) -> Array:
        return np.asarray(self.problem.best_cost + self.radii(points) ** 2)

    def widest(self, radii: Array) -> float:
        """The largest of these radii, but never so small that a frame about it would show only rounding."""
        return float(max(radii.max(), 1e-3 * np.sqrt(self.problem.best_cost))) or 1.0

    def spans(self, radius: float, points: Array) -> Array:
        """How far each parameter alone moves to reach this radius. A flat one spans these points."""
        reach = np.abs(points - self.minimum).max(axis=0)
        spans: Array = np.maximum(reach, 1.0)
        np.divide(radius, self.steepness, out=spans, where=self.steepness > 0)
        return spans

    def points_of(self, track: Track) -> Array:
        """A track's path, whichever scaling it descended in."""
        problem, thetas = self.problem, track.thetas
        if track.problem.scale != problem.scale:
            scaling, coefficients = problem.scaling, track.coefficients
            intercepts = coefficients[:, 0] + coefficients[:, 1:] @ scaling.centre
            thetas = np.column_stack([intercepts, coefficients[:, 1:] * scaling.spread])[:, -problem.size :]
        return np.nan_to_num(thetas[:, self.pair])

    def rounded(self, point: Array) -> list[float]:
        """The point with no more digits than it takes to stay in its place."""
        spans = self.spans(self.widest(self.radii(point[None])), point[None])
        return [round(float(v), 3 - int(np.floor(np.log10(s)))) for v, s in zip(point, spans, strict=True)]

    def packed(self, points: Array) -> list[Near]:
        return near_each(points, self.minimum)

    def weight_slopes(self, spans: Array) -> Array:
        """How the fit's basis weights change with each parameter on show, over a move of `spans`."""
        problem = self.problem
        moved = problem.exact_theta + np.eye(problem.size)[list(self.pair)] * spans[:, None]
        return (problem.basis_weights(moved) - problem.basis_weights(problem.exact_theta)) / spans[:, None]

    def scaling_note(self) -> str:
        return _("θ is for the scaled features.") * (self.problem.scale != "none")

    def note(self) -> str:
        problem = self.problem
        notes = [self.scaling_note()]
        others = [index for index in range(problem.size) if index not in self.pair]
        if others:
            held = [f"{symbols(problem)[i]} = {brief(problem.exact_theta[i])}" for i in others[:2]]
            listed = ", ".join(held + ["…"] * (len(others) > 2))
            notes.append(
                _(
                    "The path is a projection. Held at the exact solution: {values}.",
                    values=with_minus(listed),
                )
            )
        return " ".join(notes).strip().replace("….", "…")

    def as_json(self, spans: Array) -> Json:
        """All that the player needs to turn any point into its fit and its cost."""
        problem = self.problem
        return {
            "symbols": [symbols(problem)[index] for index in self.pair],
            "minimum": self.minimum,
            "best": problem.best_cost,
            "root": self.root,
            "weights": problem.basis_weights(problem.exact_theta),
            "slopes": self.weight_slopes(spans),
        }


@dataclass(frozen=True, eq=False)
class Valley:
    """A landscape of two parameters, measured along its valley and across it."""

    landscape: Landscape
    moves: Array
    """Two rows: the change of the parameters for one unit along, and for one unit across."""

    @classmethod
    def of(cls, landscape: Landscape, spans: Array) -> "Valley":
        """In units of `spans` both parameters are equally steep, so the valley runs on a diagonal."""
        first, second = landscape.root.T
        if landscape.steepness.all():
            lean = 1.0 if first @ second > -1e-9 * landscape.steepness.prod() else -1.0
            directions = np.array([[1, -lean], [lean, 1]]) / np.sqrt(2)
        else:
            directions = np.array([[0, -1], [1, 0]]) if first.any() else np.eye(2)
        return cls(landscape, directions * spans)

    @cached_property
    def slopes(self) -> Array:
        """The radius that one unit along gives, and one unit across."""
        return np.asarray(np.linalg.norm(self.moves @ self.landscape.root.T, axis=1))

    def places(self, points: Array) -> Array:
        """How far along and across these points are."""
        return np.asarray((points - self.landscape.minimum) @ np.linalg.inv(self.moves))

    def contour(self, radius: float, longest: float, count: int = 73) -> Array:
        """A closed line, cut off at `longest` along the valley.

        The cost is quadratic, so it is an exact ellipse. Traced on a grid, a narrow valley breaks into beads.
        """
        gentle, steep = self.slopes
        angles = np.linspace(0, 2 * np.pi, count)
        along = (longest if gentle * longest < radius else radius / gentle) * np.cos(angles)
        across = np.sqrt(np.maximum(radius**2 - (gentle * along) ** 2, 0)) / steep
        places = np.column_stack([along, np.copysign(across, np.sin(angles))])
        return np.asarray(self.landscape.minimum + places @ self.moves)
