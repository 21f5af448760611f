"""A least-squares problem: the data, its cost, gradient and curvature, and the exact solution.

`theta` is always in the scaled space where descent happens. A `Model` is in the user's units.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gd_core import inputs
from gd_core.arrays import HUGE, Floats, allow_overflow
from gd_core.errors import Fault, InputError
from gd_core.options import Cost, Scale
from gd_core.problem.compression import Compression, row_blocks, triangle
from gd_core.problem.model import Model, Score, powers
from gd_core.problem.rank import span_of
from gd_core.problem.scaling import scaling_of

MOST_FEATURES = 2000  # the work of factoring grows with the cube
_MOST_REFINED = 200_000  # cells: extended precision is slow


class LeastSquares:
    """Fit y from the columns of X. Float64 arrays are not copied, so leave them unchanged afterwards.

    The rows are read once, into `factor` (R) and `factor_target` (z), a few stand-in rows for which
    Σe² = ‖Rθ − z‖² + `least_error_sum` at every θ.
    """

    @allow_overflow
    def __init__(
        self,
        X: Any,
        y: Any,
        scale: str = Scale.STANDARD,
        intercept: bool = True,
        cost: str = Cost.HALF_MEAN,
        degree: int = 1,
    ) -> None:
        scale, cost = inputs.option(Scale, scale, "scale"), inputs.option(Cost, cost, "cost")
        columns, target = inputs.table(X, y)
        degree = inputs.count(degree, "degree", 1)
        if (features := max(columns.shape[1], 1) * degree) > MOST_FEATURES:
            raise InputError(Fault.TOO_MANY_FEATURES, features=features, most=MOST_FEATURES)
        self._set_up(Compression(columns, target, degree, bool(intercept)), scale, cost)

    @allow_overflow
    def restated(self, scale: Scale, cost: Cost) -> "LeastSquares":
        """The same data under another scaling and cost, without factoring the rows again."""
        other = object.__new__(LeastSquares)
        other._set_up(self.summary, scale, cost)
        return other

    def _set_up(self, summary: Compression, scale: Scale, cost: Cost) -> None:
        self.summary, self.scale, self.convention = summary, scale, cost
        self.X, self.y, self.degree, self.intercept = summary.X, summary.y, summary.degree, summary.intercept
        self.rows = len(self.y)
        self.size: int = self.X.shape[1] * self.degree + self.intercept
        self.weight = cost.weight(self.rows)
        self.scaling = scaling_of(summary, scale)
        self._used = slice(0 if self.intercept else 1, None)  # the part of [1 features] that θ covers
        self._solve()

    def _solve(self) -> None:
        summary, used = self.summary, self._used
        basis = summary.basis[:, used]
        span = span_of(basis, summary.noise[used])
        if not len(span.directions):
            raise InputError(Fault.NOTHING_TO_FIT)
        self.dependent = tuple(index - self.intercept for index in span.dependent)

        # design = basis @ scaled, and θ = to_theta @ (weights on the basis)
        spread = np.append(1.0, self.scaling.spread)
        scaled = summary.from_features.copy()
        scaled[0, 1:] -= self.scaling.centre
        scaled /= spread
        to_theta = summary.to_features * spread[:, None]
        to_theta[0, 1:] = -scaled[0, 1:] @ to_theta[1:, 1:]
        to_theta = to_theta[used, used]

        # With an intercept, solve for y less its shift: a large offset then costs no digits.
        target = summary.target if self.intercept else summary.unshifted_target
        parts = span.directions @ target
        self.least_error_sum = float(np.sum((target - parts @ span.directions) ** 2))
        weights = np.column_stack([span.inverse @ parts, span.inverse])
        weights[0, 0] += summary.y_shift * self.intercept
        self.flat_directions = span.null  # orthonormal columns along which θ changes no prediction
        if span.dependent:
            self.flat_directions, lengths = np.linalg.qr(to_theta @ span.null)
            along = self.flat_directions.T @ to_theta @ weights
            weights -= span.null @ np.linalg.solve(lengths, along)  # leaves the θ of least norm

        self.factor: Floats = span.directions @ basis @ scaled[used, used]
        self.factor_target: Floats = span.directions @ summary.unshifted_target
        self.factor_inverse: Floats = to_theta @ weights[:, 1:]
        self.exact_theta: Floats = to_theta @ weights[:, 0]
        self.best_cost = self.weight * self.least_error_sum / 2
        self._weights = weights if self.intercept else np.pad(weights, ((1, 0), (0, 0)))

    @cached_property
    @allow_overflow
    def exact(self) -> Model:
        """The least-squares solution. With dependent columns, the one whose θ has the least norm."""
        solution, inverse = self._weights[:, 0], self._weights[:, 1:]
        if self.dependent or self.rows * self.size > _MOST_REFINED:
            values = self.summary.to_features @ solution
        else:
            values = self.summary.refined(solution, inverse)
        return Model(values[0] if self.intercept else 0.0, values[1:], self.degree)

    @allow_overflow
    def excess(self, theta: Any) -> Any:
        """Σ(ŷ − ŷ of the exact solution)², for one θ or for any array of them."""
        errors = np.asarray(theta) @ self.factor.T - self.factor_target
        return np.einsum("...i,...i->...", errors, errors)

    @allow_overflow
    def cost(self, theta: Any) -> Any:
        """The cost on all rows, for one θ or for any array of them."""
        return self.weight * self.excess(theta) / 2 + self.best_cost

    @allow_overflow
    def gradient(self, theta: Any) -> Floats:
        errors: Floats = np.asarray(theta) @ self.factor.T - self.factor_target
        return self.weight * errors @ self.factor

    @allow_overflow
    def cost_grid(self, axes: tuple[int, int], values_i: Any, values_j: Any, held_theta: Any) -> Floats:
        """Costs as two parameters vary and the others are held: one row for each of `values_j`."""
        held = np.array(held_theta, dtype=np.float64)
        across, down = np.meshgrid(values_i - held[axes[0]], values_j - held[axes[1]])
        # A second QR leaves three rows, so that a grid costs the same with any number of features.
        plane = np.column_stack([self.factor[:, list(axes)], self.factor @ held - self.factor_target])
        errors = np.stack([across, down, np.ones_like(down)], axis=-1) @ triangle(plane).T
        grid: Floats = self.weight * np.sum(errors**2, axis=-1) / 2 + self.best_cost
        return grid

    @cached_property
    def hessian(self) -> Floats:
        return self.weight * self.factor.T @ self.factor

    @cached_property
    def _principal(self) -> tuple[Floats, Floats]:
        directions, lengths, _ = np.linalg.svd(self.factor, full_matrices=False)
        return directions, np.maximum(lengths, lengths[0] * 1e-100)

    @cached_property
    def curvatures(self) -> Floats:
        """The Hessian's eigenvalues, largest first, without the zeros that dependent columns add."""
        return np.maximum(self.weight * self._principal[1] ** 2, 1 / HUGE)

    def excess_by_curvature(self, theta: Floats) -> Floats:
        """`excess(theta)`, split among the directions of `curvatures`."""
        return ((self.factor @ theta - self.factor_target) @ self._principal[0]) ** 2

    @property
    def condition(self) -> float:
        """The steepest curvature over the gentlest."""
        return float(self.curvatures[0] / self.curvatures[-1])

    def _scaled_features(self, rows: Any) -> Floats:
        features = powers(self.X[rows], self.degree)
        return (
            features if self.scale is Scale.NONE else (features - self.scaling.centre) / self.scaling.spread
        )

    def design(self, rows: Any = slice(None)) -> Floats:
        """These rows as descent sees them: scaled, after a 1 if there is an intercept."""
        features = self._scaled_features(rows)
        return np.column_stack([np.ones(len(features)), features]) if self.intercept else features.copy()

    @cached_property
    def table(self) -> Floats:
        """[design y] for mini-batches to draw from. It ends in a row of zeros, which pads a short batch."""
        table = np.zeros((self.rows + 1, self.size + 1))
        table[:-1, -1] = self.y
        table[:-1, : int(self.intercept)] = 1
        for block in row_blocks(self.rows, self.size):
            table[:-1][block, int(self.intercept) : -1] = self._scaled_features(block)
        return table

    @allow_overflow
    def unscale(self, thetas: Any) -> Floats:
        """[intercept, *coefficients] in the user's units, for one θ or for any array of them."""
        theta = np.asarray(thetas, dtype=np.float64)
        coefficients = theta[..., int(self.intercept) :] / self.scaling.spread
        intercept = (theta[..., 0] if self.intercept else 0.0) - coefficients @ self.scaling.centre
        return np.concatenate([np.asarray(intercept)[..., None], coefficients], axis=-1)

    def model(self, theta: Any) -> Model:
        values = np.nan_to_num(self.unscale(theta))
        return Model(values[0], values[1:], self.degree)

    @allow_overflow
    def score(self, model: Model) -> Score:
        """How well any model fits the rows. A figure that would overflow stops at the largest float."""
        blocks = row_blocks(self.rows, self.size)
        errors = (model.predict(self.X[block]) - self.y[block] for block in blocks)
        largest = float(np.finfo(np.float64).max)
        total = float(np.fmin(sum(part @ part for part in errors), largest / 2))
        rmse, deviation = math.sqrt(total / self.rows), self.summary.y_deviation
        r2 = max(1 - (rmse / deviation) * (rmse / deviation), -largest) if deviation else None
        return Score(self.weight * total / 2, rmse, r2)

    def normal_equation(self) -> tuple[Floats, Floats]:
        """XᵀX and Xᵀy in the user's units. Summed from the rows, so that whole numbers stay whole."""
        gram, moment = np.zeros((self.size, self.size)), np.zeros(self.size)
        for block in row_blocks(self.rows, self.size):
            features = powers(self.X[block], self.degree)
            rows = np.column_stack([np.ones(len(features)), features])[:, self._used]
            gram += rows.T @ rows
            moment += rows.T @ self.y[block]
        return gram, moment
