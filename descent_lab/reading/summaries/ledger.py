"""A table's numbers, in the forms that the search for summaries needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.labels import Labels

_SAMPLE_ROWS = 256
_SIGNIFICANT_DIGITS = 9
_MOST_REPEATS = 0.25
_MOST_ROWS_SORTED = 5000
_QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])


@dataclass(frozen=True)
class Tally:
    """Enough about runs of rows to give their statistics. The last axis is the columns."""

    count: Floats
    total: Floats
    squares: Floats

    @staticmethod
    def terms(numbers: Floats) -> Floats:
        """What each number adds to the three. A gap adds nothing."""
        filled = ~np.isnan(numbers)
        numbers = np.where(filled, numbers, 0)
        return np.stack([filled, numbers, numbers**2])

    @property
    def deviation(self) -> Floats:
        return np.sqrt(self.variance)

    @property
    def mean(self) -> Floats:
        return self.total / self.count

    @cached_property
    def in_proportion(self) -> Mask:
        """By pairs of columns, whether one is a multiple of the other in this run, as cost is of quantity."""
        unevenness = self.squares / self.total**2
        return np.isclose(unevenness[..., None], unevenness[..., None, :], rtol=1e-3, atol=0)

    @cached_property
    def variance(self) -> Floats:
        variance = self.squares / self.count - self.mean**2
        return np.where(variance > 1e-14 * self.mean**2, variance, 0)


@dataclass(frozen=True)
class Grain:
    """How much each column can tell."""

    sample: Floats  # each column sorted
    digit: Floats  # the last decimal place that it usually shows
    step: Floats  # what all its values are multiples of
    # The share of it that the coarser columns leave open, about zero and about its mean.
    open_for_sums: Floats
    open_for_means: Floats

    @classmethod
    def of(cls, columns: Sequence[Floats]) -> "Grain":
        stride = len(columns[0]) // _SAMPLE_ROWS + 1
        sample = np.column_stack([column[::stride] for column in columns])
        digit, step = np.array([_digit_and_step(values) for values in sample.T]).T
        complete = sample[~np.isnan(sample).any(axis=1)] / step
        ordered = np.sort(sample, axis=0)
        if len(complete) < 3:
            return cls(ordered, digit, step, np.ones_like(step), np.ones_like(step))
        order = np.argsort(complete.std(axis=0))
        centred = complete - complete.mean(axis=0)
        return cls(ordered, digit, step, _left_open(complete, order), _left_open(centred, order))

    def share_of_others(self, values: Floats) -> Floats:
        """How often each cell's value is met in other rows."""
        counts = [
            column.searchsorted(cells, "right") - column.searchsorted(cells)
            for column, cells in zip(self.sample.T, values.T, strict=True)
        ]
        return np.asarray((np.array(counts).T - 1).clip(0) / len(self.sample))

    @cached_property
    def seldom_repeats(self) -> bool:
        return bool((np.diff(self.sample, axis=0) == 0).mean(axis=0).min() < _MOST_REPEATS)


def last_digit(values: Floats) -> Floats:
    """The place of the last digit that each value needs, and at most 1."""
    first = 10 ** np.floor(np.log10(np.abs(values)))
    places = first[..., None] / 10.0 ** np.arange(_SIGNIFICANT_DIGITS)
    counts = values[..., None] / places
    needed = (np.abs(counts - counts.round()) > 1e-12 * np.abs(counts))[..., :-1].sum(axis=-1)
    return np.where(values == 0, 1, np.fmin(first / 10.0**needed, 1))


def _digit_and_step(values: Floats) -> tuple[float, float]:
    values = values[np.abs(values) > 0]
    if not len(values):
        return 1, 1
    # The summaries among them may show more decimals than the data.
    digits = last_digit(values)
    digit = np.sort(digits)[len(digits) // 3]
    counts = (values[digits > digit / 2] / digit).round().clip(-1e15, 1e15)
    return digit, digit * np.gcd.reduce(counts.astype(np.int64))


def _left_open(rows: Floats, order: Indices) -> Floats:
    """The share of each column that is not a mixture of those before it in this order."""
    shares = np.zeros(len(order))
    remainders = np.abs(np.linalg.qr(rows[:, order]).R.diagonal())
    shares[order[: len(remainders)]] = remainders
    return np.asarray(np.nan_to_num(shares / np.linalg.norm(rows, axis=0)))


@dataclass(frozen=True)
class Ledger:
    """The numbers of the rows that are not yet known to be summaries."""

    rows: Indices  # their places in the table
    columns: Sequence[Floats]
    labels: Labels
    grain: Grain
    totals: Floats  # the terms of a tally, over all the rows

    @classmethod
    def of(cls, columns: Sequence[Floats], labels: Labels) -> "Ledger":
        return cls(np.arange(len(columns[0])), columns, labels, Grain.of(columns), _totals(columns))

    def __len__(self) -> int:
        return len(self.rows)

    def numbers(self, places: Indices | slice) -> Floats:
        return np.stack([column[places] for column in self.columns], axis=-1)

    def quantiles(self, runs: Sequence[slice]) -> Floats | None:
        """From the least to the greatest, by quartile, run and column. None if sorting would be slow."""
        if not runs or len(self) > _MOST_ROWS_SORTED:
            return None
        return np.stack([_quantiles(self.numbers(run)) for run in runs], axis=1)

    def without(self, rows: list[int]) -> "Ledger":
        if not rows:
            return self
        rest = self._arranged(~np.isin(self.rows, rows))
        return replace(rest, totals=_totals(rest.columns))

    def upside_down(self) -> "Ledger":
        return self._arranged(slice(None, None, -1))

    def _arranged(self, places: Mask | slice) -> "Ledger":
        columns = [column[places] for column in self.columns]
        return replace(self, rows=self.rows[places], columns=columns, labels=self.labels.at(places))


def _quantiles(numbers: Floats) -> Floats:
    """As np.nanquantile gives them, which is far slower."""
    ordered = np.sort(numbers, axis=0)
    places = _QUANTILES[:, None] * ((~np.isnan(numbers)).sum(axis=0) - 1).clip(0)
    below, above = (np.take_along_axis(ordered, way(places).astype(int), 0) for way in (np.floor, np.ceil))
    return np.asarray(below + (above - below) * (places % 1))


def _totals(columns: Sequence[Floats]) -> Floats:
    filled = [column[~np.isnan(column)] if np.isnan(column.sum()) else column for column in columns]
    return np.array([(len(values), values.sum(), values @ values) for values in filled]).T
