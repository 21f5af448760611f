"""A fitted line, plane or polynomial, in the user's own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core import inputs
from gd_core.arrays import Floats, allow_overflow
from gd_core.errors import Fault, InputError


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
        columns = inputs.numbers(X, "X")
        width = len(self.coefficients) // self.degree
        if columns.ndim < 2:
            columns = columns.reshape((-1, 1) if width == 1 else (1, -1))
        if columns.shape[1:] != (width,):
            raise InputError(Fault.WRONG_COLUMNS, expected=width, got=columns.shape[-1])
        return self.intercept + powers(columns, self.degree) @ self.coefficients


@dataclass(frozen=True)
class Score:
    cost: float
    rmse: float
    r2: float | None  # None for a constant y
