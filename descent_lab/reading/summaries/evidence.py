"""How unlikely it is that a row of data equals a statistic of other rows by chance.

Evidence is counted in digits: 3 means one chance in a thousand. Small whole numbers give few, so 1, 2, 3
stays data. A column that follows from the others, or a value that continues a series, gives none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.labels import Labels

_SAMPLE_ROWS = 256
_SIGNIFICANT_DIGITS = 9
_FAR_OUT = 2.5  # standard deviations
_MOST_FROM_A_CELL = 4
_FOR_A_WORD = 3
_FOR_AN_ODD_ROW = 1
_FOR_A_VALUE_UNLIKE_DATA = 1.5
_AGAINST_A_MISS = 2
_AGAINST_A_RATE = 1
_AGAINST_A_SERIES = 1
# Rows are common near the middle of the data, and rare near its sum.
_AGAINST_THE_MIDDLE = 0.5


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
    def mean(self) -> Floats:
        return self.total / self.count

    @cached_property
    def variance(self) -> Floats:
        variance = self.squares / self.count - self.mean**2
        return np.where(variance > 1e-14 * self.mean**2, variance, 0)


@dataclass(frozen=True)
class Grain:
    """How much each column can tell."""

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
        if len(complete) < 3:
            return cls(digit, step, np.ones_like(step), np.ones_like(step))
        order = np.argsort(complete.std(axis=0))
        return cls(digit, step, _left_open(complete, order), _left_open(complete - complete.mean(0), order))


def _last_digit(values: Floats) -> Floats:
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
    digits = _last_digit(values)
    digit = np.sort(digits)[len(digits) // 3]
    counts = (values[digits > digit / 2] / digit).round().clip(-1e15, 1e15)
    return digit, digit * np.gcd.reduce(counts.astype(np.int64))


def _left_open(rows: Floats, order: Indices) -> Floats:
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

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, kept: Mask | slice) -> "Ledger":
        columns = [column[kept] for column in self.columns]
        return replace(self, rows=self.rows[kept], columns=columns, labels=self.labels.at(kept))

    def upside_down(self) -> "Ledger":
        turned = self.part(slice(None, None, -1))
        vars(turned)["totals"] = self.totals  # They are the same, and slow to add up backwards.
        return turned

    def numbers(self, places: Indices | slice) -> Floats:
        return np.stack([column[places] for column in self.columns], axis=-1)

    @cached_property
    def totals(self) -> Floats:
        """The terms of a tally, over all the rows."""
        filled = [column[~np.isnan(column)] if np.isnan(column.sum()) else column for column in self.columns]
        return np.array([(len(values), values.sum(), values @ values) for values in filled]).T


class Suspects:
    """Some rows of a ledger, to weigh against tallies whose last axes are these rows and the columns."""

    def __init__(self, ledger: Ledger, places: Indices) -> None:
        self.grain, self.labels = ledger.grain, ledger.labels.at(places)
        self.values = ledger.numbers(places)
        self.digit = _last_digit(self.values)
        self.has_extra_decimals = self.digit < self.grain.digit / 2
        self.in_series = _in_series(ledger, places)

    def as_sums(self, run: Tally) -> Floats:
        """The evidence for each row, or minus infinity."""
        sums = self._sum_cells(run)
        # A total row gives the mean of some columns, and a weighted mean of rates and prices.
        means = self._statistic_cells(run, run.mean).clip(max=0)
        in_range = np.abs(self.values - run.mean) < 2 * np.sqrt(run.variance)
        others = np.where(np.isneginf(means) & in_range, -_AGAINST_A_RATE, means)
        cells = np.where(np.isneginf(sums), others, sums)
        hits, misses = np.isfinite(sums).sum(axis=-1), (cells < 0).sum(axis=-1)
        return np.where(hits >= np.maximum(misses, 1), self._of_row(cells, self.labels.says_sum), -np.inf)

    def as_statistics(self, run: Tally, expected: Floats, worded: Mask) -> Floats:
        """`worded` marks the rows whose label names such a statistic."""
        cells = self._statistic_cells(run, expected)
        hits, misses = np.isfinite(cells).sum(axis=-1), np.isneginf(cells).sum(axis=-1)
        # A row of data has the mean in a cell or two, if gaps were filled in with it.
        enough = (hits > 2 * misses) & (run.count.max(axis=-1) > 1)
        return np.where(enough, self._of_row(cells, worded), -np.inf)

    def _sum_cells(self, run: Tally) -> Floats:
        size = np.abs(run.total)
        # Each term moves the sum further from the line that the columns follow.
        left_open = np.minimum(self.grain.open_for_sums * run.count, 1)
        spread = np.maximum(size, 2 * np.sqrt(run.variance)) * left_open
        # The terms may have been rounded after they were added.
        rounding = np.minimum(self.digit / 2 + self.grain.digit * np.sqrt(run.count), 0.02 * size)
        cells = self._cells(run, run.total, spread, self.grain.step, rounding)
        standing_out = np.log10(size / np.sqrt(run.squares / run.count)).clip(0, 1)
        # A sum of one term is only a repeated value.
        several_terms = ~np.isclose(size**2, run.squares, rtol=1e-9, atol=0)
        return np.where(several_terms, cells + np.nan_to_num(standing_out), cells.clip(max=0))

    def _statistic_cells(self, run: Tally, expected: Floats) -> Floats:
        spread = 2.5 * np.sqrt(run.variance) * self.grain.open_for_means / 10**_AGAINST_THE_MIDDLE
        rounding = np.minimum(self.digit / 2, 0.05 * np.abs(expected))
        cells = self._cells(run, expected, spread, np.minimum(self.digit, self.grain.step), rounding)
        far_out = np.abs(self.values - run.mean) > _FAR_OUT * np.sqrt(run.variance)
        far_out &= self.labels.own[:, None]
        unlike_data = (self.has_extra_decimals | far_out) & (run.variance > 0) & ~self.in_series
        return np.asarray(cells + _FOR_A_VALUE_UNLIKE_DATA * unlike_data)

    def _cells(self, run: Tally, expected: Floats, spread: Floats, step: Floats, rounding: Floats) -> Floats:
        """The evidence of each cell: minus infinity for a miss, and NaN for one that says nothing."""
        error = np.abs(self.values - expected)
        digits = np.nan_to_num(np.log10(spread / (2 * error + step))).clip(0, _MOST_FROM_A_CELL)
        cells = np.where(error <= rounding + 1e-9 * np.abs(expected), digits * ~self.in_series, -np.inf)
        # Such as the year, in a total for one year.
        repeated = (run.variance == 0) & (run.count > 1) & np.isclose(self.values, run.mean, 1e-9, 0)
        return np.where(np.isnan(self.values) | (run.count == 0) | repeated, np.nan, cells)

    def _of_row(self, cells: Floats, worded: Mask) -> Floats:
        unworded = _FOR_AN_ODD_ROW * self.labels.odd - _AGAINST_A_SERIES * self.in_series.any(axis=-1)
        digits = np.nan_to_num(cells, neginf=-_AGAINST_A_MISS).sum(axis=-1)
        return np.asarray(digits + np.where(worded, _FOR_A_WORD, unworded))


def _in_series(ledger: Ledger, places: Indices) -> Mask:
    """Whether each cell goes on from the three before it or after it, by adding or by multiplying."""
    around = places + np.array([[-1], [1]]) * np.arange(4)[:, None, None]
    inside = (around >= 0) & (around < len(ledger))
    values = np.where(inside[..., None], ledger.numbers(around.clip(0, len(ledger) - 1)), np.nan)
    steps = np.array([values[:-1] - values[1:], values[:-1] / values[1:]]).swapaxes(0, 1)
    like_the_first = np.abs(steps - steps[0]) < 1e-9 * np.abs(steps[0])
    # Near an end of the table there are only two.
    goes_on = like_the_first[1] & (like_the_first[2] | ~inside[3, ..., None]) & (values[0] != values[1])
    return np.asarray(goes_on.any(axis=(0, 1)))
