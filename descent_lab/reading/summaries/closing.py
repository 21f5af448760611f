"""The block of summaries that closes a table: a total, or a list of statistics."""

from dataclasses import dataclass

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.evidence import AGAINST_TWO_ROWS, SURE, WORTH_ASKING, Suspects
from descent_lab.reading.summaries.ledger import Ledger, Tally

_LONGEST_BLOCK = 16
_MOST_ROWS_SORTED = 5000
_QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])
_COUNTS_IN_A_BLOCK = 0.5
# The least, the greatest and the median are values of the data, which any row may repeat.
_MOST_FROM_A_QUANTILE = 1.5
_AGAINST_OTHER_ROWS = 1.5


@dataclass(frozen=True)
class Block:
    """Places in a ledger."""

    evidence: float
    matched: Indices
    passed_over: Indices  # above the first that matched, yet not among the rows that it summarises
    following: Indices  # below it, and no statistic that is known here
    doubtful: bool = False


def closing_block(ledger: Ledger, *, any_statistic: bool) -> Block | None:
    """Each of the last rows is tried as the first that is not data, and the best account wins."""
    tail = np.arange(max(len(ledger) - _LONGEST_BLOCK, 2), len(ledger))
    if not len(tail):
        return None
    suspects = Suspects(ledger, tail)
    evidence = _evidence(ledger, suspects, tail)[: None if any_statistic else 2]
    has_numbers = np.asarray(~np.isnan(suspects.values).all(axis=1))
    blocks = [
        _block(ledger, tail[cut:], evidence[:, cut, cut:], has_numbers[cut:]) for cut in range(len(tail))
    ]
    best = max(filter(None, blocks), key=lambda block: block.evidence, default=None)
    if best and best.evidence >= SURE:
        return best
    if len(ledger) > 3 and (as_sum := evidence[0, -1, -1]) >= WORTH_ASKING:
        return Block(as_sum, tail[-1:], tail[:0], tail[:0], doubtful=True)
    return None


def _evidence(ledger: Ledger, suspects: Suspects, tail: Indices) -> Floats:
    """By statistic, the sum and the mean first; by the row at which the data ends; and by row."""
    terms = Tally.terms(suspects.values)
    from_each_on = terms[:, ::-1].cumsum(axis=1)[:, ::-1]
    run = Tally(*(ledger.totals[:, None] - from_each_on)[:, :, None])
    of_sample = run.variance * run.count / (run.count - 1)
    moments = [run.mean, run.deviation, of_sample**0.5, run.variance, of_sample, run.count]
    labels = suspects.labels
    evidence = [suspects.as_sums(run), *suspects.as_statistics(run, np.array(moments), labels.says_mean)]
    if labels.own.any() and len(ledger) <= _MOST_ROWS_SORTED:
        quantiles = np.stack([_quantiles(ledger.numbers(slice(stop))) for stop in tail], axis=1)
        worded = labels.says_mean | labels.says_extreme
        between_values = labels.own & suspects.has_extra_decimals.any(axis=1)
        most = np.select([worded | between_values, labels.own], [SURE, _MOST_FROM_A_QUANTILE], -np.inf)
        evidence += list(np.minimum(suspects.as_statistics(run, quantiles[:, :, None], worded), most))
    return np.array(evidence)


def _quantiles(numbers: Floats) -> Floats:
    """As np.nanquantile gives them, which is far slower."""
    ordered = np.sort(numbers, axis=0)
    places = _QUANTILES[:, None] * ((~np.isnan(numbers)).sum(axis=0) - 1).clip(0)
    below, above = (np.take_along_axis(ordered, way(places).astype(int), 0) for way in (np.floor, np.ceil))
    return np.asarray(below + (above - below) * (places % 1))


def _block(ledger: Ledger, places: Indices, evidence: Floats, has_numbers: Mask) -> Block | None:
    best, statistic = evidence.max(axis=0), evidence.argmax(axis=0)
    # A count, say, tells little alone, but it belongs with the rows below it.
    matched = (best >= _COUNTS_IN_A_BLOCK) | ((best >= 0) & ledger.labels.odd[places])
    if not matched.any():
        return None
    others, first = places[~matched & has_numbers], places[matched][0]
    if len(others) >= places[0] or not ledger.labels.own[others].all():
        return None
    # Each statistic counts once, since rows of data may repeat.
    total = sum(best[matched & (statistic == kind)].max() for kind in set(statistic[matched].tolist()))
    passed_over, following = others[others < first], others[others > first]
    worded = ledger.labels.worded[first]
    total -= _AGAINST_OTHER_ROWS * (2 * len(passed_over) + (len(following) > 0 and not worded))
    total -= AGAINST_TWO_ROWS * (places[0] == 2 and not worded)
    return Block(total, places[matched], passed_over, following)
