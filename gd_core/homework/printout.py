"""What a program printed, as series of θ or of costs, and the steps at which it may have printed them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.homework.digits import Typed

Layout = tuple[int, ...]
"""Which entries of [θ0, θ1, …] a line holds, in the order printed. θ0 is always the intercept."""

_USUAL_STRIDES = (10, 100, 1000, 50, 20, 5, 2, 25, 200, 500, 250, 2000, 5000, 10_000)
_LONGEST_GUESS = 1_000_000  # epochs, where the exercise does not say


class Logged(StrEnum):
    THETA = "theta"
    COST = "cost"
    ERROR_SUM = "error-sum"  # a cost that turned out to be the running error sum


class When(StrEnum):
    START = "start"
    DURING = "during"
    END = "end"


@dataclass(frozen=True, eq=False)
class Series:
    """One quantity, printed once or again and again."""

    kind: Logged
    typed: Typed
    when: When
    layouts: tuple[Layout, ...] = ()  # those that a line of θ may have, the likeliest first
    counters: Ints | None = None  # the lines' own increasing numbers
    gap: int | None = None  # lines were elided after this many
    length: int | None = None  # how many there were, if the printout says

    def only(self, lines: Ints | slice) -> "Series":
        return replace(
            self, typed=self.typed[lines], counters=None if self.counters is None else self.counters[lines]
        )

    @property
    def is_path(self) -> bool:
        return self.kind is Logged.THETA and self.when is When.DURING

    @property
    def may_open_with_start(self) -> bool:
        return self.when is not When.END and (self.kind is Logged.COST or not self.typed.values[0].any())

    @property
    def stands_still(self) -> bool:
        return bool((self.typed.values == self.typed.values[0]).all())


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to read a printout. A guess counts only if some loop bears it out."""

    series: tuple[Series, ...]
    guess: bool = False

    @property
    def lead(self) -> Series:
        """The series that says most: a path, else a log of costs, else a final θ."""
        order = (When.DURING, When.END, When.START)
        return min(self.series, key=lambda each: (order.index(each.when), each.kind is not Logged.THETA))

    @cached_property
    def digits(self) -> Floats:
        """How many significant digits each of its numbers has."""
        return np.concatenate([series.typed.digits.ravel() for series in self.series])

    @property
    def only_overflows(self) -> bool:
        """Whether all that follows the start is nan or inf."""
        finite = [series.typed.finite[int(series.may_open_with_start) :] for series in self.series]
        return not np.concatenate(finite).any() and not all(
            series.typed.finite.all() for series in self.series
        )

    def leaves(self, start: tuple[float, ...]) -> bool:
        """Code that prints its start, and nothing else, may have done anything."""
        return any(
            (series.typed.values != np.take(start, series.layouts[0])).any()
            if series.kind is Logged.THETA
            else series.when is When.END or not series.stands_still
            for series in self.series
        )


def layouts_for(width: int, features: int) -> tuple[Layout, ...]:
    """What a line of this many unnamed entries of θ may hold. np.polyfit has the highest power first."""
    slopes = tuple(range(1, features + 1))
    if width == features + 1:
        return tuple(dict.fromkeys([(0, *slopes), (*slopes, 0), (*slopes[::-1], 0)]))
    return (slopes,) if width == features > 0 else ()


def moments(series: Series, reading: Reading, epochs: int | None, per_epoch: int) -> Ints:
    """The steps that may have been done at each line: [possibilities, lines], the likeliest first."""
    if series.when is When.START:
        return np.zeros((1, 1), dtype=np.int64)
    if series.when is When.END:
        ends = _ends(series, reading, epochs)
        # A loop that takes the cost before each update ends with the cost of the epoch before.
        ends += [end - 1 for end in ends if series.kind is Logged.COST]
        found = [np.array([end * per_epoch]) for end in ends]
    else:
        found = [done * per_epoch for done in _counts(series, epochs)]
    if per_epoch > 1 and series.kind is Logged.COST:
        found += [steps - 1 for steps in found]  # the loss of an epoch's last batch
    if per_epoch > 1 and series.when is When.DURING:
        found += _counts(series, epochs and epochs * per_epoch)  # a line for each update
    distinct = {steps.tobytes(): steps for steps in found if steps[0] >= 0}
    return np.array(
        sorted(distinct.values(), key=lambda steps: bool(epochs and steps[-1] > epochs * per_epoch))
    )


def _ends(series: Series, reading: Reading, epochs: int | None) -> list[int]:
    """The exercise's length, and any quite different one that the printout shows."""
    shown = [] if series.counters is None else [int(series.counters[0]) + more for more in (0, 1)]
    log = reading.lead
    if log.when is When.DURING and not shown:
        last = log.length or len(log.typed)
        shown = [last, last - 1]
        if log.counters is not None:
            last, stride = int(log.counters[-1]), int(np.diff(log.counters).max(initial=1))
            shown = [last, last + 1, last + stride, last + stride - 1]
    if epochs is None:
        return shown
    return [epochs] if any(abs(end - epochs) <= 1 for end in shown) else [epochs, *shown]


def _counts(series: Series, total: int | None) -> Iterator[Ints]:
    """Code counts from 0 or from 1, prints before or after its update, and may skip most lines."""
    if series.counters is not None:
        shifts = {0: (1, 0), 1: (0, -1)}.get(int(series.counters[0]), (0, -1, 1))
        yield from (series.counters + shift for shift in shifts)
        return
    count = len(series.typed)
    lines = np.arange(count)
    if series.gap is not None:
        lengths = [series.length] if series.length else [total, total + 1, total - 1] if total else []
        for length in lengths:
            if length > count:
                spread = np.where(lines < series.gap, lines, lines + length - count)
                yield from (spread + 1, spread)
        if series.length or (total and total > count):
            return
    for stride in _strides(count, total):
        for first in dict.fromkeys((1, 0, stride, stride - 1, stride + 1) if stride > 1 else (1, 0)):
            yield lines * stride + first
            if total and stride > 1 and count > 2 and 0 < total - (count - 2) * stride - first <= stride:
                yield from (np.append(lines[:-1] * stride + first, last) for last in (total, total - 1))
        if stride > 1:  # the first epoch too, as in `if epoch == 1 or epoch % 100 == 0`
            yield from (np.maximum(lines * stride, 1) - before for before in (0, 1))
    if total and total > count + 1:  # only the end of the log was pasted
        yield from (lines + total - count + after for after in (1, 0))


def _strides(count: int, total: int | None) -> list[int]:
    """Those with which this many lines span the run come first."""
    if total is None:
        return [1, *(stride for stride in _USUAL_STRIDES if stride * count <= _LONGEST_GUESS)]
    fitting = [stride for stride in _USUAL_STRIDES if stride * max(count - 2, 1) < total]
    spanning = [stride for stride in fitting if stride * (count + 1) > total and count > 3]
    even = [total // spans for spans in (count, count - 1) if 0 < spans <= total]
    return list(dict.fromkeys([1] if count >= total else [*spanning, 1, *even, *fitting]))
