"""A fitted line, plane or polynomial, in the user's own units."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core import inputs
from gd_core.arrays import Floats, allow_overflow, row_blocks
from gd_core.errors import Fault, InputError
from gd_core.problem.basis import Basis

_LARGEST = float(np.finfo(np.float64).max)


def powers(columns: Floats, degree: int) -> Floats:
    """Each column as x, x², …, x^degree, side by side."""
    if degree == 1:
        return columns
    stacked = np.repeat(columns[:, :, None], degree, axis=2)
    return np.cumprod(stacked, axis=2, dtype=np.float64).reshape(len(columns), columns.shape[1] * degree)


class Model:
    """ŷ = intercept + Σ coefficient·feature, where the features are the powers of each column."""

    def __init__(self, intercept: float, coefficients: Any, degree: int = 1) -> None:
        self.intercept = float(inputs.numbers(intercept, "intercept"))
        self.coefficients = inputs.numbers(coefficients, "coefficients").flatten()
        self.degree = inputs.count(degree, "degree", 1)
        inputs.require_finite(np.append(self.intercept, self.coefficients), "coefficients")
        if len(self.coefficients) % self.degree:
            raise InputError(Fault.BAD_SHAPE, name="coefficients", shape=self.coefficients.shape)

    def __repr__(self) -> str:
        return f"Model({self.intercept}, {self.coefficients.tolist()}, degree={self.degree})"

    @allow_overflow
    def predict(self, X: Any) -> Floats:
        """One prediction a row of the original columns. A flat X is one column, or else one row."""
        columns = inputs.rows_of(X, len(self.coefficients) // self.degree)
        return self.intercept + powers(columns, self.degree) @ self.coefficients


class FittedModel(Model):
    """It predicts from its weights on a basis, since large coefficients can cancel and leave no digit."""

    def __init__(self, values: Floats, basis: Basis, weights: Floats) -> None:
        super().__init__(values[0], values[1:], basis.degree)
        self._basis, self._weights = basis, weights

    @allow_overflow
    def predict(self, X: Any) -> Floats:
        return self._basis.of(inputs.rows_of(X, len(self._basis.origin))) @ self._weights


@dataclass(frozen=True)
class Score:
    cost: float
    rmse: float
    r2: float | None  # None for a constant y
    penalty: float = 0.0  # the part of the cost that ridge adds


@allow_overflow
def score_on(
    X: Floats, y: Floats, model: Model, weight: float, deviation: float, penalty: float = 0.0
) -> Score:
    """`deviation` is sd(y), and `penalty` is λΣθ². Figures stop short of overflowing."""
    blocks = row_blocks(len(y), len(model.coefficients))
    errors = (model.predict(X[block]) - y[block] for block in blocks)
    total = float(sum(part @ part for part in errors))
    total, penalty = np.fmin([total, penalty], _LARGEST / 4).tolist()
    rmse = math.sqrt(total / len(y))
    r2 = max(1 - (rmse / deviation) * (rmse / deviation), -_LARGEST) if deviation else None
    return Score(weight * (total + penalty) / 2, rmse, r2, weight * penalty / 2)
