"""An exercise, and the data and gradient that each loop would make of it.

Here θ always has a place for the intercept. Where there is none, θ0 has no gradient and stays at 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.arrays import Floats, column_norms
from gd_core.errors import InputError
from gd_core.homework.loops.slips import Loop, Slip
from gd_core.options import Scale
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.problem.model import powers
from gd_core.problem.scaling import scaling_of


@dataclass(frozen=True, eq=False)
class Data:
    """The rows as one loop sees them: [1, features, y], less `centre`, over `spread`."""

    source: LeastSquares
    centre: Floats
    spread: Floats

    def _scaled(self, table: Floats) -> Floats:
        return (table - table[:, :1] * self.centre) / self.spread

    def rows(self, which: slice = slice(None)) -> Floats:
        source = self.source
        y = source.y[which]
        return self._scaled(np.column_stack([np.ones(len(y)), powers(source.X[which], source.degree), y]))

    @cached_property
    def stand_in(self) -> Floats:
        """A square of rows that has the same sums of squares and products as all of them."""
        summary = self.source.summary
        table = self._scaled(np.column_stack([summary.features, summary.unshifted_target]))
        return np.pad(table, ((0, table.shape[1] - len(table)), (0, 0)))

    @cached_property
    def lengths(self) -> Floats:
        """Of the columns that θ multiplies."""
        lengths = column_norms(self.stand_in[:, :-1])
        return np.where(lengths > 0, lengths, 1.0)


class Exercise:
    def __init__(self, problem: LeastSquares, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.width = problem.size + (not problem.intercept)
        self.per_epoch = plan.steps_per_epoch(problem.rows)
        self._sources: dict[tuple[bool, bool], LeastSquares | None] = {(False, False): problem}
        self._data: dict[object, Data] = {}
        self._products: dict[object, Floats] = {}

    def padded(self, thetas: Floats) -> Floats:
        """The problem's θ, with a place for the intercept."""
        return thetas if self.problem.intercept else np.insert(thetas, 0, 0.0, axis=-1)

    def theta_of(self, printed: Floats, layout: Sequence[int], scaled: bool) -> Floats:
        """From printed lines back to the space where descent happens. What was not printed is 0."""
        thetas = np.zeros((*printed.shape[:-1], self.width))
        thetas[..., list(layout)] = printed
        if not scaled:
            thetas[..., 0] += thetas[..., 1:] @ self.problem.scaling.centre
            thetas[..., 1:] *= self.problem.scaling.spread
        return thetas

    def has_intercept(self, loop: Loop) -> bool:
        return self.problem.intercept and not loop.makes(Slip.NO_INTERCEPT)

    def start(self, loop: Loop) -> tuple[float, ...]:
        start = loop.start or (0.0, *self.plan.start)[-self.width :]
        return start if self.has_intercept(loop) else (0.0, *start[1:])

    def source(self, loop: Loop) -> LeastSquares | None:
        """The rows that the loop read. None if they leave nothing to fit."""
        key = lost, swapped = loop.makes(Slip.LOST_FIRST_ROW), loop.makes(Slip.SWAPPED_XY)
        if key not in self._sources:
            right, kept = self.problem, slice(int(lost), None)
            X, y = (right.y, right.X) if swapped else (right.X, right.y)
            try:
                self._sources[key] = LeastSquares(
                    X[kept],
                    y[kept],
                    right.scale,
                    right.intercept,
                    right.convention,
                    right.degree,
                    right.ridge,
                )
            except InputError:
                self._sources[key] = None
        return self._sources[key]

    def data(self, loop: Loop) -> Data:
        source, centred = self.source(loop), self.has_intercept(loop) or loop.centred
        assert source is not None
        key = (source, loop.scale, centred, loop.on_the_mean, loop.target_scale)
        if key not in self._data:
            scaling = scaling_of(source.summary, loop.scale or source.scale)
            y_centre, y_spread = _target_scaling(source.y, loop.target_scale)
            centres = source.summary.means if loop.on_the_mean else scaling.centre
            centre = np.concatenate([[0], centres * centred, [y_centre]])
            self._data[key] = Data(source, centre, np.concatenate([[1], scaling.spread, [y_spread]]))
        return self._data[key]

    def batch_size(self, loop: Loop) -> int:
        rows = self.problem.rows - loop.makes(Slip.LOST_FIRST_ROW)
        if loop.makes(Slip.WHOLE_BATCH):
            return rows
        return 1 if loop.makes(Slip.PER_ROW_UPDATES) else min(self.plan.batch_size, rows)

    def steps_per_epoch(self, loop: Loop) -> int:
        return -(-(self.problem.rows - loop.makes(Slip.LOST_FIRST_ROW)) // self.batch_size(loop))

    def batch_sizes(self, loop: Loop) -> Floats:
        rows, size = self.data(loop).source.rows, self.batch_size(loop)
        return np.minimum(rows - np.arange(0.0, rows, size), size)

    def products(self, loop: Loop, whole: bool = False) -> Floats:
        """ZᵀZ of each batch in file order, where Z is [1, features, y] on the rows that reach the sums."""
        data = self.data(loop)
        size = data.source.rows if whole else self.batch_size(loop)
        last_only, broadcast = loop.makes(Slip.LAST_ROW_ONLY), loop.makes(Slip.BROADCAST)
        key = (data, size, loop.skipped_row, last_only, broadcast)
        if key not in self._products:
            products = _products(data, size, loop.skipped_row, last_only)
            if broadcast:  # every prediction meets every y, which comes to meeting their mean
                mean_y = products[:, :1, -1] / np.maximum(products[:, :1, 0], 1)
                products[:, :-1, -1] = products[:, -1, :-1] = products[:, :-1, 0] * mean_y
            self._products[key] = products
        return self._products[key]

    def gradient_map(self, loop: Loop) -> Floats:
        """For each batch, the matrix that turns [θ, −1] into the gradient."""
        problem, products, sizes = self.problem, self.products(loop), self.batch_sizes(loop)
        sums = products[:, :-1].copy() if loop.columns is None else products[:, list(loop.columns)]
        if problem.ridge and not loop.makes(Slip.NO_PENALTY):
            entries = np.arange(not loop.makes(Slip.PENALISED_INTERCEPT), self.width)
            shares = sizes if loop.makes(Slip.SUMMED_PENALTY) else sizes / sizes.sum()
            sums[:, entries, entries] += problem.ridge * shares[:, None]
        weights = np.ones(len(sizes)) if problem.convention.halved else np.full(len(sizes), 2.0)
        if problem.convention.averaged:
            weights /= np.maximum(sizes - loop.recounted, 1)
        if not self.has_intercept(loop):
            sums[:, 0] = 0
        if self.plan.rule.uses_curvature:
            sums[0] = np.linalg.pinv(self._hessian(loop), 1e-14, hermitian=True) @ sums[0] / weights[0]
        if loop.makes(Slip.SUMMED_GRADIENT):
            weights *= sizes
        if loop.makes(Slip.MSE_GRADIENT):
            weights *= 2
        if loop.makes(Slip.WRONG_SIGN):
            weights *= -1
        return sums * weights[:, None, None]

    def _hessian(self, loop: Loop) -> Floats:
        design = self.data(loop).stand_in[:, :-1].copy()
        design[:, 0] *= self.has_intercept(loop)
        return design.T @ design + np.diag(self.padded(self.problem.penalties))


def _target_scaling(y: Floats, scale: Scale | None) -> tuple[float, float]:
    if scale is None or y.min() == y.max():
        return 0.0, 1.0
    if scale is Scale.MINMAX:
        return float(y.min()), float(y.max() - y.min())
    return float(y.mean()), float(y.std(ddof=scale is Scale.STANDARD_SAMPLE))


def _products(data: Data, batch_size: int, skipped_row: int | None, last_only: bool) -> Floats:
    count = data.source.rows
    if batch_size == count:
        rows = data.rows(slice(-1, None)) if last_only else data.stand_in
        products = rows.T @ rows
        if skipped_row is not None:
            skipped = data.rows(slice(skipped_row, skipped_row + 1 or None))
            products -= skipped.T @ skipped
        return products[None]
    rows = data.rows()
    if skipped_row is not None:
        rows[skipped_row] = 0
    if last_only:
        rows[:-1][np.arange(1, count) % batch_size > 0] = 0
    batches = np.pad(rows, ((0, -count % batch_size), (0, 0))).reshape(-1, batch_size, rows.shape[1])
    return batches.transpose(0, 2, 1) @ batches
