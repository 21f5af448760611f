"""How unlikely it is that a row of data equals a statistic of other rows by chance.

Evidence is counted in digits: 3 means one chance in a thousand. Small whole numbers give few, so 1, 2, 3
stays data. A column that follows from the others, or a value that continues a series, gives none.
"""

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.ledger import Ledger, Tally, last_digit

# What makes a summary of a row where one is expected, and what makes it worth a question.
SURE, WORTH_ASKING = 2.5, 1.5
AGAINST_TWO_ROWS = 1

_MOST_FROM_A_CELL = 4
# The least, the greatest and the median are values of the data, which any row may repeat.
_MOST_FROM_A_QUANTILE = 1.5
_FOR_A_WORD = 3
_FOR_AN_ODD_ROW = 1
_FOR_A_VALUE_UNLIKE_DATA = 1.5
_AGAINST_A_MISS = 2
_AGAINST_A_RATE = 1
_AGAINST_A_SERIES = 1
_AGAINST_ROUNDING = 0.5

# In standard deviations. Rows crowd near their mean, so a match there competes with a narrow band only.
_CROWDED, _IN_RANGE, _FAR_OUT = 0.8, 2, 2.5
# However few digits it shows, a summary is within this share of the true value.
_SUM_ROUNDING, _STATISTIC_ROUNDING = 0.02, 0.05


class Suspects:
    """Some rows of a ledger, to weigh against tallies whose last axes are these rows and the columns."""

    def __init__(self, ledger: Ledger, places: Indices) -> None:
        self.grain, self.labels = ledger.grain, ledger.labels.at(places)
        self.values = ledger.numbers(places)
        self.digit = last_digit(self.values)
        self.has_extra_decimals = self.digit < self.grain.digit / 2
        shares = self.grain.share_of_others(self.values)
        self.is_unique = shares == 0
        # A value that other rows have too is no rarer than they make it.
        self.most = -np.log10(shares.clip(10**-_MOST_FROM_A_CELL))
        self.in_series = _in_series(ledger, places)

    def as_sums(self, run: Tally) -> Floats:
        """The evidence for each row, or minus infinity."""
        sums = self._sum_cells(run)
        if not np.isfinite(sums).any():
            return np.full(sums.shape[:-1], -np.inf)
        # A total row gives the mean of some columns, and a weighted mean of rates and prices.
        means = self._statistic_cells(run, run.mean).clip(max=0)
        in_range = np.abs(self.values - run.mean) < _IN_RANGE * run.deviation
        others = np.where(np.isneginf(means) & in_range, -_AGAINST_A_RATE, means)
        cells = np.where(np.isneginf(sums), others, sums)
        hits, misses = np.isfinite(sums).sum(axis=-1), (cells < 0).sum(axis=-1)
        return np.where(hits >= np.maximum(misses, 1), self._of_row(cells, self.labels.says_sum), -np.inf)

    def as_means(self, run: Tally) -> Floats:
        return self._as_statistics(run, run.mean, self.labels.says_mean)

    def as_each_statistic(self, run: Tally, quantiles: Floats | None) -> Floats:
        """With a first axis for the statistics: the sum, the mean, then the rest."""
        labels = self.labels
        of_sample = run.variance * run.count / (run.count - 1)
        moments = [run.mean, run.deviation, np.sqrt(of_sample), run.variance, of_sample, run.count]
        evidence = [self.as_sums(run), *self._as_statistics(run, np.array(moments), labels.says_mean)]
        if quantiles is not None:
            worded = labels.says_mean | labels.says_extreme
            between_values = labels.own & (self.has_extra_decimals & self.is_unique).any(axis=1)
            rare = labels.own & self.grain.seldom_repeats
            most = np.select([worded | between_values, rare], [SURE, _MOST_FROM_A_QUANTILE], -np.inf)
            evidence += list(np.minimum(self._as_statistics(run, quantiles, worded), most))
        return np.array(evidence)

    def _as_statistics(self, run: Tally, expected: Floats, worded: Mask) -> Floats:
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
        spread = np.maximum(size, _IN_RANGE * run.deviation) * left_open
        # The terms may have been rounded after they were added.
        rounding = np.minimum(self.digit / 2 + self.grain.digit * np.sqrt(run.count), _SUM_ROUNDING * size)
        cells = self._cells(run, run.total, spread, self.grain.step, rounding)
        inexact = np.abs(self.values - run.total) > self.digit / 2
        cells[inexact & (cells > _AGAINST_ROUNDING)] -= _AGAINST_ROUNDING
        # A sum is several times as large as a row of data.
        standing_out = np.log10(size / np.sqrt(run.squares / run.count)).clip(0, 1)
        # A sum of one term is only a repeated value.
        several_terms = ~np.isclose(size**2, run.squares, rtol=1e-9, atol=0)
        return np.where(several_terms, cells + np.nan_to_num(standing_out), cells.clip(max=0))

    def _statistic_cells(self, run: Tally, expected: Floats) -> Floats:
        spread = _CROWDED * run.deviation * self.grain.open_for_means
        rounding = np.minimum(self.digit / 2, _STATISTIC_ROUNDING * np.abs(expected))
        cells = self._cells(run, expected, spread, np.minimum(self.digit, self.grain.step), rounding)
        far_out = np.abs(self.values - run.mean) > _FAR_OUT * run.deviation
        far_out &= self.labels.own[:, None]
        unlike_data = (
            (self.has_extra_decimals | far_out) & self.is_unique & (run.variance > 0) & ~self.in_series
        )
        return np.asarray(
            cells + _FOR_A_VALUE_UNLIKE_DATA * unlike_data / run.in_proportion.sum(axis=-1).clip(1)
        )

    def _cells(self, run: Tally, expected: Floats, spread: Floats, step: Floats, rounding: Floats) -> Floats:
        """The evidence of each cell: minus infinity for a miss, and NaN for one that says nothing."""
        error = np.abs(self.values - expected)
        hits = error <= rounding + 1e-9 * np.abs(expected)
        cells = np.full(hits.shape, -np.inf)
        if hits.any():
            digits = np.nan_to_num(np.log10(spread / (2 * error + step))).clip(0, self.most)
            # Columns in proportion match together, so they count once, as the one that tells least.
            alike = run.in_proportion
            digits = np.where(alike, digits[..., None, :], np.inf).min(axis=-1) / alike.sum(axis=-1)
            cells = np.where(hits, np.nan_to_num(digits, posinf=0) * ~self.in_series, cells)
        # Such as the year, in a total for one year.
        repeated = (run.variance == 0) & (run.count > 1) & np.isclose(self.values, run.mean, 1e-9, 0)
        return np.where(np.isnan(self.values) | (run.count == 0) | repeated, np.nan, cells)

    def _of_row(self, cells: Floats, worded: Mask) -> Floats:
        unworded = _FOR_AN_ODD_ROW * self.labels.odd - _AGAINST_A_SERIES * self.in_series.any(axis=-1)
        digits = np.nan_to_num(cells, neginf=-_AGAINST_A_MISS).sum(axis=-1)
        return np.asarray(digits + np.where(worded, _FOR_A_WORD, unworded))


def _in_series(ledger: Ledger, places: Indices) -> Mask:
    """Whether each cell goes on from the three before it or after it, by adding or by multiplying."""
    # The axes are the distance, the direction, the row and the column.
    around = places + np.array([[-1], [1]]) * np.arange(4)[:, None, None]
    inside = (around >= 0) & (around < len(ledger))
    values = np.where(inside[..., None], ledger.numbers(around.clip(0, len(ledger) - 1)), np.nan)
    steps = np.array([values[:-1] - values[1:], values[:-1] / values[1:]]).swapaxes(0, 1)
    like_the_first = np.abs(steps - steps[0]) < 1e-9 * np.abs(steps[0])
    # Near an end of the table there are only two.
    goes_on = like_the_first[1] & (like_the_first[2] | ~inside[3, ..., None]) & (values[0] != values[1])
    return np.asarray(goes_on.any(axis=(0, 1)))
