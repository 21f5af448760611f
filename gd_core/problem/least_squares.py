"""A least-squares problem: the data, its cost, gradient and curvature, and the exact solution.

`theta` is always in the scaled space where descent happens. A `Model` is in the user's units.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gd_core import inputs
from gd_core.arrays import HUGE, Floats, Ints, allow_overflow, column_norms, row_blocks
from gd_core.errors import Fault, InputError
from gd_core.options import Cost, HoldoutFrom, Scale
from gd_core.problem.compression import triangle
from gd_core.problem.holdout import HeldOut, Split, split
from gd_core.problem.model import FittedModel, Model, Score, powers, score_on
from gd_core.problem.scaling import scaling_of
from gd_core.problem.solution import Solver
from gd_core.problem.student import t_quantile

MOST_FEATURES = 2000  # the work of factoring grows with the cube
_MOST_REFINED = 200_000  # cells: extended precision is slow
_COVERAGE = 0.95


class LeastSquares:
    """Fit y from the columns of X. Float64 arrays are not copied, so leave them unchanged afterwards.

    The training rows are read once, into `factor` (R) and `factor_target` (z), a few stand-in rows for which
    Σe² + λΣθj² = ‖Rθ − z‖² + `least_error_sum` at every θ.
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
        ridge: float = 0,
        holdout: float | None = None,
        holdout_from: str = HoldoutFrom.RANDOM,
        seed: int = 0,
    ) -> None:
        scale, cost = inputs.option(Scale, scale, "scale"), inputs.option(Cost, cost, "cost")
        columns, target = inputs.table(X, y)
        degree, ridge = inputs.count(degree, "degree", 1), inputs.ridge(ridge)
        if (features := max(columns.shape[1], 1) * degree) > MOST_FEATURES:
            raise InputError(Fault.TOO_MANY_FEATURES, features=features, most=MOST_FEATURES)
        source, seed = inputs.option(HoldoutFrom, holdout_from, "holdout_from"), inputs.count(seed, "seed", 0)
        rows = split(columns, target, degree, bool(intercept), holdout, source, seed)
        self._set_up(rows, scale, cost, ridge)

    @allow_overflow
    def restated(self, scale: Scale, cost: Cost) -> "LeastSquares":
        """The same rows and λ under another scaling and cost, without factoring the rows again."""
        other = object.__new__(LeastSquares)
        other._set_up(self._split, scale, cost, self.ridge)
        return other

    @allow_overflow
    def with_ridge(self, ridge: float) -> "LeastSquares":
        """The same rows under another penalty, without factoring them again."""
        other = object.__new__(LeastSquares)
        other._set_up(self._split, self.scale, self.convention, inputs.ridge(ridge), self._solver)
        return other

    @property
    def unpenalised(self) -> "LeastSquares":
        return self._without_ridge if self.ridge else self

    @cached_property
    def _without_ridge(self) -> "LeastSquares":
        return self.with_ridge(0)

    def _set_up(
        self, rows: Split, scale: Scale, cost: Cost, ridge: float, solver: Solver | None = None
    ) -> None:
        self._split, self.scale, self.convention, self.ridge = rows, scale, cost, ridge
        self.summary = summary = rows.training
        self.rows, self.degree, self.intercept = len(summary.rows), summary.degree, summary.intercept
        self.size: int = summary.functions.width - (not self.intercept)
        self.weight = cost.weight(self.rows)
        self.penalties: Floats = np.where(np.arange(self.size) < self.intercept, 0.0, ridge)  # λ for each θ

        self._solver = solver or Solver(summary, scaling_of(summary, scale))
        self.scaling, self.dependent = self._solver.scaling, self._solver.dependent
        self._minimum = minimum = self._solver.minimum(ridge)
        self.factor, self.factor_target = minimum.factor, minimum.target
        self.exact_theta, self.flat_directions = minimum.theta, minimum.flat_directions
        self.least_error_sum = minimum.error_sum
        self.best_cost = self.weight * self.least_error_sum / 2

    @property
    def X(self) -> Floats:
        return self.summary.X

    @property
    def y(self) -> Floats:
        return self.summary.y

    @property
    def training_rows(self) -> Ints:
        """The indices, in the X that was given, of the rows of `self.X`."""
        return self.summary.rows.numbers

    @property
    def held_out(self) -> HeldOut | None:
        if self._split.held is None:
            return None
        return HeldOut(self._split.held, self.convention, self.basis_weights)

    @property
    def cancels(self) -> bool:
        """Whether the exact fit is a small difference of terms so large that rounding them would show."""
        return self._minimum.cancels

    @cached_property
    @allow_overflow
    def exact(self) -> Model:
        """The solution of least cost. With dependent columns, the one whose θ has the least norm."""
        weights = self._minimum.weights
        if self.ridge:
            values, weights = self.unscale(self.exact_theta), self.basis_weights(self.exact_theta)
        elif self.dependent or self.rows * self.size > _MOST_REFINED:
            values = self.summary.to_features @ weights
        else:
            values = self.summary.refined(weights, self._solver.inverse)
        values[0] = values[0] if self.intercept else 0.0
        return FittedModel(values, self.summary.functions, weights)

    @allow_overflow
    def ridge_path(self, values: Any) -> Floats:
        """The exact θ for each of these λ, one to a row."""
        ridges = map(inputs.ridge, inputs.numbers(values, "ridge").reshape(-1).tolist())
        return np.array([self._solver.minimum(ridge).theta for ridge in ridges]).reshape(-1, self.size)

    @cached_property
    @allow_overflow
    def standard_errors(self) -> Floats | None:
        """Of the exact [intercept, *coefficients]. None with a penalty, dependent columns or n ≤ p."""
        if self.ridge or self.dependent or self.rows <= self.size:
            return None
        deviation = math.sqrt(self.least_error_sum / (self.rows - self.size))
        return deviation * column_norms((self.summary.to_features @ self._solver.inverse).T)

    @cached_property
    def intervals(self) -> Floats | None:
        """The 95% confidence interval that goes with each standard error, as a row of [low, high]."""
        if self.standard_errors is None:
            return None
        margins = t_quantile(_COVERAGE, self.rows - self.size) * self.standard_errors
        values = np.append(self.exact.intercept, self.exact.coefficients)
        return np.column_stack([values - margins, values + margins])

    @allow_overflow
    def excess(self, theta: Any) -> Any:
        """How far Σe², with its penalty, is above its least. With no penalty that is Σ(ŷ − exact ŷ)²."""
        errors = self._errors(theta)
        return np.einsum("...i,...i->...", errors, errors)

    @allow_overflow
    def cost(self, theta: Any) -> Any:
        """The cost on all training rows, for one θ or for any array of them."""
        return self.weight * self.excess(theta) / 2 + self.best_cost

    @allow_overflow
    def gradient(self, theta: Any) -> Floats:
        """It has the shape of `theta`."""
        gradient: Floats = self.weight * self._errors(theta) @ self.factor
        return gradient.reshape(np.shape(theta))

    def _errors(self, theta: Any) -> Floats:
        """Rθ − z"""
        fitted = self._minimum.apply(self.factor, self.factor_target, inputs.thetas(theta, self.size))
        return fitted - self.factor_target

    def from_minimum(self, theta: Floats) -> Floats:
        """θ less the nearest θ of least cost."""
        flat = self.flat_directions
        along_the_floor = self._minimum.apply(flat.T, np.zeros(flat.shape[1]), theta) @ flat.T
        return theta - self.exact_theta - along_the_floor

    @allow_overflow
    def cost_grid(self, axes: tuple[int, int], values_i: Any, values_j: Any, held_theta: Any) -> Floats:
        """Costs as two parameters vary and the others are held: one row for each of `values_j`."""
        held = np.array(held_theta, dtype=np.float64)
        across, down = np.meshgrid(values_i - held[axes[0]], values_j - held[axes[1]])
        # A second QR leaves three rows, so that a grid costs the same with any number of features.
        plane = np.column_stack([self.factor[:, list(axes)], self._errors(held)])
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
        return (self._errors(theta) @ self._principal[0]) ** 2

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
        for block in row_blocks(self.rows, self.size):
            part = table[:-1][block]
            part[:, : int(self.intercept)], part[:, -1] = 1, self.y[block]
            part[:, int(self.intercept) : -1] = self._scaled_features(block)
        return table

    @allow_overflow
    def unscale(self, thetas: Any) -> Floats:
        """[intercept, *coefficients] in the user's units, for one θ or for any array of them."""
        theta = inputs.thetas(thetas, self.size)
        coefficients = theta[..., int(self.intercept) :] / self.scaling.spread
        intercept = (theta[..., 0] if self.intercept else 0.0) - coefficients @ self.scaling.centre
        return np.concatenate([np.asarray(intercept)[..., None], coefficients], axis=-1)

    def basis(self, X: Any) -> Floats:
        """Functions of these rows that are far from parallel. Every fit is a weighted sum of them."""
        return self.summary.functions.of(inputs.rows_of(X, self.X.shape[1]))

    @allow_overflow
    def basis_weights(self, thetas: Any) -> Floats:
        theta = inputs.thetas(thetas, self.size)
        return self._minimum.apply(self._solver.to_weights, self._minimum.weights, theta)

    @allow_overflow
    def predict(self, thetas: Any, X: Any) -> Floats:
        """A prediction for each row of X, from one θ or from any array of them."""
        return self.basis_weights(thetas) @ self.basis(X).T

    def model(self, theta: Any) -> Model:
        return FittedModel(
            np.nan_to_num(self.unscale(theta)), self.summary.functions, self.basis_weights(theta)
        )

    @allow_overflow
    def score(self, model: Model) -> Score:
        """How well any model fits the training rows."""
        penalty = self.ridge * np.sum((model.coefficients * self.scaling.spread) ** 2) if self.ridge else 0.0
        return score_on(self.X, self.y, model, self.weight, self.summary.y_deviation, penalty)

    def normal_equation(self) -> tuple[Floats, Floats]:
        """XᵀX and Xᵀy in the user's units. Summed from the rows, so that whole numbers stay whole."""
        gram, moment = np.zeros((self.size, self.size)), np.zeros(self.size)
        for block in row_blocks(self.rows, self.size):
            features = powers(self.X[block], self.degree)
            rows = np.column_stack([np.ones(len(features)), features])[:, int(not self.intercept) :]
            gram += rows.T @ rows
            moment += rows.T @ self.y[block]
        return gram, moment
