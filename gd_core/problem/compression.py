"""All the rows, boiled down to one small triangle.

If [1 X y] = QR, then ‖[1 X]θ − y‖ can be read from R alone, whatever the row count. The QR is taken
of powers of x − c, with c in the midst of the data. They span the same curves as the powers of x, but
are far from parallel, so timestamps and tenth-degree polynomials keep their digits.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_core import inputs
from gd_core.arrays import HUGE, Floats, allow_overflow, column_norms
from gd_core.errors import Fault, InputError
from gd_core.problem.model import powers

_EPS = float(np.finfo(np.float64).eps)
_BLOCK_CELLS = 32_768  # a block of this many numbers stays in cache
_SAMPLE = 100


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    height = max(_BLOCK_CELLS // max(width, 1), 8 * width)
    return (slice(first, first + height) for first in range(0, rows, height))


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


class Compression:
    """The triangle of [1, basis, y − y_shift], and the way between that basis and the features.

    The basis holds u, u², … for each column, with u = x − shift. With no intercept it holds x, xu, ….
    """

    def __init__(self, X: Floats, y: Floats, degree: int, intercept: bool) -> None:
        self.X, self.y, self.degree, self.intercept = X, y, degree, intercept
        self._shift, self.y_shift = _middle(X), float(_middle(y))
        self._width = 1 + X.shape[1] * degree
        factor = stacked_triangle(
            self._block(X[rows], y[rows]) for rows in row_blocks(len(y), self._width + 1)
        )
        if not np.isfinite(factor).all():
            inputs.require_finite(X, "X")
            inputs.require_finite(y, "y")
            self._require_squarable(powers(np.abs(X).max(axis=0)[None], degree)[0], np.abs(y).max(), len(y))
        self.basis: Floats = factor[:, :-1]
        self.target: Floats = factor[:, -1]
        self.from_features = self._binomials(self._shift)  # [1 features] = [1 basis] @ from_features
        self.to_features = self._binomials(-self._shift)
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
        return np.asarray(self._binomials(-self._shift.astype(np.longdouble)) @ better, dtype=np.float64)

    def _block(self, X: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        block = np.empty((self._width + 1, len(y)), y.dtype)
        block[0] = 1
        np.subtract(y, self.y_shift, out=block[-1])
        degree, first = self.degree, block[1 : -1 : self.degree]
        first[:] = X.T
        if self.intercept:
            first -= self._shift[:, None]
        shifted = first if self.intercept else first - self._shift[:, None]
        for power in range(1, degree):
            np.multiply(block[power:-1:degree][: len(first)], shifted, out=block[power + 1 : -1 : degree])
        return block.T

    def _binomials(self, shift: NDArray[Any]) -> NDArray[Any]:
        """The binomial theorem as a matrix: (u + shift)^j in powers of u."""
        matrix = np.eye(self._width, dtype=shift.dtype)
        before = np.arange(len(shift)) * self.degree
        lowest = 0 if self.intercept else 1
        for j in range(1, self.degree + 1):
            for i in range(lowest, j):
                matrix[before + i if i else 0, before + j] = math.comb(j - lowest, j - i) * shift ** (j - i)
        return matrix

    def _rounding_noise(self) -> Floats:
        """How far rounding alone may have moved each basis column: in the QR, and in the data as given."""
        norms = column_norms(self.basis)
        noise = 1000 * _EPS * norms
        if self.intercept:
            lower_power = norms[:-1].copy()
            lower_power[:: self.degree] = norms[0]
            noise[1:] += 8 * _EPS * np.repeat(np.abs(self._shift), self.degree) * lower_power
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
