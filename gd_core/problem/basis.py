"""Powers of x − c, with c in the midst of the data.

They span the same curves as the powers of x, but are far from parallel, so timestamps and tenth-degree
polynomials keep their digits. Fits are solved, scored and drawn as weights on this basis.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Basis:
    """1, then u, u², … for each column, with u = x − origin. With no intercept: 1, then x, xu, …."""

    origin: Floats
    degree: int
    intercept: bool

    @property
    def width(self) -> int:
        return 1 + len(self.origin) * self.degree

    def of(self, X: Floats) -> Floats:
        """The basis at these rows: [rows, width]."""
        values = np.empty((self.width, len(X)))
        self.fill(values, X)
        return values.T

    def fill(self, values: NDArray[Any], X: NDArray[Any]) -> None:
        """Write the basis at these rows into `values`, which is [width, rows]."""
        values[0] = 1
        degree, first = self.degree, values[1 :: self.degree]
        first[:] = X.T
        if self.intercept:
            first -= self.origin[:, None]
        shifted = first if self.intercept else first - self.origin[:, None]
        for power in range(1, degree):
            np.multiply(values[power::degree][: len(first)], shifted, out=values[power + 1 :: degree])

    def from_features(self) -> Floats:
        """From [intercept, *coefficients] to weights."""
        return self._binomials(self.origin)

    def to_features(self, precision: type = np.float64) -> NDArray[Any]:
        return self._binomials(-self.origin.astype(precision))

    def _binomials(self, shift: NDArray[Any]) -> NDArray[Any]:
        """The binomial theorem as a matrix: (u + shift)^j in powers of u."""
        matrix = np.eye(self.width, dtype=shift.dtype)
        before = np.arange(len(shift)) * self.degree
        lowest = 0 if self.intercept else 1
        for j in range(1, self.degree + 1):
            for i in range(lowest, j):
                matrix[before + i if i else 0, before + j] = math.comb(j - lowest, j - i) * shift ** (j - i)
        return matrix
