"""All the rows, boiled down to one small triangle.

If [1 X y] = QR, then ‖[1 X]θ − y‖ can be read from R alone, whatever the row count. The QR is taken
of a `Basis` in place of the features themselves.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_core import inputs
from gd_core.arrays import EPS, HUGE, Floats, allow_overflow, column_norms, row_blocks
from gd_core.errors import Fault, InputError
from gd_core.problem.basis import Basis
from gd_core.problem.model import powers

_SAMPLE = 100


def triangle(matrix: Floats) -> Floats:
    """The R in its QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def stacked_triangle(blocks: Iterable[Floats]) -> Floats:
    """The triangle of the blocks, one above the other, without holding them all."""
    triangles: list[Floats] = []
    for block in blocks:
        triangles.append(triangle(block))
        if len(triangles) == 32:
            triangles = [triangle(np.vstack(triangles))]
    return triangles[0] if len(triangles) == 1 else triangle(np.vstack(triangles))


def _middle(values: Floats) -> Floats:
    """A central value of each column. It is one of the values, so a constant column shifts to exactly 0."""
    sample = np.sort(values[:: len(values) // _SAMPLE + 1], axis=0)
    return np.asarray(sample[len(sample) // 2])


def basis_for(X: Floats, degree: int, intercept: bool) -> Basis:
    return Basis(_middle(X), degree, intercept)


class Compression:
    """The triangle of [basis, y − y_shift], and the way between that basis and the features."""

    def __init__(self, X: Floats, y: Floats, functions: Basis) -> None:
        self.X, self.y, self.functions = X, y, functions
        self.degree, self.intercept = functions.degree, functions.intercept
        self.y_shift = float(_middle(y))
        blocks = row_blocks(len(y), functions.width + 1)
        factor = stacked_triangle(self._block(X[rows], y[rows]) for rows in blocks)
        if not np.isfinite(factor).all():
            inputs.require_finite(X, "X")
            inputs.require_finite(y, "y")
            largest = powers(np.abs(X).max(axis=0)[None], self.degree)[0]
            self._require_squarable(largest, np.abs(y).max(), len(y))
        self.basis: Floats = factor[:, :-1]
        self.target: Floats = factor[:, -1]
        self.from_features = functions.from_features()  # [1 features] = basis @ from_features
        self.to_features = functions.to_features()
        self.features = self.basis @ self.from_features
        self.unshifted_target = self.target + self.y_shift * self.basis[:, 0]
        self._require_squarable(
            column_norms(self.features)[1:], float(column_norms(self.unshifted_target)), 1
        )

        # The first row of the triangle lies along the ones, so it holds the means; the rest is the spread.
        root = math.sqrt(len(y))
        self.noise = self._rounding_noise()
        self.means = ((self.basis[0] / self.basis[0, 0]) @ self.from_features)[1:]
        self.deviations = column_norms(self.features[1:, 1:]) / root
        self.constant = self.deviations <= self.noise[1:] @ np.abs(self.from_features[1:, 1:]) / root
        self.y_deviation = float(column_norms(self.target[1:])) / root

    @allow_overflow
    def refined(self, weights: Floats, inverse: Floats) -> Floats:
        """[intercept, *coefficients] from weights on the basis, after one correction in extended precision.

        `inverse` is R⁻¹. Where the platform's long double is only a double, this gains little.
        """
        block = self._block(self.X.astype(np.longdouble), self.y.astype(np.longdouble))
        basis, better = block[:, :-1], weights.astype(np.longdouble)
        better[0] -= self.y_shift  # as the block's last column is shifted
        slope = (block[:, -1] - basis @ better) @ basis
        better += inverse @ (slope @ inverse)
        better[0] += self.y_shift
        return np.asarray(self.functions.to_features(np.longdouble) @ better, dtype=np.float64)

    def _block(self, X: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        block = np.empty((self.functions.width + 1, len(y)), y.dtype)
        self.functions.fill(block[:-1], X)
        np.subtract(y, self.y_shift, out=block[-1])
        return block.T

    def _rounding_noise(self) -> Floats:
        """How far rounding alone may have moved each basis column: in the QR, and in the data as given."""
        norms = column_norms(self.basis)
        noise = 1000 * EPS * norms
        if self.intercept:
            lower_power = norms[:-1].copy()
            lower_power[:: self.degree] = norms[0]
            noise[1:] += 8 * EPS * np.repeat(np.abs(self.functions.origin), self.degree) * lower_power
        return noise

    def _require_squarable(self, features: Floats, y: float, rows: int) -> None:
        sizes = np.append(features, y) * math.sqrt(rows)
        bound = math.sqrt(HUGE) / 1e5  # leaves room for the costs of a run that overshoots
        for fault, bad in (
            (Fault.VALUES_TOO_LARGE, ~(sizes < bound)),
            (Fault.VALUES_TOO_SMALL, (sizes > 0) & (sizes < 1 / bound)),
        ):
            if bad.any():
                first = int(bad.argmax())
                column = first // self.degree if first < len(features) else None
                raise InputError(fault, column=column, degree=self.degree)
