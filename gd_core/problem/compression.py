"""All the rows, boiled down to one small triangle.

If [1 X y] = QR, then ‖[1 X]θ − y‖ can be read from R alone, whatever the row count. The QR is taken
of a `Basis` in place of the features themselves.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_core import inputs
from gd_core.arrays import EPS, HUGE, Floats, Ints, allow_overflow, column_norms, row_blocks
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


def _rows_at(values: Floats, indices: Ints) -> Floats:
    """`take` is the quicker, but first copies the whole of an array that is not stored row by row."""
    return values.take(indices, axis=0) if values.flags.c_contiguous else values[indices]


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a table. They are not copied out of it until `table` is asked for."""

    all_X: Floats
    all_y: Floats
    indices: Ints | None = None  # None: all of them

    def __len__(self) -> int:
        return len(self.all_y if self.indices is None else self.indices)

    @property
    def numbers(self) -> Ints:
        return np.arange(len(self)) if self.indices is None else self.indices

    def part(self, which: slice) -> tuple[Floats, Floats]:
        if self.indices is None:
            return self.all_X[which], self.all_y[which]
        return _rows_at(self.all_X, self.indices[which]), _rows_at(self.all_y, self.indices[which])

    @cached_property
    def table(self) -> tuple[Floats, Floats]:
        return self.part(slice(None))

    def middles(self) -> tuple[Floats, float]:
        """A central value of each column. It is one of the values, so a constant one shifts to exactly 0."""
        X, y = self.part(slice(None, None, len(self) // _SAMPLE + 1))
        return np.sort(X, axis=0)[len(y) // 2], float(np.sort(y)[len(y) // 2])


class Compression:
    """The triangle of [basis, y − y_shift], and the way between that basis and the features."""

    def __init__(self, rows: Rows, degree: int, intercept: bool, origin: Floats | None = None) -> None:
        self.rows, self.degree, self.intercept = rows, degree, intercept
        middle, self.y_shift = rows.middles()
        self.functions = functions = Basis(middle if origin is None else origin, degree, intercept)
        blocks = row_blocks(len(rows), functions.width + 1)
        factor = stacked_triangle(self._block(*rows.part(block)) for block in blocks)
        if not np.isfinite(factor).all():
            X, y = rows.all_X, rows.all_y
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
        root = math.sqrt(len(rows))
        self.noise = self._rounding_noise()
        self.means = ((self.basis[0] / self.basis[0, 0]) @ self.from_features)[1:]
        self.deviations = column_norms(self.features[1:, 1:]) / root
        self.constant = self.deviations <= self.noise[1:] @ np.abs(self.from_features[1:, 1:]) / root
        self.y_deviation = float(column_norms(self.target[1:])) / root

    @property
    def X(self) -> Floats:
        return self.rows.table[0]

    @property
    def y(self) -> Floats:
        return self.rows.table[1]

    @allow_overflow
    def refined(self, weights: Floats, inverse: Floats) -> Floats:
        """[intercept, *coefficients] from weights on the basis, after one correction in extended precision.

        `inverse` is R⁻¹. Where the platform's long double is only a double, this gains little.
        """
        block = self._block(*(part.astype(np.longdouble) for part in self.rows.table))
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
